"""Mistakes that only a file or an import can show, found before any job starts."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hypper.errors import UserError
from hypper.names import BOOSTERS
from hypper.study.config.building import Spec, build, canonical, settings_of
from hypper.study.plan.jobs import Job
from hypper.study.plan.planner import Plan
from hypper.tables.options import ReadOptions

_ROLES = {
    "resample": ("sampler", "fit_resample"),
    "select": ("selector", "get_support"),
    "train": ("classifier", "predict_proba"),
}


def check_pending(plan: Plan) -> None:
    """Try the column names and the methods of the work that is still to do."""
    methods = {}
    for job in plan.needed():
        if job.rule == "preprocess":
            _check_columns(job)
        for output in job.undone if job.rule in _ROLES else []:
            settings = job.tasks[output].settings
            spec = settings.get("method") or settings["classifier"]
            methods[job.rule, canonical(spec), settings.get("size") is not None] = spec
    for (rule, _, sized), spec in methods.items():
        _check_method(spec, *_ROLES[rule], sized)


def _check_columns(job: Job) -> None:
    from hypper.tables.reader import check_columns

    task = job.tasks[job.output]
    if (raw := Path(task.inputs["raw"])).is_file():
        with _blaming(f"dataset_catalogue.{job.name}"):
            check_columns(raw, ReadOptions(**task.settings["reading"]))


def _check_method(spec: Spec, kind: str, needed: str, sized: bool) -> None:
    if spec["estimator"] in BOOSTERS:
        return
    with _blaming(f"{kind}_catalogue"):
        for setting in settings_of(spec):
            estimator = build(spec, setting, 0, **{"sampling_strategy": "auto"} if sized else {})
        if not hasattr(estimator, needed):
            raise UserError(f"{spec['estimator']} is no {kind}: it has no {needed}.")


@contextmanager
def _blaming(key: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"config key {key}: {error}") from None
