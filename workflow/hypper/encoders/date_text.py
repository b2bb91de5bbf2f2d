"""Dates that are still text, as `read_csv` leaves them. Training fixes each column's one format."""

import warnings

import pandas as pd
from pandas.tseries.api import guess_datetime_format

_ISO = "ISO8601"


def date_format(column: pd.Series) -> str | None:
    """Return the only format that reads all of a text column's cells as dates, if there is one."""
    if not _is_text(column) or not (filled := column.dropna()).size:
        return None
    first = filled.iloc[0].strip()
    with warnings.catch_warnings(action="ignore"):
        guesses = {guess_datetime_format(first, day_first) or "" for day_first in (False, True)}
    formats = {_ISO if guess.startswith("%Y-") else guess for guess in guesses if "%d" in guess}
    fitting = [f for f in formats if not first.isdigit() and _parsed(filled, f).notna().all()]
    return fitting[0] if len(fitting) == 1 else None


def as_dates(column: pd.Series, form: str) -> pd.Series:
    """Read a column in the format that it had in training, unless it holds dates already."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    if not _is_text(column):
        return column
    dates = _parsed(column, form)
    if len(odd := column[(dates.isna() & (column.fillna("").str.strip() != "")).to_numpy()]):
        raise ValueError(
            f"Column {column.name!r} holds {odd.iloc[0]!r}, but training's dates were {form}."
        )
    return dates


def _is_text(column: pd.Series) -> bool:
    return pd.api.types.infer_dtype(column) == "string"


def _parsed(column: pd.Series, form: str) -> pd.Series:
    return pd.to_datetime(column.str.strip(), format=form, errors="coerce", utc=True)
