"""Labelled training rows, and the inner folds that keep a label away from its own features."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from hypper.arrays import deal_folds
from hypper.frames.quantities import is_quantity
from hypper.graph.encoding import encode_column

_BLOCKS_PER_FOLD = 5
# Fewer distinct rows than this may be all that some redundant columns allow.
_MANY_PATTERNS = 100


@dataclass(frozen=True, eq=False)
class Examples:
    """Rows to learn from.

    Attributes
    ----------
    table : DataFrame
    labels : ndarray of int
        Class codes, below `n_classes`.
    weights : ndarray of float
    groups : ndarray of int or None
        Rows of one group stay in one fold.
    times : ndarray of float or None
        Folds are made of blocks of time.
    seed : int
    """

    table: pd.DataFrame
    labels: np.ndarray
    n_classes: int
    weights: np.ndarray
    groups: np.ndarray | None
    times: np.ndarray | None
    seed: int

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def targets(self) -> np.ndarray:
        """Rows × outcomes of 0 and 1. Two classes are one outcome, the second class."""
        outcomes = [1] if self.n_classes == 2 else np.arange(self.n_classes)
        return (self.labels[:, None] == outcomes).astype(np.float32)

    @cached_property
    def counts(self) -> np.ndarray:
        """The rows of each class."""
        return np.bincount(self.labels, minlength=self.n_classes)

    @property
    def are_independent(self) -> bool:
        """Whether leaving out one row is as safe as leaving out its fold."""
        return self.groups is None and self.times is None

    def take(self, rows: np.ndarray, weights: np.ndarray | None = None) -> Self:
        """Return the rows at some positions, with their own weights or with new ones."""
        groups, times = (None if each is None else each[rows] for each in (self.groups, self.times))
        parts = {
            "labels": self.labels[rows],
            "weights": self.weights[rows] if weights is None else weights,
        }
        return replace(self, table=self.table.take(rows), groups=groups, times=times, **parts)

    def folds(self, most: int) -> np.ndarray:
        """Number each row's fold. There are fewer folds if there are few groups or times."""
        random = np.random.default_rng([self.seed, most])
        # Each fold takes short blocks from all periods: one long block would be unlike the others,
        # and its ratings would understate what the past says of the rows just after it.
        if (blocks := self.time_blocks(most * _BLOCKS_PER_FOLD)).any():
            return blocks % most
        if self.groups is not None and (folds := self._group_folds(most, random)).any():
            return folds
        return deal_folds(self.labels, most, random)

    def thinned(self, most: int) -> tuple[np.ndarray, np.ndarray]:
        """Return at most so many rows, with rare classes whole, and weights that make up for it."""
        if len(self) <= most:
            return np.arange(len(self)), self.weights
        rising = np.sort(self.counts)
        # The cap that would do if exactly the k smallest classes were kept whole.
        caps = (most - np.cumsum(rising) + rising) / np.arange(self.n_classes, 0, -1)
        chances = np.minimum(1, caps.max() / self.counts.clip(1))[self.labels]
        rows = np.flatnonzero(np.random.default_rng(self.seed).random(len(self)) < chances)
        return rows, self.weights[rows] / chances[rows]

    def canonical(self) -> tuple[Self, np.ndarray]:
        """Order the rows by their content, and merge copies into weights.

        A copy in another fold would hand a row its own label. The natural repeats of a few-valued
        table are separate observations, and stay.

        Returns
        -------
        examples, places
            `places` holds the new position of each row, or -1 if it has no weight.
        """
        order = np.flatnonzero(self.weights)
        kept = self if len(order) == len(self) else self.take(order)
        content, chance_of_twin = _row_hashes(kept.table)
        keys = _mixed(content + kept.labels.astype(np.uint64))
        ranks = np.lexsort([*(x for x in (kept.times, kept.groups) if x is not None), keys])
        order, is_first = order[ranks], np.append(True, np.diff(keys[ranks]) != 0)
        distinct = int(is_first.sum())
        repeats, conflicts = len(order) - distinct, distinct - len(pd.unique(content))
        # Natural repeats are about as many as chance gives, and their labels differ as often.
        chance_of_conflict = 1 - np.square(kept.counts / len(kept)).sum()
        are_many = chance_of_twin * distinct**2 < 0.5 * min(repeats, distinct)
        are_copies = are_many and conflicts <= 0.1 * chance_of_conflict * repeats
        is_first |= not are_copies or distinct < min(len(order) / 5, _MANY_PATTERNS)
        places = np.full(len(self), -1)
        places[order] = np.cumsum(is_first) - 1
        weights = np.bincount(places[order], self.weights[order])
        return self.take(order[is_first], weights / weights.mean()), places

    def time_blocks(self, most: int) -> np.ndarray:
        """Number each row's block of time, earliest first. Without times there is one block."""
        if (times := self.times) is None:
            return np.zeros(len(self), dtype=int)
        if self.groups is not None:
            times = pd.Series(times).groupby(self.groups).transform("median").to_numpy()
        _, moments, counts = np.unique(times, return_inverse=True, return_counts=True)
        # Rows of one time stay together, in the block where their middle falls.
        blocks = ((np.cumsum(counts) - counts / 2) * most / len(self)).astype(int)
        return np.unique(blocks, return_inverse=True)[1][moments]

    def _group_folds(self, most: int, random: np.random.Generator) -> np.ndarray:
        groups = pd.factorize(self.groups)[0]
        sizes, rare = np.bincount(groups), np.bincount(groups, self.labels == self.counts.argmin())
        folds = np.empty(len(sizes), np.intp)
        folds[np.lexsort([random.random(len(sizes)), -sizes, -rare])] = np.arange(len(sizes)) % most
        return folds[groups]


def _row_hashes(table: pd.DataFrame) -> tuple[np.ndarray, float]:
    """Hash rows by all but their identifiers, and give the chance that two agree by accident."""
    hashes, chance = np.zeros(len(table), np.uint64), 1.0
    for _, column in table.items():
        codes = encode_column(column, None)[1]
        counts = np.bincount(codes)
        if len(counts) > 1 and (counts.max() > 1 or is_quantity(column)):
            hashes = _mixed(hashes + codes)
            chance *= float(np.square(counts / len(table)).sum())
    return hashes, chance


def _mixed(keys: np.ndarray) -> np.ndarray:
    return pd.util.hash_array(keys + np.uint64(1), categorize=False)
