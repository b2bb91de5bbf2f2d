"""What the classifiers on hyperedges share: probabilities, and the reasons for each row."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from hypper.classifiers.saving import Savable
from hypper.encoders.hyperedge_input import check_rows
from hypper.frames.containers import as_column, in_frame_of
from hypper.graph.additive import AdditiveModel
from hypper.graph.families import VALUE, Factor, Family, Rows, Variable, has_tokens
from hypper.graph.logistic import class_scores, contrast, probabilities
from hypper.graph.rules import strongest_rules
from hypper.graph.wording import family_name, hyperedge_words, token_phrases
from hypper.validation import MixedInputMixin

BASE = "(base)"
# Rows are scored this many at a time, so that memory does not grow with the table.
_CHUNK_ROWS = 1 << 15


class ExplainedClassifier(Savable, MixedInputMixin, ClassifierMixin, BaseEstimator, ABC):
    """A classifier whose scores are a sum of parts, each owed to a family of hyperedges."""

    classes_: np.ndarray
    _minority: int
    _books: dict[Family, Any]

    @property
    @abstractmethod
    def _additive(self) -> AdditiveModel: ...

    @abstractmethod
    def _scores(self, rows: Rows) -> np.ndarray:
        """Return rows × outcomes."""

    @abstractmethod
    def _parts(self, rows: Rows) -> Iterator[tuple[Family, np.ndarray]]:
        """Yield the summands of the scores. Those of the empty family make up the base."""

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each row's probability of each class in `classes_`."""
        return np.vstack([probabilities(self._scores(rows)) for rows in self._chunks(X)])

    def predict(self, X: Any) -> np.ndarray:
        """Return the most probable class."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def explain(self, X: Any, label: Any = None) -> pd.DataFrame:
        """Break each row's log-odds down by its values and their intersections.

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
            Columns `feature`, `value`, `log_odds` and `reason`, on the index of `X`. Each row has
            a line for "(base)", one for each column, and one for each intersection. Their
            `log_odds` add up to the row's. `reason` reads like `region = north and age 18 to 25`.
        """
        lines = pd.concat([self._lines(rows, self._place(label)) for rows in self._chunks(X)])
        return in_frame_of(lines, X, index="row")

    def rules(self, X: Any, y: Any, label: Any = None, n: int = 10) -> pd.DataFrame:
        """List the model's hyperedges and intersections in which a class is commonest.

        Parameters
        ----------
        X, y
            The rows to count in, and their labels. On training rows the rates are flattering.
        label : optional
            The class of interest; by default the smallest.
        n : int, default=10
            The most rules to list.

        Returns
        -------
        DataFrame
            Columns `rule`, `rows` and `rate`, strongest first.
        """
        check_is_fitted(self)
        rows = Rows(check_rows(self, X), self._books)
        wanted = self.classes_[self._place(label)]
        is_hit = (as_column(y) == wanted).to_numpy(dtype=bool, na_value=False)
        if len(is_hit) != len(rows):
            raise ValueError(f"X has {len(rows)} rows, but y has {len(is_hit)}.")
        return in_frame_of(strongest_rules(rows, list(self._additive.terms), is_hit, n), X)

    def _chunks(self, X: Any) -> Iterator[Rows]:
        check_is_fitted(self)
        table = check_rows(self, X)
        for start in range(0, len(table), _CHUNK_ROWS):
            yield Rows(table.iloc[start : start + _CHUNK_ROWS], self._books)

    def _place(self, label: Any) -> int:
        labels = self.classes_.tolist()
        if label is not None and label not in labels:
            raise ValueError(f"label must be one of {labels}, got {label!r}.")
        return self._minority if label is None else labels.index(label)

    def _lines(self, rows: Rows, wanted: int) -> pd.DataFrame:
        to_log_odds = contrast(len(self.classes_), wanted)
        table, zeros = rows.table, np.zeros(len(rows))
        columns = [(Factor(Variable((place,))),) for place in range(table.shape[1])]
        # A line is worded by the first family of its variables, whatever the bins of the others.
        families = {_variables(family): family for family in [(), *columns]}
        sums = dict.fromkeys(families, zeros)
        for family, scores in self._parts(rows):
            families.setdefault(key := _variables(family), family)
            sums[key] = sums.get(key, zeros) + class_scores(scores) @ to_log_odds
        words = {key: hyperedge_words(rows, family) for key, family in families.items() if key}
        for place, family in enumerate(columns):
            key = _variables(family)
            words[key] = table.iloc[:, place].to_numpy(dtype=object), words[key][1]
        for family in filter(has_tokens, self._additive.terms):
            key, terms = (
                _variables(family),
                class_scores(self._additive.terms[family]) @ to_log_odds,
            )
            words[key] = words[key][0], token_phrases(rows, family, terms, np.sign(sums[key]))
        names = [BASE, *(family_name(families[key], table.columns) for key in words)]
        values, phrases = zip(*words.values(), strict=True)
        lines = {
            "feature": np.tile(pd.Series(names, dtype=object), len(rows)),
            "value": np.column_stack([np.full(len(rows), None), *values]).ravel(),
            "log_odds": np.column_stack(list(sums.values())).ravel(),
            "reason": np.column_stack([np.full(len(rows), BASE, object), *phrases]).ravel(),
        }
        return pd.DataFrame(lines, index=table.index.repeat(len(names)))


def _variables(family: Family) -> frozenset[Variable]:
    """A column's tokens and its whole values share a line."""
    if family and has_tokens(family):
        return frozenset([family[0].variable._replace(operation=VALUE)])
    return frozenset(factor.variable for factor in family)
