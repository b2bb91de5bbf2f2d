"""A classifier made of hyperedge ratings: each of a row's values adds to its log-odds."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from hypper.graph.encoding import Classes, Codebook, encode_table
from hypper.validation import MixedInputMixin, check_labels, check_table

# The numbers of imaginary rows, at the base rates, from which each feature picks its shrinkage.
_STRENGTHS = 2.0 ** np.arange(0, 11)
# The features' weights are few, so they are fitted on at most this many ratings.
_RATINGS_FITTED = 1 << 22


class HypperClassifier(MixedInputMixin, ClassifierMixin, BaseEstimator):
    """Classify a row by the ratings of the hyperedges that it lies in.

    A hyperedge's rating for a class is the log of the chance that one step of the walk ends in
    that class, shrunk towards the base rate and divided by it. A row's score adds the ratings of
    its values, with one weight per feature. The weights are fitted on ratings that leave the row
    out, so identifiers gain nothing and correlated features are not counted twice.

    Parameters
    ----------
    bins : int or None, default=16
        The most quantile bins for a number or date. None makes each distinct number a hyperedge.
    order_weight : float, default=0
        How much the rows of the two neighbouring bins count in a bin's rating.

    Attributes
    ----------
    classes_ : ndarray
        The sorted labels.
    feature_weights_ : ndarray of shape (n_features,)
        The weight of each feature's ratings, never negative.
    intercept_ : ndarray of shape (n_classes,)
        The scores of a row whose values are all unseen.
    """

    def __init__(self, *, bins: int | None = 16, order_weight: float = 0.0) -> None:
        self.bins = bins
        self.order_weight = order_weight

    def fit(self, X: Any, y: Any) -> Self:
        """Rate the hyperedges of a table of any column types, and weigh its features."""
        if not 0 <= self.order_weight < np.inf:
            raise ValueError(f"order_weight must be 0 or more, got {self.order_weight!r}.")
        table = check_table(self, X, reset=True)
        classes = check_labels(y, len(table))
        self._codebooks, codes = encode_table(table, self.bins)
        features = [
            _Feature(book, line, classes, self.order_weight)
            for book, line in zip(self._codebooks, codes, strict=True)
        ]
        self.classes_, self._minority = classes.labels, classes.minority
        self.feature_weights_, self.intercept_ = _fit_weights(features, classes)
        self._terms = [
            weight * feature.ratings()
            for weight, feature in zip(self.feature_weights_, features, strict=True)
        ]
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each class's probability. A value not seen in training adds nothing."""
        codes = self._encode(self._check(X))
        scores = sum(
            terms.take(line, axis=0) for terms, line in zip(self._terms, codes, strict=True)
        )
        return softmax(scores + self.intercept_, axis=1)

    def predict(self, X: Any) -> np.ndarray:
        """Return the most probable class."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def explain(self, X: Any, label: Any = None) -> pd.DataFrame:
        """Break each row's log-odds down by feature value.

        Parameters
        ----------
        X : DataFrame or array-like
            The rows to explain.
        label : optional
            The class whose odds are explained; by default the smallest. With more than two
            classes, the odds are against the geometric mean of the others' probabilities.

        Returns
        -------
        DataFrame
            Columns `feature`, `value` and `log_odds`, on the index of `X`. Each row of `X` has a
            line for the feature "(base)" and one for each feature, which add up to its log-odds.
        """
        table = self._check(X)
        contrast = self._contrast(label)
        parts = [
            (terms @ contrast)[line]
            for terms, line in zip(self._terms, self._encode(table), strict=True)
        ]
        base = np.full(len(table), self.intercept_ @ contrast)
        lines = {
            "feature": np.tile(pd.Series(["(base)", *table.columns], dtype=object), len(table)),
            "value": np.column_stack([np.full(len(table), None), table.astype(object)]).ravel(),
            "log_odds": np.column_stack([base, *parts]).ravel(),
        }
        return pd.DataFrame(lines, index=table.index.repeat(table.shape[1] + 1))

    def _check(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        return check_table(self, X, reset=False)

    def _encode(self, table: pd.DataFrame) -> list[np.ndarray]:
        pairs = zip(self._codebooks, table.items(), strict=True)
        return [book.encode(column) for book, (_, column) in pairs]

    def _contrast(self, label: Any) -> np.ndarray:
        labels = self.classes_.tolist()
        if label is not None and label not in labels:
            raise ValueError(f"label must be one of {labels}, got {label!r}.")
        contrast = np.full(len(labels), -1 / (len(labels) - 1))
        contrast[self._minority if label is None else labels.index(label)] = 1
        return contrast


class _Feature:
    """One feature's class counts by hyperedge, shrunk as far as leave-one-out prediction asks."""

    def __init__(
        self, book: Codebook, codes: np.ndarray, classes: Classes, order_weight: float
    ) -> None:
        n_classes = len(classes.counts)
        self.codes, self.prior = codes, classes.counts / len(codes)
        cells = codes.astype(np.intp) * n_classes + classes.codes
        counts = np.bincount(cells, minlength=(book.size + 1) * n_classes).reshape(-1, n_classes)
        self.mass = counts.astype(float)
        if book.ordered and (n_values := len(book.values)):
            self.mass[1:n_values] += order_weight * counts[: n_values - 1]
            self.mass[: n_values - 1] += order_weight * counts[1:n_values]
        self.strength = self._best_strength(counts)

    def ratings(self) -> np.ndarray:
        """Return hyperedges × classes. The last line, all zero, is for unseen values."""
        return self._rate(self.mass)

    def ratings_without(self, rows: np.ndarray, own: np.ndarray) -> np.ndarray:
        """Return rows × classes, each row rated as if it were not in the table."""
        return self._rate(self.mass[self.codes[rows]] - own)

    def _rate(self, mass: np.ndarray) -> np.ndarray:
        total = mass.sum(axis=1, keepdims=True)
        return np.log((mass / self.prior + self.strength) / (total + self.strength))

    def _best_strength(self, counts: np.ndarray) -> float:
        edge, code = counts.nonzero()
        own, total = self.mass[edge, code] - 1, self.mass.sum(axis=1)[edge] - 1
        rows, prior = counts[edge, code], self.prior[code]
        fits = [rows @ np.log((own + size * prior) / (total + size)) for size in _STRENGTHS]
        # Of equal fits, as an identifier gives, the strongest shrinkage is the safest.
        return _STRENGTHS[np.flatnonzero(np.isclose(fits, max(fits), rtol=1e-12))[-1]]


