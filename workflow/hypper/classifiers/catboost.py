"""CatBoost as a classifier of mixed tables."""

import re
from inspect import signature
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import catboost
import numpy as np
import pandas as pd

from hypper.classifiers.booster import Booster
from hypper.classifiers.rows import Rows
from hypper.errors import UserError, unknown
from hypper.validation import check_table

_COLUMN_LISTS = ("cat_features", "text_features", "embedding_features")
_NEED_VALIDATION = re.compile(
    r"early_stopping_rounds|od_\w+|use_best_model|best_model_min_trees|\w+_metric|custom_loss"
)


class CatBoostClassifier(Booster):
    """CatBoost on a table as it comes: text, categories, dates, gaps and any column names.

    Parameters
    ----------
    params : dict, optional
        CatBoost's parameters. One that it would ignore is an error.
    n_jobs : int, optional
        Threads; None is one and -1 is all. The result does not depend on it.
    random_state : int, RandomState or None, default=None
        Seeds CatBoost.
    """

    file_name = "catboost.cbm"

    def __init__(
        self,
        params: dict[str, Any] | None = None,
        *,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.params = params
        self.n_jobs = n_jobs
        self.random_state = random_state

    def checked_params(self) -> dict[str, Any]:
        """Return `params`."""
        params, known = self.params or {}, signature(catboost.CatBoostClassifier).parameters
        for name, value in params.items():
            if name not in known:
                raise UserError(unknown("CatBoost parameter", name, known))
            if name in _COLUMN_LISTS:
                raise UserError(f"CatBoost takes no {name} here: the columns' types decide.")
            if value and _NEED_VALIDATION.fullmatch(name) and "eval_fraction" not in params:
                raise UserError(f"CatBoost would ignore {name} without eval_fraction.")
        return params

    @staticmethod
    def read_booster(data: bytes) -> catboost.CatBoostClassifier:
        """Read CatBoost's binary format."""
        return catboost.CatBoostClassifier().load_model(blob=data)

    def raw_scores(self, X: Any) -> np.ndarray:
        """Return rows × outcomes: the log-odds of two classes, or a score for each of more."""
        pool = self._pool(check_table(self, X, reset=False))
        scores = self.booster_.predict(pool, "RawFormulaVal", thread_count=self._threads())
        return scores.reshape(pool.num_row(), -1)

    def _to_bytes(self) -> bytes:
        with TemporaryDirectory() as folder:
            self.booster_.save_model(str(path := Path(folder, self.file_name)))
            return path.read_bytes()

    def _train(self, rows: Rows, params: dict[str, Any]) -> catboost.CatBoostClassifier:
        # CatBoost refuses a parameter that is given under two of its names.
        own: dict[str, Any] = {"allow_writing_files": False, "thread_count": self._threads()}
        own |= {} if "random_state" in params else self._seed("random_seed")
        own |= {} if {"silent", "logging_level"} & set(params) else {"verbose": False}
        pool = self._pool(rows.X, label=rows.classes.codes.astype(int), weight=rows.weights)
        return catboost.CatBoostClassifier(**own | params).fit(pool)

    def _proba(self, table: pd.DataFrame) -> np.ndarray:
        return self.booster_.predict_proba(self._pool(table), thread_count=self._threads())

    def _shap(self, table: pd.DataFrame) -> Any:
        pool = self._pool(table)
        return self.booster_.get_feature_importance(
            pool, "ShapValues", thread_count=self._threads()
        )

    def _pool(self, table: pd.DataFrame, **more: Any) -> catboost.Pool:
        frame, categorical = self.coder_.to_frame(table), self.coder_.categorical
        return catboost.Pool(frame, cat_features=categorical, thread_count=self._threads(), **more)
