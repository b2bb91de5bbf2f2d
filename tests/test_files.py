import errno
import subprocess
import sys

import pytest

from hypper.files import atomic, write_text


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "scores.csv"
    write_text(path, "old")
    script = (
        "import resource, sys; from hypper.files import write_text;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)); write_text(sys.argv[1], 'x' * 999)"
    )
    done = subprocess.run(
        [sys.executable, "-B", "-c", script, path], capture_output=True, text=True
    )
    assert f"Errno {errno.EFBIG}" in done.stderr
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("scores.csv", "old")]


def test_a_folder_is_replaced_whole_or_not_at_all(tmp_path):
    folder = tmp_path / "figures"
    write_text(folder / "old.png", "")
    with pytest.raises(KeyboardInterrupt), atomic(folder) as partial:
        write_text(partial / "half.png", "")
        raise KeyboardInterrupt
    assert [path.name for path in tmp_path.rglob("*")] == ["figures", "old.png"]
    with atomic(folder) as partial:
        write_text(partial / "new.png", "")
    assert [path.name for path in tmp_path.rglob("*")] == ["figures", "new.png"]


def test_importing_hypper_loads_no_workflow_booster_or_plotting():
    script = (
        "import hypper, sys; hypper.HypperUnderSampler, hypper.ForwardSelector; print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"snakemake", "lightgbm", "catboost", "matplotlib"}
