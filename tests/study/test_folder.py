import errno
import fcntl
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from hypper.errors import UserError
from hypper.files import write_text
from hypper.study.cache import store
from hypper.study.run.folder import add_snakefile, check_folder
from hypper.study.run.lock import take_lock

pytestmark = pytest.mark.usefixtures("plan_of")


def test_a_study_without_its_cache_is_still_a_study():
    write_text("results/scores.csv", "")
    with pytest.raises(UserError, match="something else"):
        check_folder(Path(), None)
    write_text("results/logs/publish.log", "")
    check_folder(Path(), None)


def test_a_workflow_of_the_users_is_left_alone():
    write_text("workflow/Snakefile", "")
    add_snakefile()
    assert sorted(path.name for path in Path().iterdir()) == ["orders.csv", "workflow"]
    shutil.rmtree("workflow")
    add_snakefile()
    assert sorted(path.name for path in Path().iterdir()) == ["Snakefile", "orders.csv", "profiles"]


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_a_file_system_without_locks_gets_a_warning(monkeypatch, capsys, number):
    def refuse(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(fcntl, "flock", refuse)
    with take_lock():
        assert "has no locks" in capsys.readouterr().err


def test_a_changed_byte_in_a_work_file_names_it_and_clears_the_way():
    store.save(path := Path("fold.zip"), {"test": np.zeros(1000)})
    content = bytearray(path.read_bytes())
    content[4000] = 1
    path.write_bytes(content)
    with pytest.raises(UserError, match=r"fold\.zip was damaged"):
        store.load(path)
    assert not path.exists()
