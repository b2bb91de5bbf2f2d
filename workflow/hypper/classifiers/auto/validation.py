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
# The weights of the additive model, the trees and the network before any held-out row is seen.
_PRIOR, _PRECISION = np.array([0.2, 0.4, 0.4]), 30.0
_LEAST_TOTAL = 0.05
# A quarter more rows bear some more rounds.
_MORE_ROUNDS, _UNVALIDATED_ROUNDS = 1.15, 50
_MOST_HELD_OUT = 200_000


@dataclass(frozen=True)
class Blend:
    """A weight for each member's scores, and an intercept for each outcome."""

    weights: np.ndarray
    intercepts: np.ndarray

    @classmethod
    def fit(cls, scores: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> Self:
        """Fit to members × rows × outcomes by penalised likelihood, which also calibrates."""
        fitted, intercepts = weigh_terms(
            scores, targets, weights, _PRIOR, np.full(3, _PRECISION), 10
        )
        # Some slope keeps the ranking, even when the held-out rows show no skill.
        added = _PRIOR * max(0, _LEAST_TOTAL - fitted.sum())
        return cls(fitted + added, intercepts - added @ scores.mean(axis=1))

    def scores(self, members: list[np.ndarray] | np.ndarray) -> np.ndarray:
        """Return rows × outcomes."""
        return sum(map(np.multiply, self.weights, members), self.intercepts)


@dataclass(frozen=True)
class Validation:
    """The choices for the final fit, and honest probabilities of the held-out rows."""

    rounds: int
    blend: Blend
    rows: np.ndarray
    proba: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, examples: Examples, kinds: dict[int, str], threads: int) -> Self:
        """Fit without each of as many folds as it takes."""
        found = []
        for training, rows in _splits(examples):
            sample, weights = examples.take(rows).thinned(_MOST_HELD_OUT)
            held_out = examples.take(rows[sample], weights)
            halves = held_out.folds(2)
            scores, rounds = MembersFit(examples.take(training), kinds).validate(
                held_out, halves, threads
            )
            found.append((rows[sample], weights, halves, np.stack(scores, axis=1), [rounds]))
        if not found:
            unchanged, empty = Blend(_PRIOR, np.zeros(1)), np.zeros(0, dtype=int)
            return cls(
                _UNVALIDATED_ROUNDS, unchanged, empty, np.zeros((0, examples.n_classes)), empty
            )
        rows, weights, halves, by_row, all_rounds = map(np.concatenate, zip(*found, strict=True))
        by_member, targets = np.swapaxes(by_row, 0, 1), examples.targets[rows]
        blended = np.empty(targets.shape)
        for own in (halves == 0, halves == 1):
            blended[own] = Blend.fit(by_member, targets, weights * ~own).scores(by_member[:, own])
        blend = Blend.fit(by_member, targets, weights)
        return cls(
            round(_MORE_ROUNDS * all_rounds.mean()), blend, rows, probabilities(blended), weights
        )


def _splits(examples: Examples) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield training and held-out rows. With times, the latest come first and train on the past."""
    folds, labels = examples.folds(_FOLDS), examples.labels
    is_forward = examples.times is not None and np.ptp(examples.times) > 0
    rare, seen = np.where(examples.counts, examples.counts, np.inf).argmin(), 0
    for fold in range(folds.max(), folds.max() // 2 if is_forward else -1, -1):
        training = np.flatnonzero(folds < fold if is_forward else folds != fold)
        held_out = np.flatnonzero(folds == fold)
        if len(held_out) > 1 and np.ptp(labels[training]) and seen < _ENOUGH_ROWS:
            seen += int((labels[held_out] == rare).sum())
            yield training, held_out
