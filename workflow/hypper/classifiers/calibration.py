"""Correct a model's probabilities with what it predicted for rows that it was not fitted on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

_FOLDS = 5
# With this many rows of the smallest class held aside, another fold is not worth its fit.
_ENOUGH_ROWS = 250
# A positive slope keeps the ranking, even when the held-out rows show no skill.
_SLOPES = (0.01, 10)
_TINY = 1e-15


def holdouts(codes: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the training and held-out rows of as many stratified folds as calibration needs."""
    counts = np.bincount(codes)
    shuffled = np.random.default_rng(0).permutation(len(codes))
    folds = np.empty(len(codes), dtype=np.int8)
    folds[shuffled[np.argsort(codes[shuffled], kind="stable")]] = np.arange(len(codes)) % _FOLDS
    # Every fit needs every class, so the only row of a class stays in training too.
    alone = (counts == 1)[codes]
    for fold in range(min(_FOLDS, len(codes), -(-_ENOUGH_ROWS * _FOLDS // counts.min()))):
        yield np.flatnonzero((folds != fold) | alone), np.flatnonzero(folds == fold)


@dataclass(frozen=True)
class Calibration:
    """One slope for all log-probabilities and a shift per class: Platt's map, for two classes."""

    slope: float
    shifts: np.ndarray

    @classmethod
    def of(cls, proba: np.ndarray, codes: np.ndarray) -> "Calibration":
        """Fit by maximum likelihood, which makes each class's mean probability its rate."""
        logs, truth = _logs(proba), codes[:, None] == np.arange(proba.shape[1])
        # On this scale a rare class's error counts as much as a common one's.
        rarest = max(1, truth.sum(axis=0).min())

        def loss(terms: np.ndarray) -> tuple[float, np.ndarray]:
            fitted = log_softmax(terms[0] * logs + terms[1:], axis=1)
            errors = np.exp(fitted) - truth
            # A unit normal prior holds the slope near 1 when the classes separate perfectly.
            value = (terms[0] - 1) ** 2 / 2 - fitted[truth].sum()
            gradient = np.append(terms[0] - 1 + (errors * logs).sum(), errors.sum(axis=0))
            return value / rarest, gradient / rarest

        start = np.append(1.0, np.zeros(proba.shape[1]))
        bounds = [_SLOPES] + [(None, None)] * proba.shape[1]
        terms = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
        return cls(float(terms[0]), terms[1:])

    def apply(self, proba: np.ndarray) -> np.ndarray:
        """Return the corrected probabilities."""
        return softmax(self.slope * _logs(proba) + self.shifts, axis=1)


def _logs(proba: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(proba, _TINY))
