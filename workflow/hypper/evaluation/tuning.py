"""Picking the best of some trials on validation rows, and the selection bias in its score."""

from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from hypper.precision import average_precision, falling, one_against_rest

SPLITS = 8
T = TypeVar("T")


class Tuner(Generic[T]):
    """Keeps the first trial whose probabilities have the best AP, and lets go of the others."""

    best: T
    proba: np.ndarray

    def __init__(self, codes: np.ndarray) -> None:
        self.codes = codes
        self.scores: list[float] = []
        self._in_halves: list[np.ndarray] = []

    def offer(self, trial: T, proba: np.ndarray) -> float:
        """Score a trial's probabilities of the rows, and return their AP."""
        # A lone trial has no bias, and is spared the halves.
        if self.scores:
            waiting = [proba] if self._in_halves else [self.proba, proba]
            self._in_halves += [precision_in_halves(self.codes, p, self._halves) for p in waiting]
        score = average_precision(self.codes, proba)
        if score > max(self.scores, default=-1):
            self.best, self.proba = trial, proba
        self.scores.append(score)
        return score

    @property
    def bias(self) -> float:
        """How far the best trial's AP is too high, for having been picked."""
        return selection_bias(self.scores, self._in_halves) if self._in_halves else 0.0

    @cached_property
    def _halves(self) -> np.ndarray:
        return random_halves(self.codes)


def random_halves(codes: np.ndarray) -> np.ndarray:
    """Return masks of stratified halves of the rows; mask i + SPLITS is the rest of mask i."""
    noise = np.random.default_rng(0).random((SPLITS, len(codes)))
    first = np.argsort(np.argsort(codes + noise)) % 2 == 0
    return np.vstack([first, ~first])


def precision_in_halves(codes: np.ndarray, proba: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """Return the average precision within each half."""
    areas = []
    for is_positive, risk in one_against_rest(codes, proba):
        order, ends = falling(risk)
        inside = halves[:, order]
        hits, rows = (np.cumsum(m, axis=1)[:, ends] for m in (inside & is_positive[order], inside))
        gained = np.diff(hits, prepend=0) * hits / rows.clip(1)
        areas.append(gained.sum(axis=1) / hits[:, -1].clip(1))
    return np.mean(areas, axis=0)


def selection_bias(whole: list[float], in_halves: list[np.ndarray]) -> float:
    """Return the best setting's lead over the average one, less what holds on other rows.

    What holds is the lead, on one half, of the setting that is best on the other half.
    """
    scores = np.array(in_halves)
    leads = np.roll(scores - scores.mean(axis=0), SPLITS, axis=1)
    held = leads[scores.argmax(axis=0), np.arange(2 * SPLITS)].mean()
    return max(0.0, max(whole) - float(np.mean(whole)) - max(0.0, float(held)))
