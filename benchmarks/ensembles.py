"""Undersampling ensembles over one-thread default LightGBM, for a config to name by import path.

Each takes a DataFrame with category columns, and LightGBM treats them as categories in all three.
The self-paced ensemble pins an old scikit-learn that it does not need, so install it with

    pip install openml && pip install --no-deps imbalanced-ensemble
"""

from typing import Any, Self

import numpy as np
import pandas as pd
from imblearn.ensemble import BalancedBaggingClassifier
from lightgbm import LGBMClassifier
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from hypper import ImportanceUnderSampler, ResampledClassifier

# Stands for NaN inside the peers, whose samplers refuse it.
_MISSING = -(2.0**100)


def importance_bags(
    random_state: int | None = None, n_bags: int = 8, calibration: str | None = "odds"
) -> ResampledClassifier:
    """Our ensemble. Like its peers, it spends no fit on calibration unless asked to."""
    sampler = ImportanceUnderSampler(random_state=random_state)
    return ResampledClassifier(_booster(), sampler, n_bags, calibration=calibration)


def balanced_bagging(
    random_state: int | None = None, n_bags: int = 8, bootstrap: bool = False
) -> "OnCodes":
    """imbalanced-learn's ensemble. Without the bootstrap, every bag has all the minority rows."""
    return OnCodes(
        BalancedBaggingClassifier(
            n_estimators=n_bags, bootstrap=bootstrap, random_state=random_state
        )
    )


def self_paced(random_state: int | None = None, n_bags: int = 8) -> "OnCodes":
    """imbalanced-ensemble's self-paced ensemble."""
    from imbens.ensemble import SelfPacedEnsembleClassifier

    return OnCodes(SelfPacedEnsembleClassifier(n_estimators=n_bags, random_state=random_state))


class OnCodes(ClassifierMixin, BaseEstimator):
    """Runs an ensemble that takes only finite numbers, and tells LightGBM which are categories."""

    def __init__(self, ensemble: Any) -> None:
        self.ensemble = ensemble

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        self.categories_ = {name: X[name].cat.categories for name in X.select_dtypes("category")}
        booster = CodedBooster(tuple(X.columns.get_loc(name) for name in self.categories_))
        self.ensemble_ = clone(self.ensemble).set_params(estimator=booster).fit(self._codes(X), y)
        self.classes_ = self.ensemble_.classes_
        return self

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        return self.ensemble_.predict_proba(self._codes(X))

    def _codes(self, X: pd.DataFrame) -> np.ndarray:
        # A missing or unseen category becomes -1, which LightGBM reads as missing.
        coded = {
            name: X[name].cat.set_categories(c).cat.codes for name, c in self.categories_.items()
        }
        return X.assign(**coded).to_numpy(dtype=float, na_value=_MISSING)


class CodedBooster(ClassifierMixin, BaseEstimator):
    """Default LightGBM on the array that `OnCodes` makes."""

    def __init__(self, categorical: tuple[int, ...]) -> None:
        self.categorical = categorical

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.booster_ = _booster().fit(_restored(X), y, categorical_feature=list(self.categorical))
        self.classes_ = self.booster_.classes_
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.booster_.predict(_restored(X))

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.booster_.predict_proba(_restored(X))


def _booster() -> LGBMClassifier:
    return LGBMClassifier(n_jobs=1, verbose=-1)


def _restored(X: np.ndarray) -> np.ndarray:
    return np.where(X == _MISSING, np.nan, X)
