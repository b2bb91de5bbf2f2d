"""What every selector shares: validation, the ranking, and cutting it."""

from abc import abstractmethod
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from hypper.frames.containers import foreign
from hypper.graph.encoding import Classes
from hypper.selectors.size import count_features
from hypper.validation import MixedInputMixin, check_labels, check_names


def best_first(scores: np.ndarray) -> np.ndarray:
    """Positions by falling score; ties keep their order."""
    return np.argsort(-scores, kind="stable")


class Selector(MixedInputMixin, SelectorMixin, BaseEstimator):
    """Base class of the selectors. A subclass supplies ``_rank``.

    Attributes
    ----------
    ranking_ : ndarray of shape (n_features_in_,)
        Each feature's place, from 1 (best) to ``n_features_in_``, without ties.
    scores_ : ndarray of shape (n_features_in_,)
        The score that earned each feature its place.
    n_features_ : int
        How many features ``transform`` keeps.
    """

    n_features_to_select: Any

    def fit(self, X: Any, y: Any) -> Self:
        """Rank the columns of ``X`` by what they tell of the class labels ``y``."""
        table = check_names(self, X, reset=True)
        classes = check_labels(y, len(table))
        self.n_features_ = self._count(table.shape[1])
        order, self.scores_ = self._rank(table, classes)
        self.ranking_ = np.argsort(order) + 1
        return self

    def transform(self, X: Any) -> Any:
        """Keep the selected columns, in their first order. A frame keeps its kind and types."""
        support = self.get_support()
        table = check_names(self, X, reset=False)
        if isinstance(X, pd.DataFrame):
            return X.iloc[:, support]
        if (frame := foreign(X)) is not None:
            # scikit-learn's own conversion to pandas would lose the types.
            asked = getattr(self, "_sklearn_output_config", {})
            if asked.get("transform", get_config()["transform_output"]) == "pandas":
                return table.iloc[:, support]
            return frame[:, np.flatnonzero(support).tolist()].to_native()
        if isinstance(X, np.ndarray):
            return X[:, support]
        return table.iloc[:, support].to_numpy()

    @abstractmethod
    def _rank(self, table: pd.DataFrame, classes: Classes) -> tuple[np.ndarray, np.ndarray]:
        """Return the column positions, best first, and each column's score."""

    def _count(self, n_features: int) -> int:
        return count_features(self.n_features_to_select, n_features)

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self, "ranking_")
        return self.ranking_ <= self.n_features_


class ScoringSelector(Selector):
    """A selector that scores all features at once. A subclass supplies ``_score``."""

    @abstractmethod
    def _score(self, table: pd.DataFrame, classes: Classes) -> np.ndarray:
        """Return each column's score; higher is better."""

    def _rank(self, table: pd.DataFrame, classes: Classes) -> tuple[np.ndarray, np.ndarray]:
        scores = self._score(table, classes)
        return best_first(scores), scores
