"""One folder taken through a series of changes, against a run from scratch."""

import io
import os
import shutil
import time

import pandas as pd
import pytest

pytestmark = pytest.mark.xdist_group("incremental")


@pytest.fixture(scope="module")
def history(new_folder, small_study):
    folder = new_folder()
    first = small_study(samplers=["random_under"], selectors=["hypper"])
    jobs = folder.run(first)
    return folder, first, jobs, folder.read("scores.csv"), folder.printed


def test_a_first_run_makes_everything(history):
    folder, _, jobs, scores, printed = history
    assert {"preprocess", "folds", "resample", "select", "score", "aggregate", "plot"} < set(jobs)
    assert jobs["train"] == 2
    table = pd.read_csv(io.BytesIO(scores))
    assert table.groupby("method").size().to_dict() == {"hypper_0.5": 2, "random_under": 2}
    assert table["ap"].between(0.2, 1).all()
    assert "random_under" in printed.rpartition("Finished jobid")[2]
    assert str(folder.path / "results") in printed
    assert b"<html" in folder.read("report.html")


def test_changes_run_only_new_work_and_undoing_them_runs_none(history, new_folder, small_study):
    folder, first, _, first_scores, _ = history
    more = first | {"samplers": ["none", "random_under"], "sizes": [0, 0.25], "betas": [0.3, 0.5]}
    old = folder.fits()
    jobs = folder.run(more)
    assert (jobs["train"], jobs["select"], jobs["preprocess"]) == (3, 0, 0)
    assert old.items() <= folder.fits().items()
    assert len(folder.fits()) == len(old) + 6
    assert any(folder.path.glob("results/figures/**/*nemenyi*"))

    most, scratch = more | {"repeats": 2}, new_folder()
    assert folder.run(most)["train"] == 3
    command = scratch.command
    scratch.command = lambda *given: [*command(*given), "--cores", "8"]
    assert scratch.run(most)["train"] == 6
    for name in ("scores.csv", "summary.csv"):
        assert folder.read(name) == scratch.read(name)

    shutil.rmtree(folder.path / ".snakemake")
    folder.path = folder.path.rename(folder.path.with_name("moved"))
    for ahead, path in enumerate(sorted(folder.path.rglob("*"))):
        os.utime(path, (time.time() + 1000 + ahead,) * 2)
    assert set(folder.run(first)) == {"publish", "all"}
    assert folder.read("scores.csv") == first_scores

    folder.run(first, "clean")
    assert folder.fits().keys() == old.keys()
    assert not folder.run(first, "--dry-run")
    rescored = folder.run(first | {"metrics": ["best_f1"], "alpha": 0.01}, "--dry-run")
    assert (rescored["score"], rescored["train"]) == (1, 0)


def test_a_deleted_file_is_made_again_when_it_is_needed(history):
    folder, first, *_ = history
    lost = folder.path / min(folder.fits())
    lost.rename(kept := folder.path / "kept.zip")
    assert not folder.run(first, "--dry-run")
    assert folder.run(first | {"metrics": ["brier"]}, "--dry-run")["train"] == 1
    kept.rename(lost)


def test_changed_data_with_an_old_date_reruns_all(history):
    folder, first, *_ = history
    data = folder.path / "orders.csv"
    before = data.read_text()
    data.write_text(before.replace("gold", "jade", 1))
    os.utime(data, (1, 1))
    jobs = folder.run(first, "--dry-run")
    data.write_text(before)
    assert (jobs["preprocess"], jobs["train"]) == (1, 2)
