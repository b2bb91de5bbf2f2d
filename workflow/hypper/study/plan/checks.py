"""Mistakes that only a file or an import can show, found before any job starts."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hypper.errors import UserError
from hypper.study.config.building import canonical, check_method, check_savable
from hypper.study.plan.jobs import Job
from hypper.study.plan.planner import Plan
from hypper.tables.options import ReadOptions

_KINDS = {"resample": "sampler", "select": "selector", "train": "classifier"}


def check_pending(plan: Plan) -> None:
    """Try the column names and the methods of the work that is still to do."""
    methods = {}
    for job in plan.needed():
        if job.rule == "preprocess":
            _check_columns(job)
        for output in job.undone if job.rule in _KINDS else []:
            settings = job.tasks[output].settings
            spec = settings.get("method") or settings["classifier"]
            methods[_KINDS[job.rule], canonical(spec), settings.get("size") is not None] = spec
    for (kind, _, sized), spec in methods.items():
        with _blaming(f"{kind}_catalogue"):
            check_method(spec, kind, sized)
    for job in plan.needed():
        if job.rule == "fit":
            with _blaming("classifier_catalogue"):
                check_method(job.tasks[job.output].settings["classifier"], "classifier")
        elif job.rule == "refit" and "fitted" not in job.tasks[job.output].inputs:
            check_savable(job.tasks[job.output].settings["classifiers"].values())


def _check_columns(job: Job) -> None:
    from hypper.tables.reader import check_columns

    task = job.tasks[job.output]
    if (raw := Path(task.inputs["raw"])).is_file():
        with _blaming(f"dataset_catalogue.{job.name}"):
            check_columns(raw, ReadOptions(**task.settings["reading"]))


@contextmanager
def _blaming(key: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"config key {key}: {error}") from None
