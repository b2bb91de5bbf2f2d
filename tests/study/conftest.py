import pandas as pd
import pytest

from hypper.study.cache import store
from hypper.study.config.building import resolve
from hypper.study.config.schema import load_config
from hypper.study.plan.planner import Plan

STAGES = {
    "preprocess": "preprocess:preprocess",
    "folds": "folds:make_folds",
    "resample": "resample:resample",
    "select": "selection:select",
    "train": "train:train",
    "score": "scoring:score",
    "describe": "describe:describe",
    "fit": "fit:fit",
    "refit": "refit:refit",
}


@pytest.fixture
def plan_of(tmp_path, monkeypatch, make_orders, small_study):
    """Plans of the small study, in a folder that holds its table."""
    monkeypatch.chdir(tmp_path)
    make_orders().to_csv("orders.csv", index=False)
    return lambda **changes: Plan(load_config(small_study(**changes)))


@pytest.fixture
def execute():
    """Run one rule's jobs, and all that they need, in this process. Returns the outputs."""

    def run_job(job):
        for needed in job.needs:
            run_job(needed)
        for task in job.tasks.values():
            if not task.is_done():
                resolve(f"hypper.study.stages.{STAGES[job.rule]}")(task)
        return list(job.tasks)

    return lambda plan, rule: [
        output for job in plan.jobs.values() if job.rule == rule for output in run_job(job)
    ]


@pytest.fixture
def scores_of(plan_of, execute):
    def scores(**changes):
        outputs = execute(plan_of(**changes), "score")
        return pd.concat([store.load(path)["scores"] for path in outputs], ignore_index=True)

    return scores
