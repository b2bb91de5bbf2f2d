"""What `train` stores of one method and classifier on one fold."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from hypper.evaluation.metrics import Scored
from hypper.evaluation.splits import TEST, TRAIN, VALIDATION
from hypper.study.cache import store
from hypper.study.cache.tasks import Task
from hypper.study.config.building import Setting
from hypper.study.config.settings import Recipe


@dataclass(frozen=True)
class Outcome:
    """The chosen settings with their costs and predictions, or else the `problem`.

    `tried` has the AP of each of the method's settings, on each half that tuned. `validation` and
    `test` are predicted at the validation half's setting. `crossed` is the validation half at the
    test half's, if that is another. They lack the first class, whose share is what the rest leave.
    """

    problem: str = ""
    tried: list[dict[str, float]] = field(default_factory=list)
    selection_bias: float = 0.0
    setting: Setting = field(default_factory=dict)
    classifier_setting: Setting = field(default_factory=dict)
    rows_kept: int | None = None
    features: list[str] = field(default_factory=list)
    selected: bool = False
    savable: bool = False
    prepare_seconds: float | None = None
    fit_seconds: float | None = None
    search_seconds: float | None = None
    validation: np.ndarray | None = None
    test: np.ndarray | None = None
    crossed: np.ndarray | None = None


class Fold(NamedTuple):
    """An outcome with its place, and its predictions beside the truth.

    `scored` are those of `rows`, whose labels had no part in the setting that predicted them.
    """

    repeat: int
    fold: int
    outcome: Outcome
    validation: Scored | None
    test: Scored | None
    scored: Scored | None
    training: np.ndarray
    rows: np.ndarray


def read_folds(recipe: Recipe, task: Task) -> Iterator[Fold]:
    """Yield what `train` wrote for each distinct fold."""
    codes = _load(task.inputs["table"], "labels")["labels"]
    seen: set[int] = set()
    for repeat, fold, path in recipe.folds:
        roles = _load(task.inputs[f"folds{repeat}"])
        split = np.where(roles[fold] == VALIDATION, TEST, roles[fold])
        # Blocks of time may come out the same again, which is no further evidence.
        if (key := hash(split.tobytes())) in seen:
            continue
        seen.add(key)
        outcome = Outcome(**store.load(path))
        training, first, rows = (
            np.flatnonzero(roles[fold] == role) for role in (TRAIN, VALIDATION, TEST)
        )
        validation = _predictions(codes[first], outcome.validation)
        scored = test = _predictions(codes[rows], outcome.test)
        if recipe.both_halves and outcome.test is not None:
            rows = np.append(first, rows)
            crossed: Any = outcome.validation if outcome.crossed is None else outcome.crossed
            scored = _predictions(codes[rows], np.vstack([crossed, outcome.test]))
        yield Fold(repeat, fold, outcome, validation, test, scored, training, rows)


_load = cache(store.load)


def _predictions(codes: np.ndarray, risk: np.ndarray | None) -> Scored | None:
    return (
        None if risk is None else (codes, np.column_stack([(1 - risk.sum(axis=1)).clip(0), risk]))
    )
