"""Ridge-penalised log-odds terms for hyperedges, fitted on all rows and without each fold at once.

Backfitting visits one family at a time and takes a damped Newton step for all its hyperedges.
Each family has its own penalty, set by MacKay's empirical Bayes rule: effective parameters over
the sum of squared terms. A family that is noise is thereby shrunk to nothing. The bins of a
quantity have a Gaussian process prior, so that neighbours get similar terms.
"""

from functools import lru_cache

import numpy as np
from scipy import sparse

from hypper.graph.examples import Examples
from hypper.graph.families import Family, Rows, has_tokens, is_binned
from hypper.graph.logistic import base_scores, risks

FOLDS = 5
_FIRST_PENALTY, _FIRST_TOKEN_PENALTY, _PENALTY_RANGE = 10.0, 1.0, (0.1, 1e5)
# A weak prior on the penalty, worth half a parameter.
_PRIOR_PARAMETERS, _PRIOR_PENALTY = 0.5, 30.0
# Families overlap, so each counts more effective parameters than are its own.
_OWN_SHARE = 0.6
_USUAL_WIDTH = 60
_LONGEST_STEP, _CONJUGATE_STEPS = 1.5, 6


class Backfitting:
    """One model for each fold, fitted without it, and a last one on all rows.

    Attributes
    ----------
    folds : ndarray of shape (n_rows,)
    terms : dict
        For each family, an array of hyperedges × models × outcomes.
    """

    def __init__(self, rows: Rows, examples: Examples, smoothing: float, width: int) -> None:
        # The wider the table, the likelier that a column is noise.
        self._doubt = max(1, width / _USUAL_WIDTH)
        self.rows, self.examples, self.smoothing = rows, examples, smoothing
        self.folds = examples.folds(FOLDS)
        trains = self.folds[:, None] != np.arange(self.folds.max() + 2)
        weights = (trains * examples.weights[:, None]).astype(np.float32)
        self._weights = weights[..., None]
        self._hits = self._weights * examples.targets[:, None]
        self._scores = np.tile(base_scores(examples.targets, weights), (len(rows), 1, 1))
        self._held_out = np.arange(len(rows)) * trains.shape[1] + self.folds
        # Each class steps as if the others stood still, which overshoots up to twofold.
        self._damping = np.float32(0.8 if examples.n_classes == 2 else 0.55)
        self.terms: dict[Family, np.ndarray] = {}
        self._penalties: dict[Family, np.ndarray] = {}

    def sweep(self, families: list[Family], times: int) -> None:
        """Update the families in turn, adding those that are new."""
        for _ in range(times):
            for family in families:
                self._update(family)
            gradient, hessian = (np.einsum("rmo->mo", slope) for slope in self._slopes())
            self._scores += self._damping * (gradient / (hessian + 1)).clip(-1, 1)

    def held_out_scores(self) -> np.ndarray:
        """Return each row's scores from the model that did not see it."""
        return self._own_fold(self._scores)

    def held_out_terms(self, family: Family) -> np.ndarray:
        """Return each row's term from the model that did not see it."""
        terms = self.terms[family]
        if has_tokens(family):
            return self._own_fold(_product(self.rows.incidence(family), terms))
        cells = self.rows.codes(family) * np.int64(terms.shape[1]) + self.folds
        return terms.reshape(-1, terms.shape[2]).take(cells, axis=0)

    def strength(self, family: Family) -> float:
        """Return the variance over the rows of a family's terms."""
        return float(self.rows.look_up(family, self.terms[family][:, -1]).var(axis=0).sum())

    def _own_fold(self, values: np.ndarray) -> np.ndarray:
        return values.reshape(-1, values.shape[2]).take(self._held_out, axis=0)

    def _slopes(self) -> tuple[np.ndarray, np.ndarray]:
        risk = risks(self._scores)
        expected = risk * self._weights
        return self._hits - expected, expected * (1 - risk)

    def _update(self, family: Family) -> None:
        incidence, is_new = self.rows.incidence(family), family not in self.terms
        if is_new:
            self.terms[family] = np.zeros((incidence.shape[1], *self._scores.shape[1:]), np.float32)
            first = _FIRST_TOKEN_PENALTY if has_tokens(family) else _FIRST_PENALTY * self._doubt
            self._penalties[family] = np.full((self._scores.shape[1], 1), first, np.float32)
        terms, penalty = self.terms[family], self._penalties[family]
        row_gradient, row_hessian = self._slopes()
        gradient = _product(incidence.T, row_gradient)
        hessian = _product(incidence.power(2).T if has_tokens(family) else incidence.T, row_hessian)
        if is_binned(family):
            bins = len(self.rows.books[family].values)
            precision = _precision(bins, len(terms), self.smoothing)
            step, parameters = _smooth_step(gradient, hessian, terms, penalty, precision)
        else:
            gradient -= penalty * terms
            curvature = hessian + penalty
            step = gradient / curvature
            parameters = _OWN_SHARE * np.einsum("hmo->m", hessian / curvature)
        if has_tokens(family):
            step = _conjugate_gradients(incidence, row_hessian, penalty, gradient, curvature)
        else:
            step = step.clip(-_LONGEST_STEP, _LONGEST_STEP)
        step *= self._damping
        terms += step
        self._scores += _product(incidence, step)
        if not is_new:
            pulled = np.tensordot(precision, terms, 1) if is_binned(family) else terms
            squares = np.einsum("hmo,hmo->m", terms, pulled) + _PRIOR_PARAMETERS / (
                _PRIOR_PENALTY * self._doubt
            )
            penalty[:, 0] = ((parameters + _PRIOR_PARAMETERS) / squares).clip(*_PENALTY_RANGE)


