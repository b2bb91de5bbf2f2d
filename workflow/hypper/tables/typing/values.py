"""The steps from texts to values that a training file and a new file have in common."""

from typing import Any

import numpy as np
import pandas as pd

from hypper.frames.levels import TRUTH
from hypper.frames.quantities import EXACT_FLOATS
from hypper.tables.schema import Note
from hypper.tables.spelling import fold
from hypper.tables.typing.dates import Dates, from_numerals
from hypper.tables.typing.kinds import Texts
from hypper.text import counted

UNCLEAR_MARK = (
    "may be thousands or a fraction. Give the decimal mark with --decimal point or --decimal comma."
)
UNCLEAR_ORDER = (
    "may have the day or the month first. "
    "Say which with --day-first or --month-first, or write it as YYYY-MM-DD."
)


def booleans(texts: Texts) -> np.ndarray:
    """Read each text as 1, 0 or NaN."""
    return np.array([TRUTH.get(key) for key in fold(texts.text).to_pylist()], dtype=float)


def moments(texts: Texts, dates: Dates, day_first: bool | None) -> np.ndarray:
    """Read each text as a date in this order, or in the only one that it allows."""
    values = dates.by_order[bool(day_first)].copy()
    if day_first is None:
        values = np.where(np.isnat(values), dates.by_order[True], values)
    if (unread := np.isnat(values)).any():
        values[unread] = from_numerals(texts.text.filter(unread))
    return values


def spread(texts: Texts, values: np.ndarray, kind: str, tolerance: float, notes: list[Note]) -> Any:
    """Give each row its text's value. Stop if more than `tolerance` of the cells have none."""
    unread = pd.isna(values)
    if texts.share(unread) > tolerance:
        raise texts.complaint(unread, f"is not a {kind}.")
    if unread.any():
        cells = counted(texts.counts[unread].sum(), "cell")
        text = f"{texts.place(unread)} is not a {kind}; {cells} read as missing."
        notes.append(Note(level="warning", column=texts.name, text=text))
    rows = texts.to_rows(values, np.datetime64("NaT", "us") if kind == "date" else np.nan)
    if kind == "boolean":
        return pd.array(rows, "boolean") if np.isnan(rows).any() else rows.astype(bool)
    return rows


def are_whole(values: np.ndarray) -> bool:
    """Tell whether floats can be held as integers."""
    return bool((np.abs(values) <= EXACT_FLOATS).all() and (values == np.rint(values)).all())
