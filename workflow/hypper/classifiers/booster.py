"""What the two boosters share as scikit-learn classifiers of mixed tables."""

from abc import ABC, abstractmethod
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from hypper.classifiers.rows import Rows
from hypper.classifiers.saving import Savable
from hypper.encoders.codes import CategoryCodes
from hypper.validation import MixedInputMixin, check_table


class Booster(Savable, MixedInputMixin, ClassifierMixin, BaseEstimator, ABC):
    """Base of the boosters. A subclass trains, predicts, and reads and writes its own format.

    Attributes
    ----------
    classes_ : ndarray
        The sorted class labels.
    coder_ : CategoryCodes
        Turns a table into the booster's input. A value unseen in training counts as missing.
    booster_ : object
        The library's own model, which knows columns by position.
    """

    file_name: ClassVar[str]
    n_jobs: int | None
    random_state: Any

    def fit(self, X: Any, y: Any, sample_weight: Any = None, coder: Any = None) -> Self:
        """Fit to a table as it comes. Models of several samples may share one table's `coder`."""
        params = self.checked_params()
        rows = Rows.of(check_table(self, X, reset=True), y, sample_weight)
        self.classes_, self._minority = rows.classes.labels, rows.classes.minority
        self.coder_: CategoryCodes = coder or rows.coder
        self.booster_ = self._train(rows, params)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each row's probability of each class in `classes_`."""
        check_is_fitted(self)
        return self._proba(check_table(self, X, reset=False))

    def predict(self, X: Any) -> np.ndarray:
        """Return the most probable class."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def shap_values(self, X: Any) -> np.ndarray:
        """Split the raw scores over the columns, with the base last: parts × rows × outcomes."""
        check_is_fitted(self)
        table = check_table(self, X, reset=False)
        return np.moveaxis(
            np.reshape(self._shap(table), (len(table), -1, table.shape[1] + 1)), 2, 0
        )

    def to_state(self) -> dict[str, Any]:
        """Return the attributes, with the trees in the library's own format."""
        state = super().to_state()
        if state.pop("booster_", None) is not None:
            state[self.file_name] = self._to_bytes()
        return state

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Rebuild the classifier."""
        if data := state.pop(cls.file_name, None):
            state["booster_"] = cls.read_booster(data)
        return super().from_state(state)

    @abstractmethod
    def checked_params(self) -> dict[str, Any]:
        """Return `params`, or raise UserError for one that the library would refuse or ignore."""

    @staticmethod
    @abstractmethod
    def read_booster(data: bytes) -> Any:
        """Read the library's own format."""

    @abstractmethod
    def _to_bytes(self) -> bytes: ...

    @abstractmethod
    def _train(self, rows: Rows, params: dict[str, Any]) -> Any: ...

    @abstractmethod
    def _proba(self, table: pd.DataFrame) -> np.ndarray: ...

    @abstractmethod
    def _shap(self, table: pd.DataFrame) -> Any: ...

    def _threads(self) -> int:
        return effective_n_jobs(self.n_jobs)

    def _seed(self, name: str) -> dict[str, int]:
        seed = self.random_state
        if seed is not None and not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31 - 1)
        return {} if seed is None else {name: int(seed)}
