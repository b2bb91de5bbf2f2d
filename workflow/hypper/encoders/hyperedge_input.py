"""The arguments that the estimators on hyperedges have in common, checked once."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from hypper.arrays import fill_groups
from hypper.encoders.date_text import as_dates, date_format
from hypper.errors import unknown
from hypper.frames.containers import as_column, as_table, with_columns
from hypper.frames.levels import factorize
from hypper.frames.quantities import as_numbers
from hypper.graph.encoding import Classes, encode_column
from hypper.graph.examples import Examples
from hypper.graph.variables import KINDS
from hypper.validation import check_labels, check_names, check_table, check_weights


def check_examples(
    estimator: Any, X: Any, y: Any, sample_weight: Any, groups: Any, times: Any
) -> tuple[Examples, Classes, dict[int, str]]:
    """Validate the arguments of `fit`, and return them with the given `types` by position."""
    table = as_table(X)
    kinds = _kinds(estimator.types, table.columns)
    untyped = ((at, column) for at, (_, column) in enumerate(table.items()) if at not in kinds)
    estimator._date_formats = {at: form for at, column in untyped if (form := date_format(column))}
    estimator._target_name = name if isinstance(name := getattr(y, "name", None), str) else None
    table = check_rows(estimator, table, reset=True)
    classes, n_rows = check_labels(y, len(table)), len(table)
    weights = check_weights(sample_weight, n_rows)
    if weights is not None and np.count_nonzero(np.bincount(classes.codes, weights)) < 2:
        raise ValueError("y needs more than 1 class, but only one class has any sample_weight.")
    examples = Examples(
        table,
        classes.codes.astype(np.intp),
        len(classes.labels),
        np.ones(n_rows) if weights is None else weights,
        None if groups is None else _group_codes(_column(groups, "groups", n_rows)),
        None if times is None else _moments(_column(times, "times", n_rows)),
        int(check_random_state(estimator.random_state).randint(2**31 - 1)),
    )
    return examples, classes, kinds


def check_rows(estimator: Any, X: Any, reset: bool = False) -> pd.DataFrame:
    """Do `check_table`'s work, after reading the columns that hold dates as text."""
    if formats := estimator._date_formats:
        table = check_names(estimator, X, reset)
        X = with_columns(table, {at: as_dates(table.iloc[:, at], f) for at, f in formats.items()})
    return check_table(estimator, X, reset)


def _kinds(types: Mapping[Any, str] | None, columns: pd.Index) -> dict[int, str]:
    for name, kind in (types or {}).items():
        if name not in columns:
            raise ValueError(f"types: {unknown('column', name, map(str, columns))}")
        if kind not in KINDS:
            raise ValueError(f"types: {unknown('type', kind, KINDS)}")
    return {place: types[name] for place, name in enumerate(columns) if types and name in types}


def _column(values: Any, name: str, n_rows: int) -> pd.Series:
    if len(column := as_column(values)) != n_rows:
        raise ValueError(f"{name} needs one value for each of {n_rows} rows, got {len(column)}.")
    return column.rename(name)


def _group_codes(groups: pd.Series) -> np.ndarray:
    """A row without a group is one of its own."""
    codes, missing = encode_column(groups, None)[1].astype(np.intp), factorize(groups)[0] < 0
    return fill_groups(np.where(missing, -1, codes))


def _moments(times: pd.Series) -> np.ndarray:
    """A row without a time counts as earliest, so that it never passes for the future."""
    if getattr(times.dtype, "ordered", False):
        return times.array.codes.astype(float)
    if form := date_format(times):
        times = as_dates(times, form)
    numbers = as_numbers(times.dt.start_time if isinstance(times.dtype, pd.PeriodDtype) else times)
    return np.nan_to_num(numbers, nan=-1e300)
