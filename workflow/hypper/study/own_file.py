"""The config that `hypper run` writes for a user's file."""

from typing import Any

from hypper.study.config import load_config
from hypper.study.estimate import Estimate
from hypper.study.plan import Plan

# Five minutes on two cores. It is fixed, so that a study does not depend on the machine.
BUDGET_SECONDS = 560
MOST_REPEATS = 3

_FULL = {
    "samplers": [
        *("none", "class_weight", "random_under", "hypper", "importance", "importance_bagged"),
        *("tomek", "enn", "smote"),
    ],
    "selectors": ["none", "forward_auto", "forward", "hypper", "lightgbm_gain"],
    "classifiers": ["lightgbm", "catboost"],
    "betas": [0.5],
}
_LEAN = {
    "samplers": ["none", "class_weight", "random_under", "hypper", "importance"],
    "selectors": ["none", "forward_auto"],
    "classifiers": ["lightgbm"],
    "betas": [0.5],
    "sampler_catalogue": {"hypper": {"grid": {"rating": ["R0", "R1"], "alpha": [40]}}},
}
# From the widest study to the narrowest.
_STUDIES: list[dict[str, Any]] = [_FULL, _FULL | {"classifiers": ["lightgbm"]}, _LEAN]


def default_study(name: str, dataset: dict[str, Any]) -> dict[str, Any]:
    """Return the widest study that fits the budget, with as many repeats as fit too."""
    configs = [
        {"datasets": [name], "dataset_catalogue": {name: dataset}}
        | study
        | {"folds": 4, "repeats": repeats, "save_model": True}
        for study in _STUDIES
        for repeats in range(MOST_REPEATS, 0, -1)
    ]
    return next(filter(_fits_budget, configs), configs[-1])


def _fits_budget(config: dict[str, Any]) -> bool:
    return Estimate.of(Plan(load_config(config)).needed()).seconds <= BUDGET_SECONDS
