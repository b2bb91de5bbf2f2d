"""Any classifier that follows scikit-learn's interface."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hypper.arrays import round_along
from hypper.classifiers.weighted import weight_argument
from hypper.encoders.one_hot import OneHot
from hypper.study.config.building import build
from hypper.study.models.base import Coder, Recipe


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
    argument = weight_argument(estimator)
    weighted = {argument: weights} if argument and weights is not None else {}
    if weights is not None and not argument:
        rows = np.repeat(np.arange(len(labels)), round_along(weights / min(1, weights.mean()), 0.5))
        table, labels = table.iloc[rows], labels[rows]
    # An undersampled fold may hold fewer rows than the grid asks for as neighbours.
    if (getattr(estimator, "n_neighbors", None) or 0) > len(labels):
        estimator.set_params(n_neighbors=len(labels))
    kind = recipe.spec["input"]
    one_hot = None if kind == "table" else OneHot(table, kind)
    estimator.fit(one_hot.transform(table) if one_hot else table, labels.astype(int), **weighted)
    return Classifier(estimator, one_hot)
