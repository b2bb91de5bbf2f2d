"""Give new rows the types that their columns had in training."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_object_dtype

from hypper.frames.arrow import plain
from hypper.frames.containers import with_columns
from hypper.frames.levels import MISSING, NA_TEXTS, UNSEEN, Levels
from hypper.frames.quantities import EXACT_FLOATS, NUMBER, as_quantity, kind_of, parse

# Of more texts than this, only those that could come back in another type are remembered.
_MANY_TEXTS = 1000
_CONVERTIBLE = r"(?i)\s*([-+.\d][-+.\d:TZe ]*|true|false)\s*"


class TrainingColumns:
    """The types of a training table's columns."""

    def __init__(self, table: pd.DataFrame) -> None:
        self._columns = [_Column.of(column) for _, column in table.items()]

    def conform(self, table: pd.DataFrame) -> pd.DataFrame:
        """Convert each column whose type has changed, or raise an error that names it."""
        pairs = enumerate(zip(self._columns, table.dtypes, strict=True))
        changed = {at: known for at, (known, dtype) in pairs if not known.is_same(dtype)}
        return with_columns(table, {at: c.convert(table.iloc[:, at]) for at, c in changed.items()})


@dataclass(frozen=True, eq=False)
class _Column:
    """A column's dtype, as a Series without rows, and its kind of quantity or its levels."""

    empty: pd.Series
    kind: str | None = None
    levels: Levels | None = None
    # Other libraries' encoders tell None from NaN.
    missing: Any = np.nan
    missing_share: float = 1.0
    has_all_levels: bool = False

    @classmethod
    def of(cls, column: pd.Series) -> "_Column":
        column = plain(column)
        empty = pd.Series([], dtype=column.dtype)
        if not column.count():
            return cls(empty)
        share = 1 - float(column.count()) / len(column)
        if kind := kind_of(column):
            return cls(empty, kind, missing_share=share)
        gaps = column[column.isna()] if is_object_dtype(column) else []
        try:
            values, is_all = _remembered(column)
        except TypeError:
            # Lists and dicts are left as they come, for the estimator to take or refuse.
            return cls(empty)
        return cls(empty, None, Levels(values), next(iter(gaps), np.nan), share, is_all)

    @property
    def dtype(self) -> Any:
        return self.empty.dtype

    def is_same(self, dtype: Any) -> bool:
        if isinstance(dtype, pd.SparseDtype):
            dtype = dtype.subtype
        if self.kind is None and self.levels is None:
            return True
        if isinstance(dtype, pd.CategoricalDtype) and dtype == self.dtype:
            return dtype.categories.identical(self.dtype.categories)
        if dtype != self.dtype or is_object_dtype(dtype):
            return False
        if self.levels is None or not isinstance(dtype, pd.StringDtype):
            return True
        return not (self.levels.is_yes_or_no or self.levels.has_digit_texts or self.missing_share)

    def convert(self, column: pd.Series) -> pd.Series:
        if self.levels is not None:
            return self._categories(column, self.levels)
        return self._numbers(column) if self.kind == NUMBER else self._times(column)

    def _numbers(self, column: pd.Series) -> pd.Series:
        numbers = as_quantity(column, NUMBER)
        if self.dtype == np.float32:
            with np.errstate(over="ignore"):
                return numbers.astype(self.dtype)
        if column.dtype.kind in "iuf":
            return column
        if self.dtype.kind != "f" and (numbers.astype(float).abs() >= EXACT_FLOATS).any():
            return pd.Series([parse(cell) for cell in column], dtype=object)
        return numbers.astype(float)

    def _times(self, column: pd.Series) -> pd.Series:
        times = as_quantity(column, self.kind)
        if self.dtype == object:
            return column if column.dtype == object and kind_of(column) else times
        if self.dtype.kind == "M":
            times = pd.to_datetime(times, utc=True).dt.tz_convert(getattr(self.dtype, "tz", None))
        # Nanoseconds end in 2262, and 9999 is a common way to say "never".
        with suppress(pd.errors.OutOfBoundsDatetime, pd.errors.OutOfBoundsTimedelta):
            return times.astype(self.dtype)
        return times

    def _categories(self, column: pd.Series, levels: Levels) -> pd.Series:
        found, distinct, places = levels.find(column)
        if self.missing_share:
            # Training's gaps may be such texts, as another library's reader would have kept them.
            places[(places == UNSEEN) & distinct.isin(["", *NA_TEXTS])] = MISSING
        cells = distinct.to_numpy(dtype=object, copy=True)
        if levels.values.inferred_type in ("string", "integer"):
            as_text = levels.values.inferred_type == "string"
            cells[places < 0] = _unseen(distinct[places < 0], as_text)
        cells[places >= 0] = levels.values[places[places >= 0]].to_numpy(dtype=object)
        cells[places == MISSING] = self.missing
        if isinstance(self.dtype, pd.CategoricalDtype):
            new = pd.Index(cells[places == UNSEEN], tupleize_cols=False).unique()
            categories = levels.values.append(new) if len(new) else levels.values
            places[places == UNSEEN] = len(levels.values) + new.get_indexer(cells[places == UNSEEN])
            codes = np.append(np.maximum(places, -1), -1)[found]
            return pd.Series(pd.Categorical.from_codes(codes, categories, self.dtype.ordered))
        result = pd.Series(np.append(cells, np.array([self.missing], object))[found], dtype=object)
        if self.dtype == bool:
            return result.astype("boolean" if result.hasnans else bool)
        return result.astype(self.dtype) if self.dtype in ("boolean", "str", "string") else result


def _remembered(column: pd.Series) -> tuple[pd.Index, bool]:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.categories, True
    values = column.factorize()[1]
    if len(values) <= _MANY_TEXTS or values.inferred_type != "string":
        return values, True
    # A few others stay as examples for messages.
    convertible = values.str.fullmatch(_CONVERTIBLE) | values.isin(["", *NA_TEXTS])
    return values[convertible | (np.arange(len(values)) < 3)], False


def _unseen(values: pd.Index, as_text: bool) -> np.ndarray:
    """Spell values that training lacked in one way, whether they came as 7, 7.0 or "7"."""
    if as_text and values.inferred_type == "string":
        return values.to_numpy(dtype=object)

    def spell(cell: Any) -> Any:
        cell = int(cell) if isinstance(cell, float) and cell.is_integer() else cell
        return str(cell) if as_text else parse(cell)

    return pd.Series([spell(cell) for cell in values], dtype=object).to_numpy()
