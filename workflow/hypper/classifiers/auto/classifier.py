"""`AutoClassifier`: the blend as a scikit-learn estimator."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from threadpoolctl import threadpool_limits

from hypper.classifiers.auto import column_trees
from hypper.classifiers.auto.expectation import expected_precision
from hypper.classifiers.auto.members import MembersFit
from hypper.classifiers.auto.validation import validate
from hypper.classifiers.explained import ExplainedClassifier
from hypper.encoders.hyperedge_input import check_examples
from hypper.evaluation.thresholds import best_threshold
from hypper.graph.additive import AdditiveModel
from hypper.graph.examples import Examples
from hypper.graph.families import Family, Rows

# From this share up a class is not rare, and the most probable class is the natural answer.
_ABOUT_HALF = 0.4


class AutoClassifier(ExplainedClassifier):
    """The best model that hypper can make of a table, with nothing to tune.

    It rates the table's hyperedges and their intersections out of fold, and blends three learners
    on those ratings: `HypperClassifier`'s additive model, LightGBM and a small neural network.
    A short CatBoost fit joins them on a small table, and logistic regression on one with tags or
    text. Held-out rows set the blend, calibrate it, and tell what score to expect.

    Parameters
    ----------
    types : dict, optional
        "category", "tags" or "text" by column name. By default the cells decide.
    n_jobs : int, optional
        Threads; -1 means all cores. The model does not depend on it.
    random_state : int, RandomState or None, default=0
        Seed of the inner folds and of the learners.

    Attributes
    ----------
    classes_ : ndarray
        The sorted labels.
    positive_class_ : label
        The rarest class. Of two classes, it is the one that the score and threshold are about.
    expected_ap_ : float
        Average precision on held-out rows: with more than two classes, the mean over them.
        NaN if there were too few rows to hold any out.
    expected_ap_interval_ : tuple of float
        A 90% interval for the average precision on as many fresh rows.
    threshold_ : float or None
        `predict` gives the positive class from this probability up: the one with the best F1 on
        held-out rows, or 0.5 if the classes are about equal. None with more than two classes.
    held_out_ : HeldOut
        The `rows` behind that score, with their `proba` and `weights`. It is not saved.
    intersections_ : list of str
        The intersections that were found, such as "region and age".

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"shop": ["web", "mall", "kiosk", "phone"] * 50})
    >>> model = AutoClassifier().fit(X, X["shop"] == "web")
    >>> model.predict(X.head(2)).tolist(), round(model.expected_ap_, 2)
    ([True, False], 1.0)
    """

    def __init__(
        self,
        *,
        types: Mapping[Any, str] | None = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
    ) -> None:
        self.types = types
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, times: Any = None
    ) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : DataFrame or array-like
            Columns of any type, with or without missing values.
        y : array-like
            The class of each row.
        sample_weight : array-like, optional
            The rows' relative weights.
        groups : array-like, optional
            For each row, its customer, patient or the like. Every inner fold holds whole groups,
            so the model is tuned and scored for groups that it has not seen.
        times : array-like, optional
            For each row, a date or a number. Inner folds are blocks of time, and the model is
            tuned and scored on rows later than those it learned from.
        """
        given, classes, kinds = check_examples(self, X, y, sample_weight, groups, times)
        examples, places = given.canonical()
        is_small = len(examples) <= column_trees.MOST_ROWS
        # Sums in a matrix product depend on its threads.
        with threadpool_limits(1, user_api="blas"):
            fit = MembersFit(examples, kinds, is_small)
            prior = fit.members.prior(has_times=times is not None)
            rounds, self._blend, held_out = validate(
                examples, kinds, is_small, prior, self._threads
            )
            self._members = fit.finish(rounds, self._threads)
        self._books, self.intersections_ = fit.books, fit.intersections
        self.classes_, self._minority = classes.labels, classes.minority
        self.positive_class_ = self.classes_[self._minority]
        self._assess(examples.take(held_out.rows, held_out.weights), held_out.proba)
        origins = np.unique(places, return_index=True)[1][-len(examples) :]
        splits = [(origins[training], origins[rows]) for training, rows in held_out.splits]
        self.held_out_ = replace(held_out, splits=splits)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return the positive class from `threshold_` up; of more classes, the most probable."""
        proba = self.predict_proba(X)
        if self.threshold_ is None:
            return self.classes_[proba.argmax(axis=1)]
        is_flagged = proba[:, self._minority] >= self.threshold_
        return self.classes_[np.where(is_flagged, self._minority, 1 - self._minority)]

    def to_state(self) -> dict[str, Any]:
        """Leave out the held-out rows, which belong to the training table."""
        return {name: value for name, value in vars(self).items() if name != "held_out_"}

    def _assess(self, rows: Examples, proba: np.ndarray) -> None:
        self.expected_ap_, self.expected_ap_interval_ = expected_precision(
            rows.labels, proba, self._minority, rows.weights, rows.groups, rows.times
        )
        is_positive, risk = rows.labels == self._minority, proba[:, self._minority]
        self.threshold_ = 0.5 if rows.n_classes == 2 else None
        if self.threshold_ and 0 < rows.weights @ is_positive < _ABOUT_HALF * rows.weights.sum():
            self.threshold_ = best_threshold(is_positive, risk, weights=rows.weights)

    @property
    def _threads(self) -> int:
        return int(effective_n_jobs(self.n_jobs))

    @property
    def _additive(self) -> AdditiveModel:
        return self._members.additive

    def _scores(self, rows: Rows) -> np.ndarray:
        return self._blend.scores(self._members.scores(rows, self._threads))

    def _parts(self, rows: Rows) -> Iterator[tuple[Family, np.ndarray]]:
        yield (), np.tile(self._blend.intercepts, (len(rows), 1))
        members = self._members.parts(rows, self._threads)
        for weight, parts in zip(self._blend.weights, members, strict=True):
            yield from ((family, weight * part) for family, part in parts if weight)
