"""Families and hyperedges in the user's own column names and values."""

import calendar
from typing import Any

import numpy as np
import pandas as pd

from hypper.frames.levels import factorize
from hypper.graph.families import (
    CALENDAR,
    DAYS_BETWEEN,
    DIFFERENCE,
    VALUE,
    Factor,
    Family,
    Rows,
    Variable,
)
from hypper.graph.tokens import forms_of, tokens_of

_NAMES = {"weekday": list(calendar.day_name), "month": list(calendar.month_name)}
_MOST_TOKENS = 2


def variable_name(variable: Variable, columns: Any) -> Any:
    """Name a variable, given the names of the table's columns."""
    first, *others = (columns[place] for place in variable.columns)
    if variable.operation == DIFFERENCE:
        return f"{first} minus {others[0]}"
    if variable.operation == DAYS_BETWEEN:
        return f"days from {others[0]} to {first}"
    return f"{variable.operation} of {first}" if variable.operation in CALENDAR else first


def family_name(family: Family, columns: Any) -> Any:
    """Name a family, such as `region and age`."""
    names = [variable_name(factor.variable, columns) for factor in family]
    return names[0] if len(names) == 1 else " and ".join(map(str, names))


def hyperedge_words(rows: Rows, family: Family) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's values in a family, and words like `region = north and age 18 to 25`."""
    values, phrases = zip(*(_factor_words(rows, factor) for factor in family), strict=True)
    return _joined(values), _joined(phrases)


def token_phrases(rows: Rows, family: Family, terms: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """Name each row's tokens that push furthest its way, such as `genres has Dramas, Comedies`."""
    variable, vocabulary = family[0].variable, rows.books[family]
    name = variable_name(variable, rows.table.columns)
    term_of = dict(zip(vocabulary.tokens, terms.tolist(), strict=False))
    cells, phrases = rows.values(variable), []

    def term(token: str) -> float:
        return sum(term_of.get(form, 0) for form in forms_of(token, vocabulary.kind))

    for cell, is_missing, sign in zip(cells, cells.isna(), signs, strict=True):
        tokens = dict.fromkeys([] if is_missing else tokens_of(cell, vocabulary.kind))
        best = sorted(tokens, key=term, reverse=bool(sign >= 0))[:_MOST_TOKENS]
        phrases.append(f"{name} has {', '.join(best)}" if best else f"{name} is missing")
    return np.array(phrases, dtype=object)


def _factor_words(rows: Rows, factor: Factor) -> tuple[np.ndarray, np.ndarray]:
    name = variable_name(factor.variable, rows.table.columns)
    codes, distinct = factorize(rows.values(factor.variable))
    names = _NAMES.get(factor.variable.operation)
    is_exact = factor.variable.operation == VALUE
    shown = [names[int(value)] if names else _shown(value, is_exact) for value in distinct]
    values = np.array([*shown, "missing"], dtype=object)[codes]
    phrases = np.array([*(f"{name} = {x}" for x in shown), f"{name} is missing"], object)[codes]
    if factor.bins:
        book, bins = rows.books[factor,], rows.codes((factor,))
        ranges = np.array([*book.values, None, None], dtype=object)
        # A bin of one value says no more than the row's own value, which may lie beyond it.
        is_range = np.array([" to " in str(each) for each in ranges])[bins]
        values[is_range] = ranges[bins[is_range]]
        phrases[is_range] = f"{name} " + values[is_range]
    return values, phrases


def _shown(value: Any, is_exact: bool) -> str:
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix("+00:00").removesuffix(" 00:00:00")
    if isinstance(value, float):
        return f"{value:.15g}" if is_exact else f"{value:.6g}"
    return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)


def _joined(parts: tuple[np.ndarray, ...]) -> np.ndarray:
    return parts[0] if len(parts) == 1 else parts[0] + " and " + _joined(parts[1:])
