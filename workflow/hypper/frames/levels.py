"""Find a column's values among the levels that training had, whatever type they come in.

One code is 7, 7.0 or "7", by what else pandas found in its column. A value that has no exact match
is therefore compared by what it stands for. Two texts are different codes, unless they are the same
answer in a yes-or-no column, or one is what a pass through a number makes of the other.
"""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from hypper.frames.arrow import hashable, plain
from hypper.frames.quantities import EXACT_FLOATS, parse

UNSEEN, MISSING = -1, -2

# In a file these are values like any other, but `pandas.read_csv` turns them into NaN.
NA_TEXTS = ("NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NULL", "null", "None", "NaN", "nan")
TRUTH = {
    **dict.fromkeys(["true", "yes", "y", "t", "1"], True),
    **dict.fromkeys(["false", "no", "n", "f", "0"], False),
}


def factorize(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Return each row's position among the distinct values (-1 for missing), and those values."""
    column = plain(column)
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.codes, column.array.categories
    try:
        return column.factorize()
    except TypeError:
        odd = (cell for cell in column if not isinstance(cell, Hashable | list | set | np.ndarray))
        if (cell := next(odd, None)) is not None:
            raise TypeError(
                f"Column {column.name!r} holds {cell!r}: each argument must be a string, "
                "a number, a date, a boolean or a list."
            ) from None
        return column.map(hashable).factorize()


@dataclass(frozen=True, eq=False)
class Levels:
    """The distinct values that a column had in training."""

    values: pd.Index

    def find(self, column: pd.Series) -> tuple[np.ndarray, pd.Index, np.ndarray]:
        """Return `factorize(column)`, and each distinct value's level, or UNSEEN or MISSING."""
        found, distinct = factorize(column)
        if len(distinct) > len(found):
            found, distinct = _without_unused(found, distinct)
        places = self.values.get_indexer(distinct) if self._comparable(distinct) else None
        if places is None or (self.is_yes_or_no and (places == UNSEEN).any()):
            # A category that no row holds must not cause an error.
            found, distinct = _without_unused(found, distinct)
            self._check_digits(distinct, column.name)
            places = np.array([self._place(cell, column.name) for cell in distinct], dtype=np.intp)
        if len(unseen := np.flatnonzero(places == UNSEEN)) and self.has_digit_texts:
            plain_digits, level_of, width = self._digit_texts
            texts = _as_digits(distinct[unseen].astype("str"), width)
            places[unseen] = level_of[plain_digits.get_indexer(texts)]
        return found, distinct, places

    @property
    def has_digit_texts(self) -> bool:
        """Whether some levels are whole numbers held as text."""
        return len(self._digit_texts[0]) > 0

    @property
    def is_yes_or_no(self) -> bool:
        """Whether the levels are booleans, or one word or digit for yes and one for no."""
        return self._truths is not None

    def _comparable(self, distinct: pd.Index) -> bool:
        """Whether pandas' own lookup is exact, which spares a loop over the values."""
        kinds = {self.values.inferred_type, distinct.inferred_type}
        if kinds in ({"string"}, {"boolean"}) or not len(self.values):
            return True
        if self.values.dtype == distinct.dtype:
            return distinct.dtype != object
        exact = all(
            index.dtype.kind in "iu" or index.dtype == float for index in (self.values, distinct)
        )
        return exact and bool((np.abs(distinct.to_numpy(dtype=float)) < EXACT_FLOATS).all())

    def _place(self, cell: Any, name: Any) -> int:
        is_text, meaning = isinstance(cell, str), parse(cell)
        if is_text and cell in self._texts:
            return self._texts[cell]
        if self.is_yes_or_no:
            return self._place_truth(cell, name)
        places = self._by_meaning.get(meaning, []) if meaning is not None else []
        typed = [place for place in places if not isinstance(self.values[place], str)]
        places = typed if typed or is_text else places or self._spelled(cell)
        if len(places) > 1:
            raise ValueError(
                f"Column {name!r} holds {cell!r}, which could be any of training's "
                f"{self.values[places].tolist()}. Read the column as text."
            )
        if places:
            return places[0]
        new_text = is_text and self._texts
        if not new_text and isinstance(meaning, bool | pd.Timestamp | pd.Timedelta):
            self._check_type(cell, meaning, name)
        return MISSING if meaning is None and not self._texts else UNSEEN

    def _check_digits(self, distinct: pd.Index, name: Any) -> None:
        limit = 2**24 if distinct.dtype in (np.float32, "Float32") else EXACT_FLOATS
        for cell in distinct:
            rounded = isinstance(cell, float | np.floating) and limit <= abs(float(cell)) < np.inf
            if rounded and self._largest_code >= limit:
                raise ValueError(
                    f"Column {name!r} holds {cell!r}, a code too long for a float to keep its last "
                    "digits. Read the column as text or as Int64."
                )

    def _spelled(self, cell: Any) -> list[int]:
        return [self._texts[str(cell)]] if str(cell) in self._texts else []

    def _check_type(self, cell: Any, meaning: Any, name: Any) -> None:
        if _family(meaning) not in self._families:
            raise ValueError(
                f"Column {name!r} holds {cell!r}, but had values such as {self.values[0]!r} "
                "in training. Give it the type that it had then."
            )

    def _place_truth(self, cell: Any, name: Any) -> int:
        strict = self.values.inferred_type == "boolean"
        if (truth := _truth(cell, letters=strict)) is not None:
            return (self._truths or {}).get(truth, UNSEEN)
        if parse(cell) is None and not self._texts:
            return MISSING
        if strict:
            raise ValueError(
                f"Column {name!r} holds {cell!r}, where a boolean is expected: "
                "true or false, yes or no, 1 or 0."
            )
        return UNSEEN

    @cached_property
    def _truths(self) -> dict[bool | None, int] | None:
        """For a yes-or-no column, the level of each answer."""
        if len(self.values) > 2:
            return None
        truths = {_truth(value, letters=True): at for at, value in enumerate(self.values)}
        boolean = self.values.inferred_type == "boolean"
        return truths if boolean or set(truths) == {True, False} else None

    @cached_property
    def _texts(self) -> dict[str, int]:
        return {value: at for at, value in enumerate(self.values) if isinstance(value, str)}

    @cached_property
    def _by_meaning(self) -> dict[Any, list[int]]:
        places = defaultdict(list)
        narrow = self.values.dtype == np.float32
        for at, value in enumerate(self.values):
            meaning = parse(value)
            keys = {meaning}
            # Intervals, periods and lists may come as text; a float32, with the digits it shows.
            if narrow:
                keys.add(float(str(np.float32(value))))
            elif _family(meaning) is None:
                keys.add(str(value))
            if isinstance(value, tuple):
                keys |= {str(list(value)), ", ".join(map(str, value))}
            for key in keys:
                places[key].append(at)
        return dict(places)

    @cached_property
    def _families(self) -> set[str | None]:
        return {_family(parse(value)) for value in self.values}

    @cached_property
    def _largest_code(self) -> int:
        return max((abs(key) for key in self._by_meaning if type(key) is int), default=0)

    @cached_property
    def _digit_texts(self) -> tuple[pd.Index, np.ndarray, int]:
        """Such texts without any ".0", their levels and then UNSEEN, and their common width."""
        texts = self.values if self.values.inferred_type == "string" else pd.Index([], dtype="str")
        levels = np.flatnonzero(texts.str.fullmatch(r"-?\d+(\.0)?"))
        digits = _as_digits(texts[levels], 0)
        widths = digits.str.len().unique()
        lone = ~digits.duplicated(keep=False)
        return digits[lone], np.append(levels[lone], UNSEEN), widths[0] if len(widths) == 1 else 0


def _as_digits(texts: pd.Index, width: int) -> pd.Index:
    """Undo what a number does to a code: it gains ".0", and loses the zeros that pad it."""
    texts = texts.str.removesuffix(".0")
    return texts.where(~texts.str.isdigit(), texts.str.rjust(width, "0")) if width else texts


def _without_unused(found: np.ndarray, distinct: pd.Index) -> tuple[np.ndarray, pd.Index]:
    found, used = pd.factorize(found)
    kept = used >= 0
    return np.where(kept, np.cumsum(kept) - 1, -1)[found], distinct[used[kept]]


def _family(meaning: Any) -> str | None:
    if isinstance(meaning, pd.Timestamp):
        return "date" if meaning.tzinfo is None else "date with a time zone"
    if isinstance(meaning, pd.Timedelta):
        return "duration"
    return "number" if isinstance(meaning, int | float) else None


def _truth(cell: Any, letters: bool) -> bool | None:
    meaning = parse(cell)
    if isinstance(meaning, str):
        word = meaning.strip().lower()
        return TRUTH.get(word) if letters or len(word) > 1 else None
    return bool(meaning) if isinstance(meaning, int | float) and meaning in (0, 1) else None
