"""Ways of dealing out rows that samplers, selectors and classifiers have in common."""

import numpy as np


def deal_folds(
    y: np.ndarray, folds: int, random: np.random.RandomState | np.random.Generator
) -> np.ndarray:
    """Give each row a stratified fold. Unlike in scikit-learn, a tiny class is no error."""
    dealt = np.empty(len(y), dtype=np.intp)
    shuffled = random.permutation(len(y))
    dealt[shuffled[np.argsort(y[shuffled], kind="stable")]] = np.arange(len(y)) % folds
    return dealt


def fill_groups(groups: np.ndarray) -> np.ndarray:
    """Make each row without a group, which has a negative code, a group of its own."""
    return np.where(groups < 0, groups.max() + np.cumsum(groups < 0), groups)


def ranks_in_runs(groups: np.ndarray) -> np.ndarray:
    """Number the entries of each group from 0, given the groups' codes in sorted order."""
    sizes = np.bincount(groups)
    return np.arange(len(groups)) - (np.cumsum(sizes) - sizes)[groups]


def turns(groups: np.ndarray, order: np.ndarray | None = None) -> np.ndarray:
    """Number the entries of each group from 0, as they come or in an `order` that sorts them."""
    order = np.argsort(groups, kind="stable") if order is None else order
    turn = np.empty_like(order)
    turn[order] = ranks_in_runs(groups[order])
    return turn


def round_along(expected: np.ndarray, offset: float) -> np.ndarray:
    """Round each number up or down, keeping the running total.

    With an offset that is uniform on [0, 1) this is systematic sampling: each keeps its mean.
    """
    edges = np.floor(np.cumsum(expected) + offset)
    edges[-1] = round(expected.sum())
    return np.diff(edges, prepend=0).astype(np.intp)
