"""Put the probabilities of a model fitted on a resampled table back on the true scale."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

_SCALING_ROUNDS = 50


def restore_odds(
    proba: ArrayLike, sample_mass: ArrayLike, true_counts: ArrayLike
) -> NDArray[np.float64]:
    """Undo a change of class shares by Bayes' rule.

    Parameters
    ----------
    proba : array of shape (n_rows, n_classes)
        What the model predicts.
    sample_mass : array of shape (n_classes,)
        Each class's total weight (or number of rows) in the sample that the model saw.
    true_counts : array of shape (n_classes,)
        Each class's number of rows before resampling.

    Returns
    -------
    ndarray of shape (n_rows, n_classes)
        Rows sum to one. A class that the sample lacks gets no probability.
    """
    mass = np.asarray(sample_mass, dtype=float)
    factors = np.divide(true_counts, mass, out=np.zeros_like(mass), where=mass > 0)
    scaled = np.asarray(proba, dtype=float) * factors
    return scaled / scaled.sum(axis=1, keepdims=True)


def matching_mass(
    proba: np.ndarray, mass: np.ndarray, true_counts: np.ndarray, weights: np.ndarray | None = None
) -> np.ndarray:
    """Return the `sample_mass` with which each class's mean probability is its true share."""
    shares = true_counts / true_counts.sum()
    for _ in range(_SCALING_ROUNDS):
        mean = np.average(restore_odds(proba, mass, shares), axis=0, weights=weights)
        mass = mass * mean.clip(1e-9) / shares.clip(1e-300)
    return mass


def average_bags(bags: Sequence[ArrayLike]) -> NDArray[np.float64]:
    """Average the bags' probabilities; unlike a mean of log-odds, this keeps the mean risk."""
    return np.mean(np.asarray(bags, dtype=float), axis=0)
