"""Put the probabilities of a model fitted on a resampled table back on the true scale."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray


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


def average_bags(bags: Sequence[ArrayLike]) -> NDArray[np.float64]:
    """Average the bags' probabilities; unlike a mean of log-odds, this keeps the mean risk."""
    return np.mean(np.asarray(bags, dtype=float), axis=0)
