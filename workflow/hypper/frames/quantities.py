"""Numbers, dates and durations, however they are stored.

Each cell is read by itself, so no format is ever guessed from the cells beside it. Text must
therefore be unambiguous: numbers with a decimal point, and dates in ISO 8601.
"""

import re
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from hypper.frames.arrow import plain

NUMBER, DURATION = "number", "duration"
DATE, UTC_DATE, ZONED_DATE = DATES = ("date", "date in UTC", "date with a time zone")
# From here on, floats skip integers.
EXACT_FLOATS = 2**53

_INFERRED = {
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal"], NUMBER),
    **dict.fromkeys(["datetime64", "datetime", "date"], DATE),
    **dict.fromkeys(["timedelta64", "timedelta"], DURATION),
}
_WORDS = {"true": True, "false": False} | dict.fromkeys(["", "nan", "nat", "none", "<na>"])
_NUMBER = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf(inity)?)", re.IGNORECASE)
_INTEGER = re.compile(r"([+-]?\d{1,40})(\.0*)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ].+)?")
# pandas would read a bare number as nanoseconds, and 1:30 could be hours or minutes.
_DURATION = re.compile(
    r"-?PT?\d[\d.DTHMS]+|(-?\d+ days?,? \+?)?-?\d+:\d\d:\d\d(\.\d+)?"
    r"|-?([\d.]+ ?(days?|D|hours?|h|minutes?|min|seconds?|s|ms|us|ns) ?)+"
)
_ADVICE = {
    NUMBER: "Text must be a plain number, such as 1234.5.",
    DURATION: "Text must name its unit, such as 90min or 1 days 02:30:00.",
    **dict.fromkeys(DATES, "Text must be in ISO 8601, such as 2024-03-31 or 2024-03-31 14:30."),
}


def kind_of(column: pd.Series) -> str | None:
    """Return which quantity a column holds, or None for text, categories and booleans."""
    column = plain(column)
    kind = _INFERRED.get(types.infer_dtype(column))
    if kind != DATE:
        return kind
    if column.dtype == object:
        return _date_kind(next((getattr(cell, "tzinfo", None) for cell in column.dropna()), None))
    return _date_kind(column.dt.tz)


def is_quantity(column: pd.Series) -> bool:
    """Tell numbers, dates and durations from text, categories and booleans."""
    return kind_of(column) is not None


def as_numbers(column: pd.Series, kind: str | None = None) -> np.ndarray:
    """Return a quantity as floats (seconds, for dates and durations), with NaN for missing.

    A cell that is not of the `kind` given, which is training's `kind_of`, is an error.
    """
    column = as_quantity(column, kind)
    if column.dtype.kind not in "Mm":
        return column.to_numpy(dtype=float, na_value=np.nan)
    ticks, unit = column.array.asi8, column.array.unit
    seconds = ticks / (np.timedelta64(1, "s") / np.timedelta64(1, unit))
    if unit == "ns":
        # Nanoseconds overflow a float's digits, so that one time would differ by its unit.
        seconds = np.where(ticks % 1000, seconds, ticks // 1000 / 1e6)
    return np.where(column.isna(), np.nan, seconds)


def as_quantity(column: pd.Series, kind: str | None = None) -> pd.Series:
    """Return a column in a dtype for numbers, dates or durations."""
    column = plain(column)
    if column.dtype.kind in "biufMm":
        given = kind_of(column) or NUMBER
        if kind is None or _agree(given, kind):
            return column
    elif types.infer_dtype(column) in ("floating", "integer") and kind in (None, NUMBER):
        return pd.Series(column.to_numpy(dtype=float, na_value=np.nan), column.index)
    found, distinct = column.astype(object).factorize()
    cells = [parse(cell) for cell in distinct]
    kind = kind or next((_cell_kind(cell) for cell in cells if cell is not None), None) or NUMBER
    for cell, raw in zip(cells, distinct, strict=True):
        if cell is not None and not _agree(_cell_kind(cell), kind):
            raise ValueError(_mismatch(column.name, raw, _cell_kind(cell), kind))
    return pd.Series(_typed([*cells, None], kind).take(found), column.index, name=column.name)


def parse(cell: Any) -> Any:
    """Return the number, boolean, Timestamp or Timedelta that a cell stands for.

    Text for a missing value gives None, and anything else is returned as it is.
    """
    if isinstance(cell, str):
        return _parse_text(cell)
    if isinstance(cell, date | np.datetime64):
        return pd.Timestamp(cell)
    if isinstance(cell, timedelta | np.timedelta64):
        return pd.Timedelta(cell)
    if isinstance(cell, Decimal):
        return _parse_text(str(cell))
    return cell.item() if isinstance(cell, np.generic) else cell


def _parse_text(cell: str) -> Any:
    text = cell.strip()
    if whole := _INTEGER.fullmatch(text):
        return int(whole[1])
    if _NUMBER.fullmatch(text):
        return float(text)
    with suppress(ValueError, OverflowError):
        if _ISO_DATE.fullmatch(text):
            return pd.Timestamp(text)
        if _DURATION.fullmatch(text):
            return pd.Timedelta(text)
    return _WORDS.get(text.lower(), cell)


def _typed(cells: list[Any], kind: str) -> Any:
    if kind == NUMBER:
        return np.array(cells, dtype=float)
    if kind == DURATION:
        return pd.to_timedelta(cells).array
    return pd.to_datetime(cells, utc=True).tz_convert(None if kind == DATE else "UTC").array


def _date_kind(zone: Any) -> str:
    if zone is None:
        return DATE
    return UTC_DATE if zone.utcoffset(None) == timedelta(0) else ZONED_DATE


def _cell_kind(cell: Any) -> str | None:
    if isinstance(cell, pd.Timestamp):
        return _date_kind(cell.tzinfo)
    if isinstance(cell, pd.Timedelta):
        return DURATION
    return NUMBER if isinstance(cell, Real) else None


def _agree(given: str | None, kind: str) -> bool:
    # A date without a zone could be local time or UTC, which only agree when the zone is UTC.
    return given == kind or (UTC_DATE in (given, kind) and {given, kind} <= set(DATES))


def _mismatch(name: Any, cell: Any, given: str | None, kind: str) -> str:
    if given in DATES and kind in DATES:
        had = "no" if kind == DATE else "a"
        return (
            f"Column {name!r} holds {cell!r}, but its dates had {had} time zone in training. "
            "Give them as in training, with tz_localize."
        )
    return f"Column {name!r} holds {cell!r}, where a {kind} is expected. {_ADVICE[kind]}"
