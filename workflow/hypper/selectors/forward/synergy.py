"""Find pairs of features that tell more together than apart, among all pairs at once."""

import numpy as np

from hypper.selectors.forward.partitions import Partition

# Limits that keep the two matrix products to a few seconds on any table.
MOST_FEATURES = 2048
MOST_PRODUCTS = 3e10
COLUMNS = 256
CHUNK = 4096


def promising_pairs(
    partitions: dict[int, Partition], residuals: np.ndarray, count: int
) -> dict[tuple[int, int], float]:
    """Return up to `count` pairs of keys, each with a rough gain from their interaction.

    The gain is half of a χ² statistic, less what chance would give, for the products of the two
    features' contrasts against `residuals` (outcomes × rows, the rows in random order).
    """
    keys = [key for key, partition in partitions.items() if partition.size > 1][:MOST_FEATURES]
    if len(keys) < 2:
        return {}
    groups = int(np.clip(COLUMNS // len(keys), 2, 16))
    contrasts = [_contrasts(partitions[key], groups) for key in keys]
    widths = np.array([len(contrast) for contrast in contrasts])
    squares = _squared_scores([partitions[key].codes for key in keys], contrasts, residuals)
    starts = np.cumsum(widths) - widths
    chi2 = np.add.reduceat(np.add.reduceat(squares, starts, axis=0), starts, axis=1)
    freedom = np.outer(widths, widths) * len(residuals)
    gains = np.triu(chi2 - freedom - 3 * np.sqrt(2 * freedom), 1) / 2
    first, second = np.nonzero(gains > 0)
    best = np.argsort(-gains[first, second])[:count]
    return {(keys[a], keys[b]): gains[a, b] for a, b in zip(first[best], second[best], strict=True)}


def _contrasts(partition: Partition, groups: int) -> np.ndarray:
    """Merge cells into groups, and contrast each group with those before it (Helmert's coding).

    The rows of the result are uncorrelated functions of the cell, with mean 0.
    """
    groups = min(groups, partition.size)
    group = np.arange(partition.size) * groups // partition.size
    shares = np.bincount(group, np.bincount(partition.codes)) / len(partition.codes)
    later = np.arange(1, groups)[:, None]
    before = (group < later) * (shares[later] / np.cumsum(shares)[later - 1])
    return ((group == later) - before).astype(np.float32)


def _squared_scores(
    codes: list[np.ndarray], contrasts: list[np.ndarray], residuals: np.ndarray
) -> np.ndarray:
    """The squared z-score of each product of two contrasts, summed over the outcomes."""
    width = sum(map(len, contrasts))
    rows = min(residuals.shape[1], int(MOST_PRODUCTS / width**2 / len(residuals)) + 1)
    total = np.zeros((width, width), np.float32)
    for residual in residuals.astype(np.float32):
        score, variance = np.zeros_like(total), np.full_like(total, 1e-12)
        for start in range(0, rows, CHUNK):
            chunk = slice(start, start + CHUNK)
            z = np.vstack([c.take(x[chunk], axis=1) for c, x in zip(contrasts, codes, strict=True)])
            weighted = z * residual[chunk]
            score += weighted @ z.T
            variance += np.square(weighted) @ np.square(z).T
        total += score**2 / variance
    return total
