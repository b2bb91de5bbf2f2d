"""Deciding whether a column holds numbers, dates, booleans, categories, tags or text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hypper.errors import UserError
from hypper.graph.tokens import token_kind
from hypper.tables.column import Column
from hypper.tables.grid import Grid
from hypper.tables.options import Kind
from hypper.tables.schema import Note, listed
from hypper.tables.spelling import PLACEHOLDER, matches, words
from hypper.tables.typing.dates import Dates, hours
from hypper.tables.typing.numbers import Numerals

# The distinct values that a first look at a column takes in.
SAMPLE = 1000
# The share of a column's filled cells that may be typing mistakes.
STRAY_SHARE = 0.1
_RARE_STRAY_SHARE = 0.01
_FEW_VALUES = 25
_CODE_NAME = re.compile(
    r"(?i:(^|[^a-z])(id|code|zip|zipcode|postcode|sku|uuid))$|[a-z](Id|ID|Code)$|(?i:^id[^a-z])"
)
_CODE = r"^(0\d+|\d{16,})$"  # a number would lose the leading zero or the last digits
_FEWEST_FOR_STRAYS = 20
# V57 among diagnoses, or 85123A among articles. With K or M it would be an amount.
_LETTERED_CODE = r"(?-i)^([A-Z]{1,2}\d+(\.\d+)?|\d+[A-JLN-Z])$"
_FEWEST_LETTERED = 5
_DATE_NAME = re.compile(r"\bdate\b")
# These name an amount: spend to date, balance at due date, date diff.
_AMOUNT_NAME = re.compile(
    r"\w(?<!valid)(?<!effective) (to|at|on|by|per|since|before|after|until) (\w+ )?date\b"
    r"|\bdate (diff|delta|count|amount|balance|total)"
)
_SERIAL_DATE = r"^[2-5]\d{4}([.,]\d+)?$"  # a spreadsheet's count of days, from 1954 to 2064


@dataclass(frozen=True)
class Texts:
    """The distinct values of a column that should each hold a number, date or boolean."""

    name: str
    column: Column
    stated: np.ndarray  # which of the column's distinct values these are
    lines: np.ndarray

    @classmethod
    def of(cls, name: str, grid: Grid, missing: Sequence[str]) -> Self:
        """Take a column's values, but for blanks and placeholders such as n/a."""
        column = grid.columns[name]
        stated = column.filled(missing) & ~matches(column.tidy, PLACEHOLDER)
        return cls(name, column, stated, grid.lines)

    @cached_property
    def text(self) -> pa.Array:
        return self.column.tidy.filter(self.stated)

    @cached_property
    def counts(self) -> np.ndarray:
        return self.column.counts[self.stated]

    @cached_property
    def sample(self) -> pa.Array:
        return self.text[:SAMPLE]

    @cached_property
    def stored(self) -> np.ndarray:
        return self.column.typed[self.stated]

    @cached_property
    def numerals(self) -> Numerals:
        return Numerals.of(self.text, self.stored)

    @cached_property
    def sample_numerals(self) -> Numerals:
        whole = len(self.text) <= SAMPLE
        return self.numerals if whole else Numerals.of(self.sample, self.stored[:SAMPLE])

    @cached_property
    def dates(self) -> Dates:
        return Dates.of(self.text)

    @cached_property
    def are_times(self) -> bool:
        """Whether the texts are times without a date, and too many to be categories."""
        if len(self.text) <= _FEW_VALUES or matches(self.sample, ":").mean() < 0.5:
            return False
        return _are_strays(np.isnan(hours(self.text)), self.counts)

    def to_rows(self, values: np.ndarray, absent: Any) -> np.ndarray:
        """Spread one value for each text over the column's rows."""
        every = np.full(len(self.stated), absent, dtype=values.dtype)
        every[self.stated] = values
        return every[self.column.codes]

    def share(self, marked: np.ndarray) -> float:
        """Return the share of the filled rows that hold one of the marked texts."""
        return float(self.counts[marked].sum() / max(self.counts.sum(), 1))

    def first(self, marked: np.ndarray) -> int:
        """Return the position of the marked text that comes first in the file."""
        rows = self.to_rows(np.where(marked, np.arange(len(marked)), -1), -1)
        return int(rows[(rows >= 0).argmax()])

    def place(self, marked: np.ndarray) -> str:
        """Quote the first of the marked texts, with its line."""
        row = int(self.to_rows(marked, False).argmax())
        return f"{listed([self.column.cell(row)])} on line {self.lines[row]}"

    def complaint(self, marked: np.ndarray, problem: str) -> UserError:
        """Word an error about the first of the marked texts."""
        return UserError(f"in column {self.name!r}, {self.place(marked)} {problem}")


