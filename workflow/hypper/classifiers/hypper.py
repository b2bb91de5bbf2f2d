"""A classifier whose log-odds are a sum over a row's hyperedges and their intersections."""

from collections.abc import Iterator, Mapping
from numbers import Integral
from typing import Any, Self

import numpy as np

from hypper.classifiers.explained import ExplainedClassifier
from hypper.encoders.hyperedge_input import check_examples
from hypper.graph.additive import AdditiveFit, AdditiveModel
from hypper.graph.families import Family, Rows, columns_of
from hypper.graph.logistic import class_scores
from hypper.graph.variables import BINS


class HypperClassifier(ExplainedClassifier):
    """Add one term to a row's log-odds for each hyperedge and intersection that it lies in.

    A hyperedge is the rows that share a value, a bin of a number, a tag or a word. Intersections of
    two or three columns join the model when they add to it on held-out rows. `explain` lists the
    terms, which are the whole model.

    Parameters
    ----------
    bins : int or None, default=48
        The most quantile bins for a number or date. None adds a hyperedge for each distinct number.
    order_weight : float, default=1
        From 0, which rates each bin by itself, to 1, which smooths the terms over the bins.
    types : dict, optional
        "category", "tags" or "text" by column name. By default the cells decide.
    random_state : int, RandomState or None, default=0
        Seed of the inner folds.

    Attributes
    ----------
    classes_ : ndarray
        The sorted labels.
    feature_weights_ : ndarray of shape (n_features,)
        The standard deviation of what each column adds, with its share of its intersections.
    intercept_ : ndarray of shape (n_classes,)
        The scores that the terms add to.
    intersections_ : list of str
        The intersections that were found, such as "region and age".

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"shop": ["web", "mall"] * 200, "tier": ["a", "a", "b", "b"] * 100})
    >>> model = HypperClassifier().fit(X, (X["shop"] == "web") ^ (X["tier"] == "b"))
    >>> model.explain(X.head(1)).nlargest(1, "log_odds")["reason"].item()
    'shop = web and tier = a'
    """

    def __init__(
        self,
        *,
        bins: int | None = BINS,
        order_weight: float = 1.0,
        types: Mapping[Any, str] | None = None,
        random_state: Any = 0,
    ) -> None:
        self.bins = bins
        self.order_weight = order_weight
        self.types = types
        self.random_state = random_state

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, times: Any = None
    ) -> Self:
        """Find the intersections and fit the terms. The arguments are `AutoClassifier.fit`'s."""
        self._check_settings()
        examples, classes, kinds = check_examples(self, X, y, sample_weight, groups, times)
        fit = AdditiveFit(examples.canonical()[0], kinds, self.bins, self.order_weight)
        self.classes_, self._minority = classes.labels, classes.minority
        self._model = fit.model()
        self._books = fit.rows.books_for(list(self._model.terms))
        self.intercept_, self.intersections_ = (
            class_scores(self._model.base),
            fit.intersection_names(),
        )
        variances = np.zeros(examples.table.shape[1])
        for family, terms in self._model.terms.items():
            columns = list(columns_of(family))
            variances[columns] += fit.rows.look_up(family, terms).var(axis=0).sum() / len(columns)
        self.feature_weights_ = np.sqrt(variances)
        return self

    @property
    def _additive(self) -> AdditiveModel:
        return self._model

    def _scores(self, rows: Rows) -> np.ndarray:
        return self._model.scores(rows)

    def _parts(self, rows: Rows) -> Iterator[tuple[Family, np.ndarray]]:
        return self._model.parts(rows)

    def _check_settings(self) -> None:
        if not 0 <= self.order_weight < np.inf:
            raise ValueError(f"order_weight must be 0 or more, got {self.order_weight!r}.")
        if self.bins is not None and (not isinstance(self.bins, Integral) or self.bins < 2):
            raise ValueError(f"bins must be None or an integer of at least 2, got {self.bins!r}.")
