"""A cross-validated log-odds model with one effect for each cell of some partitions."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from hypper.graph.encoding import Classes
from hypper.precision import binary_precision
from hypper.selectors.forward.partitions import Partition

SHRINKAGES = 3.0 ** np.arange(6)
SPARSE_SHRINKAGE = 2.0
# A Newton step overshoots in nearly pure cells, so it is capped, and repeated while it is long.
LONGEST_STEP = 2.5
SHORT_STEP = 0.7
NEWTON_STEPS = 3


@dataclass(frozen=True)
class AdditiveModel:
    """One model for each fold and outcome, held side by side.

    Two classes make one outcome; more make one each, against the rest. Every array has the shape
    (rows, folds, outcomes).

    Attributes
    ----------
    truth : ndarray
        1 where the row has the outcome, else 0.
    training : ndarray
        1 where the fold's model learns from the row, else 0.
    held_out : ndarray
        The flat positions where `training` is 0.
    log_odds : ndarray
        The predictions.
    """

    truth: np.ndarray
    training: np.ndarray
    held_out: np.ndarray
    log_odds: np.ndarray

    @classmethod
    def start(cls, classes: Classes, folds: np.ndarray) -> "AdditiveModel":
        """Return the model that predicts the base rates."""
        outcomes = [classes.minority] if len(classes.counts) == 2 else range(len(classes.counts))
        rates = classes.counts[outcomes] / len(folds)
        parts = np.broadcast_arrays(
            classes.codes[:, None, None] == np.array(outcomes),
            folds[:, None, None] != np.arange(folds.max() + 1)[:, None],
            np.log(rates / (1 - rates)),
        )
        truth, training, log_odds = (part.astype(np.float32, order="C") for part in parts)
        return cls(truth, training, np.flatnonzero(training == 0), log_odds)

    @cached_property
    def loss(self) -> float:
        """The summed log loss of every row, under the model that did not learn from it."""
        wrong = self.log_odds.take(self.held_out) * (1 - 2 * self.truth.take(self.held_out))
        return float((np.maximum(wrong, 0) + np.log1p(np.exp(-np.abs(wrong)))).sum(dtype=float))

    @cached_property
    def scaled_precision(self) -> float:
        """The outcomes' mean out-of-fold average precision, times the rows that have one."""
        scores, truth = (
            part.take(self.held_out).reshape(len(part), -1).T
            for part in (self.log_odds, self.truth)
        )
        return float(truth.sum() * np.mean(list(map(binary_precision, truth == 1, scores))))

    @cached_property
    def slopes(self) -> tuple[np.ndarray, np.ndarray]:
        """The gradient and hessian of the log likelihood, which are 0 for held-out rows."""
        risk = 0.5 + 0.5 * np.tanh(0.5 * self.log_odds)
        return self.training * (self.truth - risk), self.training * risk * (1 - risk)

    @cached_property
    def mean_slopes(self) -> list[np.ndarray]:
        """The slopes' means over the models that learn from a row, as (outcomes, rows)."""
        return [np.ascontiguousarray(_fold_mean(slope), dtype=float) for slope in self.slopes]

    def estimate(self, partition: Partition) -> float:
        """Estimate, without fitting, what a partition would add beyond those it is crossed from."""
        codes = partition.codes.astype(np.intp, copy=False)
        sums = [[np.bincount(codes, row, partition.size) for row in s] for s in self.mean_slopes]
        return sum(_estimate(g, h, partition) for g, h in zip(*sums, strict=True))

    def fit(self, partition: Partition, least: float = 0.0) -> "AdditiveModel":
        """Add effects for the cells, unless they are expected to gain no more than `least`."""
        model = self
        for _ in range(NEWTON_STEPS):
            step = model._newton_step(partition, least)
            if not step.any():
                break
            moved = replace(model, log_odds=model.log_odds + step.take(partition.codes, axis=0))
            if partition.sparse_cells:
                return moved if model.loss - moved.loss > least else model
            model = moved
            if np.abs(step).max() < SHORT_STEP:
                break
        return model

    def _newton_step(self, partition: Partition, least: float) -> np.ndarray:
        gradient, hessian = map(partition.sum, self.slopes)
        shrinkage = np.full(gradient.shape[2], SPARSE_SHRINKAGE, np.float32)
        # The closed form is too conservative for sparse cells, so held-out rows judge them.
        if not partition.sparse_cells:
            for outcome, sums in enumerate(zip(*map(_fold_mean, (gradient, hessian)), strict=True)):
                gain, best = expected_gain(*sums)
                shrinkage[outcome] = best if gain > least else np.inf
        return np.clip(gradient / (hessian + shrinkage), -LONGEST_STEP, LONGEST_STEP)


def expected_gain(gradient: np.ndarray, hessian: np.ndarray) -> tuple[float, float]:
    """Return the best leave-one-out gain of a shrunk Newton step on cells, and its shrinkage.

    To second order a step d = G / (H + λ) gains G·d - H·d² / 2 on the rows that it was fitted
    to, of which H / (H + λ) is optimism. The log of the number of cells is charged on top.
    """
    inverse = 1 / (hessian + SHRINKAGES[:, None])
    squares = gradient * gradient
    gains = inverse @ (squares - hessian) - (inverse * inverse) @ (hessian * squares) / 2
    best = gains.argmax()
    return gains[best] - np.log(np.count_nonzero(hessian) or 1), SHRINKAGES[best]


def _estimate(gradient: np.ndarray, hessian: np.ndarray, partition: Partition) -> float:
    free = hessian
    for parent in partition.parents:
        share = hessian / (np.bincount(parent, hessian) + SPARSE_SHRINKAGE)[parent]
        gradient = gradient - share * np.bincount(parent, gradient)[parent]
        if partition.sparse_cells:
            # A cell that fills most of its parent has little noise left once that is fitted.
            free = free * (1 - share)
    return expected_gain(gradient, free)[0]


def _fold_mean(values: np.ndarray) -> np.ndarray:
    """Turn (n, folds, outcomes) into (outcomes, n); each row trains all folds but one."""
    n, folds, outcomes = values.shape
    # A matrix product, because numpy is slow to sum over a short axis.
    return _averager(folds, outcomes) @ values.reshape(n, -1).T


@lru_cache(maxsize=1)
def _averager(folds: int, outcomes: int) -> np.ndarray:
    return np.tile(np.eye(outcomes, dtype=np.float32) / (folds - 1), folds)
