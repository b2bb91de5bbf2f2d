"""profiles/cluster against a mock of PBS."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
PROFILE = ROOT / "profiles/cluster"


@pytest.fixture
def pbs(tmp_path, monkeypatch):
    folder = tmp_path / "pbs"
    folder.mkdir()
    for name in ("qsub", "qstat", "qdel"):
        (folder / name).symlink_to(Path(__file__).with_name("mock_pbs.sh"))
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("MOCK_PBS", str(folder))
    monkeypatch.delenv("SGE_ROOT", raising=False)
    return folder


@pytest.fixture
def start(pbs, tmp_path, make_orders, small_study):
    """Run a study as far as its first submitted rule, with a fate for each submission."""
    make_orders().to_csv(tmp_path / "orders.csv", index=False)
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(small_study()))

    @contextmanager
    def run(*fates, flags=()):
        (pbs / "fates").write_text("\n".join(fates))
        command = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile"]
        command += ["--profile", PROFILE, "--configfile", "study.yaml", "--until", "preprocess"]
        command += ["--seconds-between-status-checks", "1", *flags]
        with subprocess.Popen(command, cwd=tmp_path, start_new_session=True) as process:
            try:
                yield process
            finally:
                process.kill()

    return run


def lines(path):
    return path.read_text().splitlines() if path.exists() else []


def test_a_killed_job_is_submitted_again(start, pbs, tmp_path):
    with start("kill", "run") as process:
        assert process.wait(200) == 0
    assert len(lines(pbs / "submitted")) == 2
    assert list((tmp_path / "results/work/preprocess").rglob("*.zip"))


def test_a_job_that_is_always_killed_ends_the_run(start, pbs):
    with start("kill", "kill", "kill") as process:
        assert process.wait(200) != 0
    assert len(lines(pbs / "submitted")) == 3


def test_ctrl_c_cancels_the_jobs(start, pbs):
    with start("queue") as process:
        deadline = time.monotonic() + 200
        while not lines(pbs / "asked"):
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.1)
        os.killpg(process.pid, signal.SIGINT)
        process.wait(100)
    assert lines(pbs / "cancelled") == ["1.pbs"]


def test_another_scheduler_needs_only_its_submit_command(start, pbs, monkeypatch):
    monkeypatch.setenv("SGE_ROOT", "/opt/sge")
    with start("run", flags=["--cluster-generic-submit-cmd", "qsub -cwd"]) as process:
        assert process.wait(200) == 0
    assert lines(pbs / "submitted")[0].startswith("-cwd")
    assert not lines(pbs / "asked")


@pytest.mark.parametrize(
    ("file", "report", "expected"),
    [
        ("1.pbs", "job_state = R", "running"),
        ("1.pbs", "job_state = E\nExit_status = 0", "running"),
        ("1.pbs", "job_state = F\nExit_status = 0", "success"),
        ("1.pbs", "job_state = F\nExit_status = -29", "failed"),
        ("1.pbs", "job_state = F", "failed"),
        ("1.pbs", "job_state = C\nexit_status = 0", "success"),
        ("1.pbs", "job_state = C\nexit_status = 271", "failed"),
        ("down", "", "running"),
        ("2.pbs", "job_state = R", "success"),
    ],
)
def test_status(pbs, file, report, expected):
    (pbs / file).write_text(f"{report}\n")
    assert subprocess.check_output([PROFILE / "status", "1.pbs"], text=True) == f"{expected}\n"
