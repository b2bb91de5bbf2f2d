"""What `train` stores of one method and classifier on one fold."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from hypper.evaluation.splits import TEST, VALIDATION
from hypper.study.cache import store
from hypper.study.cache.tasks import Task
from hypper.study.config.building import MethodSpec, Setting

# Class codes and rows × classes probabilities.
Predictions = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Outcome:
    """The chosen settings with their costs and predictions, or else the `problem`.

    `tried` has the validation AP of each of the method's settings. The predictions lack the first
    class, whose share is what the others leave.
    """

    n_train: int
    n_test: int
    problem: str = ""
    tried: dict[str, float] = field(default_factory=dict)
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


class Fold(NamedTuple):
    """An outcome with its place, and its predictions beside the truth."""

    repeat: int
    fold: int
    outcome: Outcome
    validation: Predictions | None
    test: Predictions | None


class Recipe(BaseModel):
    """A method and a classifier on a dataset, with the repeat, fold and file of each outcome."""

    scenario: str
    dataset: str
    classifier: str
    method: str
    family: str
    size: float | None
    spec: MethodSpec | None
    folds: list[tuple[int, int, str]]

    def read_folds(self, task: Task) -> Iterator[Fold]:
        """Yield what `train` wrote for each fold."""
        codes = _load(task.inputs["table"], "labels")["labels"]
        for repeat, fold, path in self.folds:
            outcome, role_of = (
                Outcome(**store.load(path)),
                _load(task.inputs[f"folds{repeat}"])[fold],
            )
            validation = _predictions(codes[role_of == VALIDATION], outcome.validation)
            test = _predictions(codes[role_of == TEST], outcome.test)
            yield Fold(repeat, fold, outcome, validation, test)


_load = cache(store.load)


def _predictions(codes: np.ndarray, risk: np.ndarray | None) -> Predictions | None:
    return (
        None if risk is None else (codes, np.column_stack([(1 - risk.sum(axis=1)).clip(0), risk]))
    )
