"""What held-out rows decide: the trees' rounds, the blend's weights, and the score to expect.

The whole model, with its search for intersections, is fitted again without each held-out fold. The
fold is then halved, and each half is scored with the rounds and weights that the other one chose.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from hypper.classifiers.auto.members import MembersFit
from hypper.graph.examples import Examples
from hypper.graph.logistic import probabilities, weigh_terms

_FOLDS = 5
# With this many rows of the smallest class held out, another fold is not worth its fit.
_ENOUGH_ROWS = 600
_PRECISION = 30.0
_LEAST_TOTAL = 0.05
_UNVALIDATED_ROUNDS = 50
_MOST_HELD_OUT = 200_000


@dataclass(frozen=True)
class Blend:
    """A weight for each member's scores, and an intercept for each outcome."""

    weights: np.ndarray
    intercepts: np.ndarray

    @classmethod
    def fit(
        cls, scores: np.ndarray, targets: np.ndarray, weights: np.ndarray, prior: np.ndarray
    ) -> Self:
        """Fit to members × rows × outcomes by penalised likelihood, which also calibrates."""
        used, fitted = prior > 0, np.zeros(len(prior))
        precision = np.full(used.sum(), _PRECISION)
        fitted[used], intercepts = weigh_terms(
            scores[used], targets, weights, prior[used], precision, 10
        )
        # Some slope keeps the ranking, even when the held-out rows show no skill.
        added = prior * max(0, _LEAST_TOTAL - fitted.sum())
        return cls(fitted + added, intercepts - added @ scores.mean(axis=1))

    def scores(self, members: list[np.ndarray] | np.ndarray) -> np.ndarray:
        """Return rows × outcomes."""
        return sum(map(np.multiply, self.weights, members), self.intercepts)


@dataclass(frozen=True)
class HeldOut:
    """Rows that were predicted by a model that never saw them.

    Attributes
    ----------
    splits : list
        For each fit, the positions of its training rows and of its held-out rows.
    proba : ndarray
        The class probabilities of `rows`.
    weights : ndarray
        What each of them stands for, with its copies and any rows that were thinned out.
    """

    splits: list[tuple[np.ndarray, np.ndarray]]
    proba: np.ndarray
    weights: np.ndarray

    @property
    def rows(self) -> np.ndarray:
        """The positions of all held-out rows."""
        return np.concatenate([np.zeros(0, dtype=int), *(rows for _, rows in self.splits)])


def validate(
    examples: Examples, kinds: dict[int, str], is_small: bool, prior: np.ndarray, threads: int
) -> tuple[int, Blend, HeldOut]:
    """Fit without each of as many folds as it takes, and return the rounds and blend to use."""
    splits, found = [], []
    for training, rows in _splits(examples):
        sample, weights = examples.take(rows).thinned(_MOST_HELD_OUT)
        held_out = examples.take(rows[sample], weights)
        fit, halves = MembersFit(examples.take(training), kinds, is_small), held_out.folds(2)
        scores, rounds = fit.validate(held_out, halves, threads)
        splits.append((training, rows[sample]))
        found.append((held_out.targets, weights, halves, np.stack(scores, axis=1), [rounds]))
    if not splits:
        nothing = HeldOut([], np.zeros((0, examples.n_classes)), np.zeros(0))
        return _UNVALIDATED_ROUNDS, Blend(prior, np.zeros(1)), nothing
    targets, weights, halves, by_row, all_rounds = map(np.concatenate, zip(*found, strict=True))
    by_member, blended = np.swapaxes(by_row, 0, 1), np.empty(targets.shape)
    for own in (halves == 0, halves == 1):
        blended[own] = Blend.fit(by_member, targets, weights * ~own, prior).scores(
            by_member[:, own]
        )
    blend = Blend.fit(by_member, targets, weights, prior)
    return round(all_rounds.mean()), blend, HeldOut(splits, probabilities(blended), weights)


def _splits(examples: Examples) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield training and held-out rows. With times, the latest come first and train on the past."""
    blocks, labels = examples.time_blocks(_FOLDS), examples.labels
    is_forward = blocks.any()
    folds = blocks if is_forward else examples.folds(_FOLDS)
    rare, seen = np.where(examples.counts, examples.counts, np.inf).argmin(), 0
    for fold in range(folds.max(), folds.max() // 2 if is_forward else -1, -1):
        training = np.flatnonzero(folds < fold if is_forward else folds != fold)
        held_out = np.flatnonzero(folds == fold)
        if len(held_out) > 1 and np.ptp(labels[training]) and seen < _ENOUGH_ROWS:
            seen += int((labels[held_out] == rare).sum())
            yield training, held_out
