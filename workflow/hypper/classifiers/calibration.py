"""Correct a model's probabilities with what it predicted for rows that it was not fitted on."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from hypper.arrays import deal_folds

_FOLDS = 5
# With this many rows of the smallest class held aside, another fold is not worth its fit.
_ENOUGH_ROWS = 250
# A positive slope keeps the ranking, even when the held-out rows show no skill.
LEAST_SLOPE = 0.01
_TINY = 1e-15


def holdouts(codes: np.ndarray, groups: Any = None) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the training and held-out rows of as many stratified folds as calibration needs."""
    counts = np.bincount(codes)
    folds = deal_folds(codes, _FOLDS, np.random.default_rng(0))
    if groups is not None:
        folds = pd.Series(folds).groupby(groups, dropna=False).transform("first").to_numpy()
    for fold in range(min(_FOLDS, len(codes), -(-_ENOUGH_ROWS * _FOLDS // counts.min()))):
        held = folds == fold
        # Every fit needs every class, so a class that lies wholly in a fold stays in training too.
        alone = (np.bincount(codes, held) == counts)[codes]
        if held.any():
            yield np.flatnonzero(~held | alone), np.flatnonzero(held)


@dataclass(frozen=True)
class Calibration:
    """Platt scaling for any number of classes: one slope on the logs, and an offset each."""

    slope: float
    offsets: list[float]

    @classmethod
    def fit(cls, codes: np.ndarray, proba: np.ndarray, weights: Any = 1.0) -> Self:
        """Fit by maximum likelihood, which makes each class's mean probability its rate.

        `codes` are the rows' classes, and `weights` one number for all rows or for each.
        """
        logs, truth = _logs(proba), codes[:, None] == np.arange(proba.shape[1])
        weights = np.reshape(weights, (-1, 1))
        # On this scale the optimiser's tolerance is relative to the rarest class's rate.
        rarest = max(weights.mean(), (weights * truth).sum(axis=0).min())

        def loss(terms: np.ndarray) -> tuple[float, np.ndarray]:
            fitted = _normalised(terms[0] * logs + terms[1:])
            errors = weights * (np.exp(fitted) - truth)
            # A unit normal prior holds the slope near 1 when the classes separate perfectly.
            pull = terms[0] - 1
            value = pull**2 / 2 - (weights * fitted)[truth].sum()
            gradient = np.append(pull + (errors * logs).sum(), errors.sum(axis=0))
            return value / rarest, gradient / rarest

        start = np.append(1.0, np.zeros(proba.shape[1]))
        bounds = [(LEAST_SLOPE, None)] + [(None, None)] * proba.shape[1]
        terms = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
        return cls(float(terms[0]), terms[1:].tolist())

    def apply(self, proba: np.ndarray) -> np.ndarray:
        """Return the corrected probabilities."""
        return np.exp(_normalised(self.slope * _logs(proba) + self.offsets))


def _logs(proba: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(proba, _TINY))


def _normalised(logs: np.ndarray) -> np.ndarray:
    return logs - np.logaddexp.reduce(logs, axis=1, keepdims=True)
