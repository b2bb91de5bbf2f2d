"""Average precision, without the import time and the checks of scikit-learn's."""

import numpy as np


def falling(risk: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows by falling risk, and the last place in that order of each distinct risk."""
    order = np.argsort(-risk)
    return order, np.flatnonzero(np.diff(risk[order], append=-np.inf))


def ranking_curve(
    is_positive: np.ndarray, risk: np.ndarray, weights: np.ndarray | int = 1
) -> tuple[np.ndarray, ...]:
    """Return each distinct risk, falling, with the positives and all rows at or above it."""
    order, ends = falling(risk)
    hits, rows = (
        x[order].cumsum()[ends] for x in np.broadcast_arrays(weights * is_positive, weights)
    )
    return risk[order][ends], hits, rows


def one_against_rest(codes: np.ndarray, proba: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Pair truth and risk: for the positive class of two, or else for every class."""
    classes = [1] if proba.shape[1] == 2 else range(proba.shape[1])
    return [(codes == code, proba[:, code]) for code in classes]


def average_precision(codes: np.ndarray, proba: np.ndarray) -> float:
    """Return the positive class's average precision, or the mean over several classes."""
    return float(np.mean([binary_precision(*pair) for pair in one_against_rest(codes, proba)]))


def binary_precision(is_positive: np.ndarray, risk: np.ndarray) -> float:
    """Return the mean, over the positive rows, of the precision at each one's risk."""
    everyone, positives = np.sort(-risk), np.sort(-risk[is_positive])
    found, called = (np.searchsorted(x, positives, "right") for x in (positives, everyone))
    return float(np.mean(found / called))
