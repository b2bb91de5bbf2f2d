"""Picking the best of some trials on validation rows, and the selection bias in its score."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Generic, TypeVar

import numpy as np

from hypper.precision import average_precision, falling, one_against_rest

SPLITS = 8
T = TypeVar("T")


@dataclass(frozen=True)
class Tuning(Generic[T]):
    """The best trial with its probabilities, every trial's AP, and how far the best is too high."""

    best: T
    proba: np.ndarray
    scores: list[float]
    bias: float


def tune(trials: Iterable[tuple[T, np.ndarray]], codes: np.ndarray) -> Tuning[T]:
    """Pick the first trial whose probabilities have the best AP, and let go of the others."""
    halves, rest = cache(lambda: random_halves(codes)), iter(trials)
    in_halves: list[np.ndarray] = []
    best = next(rest)
    scores = [average_precision(codes, best[1])]
    for trial in rest:
        # A lone trial has no bias, and is spared the halves.
        in_halves = in_halves or [precision_in_halves(codes, best[1], halves())]
        in_halves.append(precision_in_halves(codes, trial[1], halves()))
        score = average_precision(codes, trial[1])
        best = trial if score > max(scores) else best
        scores.append(score)
    return Tuning(*best, scores, selection_bias(scores, in_halves) if in_halves else 0.0)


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
