"""Deciding whether a column holds numbers, dates, booleans or categories, and converting it."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hypper.errors import UserError
from hypper.tables.categories import (
    as_categorical,
    commonest_spellings,
    known_spellings,
    merge_notes,
)
from hypper.tables.column import TEXT, Column
from hypper.tables.dates import Dates, from_numerals
from hypper.tables.grid import Grid
from hypper.tables.numbers import Numerals
from hypper.tables.options import Kind, ReadOptions
from hypper.tables.schema import ColumnSchema, Note, counted, listed
from hypper.tables.spelling import FALSE_WORDS, PLACEHOLDER, TRUE_WORDS, as_mask, fold, matches

# The share of a column's filled cells that may be typing mistakes.
STRAY_SHARE = 0.1
_RARE_STRAY_SHARE = 0.01
_FEW_VALUES = 25
_SAMPLE = 1000
_CODE_NAME = re.compile(
    r"(?i:(^|[^a-z])(id|code|zip|zipcode|postcode|sku|uuid))$|[a-z](Id|ID|Code)$|(?i:^id[^a-z])"
)
_CODE = r"^(0\d+|\d{16,})$"  # a number would lose the leading zero or the last digits


@dataclass(frozen=True)
class Texts:
    """The distinct values of a column that should each hold a number, date or boolean."""

    name: str
    column: Column
    stated: np.ndarray  # which of the column's distinct values these are

    @cached_property
    def text(self) -> pa.Array:
        return self.column.tidy.filter(self.stated)

    @cached_property
    def counts(self) -> np.ndarray:
        return self.column.counts[self.stated]

    @cached_property
    def sample(self) -> pa.Array:
        return self.text[:_SAMPLE]

    @cached_property
    def numerals(self) -> Numerals:
        return Numerals.of(self.text)

    @cached_property
    def dates(self) -> Dates:
        return Dates.of(self.text)

    def to_rows(self, values: np.ndarray, absent: Any) -> np.ndarray:
        """Spread one value for each text over the column's rows."""
        every = np.full(len(self.stated), absent, dtype=values.dtype)
        every[self.stated] = values
        return every[self.column.codes]


