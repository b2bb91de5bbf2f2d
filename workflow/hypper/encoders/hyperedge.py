"""A table as the ratings of its rows' hyperedges and intersections."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import _check_feature_names_in, check_is_fitted

from hypper.encoders.hyperedge_input import check_examples, check_rows
from hypper.graph.additive import AdditiveFit
from hypper.graph.families import Rows, has_tokens
from hypper.graph.ratings import (
    CODE,
    NUMBER,
    OFFSET,
    RATE,
    SHARE,
    TAG,
    TERM,
    Feature,
    Ratings,
    list_features,
)
from hypper.graph.wording import family_name, variable_name
from hypper.validation import MixedInputMixin

# On fewer rows, the folds' log-odds and those for new rows are on different scales.
_LEAST_ROWS_FOR_SCORES = 100


class HyperedgeEncoder(MixedInputMixin, TransformerMixin, BaseEstimator):
    """Turn a table into numbers: the rates and sizes of its hyperedges and their intersections.

    As with scikit-learn's `TargetEncoder`, `fit_transform` is out of fold, and so differs from
    `fit` followed by `transform`. Train a model on what `fit_transform` returns. Numbers keep their
    missing values, so the model should accept NaN, as the boosters do.

    Parameters
    ----------
    types : dict, optional
        "category", "tags" or "text" by column name. By default the cells decide.
    random_state : int, RandomState or None, default=None
        Seed of the inner folds.

    Attributes
    ----------
    classes_ : ndarray
        The sorted labels.
    intersections_ : list of str
        The intersections that were found, such as "region and age".

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"shop": ["web", "mall"] * 50})
    >>> encoder = HyperedgeEncoder(random_state=0).fit(X, X["shop"] == "web")
    >>> encoder.get_feature_names_out().tolist()
    ['log-odds', 'rate of shop']
    """

    def __init__(self, *, types: Mapping[Any, str] | None = None, random_state: Any = None) -> None:
        self.types = types
        self.random_state = random_state

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, times: Any = None
    ) -> Self:
        """Rate the hyperedges. The arguments are those of `AutoClassifier.fit`."""
        self.fit_transform(X, y, sample_weight, groups, times)
        return self

    def fit_transform(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, times: Any = None
    ) -> np.ndarray:
        """Rate the hyperedges, and encode each row without the labels of its own fold."""
        given, classes, kinds = check_examples(self, X, y, sample_weight, groups, times)
        examples, places = given.canonical()
        fit = AdditiveFit(examples, kinds)
        features = [feature for feature in list_features(fit) if feature.statistic != CODE]
        features = [f for f in features if f.statistic != TERM or has_tokens(f.family)]
        self._ratings, matrix = Ratings.fit(fit, features)
        self._model, self.classes_ = fit.model(), classes.labels
        self._books = fit.rows.books_for([*self._model.terms, *self._ratings.families()])
        self.intersections_ = fit.intersection_names()
        self._has_scores = len(examples) >= _LEAST_ROWS_FOR_SCORES or not features
        encoded = self._joined(fit.held_out_scores(), matrix)[places]
        # A row of no weight took no part, and is encoded like a new one.
        if (left_out := places < 0).any():
            encoded[left_out] = self._encode(Rows(given.table[left_out], self._books))
        return encoded

    def transform(self, X: Any) -> np.ndarray:
        """Encode new rows with the ratings from all training rows."""
        check_is_fitted(self)
        return self._encode(Rows(check_rows(self, X), self._books))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the output columns."""
        check_is_fitted(self)
        columns = _check_feature_names_in(self, input_features)
        outcomes = [""] if len(self.classes_) == 2 else [f" for {c}" for c in self.classes_]
        names = [f"log-odds{outcome}" for outcome in outcomes if self._has_scores]
        names += [self._name(feature, columns, outcomes) for feature in self._ratings.features]
        # One intersection may stand at several resolutions.
        seen: dict[str, int] = {}
        for place, name in enumerate(names):
            seen[name] = seen.get(name, 0) + 1
            names[place] = name if seen[name] == 1 else f"{name} ({seen[name]})"
        return np.array(names, dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _encode(self, rows: Rows) -> np.ndarray:
        return self._joined(self._model.scores(rows), self._ratings.transform(rows))

    def _joined(self, scores: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        return np.vstack([scores.T, ratings] if self._has_scores else [ratings], dtype=np.float32).T

    def _name(self, feature: Feature, columns: np.ndarray, outcomes: list[str]) -> str:
        statistic, family, place = feature
        first, last = (variable_name(family[end].variable, columns) for end in (0, -1))
        if statistic == NUMBER:
            return str(first)
        if statistic == TAG:
            return f"{first} has {self._books[family].tokens[place]}"
        if statistic in (SHARE, OFFSET):
            return f"{statistic} of {last} within {first}"
        outcome = outcomes[place] if statistic in (RATE, TERM) else ""
        return f"{statistic} of {family_name(family, columns)}{outcome}"
