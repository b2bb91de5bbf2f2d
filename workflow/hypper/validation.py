"""scikit-learn's input conventions, for estimators that take mixed tables as they come."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import Tags, column_or_1d
from sklearn.utils.validation import validate_data

from hypper.frames.conform import TrainingColumns
from hypper.frames.containers import as_column, as_table, foreign
from hypper.graph.encoding import Classes


class MixedInputMixin:
    """Declares that an estimator needs labels and takes text, categories and missing values."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        tags.target_tags.required = True
        return tags


def check_table(estimator: Any, X: Any, reset: bool = True) -> pd.DataFrame:
    """Return `X` as a DataFrame. Record its columns, or give them the types that were recorded."""
    table = check_names(estimator, X, reset)
    if estimator is None:
        return table
    if reset:
        estimator._training_columns = TrainingColumns(table)
    elif hasattr(estimator, "_training_columns"):
        return estimator._training_columns.conform(table)
    return table


def check_names(estimator: Any, X: Any, reset: bool = True) -> pd.DataFrame:
    """Do `check_table`'s work on names alone, for an estimator that never reads new rows' cells."""
    table = as_table(X)
    if any(dtype.kind == "c" for dtype in table.dtypes):
        raise ValueError("Complex data not supported.")
    for count, what in zip(table.shape, ("sample", "feature"), strict=True):
        if not count:
            raise ValueError(
                f"Found 0 {what}(s) (shape={table.shape}) while a minimum of 1 is required."
            )
    if estimator is not None:
        validate_data(estimator, table, reset=reset, skip_check_array=True)
        _check_order(estimator, table.columns, reset)
    return table


def _check_order(estimator: Any, names: pd.Index, reset: bool) -> None:
    """scikit-learn only compares names that are strings."""
    if reset:
        estimator._column_names = names
    known = getattr(estimator, "_column_names", names)
    if not names.equals(known) and set(names) == set(known):
        raise ValueError(f"The columns must be in the order that they had in fit: {list(known)}.")


def check_labels(y: Any, n_rows: int) -> Classes:
    """Return the classes of a target that has a label for every row, and two classes or more."""
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    if len(getattr(y, "shape", ())) == 2 and y.shape[1] > 1:
        raise ValueError("Multilabel and multioutput targets are not supported.")
    typed = isinstance(y, pd.Series) or foreign(y) is not None
    classes = Classes.of(y if typed else column_or_1d(y, warn=True))
    if len(classes.codes) != n_rows:
        raise ValueError(
            f"X and y have inconsistent numbers of samples: {n_rows} and {len(classes.codes)}."
        )
    labels = classes.labels
    if labels.dtype.kind == "f" and not (np.isfinite(labels) & (labels == labels.round())).all():
        raise ValueError("Unknown label type: continuous. y must hold class labels.")
    if len(labels) < 2:
        raise ValueError(f"y needs more than 1 class, but has only one class: {labels.tolist()}.")
    return classes


def check_weights(sample_weight: Any, n_rows: int) -> np.ndarray | None:
    """Return a new array with a weight for each row, or None if there are no weights."""
    if sample_weight is None:
        return None
    if isinstance(sample_weight, pd.Series) or foreign(sample_weight) is not None:
        sample_weight = as_column(sample_weight).to_numpy(dtype=float, na_value=np.nan)
    weights = np.asarray(sample_weight).astype(float)
    if not weights.ndim:
        weights = np.full(n_rows, weights)
    if weights.shape != (n_rows,):
        raise ValueError(
            f"sample_weight needs one number for each of {n_rows} rows, got shape {weights.shape}."
        )
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError("sample_weight must be finite and not negative.")
    if not weights.any():
        raise ValueError("sample_weight must hold at least one weight that is not zero.")
    return weights