def _fit_weights(features: list[_Feature], classes: Classes) -> tuple[np.ndarray, np.ndarray]:
    """Fit the features' weights and the intercepts by penalised maximum likelihood."""
    n_features, n_classes = len(features), len(classes.counts)
    rows, row_weights = _thin(classes, max(_RATINGS_FITTED // (n_features * n_classes**2), 1000))
    own = np.eye(n_classes)[classes.codes[rows]]
    ratings = np.stack([feature.ratings_without(rows, own).T.ravel() for feature in features])
    observed = own.T * row_weights

    def loss(guess: np.ndarray) -> tuple[float, np.ndarray]:
        weights, intercepts = guess[:n_features], guess[n_features:]
        logs = log_softmax((weights @ ratings).reshape(n_classes, -1) + intercepts[:, None], axis=0)
        excess = np.exp(logs) * row_weights - observed
        # A unit normal prior keeps the weights finite when a feature separates the classes.
        slope = np.append(ratings @ excess.ravel() + weights, excess.sum(axis=1))
        return weights @ weights / 2 - np.vdot(observed, logs), slope

    start = np.append(np.zeros(n_features), np.log(classes.counts / classes.counts.sum()))
    bounds = [(0, None)] * n_features + [(None, None)] * n_classes
    best = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-7).x
    return best[:n_features], best[n_features:]


def _thin(classes: Classes, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Return at most `limit` rows of each class, and how many rows each of them stands for."""
    rng = np.random.default_rng(0)
    sizes = np.minimum(classes.counts, limit)
    rows = [
        rng.choice(np.flatnonzero(classes.codes == code), size, replace=False)
        for code, size in enumerate(sizes)
    ]
    return np.concatenate(rows), np.repeat(classes.counts / sizes, sizes)
