"""What Snakemake's own commands show and do after a run, here of a single fold."""

import os
import re
from collections import Counter
from zipfile import ZipFile

import pandas as pd
import pytest

from hypper.study.config.schema import load_config
from hypper.study.plan.planner import Plan

pytestmark = pytest.mark.xdist_group("graph")
LAST = {"report", "publish", "all"}


@pytest.fixture(scope="module")
def study(new_folder, small_study):
    folder = new_folder()
    config = small_study(selectors=["none", "hypper"], folds_run=1, save_model=True)
    config["sizes"] = [0, 0.25]
    return folder, config, folder.run(config)


def dates(folder):
    files = filter(os.path.isfile, (folder.path / "results").rglob("*"))
    return {file: file.stat().st_mtime_ns for file in files}


def test_a_single_fold_reaches_the_report(study):
    folder, *_ = study
    assert pd.read_csv(folder.path / "results/summary.csv")["folds"].tolist() == [1] * 5
    assert b"random_under" in folder.read("report.html")


def test_the_graph_is_the_plan_and_looking_changes_nothing(study, monkeypatch):
    folder, config, ran = study
    before, dag = dates(folder), folder.call(config, "--dag").stdout
    rule_of = dict(re.findall(r'(\d+)\[label = "(\w+)', dag))
    assert Counter(rule_of.values()) == ran
    assert dag.count("dashed") == ran.total()

    monkeypatch.chdir(folder.path)
    planned = Counter(
        (need.rule, job.rule) for job in Plan(load_config(config)).in_order() for need in job.needs
    )
    edges = Counter((rule_of[a], rule_of[b]) for a, b in re.findall(r"(\d+) -> (\d+)", dag))
    assert {edge: n for edge, n in edges.items() if "publish" not in edge} == planned

    assert set(re.findall(r'label = "(\w+)', folder.call(config, "--rulegraph").stdout)) == set(ran)
    summary = re.findall(r"^results/.*", folder.call(config, "--summary").stdout, re.M)
    assert {line.split("\t")[2] for line in summary} == set(ran) - {"all"}
    assert {tuple(line.split("\t")[-2:]) for line in summary} == {("ok", "no update")}
    assert folder.run(config, "--dry-run", "--forceall") == ran
    assert dates(folder) == before


def test_snakemakes_report_holds_the_figures_and_tables(study):
    folder, config, _ = study
    folder.run(config, "--report", "all.zip")
    with ZipFile(folder.path / "all.zip") as archive:
        names = {name.rpartition("/")[2] for name in archive.namelist()}
    published = [*folder.path.glob("results/figures/*.svg"), *folder.path.glob("results/**/*.csv")]
    assert {"scores.csv", "resampling.csv"} < {file.name for file in published} < names


def test_forcing_a_rule_redoes_it_and_what_follows(study):
    folder, config, ran = study
    fits = folder.fits()
    assert set(folder.run(config, "--forcerun", "report")) == LAST
    assert folder.fits() == fits
    forced = folder.run(config, "--dry-run", "--forcerun", "select")
    assert set(forced) == {"select", "train", "score", "refit", "aggregate", "plot", *LAST}
    assert forced["train"] == 1
    forced = folder.run(config, "--forcerun", "train", "--until", "train")
    assert forced == {"train": ran["train"]}
    assert folder.fits().keys() == fits.keys()
    assert not folder.fits().items() & fits.items()


def test_damaged_work_is_made_again(study):
    folder, config, _ = study
    cut, whole = sorted(path for path in folder.fits() if "random_under" in str(path))[::-1]
    (model,) = folder.path.glob("results/work/refit/*/model.json")
    for path in (folder.path / cut, model):
        os.truncate(path, 100)
    before, fits = dates(folder), folder.fits()
    expected = {"train": 1, "refit": 1, "publish": 1, "all": 1}
    assert folder.run(config, "--dry-run") == expected
    assert dates(folder) == before
    assert folder.run(config) == expected
    assert folder.fits()[whole] == fits[whole]
    assert folder.read("model/orders/model.json").rstrip().endswith(b"}")