@dataclass
class Converter:
    """Converts a grid's columns, drawing on the whole file where one column is ambiguous."""

    grid: Grid
    options: ReadOptions
    notes: list[Note] = field(default_factory=list)

    def learn(self, name: str) -> tuple[Any, ColumnSchema]:
        """Decide how to read a column, and return its values with that decision."""
        kind = self.options.types.get(name, self.options.default_type)
        if kind != "category":
            texts = self._texts(name)
            kind = kind or self._infer(texts)
        schema = ColumnSchema(name=name, kind=kind)
        if kind == "category":
            values = self._categories(schema)
            schema.levels = pa.array(values.categories.array).to_pylist()
            return values, schema
        values, schema.unreadable = self._parse(texts, schema, tolerance=1 - 1e-9)
        schema.whole = kind == "number" and _are_whole(values)
        return values.astype(np.int64) if schema.whole else values, schema

    def apply(self, name: str, known: ColumnSchema) -> Any:
        """Read a new file's column as the training file's was read."""
        schema = known.model_copy(update={"name": name})
        if known.kind == "category":
            return self._categories(schema)
        texts = self._texts(name)
        values, _ = self._parse(texts, schema, tolerance=max(STRAY_SHARE, 2 * known.unreadable))
        if known.unit and schema.unit not in ("", known.unit):
            raise UserError(f"{name!r} is in {schema.unit}, but the model learnt {known.unit}.")
        return values.astype(np.int64) if known.whole and _are_whole(values) else values

    def _texts(self, name: str) -> Texts:
        column = self.grid.columns[name]
        stated = column.filled(self.options.missing) & ~matches(column.tidy, PLACEHOLDER)
        return Texts(name, column, stated)

    def _infer(self, texts: Texts) -> Kind:
        stored = self.grid.stored_types.get(texts.name, pa.null())
        if not len(texts.text) or pa.types.is_dictionary(stored):
            return "category"
        if matches(texts.text, "^(true|false)$").all():
            return "boolean"
        if _mostly(Numerals.of(texts.sample).fits) and self._is_number(texts):
            return "number"
        if matches(texts.sample, r"\d.*[-/., ]\d").mean() >= 0.5:
            unread = min((np.isnat(moments) for moments in texts.dates.by_order.values()), key=sum)
            if _are_strays(unread, texts.counts):
                return "date"
            if not (
                np.isnat(texts.dates.by_order[True]) & np.isnat(texts.dates.by_order[False])
            ).any():
                raise self._ask(
                    texts,
                    unread,
                    "has day and month in the other order than the "
                    "rest of its column. Write the dates in one order.",
                )
        return "category"

    def _is_number(self, texts: Texts) -> bool:
        if matches(texts.text, _CODE).any():
            return False
        if _CODE_NAME.search(texts.name) and matches(texts.text, r"^\d+([.,]0)?$").all():
            return False
        unread = ~(texts.numerals.fits["."] | texts.numerals.fits[","])
        if _are_strays(unread, texts.counts):
            return True
        if (~unread).sum() > _FEW_VALUES:
            example = listed(texts.text.filter(unread)[:100].to_pylist(), 3)
            advice = "--type NAME=number reads those as missing"
            self._warn(texts.name, f"Read as categories, since {example} are no numbers; {advice}.")
        return False

    def _categories(self, schema: ColumnSchema) -> pd.Categorical:
        column, merge = self.grid.columns[schema.name], self.options.merge_spellings
        filled, spelt = column.filled(self.options.missing), column.tidy
        if merge:
            spelt = commonest_spellings(spelt, fold(spelt), column.counts)
        if schema.levels:
            spelt = known_spellings(spelt, schema.levels, merge)
            unseen = filled & ~as_mask(pc.is_in(spelt, pa.array(schema.levels, TEXT)))
            if unseen.any():
                rows = counted(column.counts[unseen].sum(), "row")
                example = listed(spelt.filter(unseen)[:3].to_pylist())
                self._warn(schema.name, f"Values unseen in training, in {rows}: {example}.")
        else:
            self.notes += merge_notes(schema.name, column, spelt, filled)
        return as_categorical(column, spelt, filled, schema.levels)

    def _parse(self, texts: Texts, schema: ColumnSchema, tolerance: float) -> tuple[Any, float]:
        """Convert a column, and return the share of its filled cells that could not be."""
        read = {"number": self._numbers, "date": self._dates, "boolean": _booleans}[schema.kind]
        values = read(texts, schema)
        unread = pd.isna(values)
        share = float(texts.counts[unread].sum() / max(texts.counts.sum(), 1))
        if share > tolerance:
            raise self._ask(texts, unread, f"is not a {schema.kind}.")
        if share:
            cells = counted(texts.counts[unread].sum(), "cell")
            text = f"{self._place(texts, unread)} is not a {schema.kind}; {cells} read as missing."
            self._warn(texts.name, text[0].upper() + text[1:])
        rows = texts.to_rows(values, np.datetime64("NaT") if schema.kind == "date" else np.nan)
        if schema.kind == "boolean":
            return pd.array(rows, "boolean") if np.isnan(rows).any() else rows.astype(bool), share
        return rows, share

    def _numbers(self, texts: Texts, schema: ColumnSchema) -> np.ndarray:
        numerals = texts.numerals
        mark = self.options.decimal or numerals.shown_mark()
        if mark is None and (ambiguous := numerals.ambiguous()).any():
            mark = self._file_mark or self._usual_mark(texts, ambiguous) or schema.decimal
            if mark is None:
                advice = "Give the decimal mark with --decimal point or --decimal comma."
                raise self._ask(texts, ambiguous, f"may be thousands or a fraction. {advice}")
        schema.decimal, schema.unit = mark, numerals.unit
        return numerals.values(mark or ".", strict=self.options.decimal is not None)

    def _usual_mark(self, texts: Texts, ambiguous: np.ndarray) -> str | None:
        """Assume the point, but not in the formats that countries of the decimal comma use."""
        separator = self.grid.layout.separator
        commas = matches(texts.text.filter(ambiguous), ",").any()
        return None if separator == ";" or (commas and separator != ",") else "."

    def _dates(self, texts: Texts, schema: ColumnSchema) -> np.ndarray:
        order = self.options.day_first
        order = texts.dates.shown_order() if order is None else order
        if order is None and (ambiguous := texts.dates.ambiguous()).any():
            order = schema.day_first if self._file_order is None else self._file_order
            if order is None:
                advice = "Say which with --day-first or --month-first, or write it as YYYY-MM-DD."
                raise self._ask(texts, ambiguous, f"may have the day or the month first. {advice}")
        schema.day_first = order
        moments = texts.dates.by_order[bool(order)].copy()
        if (unread := np.isnat(moments)).any():
            moments[unread] = from_numerals(texts.text.filter(unread))
        return moments

    @cached_property
    def _file_mark(self) -> str | None:
        """The decimal mark on which the file's columns of numbers agree."""
        found = (Numerals.of(self._texts(name).sample) for name in self.grid.columns)
        return _agreed({numerals.shown_mark() for numerals in found if _mostly(numerals.fits)})

    @cached_property
    def _file_order(self) -> bool | None:
        """The order of day and month on which the file's dates agree."""
        samples = (self._texts(name).sample for name in self.grid.columns)
        return _agreed({Dates.of(sample).shown_order() for sample in samples})

    def _place(self, texts: Texts, marked: np.ndarray) -> str:
        row = int(texts.to_rows(marked, False).argmax())
        return f"{listed([texts.column.cell(row)])} on line {self.grid.lines[row]}"

    def _ask(self, texts: Texts, marked: np.ndarray, problem: str) -> UserError:
        return UserError(f"in column {texts.name!r}, {self._place(texts, marked)} {problem}")

    def _warn(self, name: str, text: str) -> None:
        self.notes.append(Note(level="warning", column=name, text=text))


def _booleans(texts: Texts, schema: ColumnSchema) -> np.ndarray:
    keys = fold(texts.text).to_numpy(zero_copy_only=False)
    return np.select([np.isin(keys, TRUE_WORDS), np.isin(keys, FALSE_WORDS)], [1.0, 0.0], np.nan)


def _mostly(fits: dict[str, np.ndarray]) -> bool:
    either = fits["."] | fits[","]
    return 2 * either.sum() >= len(either) > 0


def _are_strays(unread: np.ndarray, counts: np.ndarray) -> bool:
    """Tell typing mistakes from a level such as '5+', which a column of few values often has."""
    rows, values = counts[unread].sum(), (~unread).sum()
    if values > _FEW_VALUES:
        return rows <= STRAY_SHARE * counts.sum()
    return not rows or (
        values > 2 and rows <= max(1, _RARE_STRAY_SHARE * counts.sum()) < counts.sum() / 10
    )


def _are_whole(values: np.ndarray) -> bool:
    return bool(((values == np.rint(values)) & (np.abs(values) <= 2**53)).all())


def _agreed(findings: set[Any]) -> Any:
    findings = findings - {None}
    return findings.pop() if len(findings) == 1 else None