def _product(matrix: sparse.sparray, values: np.ndarray) -> np.ndarray:
    return (matrix @ values.reshape(len(values), -1)).reshape(-1, *values.shape[1:])


@lru_cache(maxsize=256)
def _precision(bins: int, size: int, smoothing: float) -> np.ndarray:
    """Invert the prior covariance: a trend and a random walk over the bins, with missing apart."""
    places, covariance = np.linspace(-1, 1, bins), np.eye(size)
    smooth = 4 * np.outer(places, places) + np.exp(-np.abs(places[:, None] - places) / 2)
    covariance[:bins, :bins] += min(smoothing, 1) * (smooth - np.eye(bins))
    return np.linalg.inv(covariance)


def _smooth_step(
    gradient: np.ndarray,
    hessian: np.ndarray,
    terms: np.ndarray,
    penalty: np.ndarray,
    precision: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the Newton step under a correlated prior, and each model's effective parameters."""
    diagonal = np.moveaxis(hessian, 0, -1)[..., None] * np.eye(len(precision))
    covariance = np.linalg.inv(penalty[..., None, None] * precision + diagonal)
    pull = gradient - penalty * np.tensordot(precision, terms, 1)
    step = np.einsum("mogh,hmo->gmo", covariance, pull)
    return step.astype(np.float32, order="C"), np.einsum("mohh,hmo->m", covariance, hessian)


def _conjugate_gradients(
    incidence: sparse.csr_array,
    row_hessian: np.ndarray,
    penalty: np.ndarray,
    residual: np.ndarray,
    diagonal: np.ndarray,
) -> np.ndarray:
    """Approximate the Newton step of tokens, whose hessian is not diagonal since they overlap."""
    step, direction, previous = np.zeros_like(residual), np.zeros_like(residual), 1.0
    for _ in range(_CONJUGATE_STEPS):
        scaled = residual / diagonal
        norm = (residual * scaled).sum(axis=0) + 1e-20
        direction, previous = scaled + norm / previous * direction, norm
        bent = _product(incidence.T, row_hessian * _product(incidence, direction))
        bent += penalty * direction
        length = norm / ((direction * bent).sum(axis=0) + 1e-12)
        step += length * direction
        residual = residual - length * bent
    return step
