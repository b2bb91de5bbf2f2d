"""What every sampler shares: its input, its output and the scikit-learn interface."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin
from sklearn.utils import Tags, check_random_state

from hypper.graph.encoding import Classes
from hypper.samplers.containers import flat_labels, rebuild
from hypper.samplers.tags import sampler_tags
from hypper.validation import MixedInputMixin, check_labels, check_names

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Training:
    """Validated training rows, with a memo for the work that several samplers have in common."""

    table: pd.DataFrame
    classes: Classes
    _memo: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, X: Any, y: Any) -> Self:
        """Validate a table and its labels."""
        table = check_names(None, X)
        return cls(table, check_labels(y, len(table)))

    def shared(self, key: Hashable, build: Callable[[], T]) -> T:
        """Return what `build` returned the first time that `key` was asked for."""
        if key not in self._memo:
            self._memo[key] = build()
        return self._memo[key]

    def members(self, code: int | np.integer) -> np.ndarray:
        """Return the positions of one class's rows."""
        return np.flatnonzero(self.classes.codes == code)


@dataclass(frozen=True, eq=False)
class Draw:
    """A sample of a training table.

    Attributes
    ----------
    rows : ndarray of int
        Positions of the rows taken. A position repeats when its row is copied.
    weights : ndarray of float, optional
        One weight for each entry of `rows`. Synthetic rows weigh 1.
    synthetic : DataFrame, optional
        New rows, with the table's columns and dtypes.
    synthetic_classes : ndarray of int, optional
        The class code of each new row.
    """

    rows: np.ndarray
    weights: np.ndarray | None = None
    synthetic: pd.DataFrame | None = None
    synthetic_classes: np.ndarray | None = None

    def class_codes(self, training: Training) -> np.ndarray:
        """Return the class code of every row of the sample: those taken, then the new ones."""
        taken = training.classes.codes[self.rows]
        if self.synthetic_classes is None:
            return taken
        return np.concatenate([taken, self.synthetic_classes.astype(taken.dtype)])


def generator(random_state: Any) -> np.random.Generator:
    """Turn a scikit-learn `random_state` into one of numpy's faster generators."""
    return np.random.default_rng(check_random_state(random_state).randint(2**31 - 1, size=4))


class Sampler(MixedInputMixin, OneToOneFeatureMixin, BaseEstimator, ABC):
    """Base of the samplers. A subclass supplies `draw`.

    Attributes
    ----------
    known_probabilities : bool
        Whether each class's sample, after weights, is an unbiased picture of that class.
    sample_indices_ : ndarray of int
        Positions in `X` of the original rows in the sample. Synthetic rows come after them.
    sample_weight_ : ndarray of float
        One weight for each row of the sample. Only samplers that weigh rows set it.
    sampling_strategy_ : dict
        The number of rows of each class in the sample.
    """

    known_probabilities: ClassVar[bool] = False

    @abstractmethod
    def draw(self, training: Training) -> Draw:
        """Sample validated rows, leaving the sampler unchanged."""

    def fit(self, X: Any, y: Any) -> Self:
        """Draw a sample and record which rows it holds, without building its table."""
        self._fit(X, y)
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Resample a table.

        Parameters
        ----------
        X : data frame (pandas, polars or pyarrow), array, list of rows or sparse matrix
            Columns of any type, with or without missing values.
        y : array-like
            The class of each row.

        Returns
        -------
        X, y
            The original rows taken, then any synthetic ones, in the containers and dtypes given.
            Both carry the index labels of `X`, unless rows were copied or made.
        """
        training, draw = self._fit(X, y)
        return rebuild(X, y, training.classes.codes, draw)

    def _fit(self, X: Any, y: Any) -> tuple[Training, Draw]:
        table = check_names(self, X, reset=True)
        training = Training(table, check_labels(flat_labels(y), len(table)))
        draw = self.draw(training)
        labels = training.classes.labels.tolist()
        counts = np.bincount(draw.class_codes(training), minlength=len(labels))
        self.sampling_strategy_ = dict(zip(labels, counts.tolist(), strict=True))
        self.sample_indices_ = draw.rows
        if draw.weights is not None:
            made = counts.sum() - len(draw.rows)
            self.sample_weight_ = np.pad(draw.weights, (0, made), constant_values=1)
        return training, draw

    def __sklearn_tags__(self) -> Tags:
        return sampler_tags(super().__sklearn_tags__())