def infer_kind(
    texts: Texts, stored: pa.DataType | None, mark: str | None, notes: list[Note]
) -> Kind:
    """Decide a column's type from its values, its name, its stored type and the given mark."""
    if not len(texts.text) or (stored is not None and pa.types.is_dictionary(stored)):
        return "category"
    if stored is not None and _is_list(stored):
        return "tags"
    if matches(texts.text, "^(true|false)$").all():
        return "boolean"
    name = words(texts.name)
    named_date = _DATE_NAME.search(name) and not _AMOUNT_NAME.search(name)
    if named_date and matches(texts.text, _SERIAL_DATE).all():
        return "date"
    if texts.are_times or _are_numbers(texts, mark, notes):
        return "number"
    return "date" if _are_dates(texts) else "category"


def worded_kind(values: pd.Categorical, stored: pa.DataType | None) -> Kind:
    """Tell tags and text from categories, unless the file stores the column as categorical."""
    if stored is not None and pa.types.is_dictionary(stored):
        return "category"
    kind = token_kind(values.categories, values.value_counts().to_numpy())
    return cast(Kind, kind or "category")


def _is_list(stored: pa.DataType) -> bool:
    return isinstance(stored, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def _are_numbers(texts: Texts, mark: str | None, notes: list[Note]) -> bool:
    if not texts.sample_numerals.mostly_numbers() or _are_codes(texts):
        return False
    fits = texts.numerals.fits
    unread = ~(fits[mark] | (fits["."] & texts.stored) if mark else fits["."] | fits[","])
    if _are_strays(unread, texts.counts):
        return True
    if (~unread).sum() > _FEW_VALUES:
        text = (
            f"Read as categories, since many cells are no numbers, such as {texts.place(unread)}. "
            "With --type NAME=number those are missing."
        )
        notes.append(Note(level="warning", column=texts.name, text=text))
    return False


def _are_codes(texts: Texts) -> bool:
    if matches(texts.text, _LETTERED_CODE).sum() >= _FEWEST_LETTERED and not texts.numerals.unit:
        return True
    if (coded := matches(texts.text, _CODE) & ~texts.stored).any():
        # A rare 05 is a typing mistake, but among postcodes of one length a rare zero belongs.
        widths = pc.unique(pc.utf8_length(texts.text)).to_pylist()
        rows, total = texts.counts[coded].sum(), texts.counts.sum()
        rare = total >= _FEWEST_FOR_STRAYS and rows <= max(1, _RARE_STRAY_SHARE * total)
        if not rare or (len(widths) == 1 and widths[0] > 2):
            return True
    return bool(_CODE_NAME.search(texts.name) and matches(texts.text, r"^\d+([.,]0)?$").all())


def _are_dates(texts: Texts) -> bool:
    if matches(texts.sample, r"\d\d").mean() < 0.5:
        return False
    if (
        len(texts.text) > SAMPLE
        and np.isnat([*Dates.of(texts.sample).by_order.values()]).all(0).mean() > 0.5
    ):
        return False
    unread = [np.isnat(moments) for moments in texts.dates.by_order.values()]
    fewest = min(unread, key=np.count_nonzero)
    if fewest.any() and not (unread[0] & unread[1]).any():
        problem = "has its day and month the other way round from the rest. Write all alike."
        raise texts.complaint(fewest, problem)
    return _are_strays(fewest, texts.counts)


def _are_strays(unread: np.ndarray, counts: np.ndarray) -> bool:
    """Tell typing mistakes from a level such as '5+', which a column of few values often has."""
    rows, values, total = counts[unread].sum(), (~unread).sum(), counts.sum()
    rare = values > 2 and rows <= max(1, _RARE_STRAY_SHARE * total)
    return not rows or (rows <= STRAY_SHARE * total and (rare or values > _FEW_VALUES))
