"""A model's predictions for rows that it never saw, beside those of a plain booster."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from hypper.arrays import fill_groups
from hypper.classifiers.auto.expectation import expected_precision
from hypper.classifiers.auto.validation import HeldOut
from hypper.classifiers.lightgbm import LightGBMClassifier
from hypper.errors import UserError
from hypper.study.stages.parts import Part

_FOLDS = 4
# With this many rows of the rarest class in a sample, another fit is not worth its time.
_ENOUGH_ROWS = 150
_PERIODS = 8

# Fits a recipe to some rows, and returns an estimator that knows its columns.
Fit = Callable[[Part], Any]


@dataclass(frozen=True)
class Sample:
    """Rows to score a model on. `kind` is "held_out", "groups", "new", "known" or "test".

    `groups` are set where rows depend on each other, and `times` where they follow the training.
    """

    kind: str
    codes: np.ndarray
    proba: np.ndarray
    booster: np.ndarray
    weights: np.ndarray
    groups: np.ndarray | None = None
    times: np.ndarray | None = None

    @cached_property
    def score(self) -> tuple[float, tuple[float, float]]:
        """The average precision, and its interval."""
        return expected_precision(self.codes, self.proba, 1, self.weights, self.groups, self.times)

    @property
    def units(self) -> np.ndarray:
        """A code for each row, which rows that may depend on each other share."""
        if self.groups is not None or self.times is None:
            return np.arange(len(self.codes)) if self.groups is None else self.groups
        return np.searchsorted(np.sort(self.times), self.times) * _PERIODS // len(self.times)

    def calibrated(self, calibration: Any) -> Self:
        """Return the sample with the model's probabilities corrected."""
        return replace(self, proba=calibration.apply(self.proba))


def gather(fit: Fit, part: Part, held_out: HeldOut) -> list[Sample]:
    """Return the held-out rows as one sample, or known and new entities as two, the worse first."""
    check_scorable(part.codes[held_out.rows], "the held-out rows")
    if part.entities is not None:
        apart = [_of_entities(kind, fit, part, held_out) for kind in ("new", "known")]
        if samples := sorted(filter(None, apart), key=lambda sample: sample.score[0]):
            return samples
    return [_sample("held_out" if part.groups is None else "groups", part, held_out)]


def check_scorable(codes: np.ndarray, name: str) -> None:
    """Refuse rows among which one lucky row would make a perfect score."""
    if not _is_scorable(codes):
        raise UserError(f"{name} need two classes with two rows each, or there is no score.")


def predict_plainly(training: Part, features: pd.DataFrame) -> np.ndarray:
    """Return the probabilities that LightGBM gives, with no preparation or tuning."""
    booster = LightGBMClassifier(random_state=0).fit(training.features, training.codes)
    return _all_classes(booster, features, training.n_classes)


def _sample(kind: str, part: Part, held_out: HeldOut, wanted: Any = slice(None)) -> Sample:
    booster = [predict_plainly(part.take(a), part.features.iloc[b]) for a, b in held_out.splits]
    rows, times = held_out.rows[wanted], part.times
    groups = part.groups if part.entities is None else part.entities
    return Sample(
        kind,
        part.codes[rows].astype(int),
        held_out.proba[wanted],
        np.vstack(booster)[wanted],
        held_out.weights[wanted].astype(float),
        None if groups is None else pd.factorize(fill_groups(groups)[rows])[0],
        times[rows] if times is not None and _is_forward(times, held_out) else None,
    )


def _of_entities(kind: str, fit: Fit, part: Part, held_out: HeldOut) -> Sample | None:
    """Take the held-out rows of this kind. If they are few, fit again to splits that give more."""
    assert part.entities is not None
    entities = fill_groups(part.entities)
    is_rare = part.codes == np.bincount(part.codes).argmin()

    def wanted(held: HeldOut) -> np.ndarray:
        known = [np.isin(entities[rows], entities[training]) for training, rows in held.splits]
        return np.concatenate(known) == (kind == "known")

    rare = is_rare[held_out.rows]
    if rare[wanted(held_out)].sum() < min(_ENOUGH_ROWS, rare.sum() / 3):
        rows = np.arange(len(entities)) if part.copies is None else part.copies
        splits = list(_splits(entities if kind == "new" else rows, is_rare, part, held_out))
        proba = [
            _all_classes(fit(part.take(training)), part.features.iloc[rows], part.n_classes)
            for training, rows in splits
        ]
        if proba:
            held_out = HeldOut(splits, np.vstack(proba), np.ones(sum(map(len, proba))))
    if not _is_scorable(part.codes[held_out.rows[wanted(held_out)]]):
        return None
    return _sample(kind, part, held_out, wanted(held_out))


def _splits(
    units: np.ndarray, is_rare: np.ndarray, part: Part, held_out: HeldOut
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Hold out whole units, dealt so that each fold has rare rows. Later rows stay later."""
    rare_rows = np.bincount(units, is_rare)
    order = np.lexsort([np.random.default_rng(0).random(len(rare_rows)), rare_rows])
    folds, seen = np.argsort(order)[units] % _FOLDS, 0
    earlier = later = np.ones(len(units), dtype=bool)
    if part.times is not None and _is_forward(part.times, held_out):
        later = part.times >= part.times[held_out.rows].min()
        earlier = ~later
    for own in (folds == fold for fold in range(_FOLDS)):
        training, rows = np.flatnonzero(earlier & ~own), np.flatnonzero(later & own)
        if seen < _ENOUGH_ROWS and len(rows) and len(np.unique(part.codes[training])) > 1:
            seen += is_rare[rows].sum()
            yield training, rows


def _is_forward(times: np.ndarray, held_out: HeldOut) -> bool:
    return all(times[training].max() < times[rows].min() for training, rows in held_out.splits)


def _is_scorable(codes: np.ndarray) -> bool:
    return bool((np.bincount(codes) > 1).sum() > 1)


def _all_classes(model: Any, features: pd.DataFrame, n_classes: int) -> np.ndarray:
    """A class that the training rows lacked has no chance."""
    proba = np.zeros((len(features), n_classes))
    proba[:, model.classes_] = model.predict_proba(features[list(model.feature_names_in_)])
    return proba
