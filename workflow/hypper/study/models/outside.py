"""Any classifier that follows scikit-learn's interface."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import has_fit_parameter

from hypper.study.estimators import build
from hypper.study.models.base import Coder, Recipe
from hypper.study.onehot import OneHot


@dataclass(frozen=True)
class Classifier:
    """A fitted estimator, with the encoding that it was given."""

    estimator: Any
    one_hot: OneHot | None

    def predict(self, table: pd.DataFrame) -> np.ndarray:
        """Return rows × classes probabilities."""
        given = self.one_hot.transform(table) if self.one_hot else table
        return np.asarray(self.estimator.predict_proba(given))


def fit(
    recipe: Recipe, coder: Coder, table: pd.DataFrame, labels: np.ndarray, weights: Any
) -> Classifier:
    """Train on typed rows. An estimator that takes no weights gets rows as often as they weigh."""
    estimator = build(recipe.spec, recipe.setting, recipe.seed)
    weighted = {} if weights is None else {"sample_weight": weights}
    if weighted and not has_fit_parameter(estimator, "sample_weight"):
        rows = _repeated(weights)
        table, labels, weighted = table.iloc[rows], labels[rows], {}
    # An undersampled fold may hold fewer rows than the grid asks for as neighbours.
    if (getattr(estimator, "n_neighbors", None) or 0) > len(labels):
        estimator.set_params(n_neighbors=len(labels))
    kind = recipe.spec["input"]
    one_hot = None if kind == "table" else OneHot(table, kind)
    estimator.fit(one_hot.transform(table) if one_hot else table, labels.astype(int), **weighted)
    return Classifier(estimator, one_hot)


def _repeated(weights: np.ndarray) -> np.ndarray:
    """Repeat each row by its weight, carrying the fractions on to the next."""
    totals = np.round(np.cumsum(weights / min(1, weights.mean()))).astype(int)
    return np.repeat(np.arange(len(weights)), np.diff(totals, prepend=0))
