"""Screening columns for identifiers and target leakage."""

import re

import numpy as np
import pandas as pd

from hypper.tables.schema import ColumnSchema
from hypper.tables.spelling import words

# An identifier may repeat a little, as when some rows are entered twice.
_UNIQUE_SHARE = 0.95
# A leak gets at most this share wrong of the rows that always guessing the largest class does.
_LEAK_ERRORS = 0.02
# Of the rows that a partial leak marks, at least this share are of the rare class. An honest
# column that is merely strong has more exceptions.
_PURE = 0.98
# An amount or a note that is entered after the outcome is the commonest leak, and needs less proof.
_PURE_IF_FILLED = 0.75
_RARE_SHARE = 0.25
_FEWEST_GIVEN_AWAY, _FEWEST_FOR_STATUS = 10, 40
# In a smaller table, chance alone makes columns look like either.
_FEWEST_ROWS = 20
_FEWEST_RARE_ROWS = 5
NUMBER_WORDS = r"number|num|nbr|no|nr|key|ref|n[uú]mero|nummer|#"
_NUMBER_NAME = re.compile(rf"(^| )({NUMBER_WORDS})$|nummer$")
# These may name an amount or be part of another word, so the numbers must have one length too.
_LIKELY_NUMBER_NAME = re.compile(
    r"(number|(?<!an)num|nbr|no|nr|key|(?<!pa)(?<!b)id"
    r"|\b(account|acct|phone|mobile|ssn|serial|ticket|policy|reference|card|barcode))$"
)
_AMOUNT_NAME = re.compile(
    r"\b(amount|amt|balance|income|salary|revenue|price|cost|limit|total|count|rank|score)\b"
)


def screen(schema: ColumnSchema, values: pd.Series, classes: np.ndarray) -> str | None:
    """Say why a column should be left out, or return None if it should not."""
    if len(values) < _FEWEST_ROWS:
        return None
    ordered = schema.kind in ("number", "date", "boolean")
    codes, levels = (
        (values.cat.codes, None)
        if schema.kind == "category"
        else pd.factorize(values, sort=ordered)
    )
    table = _cross_table(np.asarray(codes), classes)
    if _gives_label_away(table, ordered):
        return "it alone gives the label away"
    if share := _share_given_away(table):
        return f"it gives {share:.0%} of the rarer class away"
    if schema.kind in ("tags", "text"):
        return None
    filled, distinct = table[1:].sum(), len(table) - 1
    unique = distinct >= _UNIQUE_SHARE * filled and filled >= max(_FEWEST_ROWS, len(values) / 2)
    if unique and (not ordered or _are_serial_numbers(schema.name, np.asarray(levels), filled)):
        return "it is an identifier, with a different value in nearly every row"
    return None


def _cross_table(codes: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Count the rows by value and class. The first line is for the missing value."""
    width, height = int(classes.max()) + 1, int(codes.max()) + 2
    cells = (codes.astype(np.int64) + 1) * width + classes
    return np.bincount(cells, minlength=height * width).reshape(height, width)


def _are_serial_numbers(name: str, levels: np.ndarray, rows: int) -> bool:
    """Tell identifiers from measurements, by their name or by repeating less than chance would."""
    if levels.dtype.kind not in "if" or (levels % 1 != 0).any():
        return False
    one_length = levels[0] >= 10_000 and len(str(int(levels[0]))) == len(str(int(levels[-1])))
    if _NUMBER_NAME.search(name := words(name)):
        return True
    if _AMOUNT_NAME.search(name):
        return False
    if one_length and _LIKELY_NUMBER_NAME.search(name):
        return True
    span = float(levels[-1]) - float(levels[0]) + 1
    # Uniform draws repeat the least of all, so this many repeats is a floor for a measurement.
    expected = rows + span * np.expm1(-rows / span)
    return expected >= 8 and rows - len(levels) <= expected / 8


def _gives_label_away(table: np.ndarray, ordered: bool) -> bool:
    rare = table.sum() - table.sum(axis=0).max()
    if rare < _FEWEST_RARE_ROWS:
        return False
    errors = _errors_by_value(table)
    if ordered:
        errors = min(errors, _errors_by_range(table))
    return errors <= _LEAK_ERRORS * rare


def _share_given_away(table: np.ndarray) -> float:
    """Return the share of the rarer of two classes that a column marks, if that is most of it."""
    if table.shape[1] > 2:
        return 0
    rare, common = table[:, np.argsort(table.sum(axis=0))].T
    rows, usual = rare + common, int(common.argmax())
    # Nearly all of the common class may have one value, such as none or 0, and leave the others.
    unusual = (np.arange(len(rows)) != usual) & (common[usual] >= 0.98 * common.sum())
    marks = [(unusual, _PURE if usual and len(rows) < 10 else _PURE_IF_FILLED)]
    # Or a few values, such as a status, hold little else. Of a large class that is no surprise.
    # Nor is it of a few rows.
    if _FEWEST_FOR_STATUS <= rare.sum() <= _RARE_SHARE * rows.sum():
        marks.append(((rare >= _PURE * rows) & (rare >= 0.1 * rare.sum()), _PURE))
    found = [rare[m].sum() for m, purity in marks if rare[m].sum() >= purity * rows[m].sum()]
    most = max(found, default=0)
    return most / rare.sum() if most >= _FEWEST_GIVEN_AWAY and 2 * most > rare.sum() else 0


def _errors_by_value(table: np.ndarray) -> int:
    """Count the mistakes in guessing each row's class from the other rows of its value."""
    # Values seen once are pooled: a reason filled in for refunds only is a leak, however varied.
    single = table.sum(axis=1) == 1
    table = np.vstack([table[~single], table[single].sum(axis=0)])
    second, best = np.sort(table, axis=1)[:, -2:].T
    return int(table.sum() - best[best - 1 > second].sum())


def _errors_by_range(table: np.ndarray) -> int:
    """Estimate the mistakes of a rule that gives each class a range of values."""
    mixed = table.sum() - table.max(axis=1).sum()
    changes = np.count_nonzero(np.diff(table[1:].argmax(axis=1)))
    # The rule gets one cut for each class; beyond those, a stray row shows as two changes.
    return int(mixed + (max(changes - table.shape[1], 0) + 1) // 2)
