import re

from hypper.study.cache.locations import WORKFLOW
from hypper.study.config.schema import load_config, read_yaml
from hypper.study.plan.planner import Plan

PAPER = WORKFLOW / "config/paper.yaml"


def test_the_paper_config_inherits_no_quick_setting(new_folder, monkeypatch):
    """Paths digest every setting, so equal paths show that Snakemake ran paper.yaml alone."""
    folder = new_folder()
    monkeypatch.chdir(folder.path)
    jobs = folder.run(PAPER, "--dry-run")
    assert (jobs["download"], jobs["score"]) == (5, 12)
    config = load_config(read_yaml(PAPER))
    planned = {job.output for job in Plan(config).jobs.values() if job.rule == "train"}
    assert set(re.findall(r"output: (results/work/train/\S+)", folder.printed)) == planned
    assert [config.classifier_catalogue[name].params for name in config.classifiers] == [{}, {}]
    assert (config.folds, config.repeats, config.shortlist) == (4, 8, None)


def test_the_quick_config_is_the_default_and_needs_no_network(new_folder):
    jobs = new_folder().run(None, "--dry-run")
    assert (jobs["download"], jobs["preprocess"], jobs["score"]) == (0, 3, 9)


def test_a_mistake_stops_the_run_with_one_line(new_folder, small_study):
    folder = new_folder()
    done = folder.call(small_study(betas=[2]))
    assert done.returncode != 0
    assert done.stdout.splitlines()[-1].startswith("Error: config key betas")
    assert len(done.stdout.splitlines()) <= 2
    assert not (folder.path / "results").exists()
