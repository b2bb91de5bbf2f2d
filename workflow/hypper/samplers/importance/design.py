"""Draw a fixed number of rows with given probabilities, keeping every cell near its share."""

import numpy as np

from hypper.arrays import round_along
from hypper.samplers.importance.cells import SLOTS, Cells

_HALVINGS = 2
_SWEEPS = 2
_BLOCKS = 48
# Pairs are balanced this many at a time, which bounds memory and keeps time linear.
_CHUNK_PAIRS = 1 << 13


def inclusion_probabilities(scores: np.ndarray, size: int) -> np.ndarray:
    """Return min(1, c × scores), with the c that makes them sum to `size`. Scores are positive."""
    rising = np.sort(scores)
    top, rest = rising[::-1][:size], np.cumsum(rising)[::-1][:size]
    # Entry k is the c that fits if exactly the k largest scores are capped.
    scales = (size - np.arange(size)) / rest
    return np.minimum(1, scores * scales[np.argmax(scales * top <= 1 + 1e-12)])


def balanced_sample(
    cells: Cells, probabilities: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Return a mask that holds each of `cells.rows` with exactly its probability.

    Systematic sampling draws four times as many copies as are wanted. Each halving leaves a
    row half of its copies; odd ones are paired with a neighbour's, and one of the two survives.
    """
    copies = round_along(probabilities * 2**_HALVINGS, rng.random()).astype(np.int8)
    for _ in range(_HALVINGS):
        pairs = np.flatnonzero(copies % 2).reshape(-1, 2)
        copies //= 2
        for start in range(0, len(pairs), _CHUNK_PAIRS):
            first, second = pairs[start : start + _CHUNK_PAIRS].T
            wins = _first_wins(cells.of(first), cells.of(second), rng)
            copies[np.where(wins, first, second)] += 1
    return copies > 0


def _first_wins(first: np.ndarray, second: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Pick one row of each pair so that every cell has about as many winners as losers."""
    sizes = np.bincount(first.ravel(), minlength=SLOTS) + np.bincount(second.ravel(), None, SLOTS)
    # A surplus costs its square over the cell's size, as in a chi-squared statistic.
    cost = 1 / (sizes + 4)
    surplus, signs = np.zeros(SLOTS), np.zeros(len(first))
    blocks = np.array_split(rng.permutation(len(first)), min(_BLOCKS, len(first)))
    for block in blocks * _SWEEPS:
        a, b = first[block], second[block]
        cost_a, cost_b = cost.take(a), cost.take(b)
        own = signs[block] * ((cost_a + cost_b) * (a != b)).sum(axis=1)
        pull = (surplus.take(a) * cost_a - surplus.take(b) * cost_b).sum(axis=1) - own
        # The jitter only settles ties.
        chosen = np.where(pull < rng.normal(0, 1e-9, len(block)), 1, -1)
        change = np.repeat(chosen - signs[block], a.shape[1])
        np.add.at(surplus, a.ravel(), change)
        np.subtract.at(surplus, b.ravel(), change)
        signs[block] = chosen
    # Winners and losers are equally well balanced. A coin decides which are which, so each
    # row's chance is one half whatever the search did.
    return signs == rng.choice([-1, 1])
