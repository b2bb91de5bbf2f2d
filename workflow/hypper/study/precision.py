"""Average precision, without the second that importing scikit-learn adds to every job."""

import numpy as np


def ranking_curve(is_positive: np.ndarray, risk: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return each distinct risk, falling, with the positives and all rows at or above it."""
    order = np.argsort(-risk)
    ends = np.flatnonzero(np.diff(risk[order], append=-np.inf))
    return risk[order][ends], np.cumsum(is_positive[order])[ends], ends + 1


def one_against_rest(labels: np.ndarray, proba: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Pair truth and risk: for the positive class of two, or else for every class."""
    classes = [1] if proba.shape[1] == 2 else range(proba.shape[1])
    return [(labels == code, proba[:, code]) for code in classes]


def average_precision(labels: np.ndarray, proba: np.ndarray) -> float:
    """Return the positive class's average precision, or the mean over several classes."""
    curves = (ranking_curve(*pair) for pair in one_against_rest(labels, proba))
    areas = [(np.diff(hits, prepend=0) * hits / rows).sum() / hits[-1] for _, hits, rows in curves]
    return float(np.mean(areas))
