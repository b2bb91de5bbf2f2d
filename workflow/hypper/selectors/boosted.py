"""Baselines that ask LightGBM: its split gains, and a forward search by its validation score."""

from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from hypper.arrays import deal_folds
from hypper.boosting import scaled_limits, train_lightgbm
from hypper.encoders.codes import CategoryCodes
from hypper.graph.encoding import Classes
from hypper.precision import binary_precision
from hypper.selectors.base import Selector
from hypper.selectors.baselines import SeededSelector
from hypper.selectors.greedy import search_forward

SMALL_TABLE = 5000


class GainSelector(SeededSelector):
    """Rank features by their total split gain in one LightGBM model with native categories.

    Parameters
    ----------
    n_features_to_select : int or float, default=0.5
        A count, or a fraction of the features that is rounded up.
    random_state : int, RandomState or None, default=None
        Seeds LightGBM.
    """

    def _score(self, table: pd.DataFrame, classes: Classes) -> np.ndarray:
        trainer = _Trainer(table, classes, check_random_state(self.random_state))
        model = trainer.fit(np.arange(len(table)), list(range(table.shape[1])))
        return model.feature_importance("gain")


class WrapperSelector(Selector):
    """Add the feature that most raises LightGBM's average precision on held-out rows.

    A quarter of the rows is held out; tables under 5,000 rows use three folds. The search takes
    ``n_features_to_select`` steps, each with a fit per candidate, and ranks the features left
    over by their last score. The parameters are those of `GainSelector`.
    """

    def __init__(self, n_features_to_select: float = 0.5, *, random_state: Any = None) -> None:
        self.n_features_to_select = n_features_to_select
        self.random_state = random_state

    def _rank(self, table: pd.DataFrame, classes: Classes) -> tuple[np.ndarray, np.ndarray]:
        random = check_random_state(self.random_state)
        trainer = _Trainer(table, classes, random)
        holdouts = _holdouts(classes.codes, random)

        def score(chosen: list[int], rest: list[int]) -> np.ndarray:
            scores = [[trainer.validate(held, [*chosen, j]) for j in rest] for held in holdouts]
            return np.mean(scores, axis=0)

        return search_forward(score, table.shape[1], self.n_features_)


class _Trainer:
    """Fits LightGBM on some rows and columns of one table."""

    def __init__(
        self, table: pd.DataFrame, classes: Classes, random: np.random.RandomState
    ) -> None:
        coder = CategoryCodes.of(table)
        self.matrix, self.categorical = coder.transform(table), set(coder.categorical)
        # As a category of its own, missing can go to either side of a split.
        for column, book in zip(self.matrix.T, coder.books, strict=True):
            if book is not None:
                np.nan_to_num(column, copy=False, nan=len(book.values))
        self.classes = classes
        self.binary = len(classes.counts) == 2
        self.y = classes.codes == classes.minority if self.binary else classes.codes
        self.seed = random.randint(2**31 - 1)

    def fit(self, rows: np.ndarray, columns: list[int]) -> lightgbm.Booster:
        y = self.y[rows].astype(int)
        # The rows may lack a class, which the held-out ones still need a score for.
        many = {"objective": "multiclass", "num_class": len(self.classes.counts)}
        settings = {"seed": self.seed} | ({} if self.binary else many) | scaled_limits(y)
        # Split one value at a time, a many-valued column of a small table earns its gain by chance.
        del settings["max_cat_to_onehot"]
        categorical = [at for at, column in enumerate(columns) if column in self.categorical]
        return train_lightgbm(self.matrix[rows[:, None], columns], y, categorical, settings)

    def validate(self, held: np.ndarray, columns: list[int]) -> float:
        """Average precision on the held rows; with several classes, its mean over them."""
        model = self.fit(np.flatnonzero(~held), columns)
        risk = np.asarray(model.predict(self.matrix[:, columns][held], num_threads=1))
        y = self.y[held]
        if self.binary:
            return binary_precision(y, risk) if y.any() else 0.0
        return float(np.mean([binary_precision(y == k, risk[:, k]) for k in np.unique(y)]))


def _holdouts(y: np.ndarray, random: np.random.RandomState) -> list[np.ndarray]:
    """Masks of the held-out rows."""
    if len(y) >= SMALL_TABLE:
        return [deal_folds(y, 4, random) == 0]
    folds = deal_folds(y, 3, random)
    return [folds == fold for fold in np.unique(folds)]
