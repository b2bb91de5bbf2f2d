"""scikit-learn's input conventions, for estimators that take mixed tables as they come."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import Tags, column_or_1d
from sklearn.utils.validation import validate_data

from hypper.graph.encoding import Classes, as_table


class MixedInputMixin:
    """Declares that an estimator needs labels and takes text, categories and missing values."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        tags.target_tags.required = True
        return tags


def check_table(estimator: Any, X: Any, reset: bool = True) -> pd.DataFrame:
    """Return `X` as a DataFrame, and record its columns on the estimator or check them."""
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
    return table


def check_labels(y: Any, n_rows: int) -> Classes:
    """Return the classes of a target that has a label for every row, and two classes or more."""
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    if getattr(y, "ndim", 1) == 2 and y.shape[1] > 1:
        raise ValueError("Multilabel and multioutput targets are not supported.")
    classes = Classes.of(y if isinstance(y, pd.Series) else column_or_1d(y, warn=True))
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
