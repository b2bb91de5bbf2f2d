"""Logistic and multinomial regression on a few terms.

Scores have a last axis of outcomes: one log-odds for two classes, else one score for each class.
"""

import numpy as np
from scipy.special import softmax

# A Newton step overshoots where the classes nearly separate.
_LONGEST_STEP = 2.0


def risks(scores: np.ndarray) -> np.ndarray:
    """Return the probability of each outcome."""
    if scores.shape[-1] > 1:
        return softmax(scores, axis=-1)
    return 0.5 + 0.5 * np.tanh(0.5 * scores)  # The logistic function, several times faster.


def class_scores(scores: np.ndarray) -> np.ndarray:
    """Return a score for each class, which for the first of two is 0."""
    return scores if scores.shape[-1] > 1 else np.concatenate([np.zeros_like(scores), scores], -1)


def probabilities(scores: np.ndarray) -> np.ndarray:
    """Return the probability of each class."""
    return softmax(class_scores(scores), axis=-1)


def contrast(n_classes: int, place: int) -> np.ndarray:
    """Return the weights that turn log-probabilities into one class's log-odds."""
    return np.where(np.arange(n_classes) == place, 1, -1 / (n_classes - 1))


def base_scores(targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the scores of the base rates, which half a row keeps finite."""
    hits, total = weights.T @ targets + 0.5, weights.sum(axis=0)[..., None] + 1
    return np.log(hits / (total if targets.shape[1] > 1 else total - hits))


def weigh_terms(
    terms: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    prior: np.ndarray,
    precision: np.ndarray,
    steps: int = 5,
) -> tuple[np.ndarray, np.ndarray]:
    """Fit a weight for each term, and intercepts, by Newton's method.

    Parameters
    ----------
    terms : array of shape (n_terms, n_rows, n_outcomes)
    targets : array of shape (n_rows, n_outcomes)
    weights : array of shape (n_rows,)
    prior, precision : arrays of shape (n_terms,)
        The normal prior of each weight. One with a positive mean never turns negative.
    """
    count, n_rows, n_outcomes = terms.shape
    ones = np.broadcast_to(
        np.eye(n_outcomes, dtype=terms.dtype)[:, None], (n_outcomes, *targets.shape)
    )
    design = np.concatenate([terms, ones])
    flat, bounded = design.reshape(len(design), -1), np.append(prior > 0, [False] * n_outcomes)
    offsets = np.tensordot(prior, weights.astype(terms.dtype) @ terms, 1) / (weights.sum() + 1e-9)
    prior = np.append(prior, base_scores(targets, weights) - offsets)
    precision, fitted = np.append(precision, [0.1] * n_outcomes), prior.copy()
    for _ in range(steps):
        risk = risks((fitted.astype(flat.dtype) @ flat).reshape(n_rows, n_outcomes))
        gradient = flat @ (weights[:, None] * (targets - risk)).ravel().astype(flat.dtype)
        hessian = _hessian(design, risk, weights) + np.diag(precision)
        gradient = gradient - precision * (fitted - prior)
        step = _bounded_step(hessian, gradient, np.where(bounded, -fitted, -np.inf))
        longest = np.abs(step).max()
        fitted += step * min(1, _LONGEST_STEP / (longest + 1e-12))
        if longest < 0.01:
            break
    return fitted[:count], fitted[count:]


def _hessian(design: np.ndarray, risk: np.ndarray, weights: np.ndarray) -> np.ndarray:
    if risk.shape[1] > 1:
        design, variance = design - np.einsum("tro,ro->tr", design, risk)[..., None], risk
    else:
        variance = risk * (1 - risk)
    scaled = design * np.sqrt(weights[:, None] * variance).astype(design.dtype)
    scaled = scaled.reshape(len(design), -1)
    return scaled @ scaled.T


def _bounded_step(hessian: np.ndarray, gradient: np.ndarray, least: np.ndarray) -> np.ndarray:
    """Solve for the Newton step, holding at its bound each weight that would pass it."""
    step, free = np.zeros(len(least)), np.ones(len(least), dtype=bool)
    while True:
        pull = gradient[free] - hessian[np.ix_(free, ~free)] @ step[~free]
        step[free] = np.linalg.solve(hessian[np.ix_(free, free)], pull)
        if not (passed := step < least).any():
            return step
        step[passed], free[passed] = least[passed], False
