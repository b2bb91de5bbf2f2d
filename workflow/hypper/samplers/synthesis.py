"""The cells of synthetic rows: numbers between two rows, and categories by their vote."""

import numpy as np
import pandas as pd
from pandas.api import types

from hypper.graph.encoding import as_numbers


def interpolate(
    column: pd.Series, start: np.ndarray, end: np.ndarray, gap: np.ndarray
) -> pd.Series:
    """Return the values a share `gap` of the way between rows, in the column's dtype.

    Where either end is missing or infinite, the nearer end is copied.
    """
    if isinstance(column.dtype, pd.SparseDtype):
        return interpolate(column.sparse.to_dense(), start, end, gap).astype(column.dtype)
    typed = _typed(column)
    usable = np.isfinite(as_numbers(typed))
    both = np.flatnonzero(usable[start] & usable[end])
    between = pd.Series(_BY_KIND[typed.dtype.kind](typed, start[both], end[both], gap[both]))
    if types.infer_dtype(column) == "date":
        between = between.dt.date
    made = column.take(np.where(gap < 0.5, start, end)).reset_index(drop=True)
    made.iloc[both] = between.astype(column.dtype).array
    return made


def elect(codes: list[np.ndarray], voters: np.ndarray) -> np.ndarray:
    """Return columns × elections: the row that supplies each category.

    Each column takes the commonest value among the voters, and of equals the nearer voter's.
    If that would pair two values which no voter holds together, such as a town with the wrong
    country, the voter who agrees with most of the result supplies every category.
    """
    winners = np.empty((len(codes), len(voters)), dtype=np.intp)
    agrees = np.empty((len(voters), len(codes), voters.shape[1]), dtype=bool)
    for at, line in enumerate(codes):
        ballots = line[voters]
        support = [(ballots == ballot[:, None]).sum(axis=1) for ballot in ballots.T]
        winners[at] = np.argmax(support, axis=0)
        agrees[:, at] = ballots == np.take_along_axis(ballots, winners[at, :, None], axis=1)
    clash = _clashes(agrees)
    winners[:, clash] = agrees[clash].sum(axis=1).argmax(axis=1)
    return np.take_along_axis(voters.T, winners, axis=0)


def _clashes(agrees: np.ndarray) -> np.ndarray:
    """Mark the elections in which two columns' winners have no voter in common."""
    clash = np.zeros(len(agrees), dtype=bool)
    # Two absolute majorities always overlap, so a clash involves a winner without one.
    weak = 2 * agrees.sum(axis=2) <= agrees.shape[2]
    for at in range(agrees.shape[1]):
        open_ = np.flatnonzero(weak[:, at] & ~clash)
        clash[open_] = ~(agrees[open_] & agrees[open_, at, None]).any(axis=2).all(axis=1)
    return clash


def _typed(column: pd.Series) -> pd.Series:
    """Give Python objects a dtype with arithmetic."""
    if column.dtype != object:
        return column
    kind = types.infer_dtype(column)
    if kind.startswith("date"):
        aware = getattr(column.dropna().iloc[0], "tzinfo", None) is not None
        return pd.to_datetime(column, utc=aware)
    if kind.startswith("timedelta"):
        return pd.to_timedelta(column)
    numbers = pd.Series(as_numbers(column))
    return column.astype("Int64") if kind == "integer" and numbers.abs().max() < 2**63 else numbers


def _floats(column: pd.Series, start: np.ndarray, end: np.ndarray, gap: np.ndarray) -> np.ndarray:
    values = as_numbers(column)
    between = values[start] + gap * (values[end] - values[start])
    # pandas reads whole numbers with a gap among them as floats.
    known = values[np.isfinite(values)]
    return between.round() if column.hasnans and (known == known.round()).all() else between


def _integers(column: pd.Series, start: np.ndarray, end: np.ndarray, gap: np.ndarray) -> np.ndarray:
    values = column.to_numpy(dtype=f"{column.dtype.kind}8", na_value=0)
    a, b = values[start], values[end]
    # Unsigned steps from the nearer end neither overflow nor lose the digits of large integers.
    near, far = np.where(gap < 0.5, a, b), np.where(gap < 0.5, b, a)
    span = (np.maximum(a, b) - np.minimum(a, b)).view(np.uint64)
    step = (np.minimum(gap, 1 - gap) * span).round().astype(np.uint64).view(values.dtype)
    return np.where(near < far, near + step, near - step)


def _times(column: pd.Series, start: np.ndarray, end: np.ndarray, gap: np.ndarray) -> pd.Series:
    a, b = (column.take(rows).reset_index(drop=True) for rows in (start, end))
    between = a + (b - a) * gap
    if column.dtype.kind != "M" or not _day_starts(column).equals(column):
        return between
    return _day_starts(between + pd.Timedelta(hours=12))


def _day_starts(times: pd.Series) -> pd.Series:
    """Return when each time's day began. A clock change can skip midnight, or repeat it."""
    days = times.dt.tz_localize(None).dt.normalize()
    first = np.ones(len(days), dtype=bool)
    return days.dt.tz_localize(times.dt.tz, ambiguous=first, nonexistent="shift_forward")


_BY_KIND = {"f": _floats, "i": _integers, "u": _integers, "M": _times, "m": _times}
