"""Deciding how each column of a training file is read, from all of its cells."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from hypper.tables.column import Column
from hypper.tables.grid import Grid
from hypper.tables.options import WORDED, ReadOptions
from hypper.tables.schema import ColumnSchema, Note
from hypper.tables.spelling import SPREADSHEET_ERROR, matches, words
from hypper.tables.typing.categories import (
    as_categorical,
    as_text,
    commonest_spellings,
    merge_notes,
    spellings,
)
from hypper.tables.typing.dates import BIRTH_NAME, CLOCK, Dates, hours, last_short_year, years_of
from hypper.tables.typing.kinds import SAMPLE, Texts, infer_kind, worded_kind
from hypper.tables.typing.numbers import other_mark
from hypper.tables.typing.values import (
    UNCLEAR_MARK,
    UNCLEAR_ORDER,
    are_whole,
    booleans,
    moments,
    spread,
)

# Fewer distinct values, such as the lists 1,2 and 2,5, say nothing of a file with commas.
_TELLING_VALUES = 25


@dataclass
class Converter:
    """Types a grid's columns, drawing on the whole file where one column is ambiguous."""

    grid: Grid
    options: ReadOptions
    notes: list[Note] = field(default_factory=list)

    def learn(self, name: str) -> tuple[Any, ColumnSchema]:
        """Decide how to read a column, and return its values with that decision."""
        kind = self.options.types.get(name, self.options.default_type)
        declared = kind is not None
        if kind not in WORDED:
            texts, stored = self._texts(name), self.grid.stored_types.get(name)
            kind = kind or infer_kind(texts, stored, self.options.decimal, self.notes)
        schema = ColumnSchema(name=name, kind=kind)
        if kind in WORDED:
            values = self._worded(schema, infer=not declared and kind == "category")
        else:
            read = {"number": self._numbers, "date": self._dates}.get(kind)
            distinct = read(texts, schema) if read else booleans(texts)
            schema.unreadable = texts.share(pd.isna(distinct))
            values = spread(texts, distinct, kind, 1 - 1e-9, self.notes)
        schema.empty = float(pd.isna(values).mean())
        schema.whole = kind == "number" and are_whole(values)
        return values.astype(np.int64) if schema.whole else values, schema

    def release(self, name: str) -> None:
        """Free a converted column's rows, keeping a few values as evidence about the others."""
        column = self.grid.columns[name]
        sample = np.arange(min(SAMPLE, len(column.values)))
        self.grid.columns[name] = Column(column.values.take(sample), sample, column.typed[sample])

    def _texts(self, name: str) -> Texts:
        return Texts.of(name, self.grid, self.options.missing)

    def _worded(self, schema: ColumnSchema, infer: bool) -> Any:
        """Read categories, tags or text. With `infer`, tell which of them the column holds."""
        column, merge = self.grid.columns[schema.name], self.options.merge_spellings
        filled = column.filled(self.options.missing)
        if column.typed.any():
            filled &= ~(column.typed & matches(column.tidy, SPREADSHEET_ERROR))
        text, keys = spellings(column, merge, self.grid.layout.guessed)
        spelt = commonest_spellings(text, keys, column.counts) if merge else text
        values = as_categorical(column, spelt, filled)
        if infer:
            schema.kind = worded_kind(values, self.grid.stored_types.get(schema.name))
        if schema.kind == "text":
            return as_text(as_categorical(column, text, filled))
        self.notes += merge_notes(schema.name, column, spelt, filled)
        if schema.kind == "tags":
            # A list that recurs as a whole is also a category, and so needs one spelling.
            schema.levels = values.categories[values.value_counts().to_numpy() > 1].tolist()
            return as_text(values)
        schema.levels = pa.array(values.categories.array).to_pylist()
        return values

    def _numbers(self, texts: Texts, schema: ColumnSchema) -> np.ndarray:
        if texts.are_times:
            schema.unit = CLOCK
            return hours(texts.text)
        numerals, stored = texts.numerals, self.grid.stored_types.get(schema.name)
        mark = self.options.decimal or numerals.shown_mark()
        if mark is None and (ambiguous := numerals.ambiguous()).any():
            mark = self._likely_mark(texts.text.filter(ambiguous))
            if mark is None:
                raise texts.complaint(ambiguous, UNCLEAR_MARK)
        values = numerals.values(mark or ".", strict=self.options.decimal is not None)
        sizes = np.abs(values[~np.isnan(values)]) * (100 if numerals.unit == "%" else 1)
        shown = numerals.digits.filter(~np.isnan(values) & ~numerals.stored)
        schema.decimal, schema.unit = mark, numerals.unit
        schema.duration = stored is not None and pa.types.is_duration(stored)
        schema.thousands = bool((sizes >= 1000).any())
        schema.three_decimals = bool((np.abs(sizes % 1 - (sizes % 1).round(2)) > 1e-6).any())
        grouping = rf"[1-9]\d?\d?[{other_mark(mark or '.')}]\d{{3}}(\D|$)"
        schema.grouped = schema.thousands and bool(matches(shown, f"^{grouping}").any())
        return values

    def _likely_mark(self, ambiguous: pa.Array) -> str | None:
        """Settle numbers like 1,234 by the rest of the file, or else by its format."""
        separator, commas = self.grid.layout.separator, matches(ambiguous, ",").any()
        if separator == ",":
            # Where the comma is the decimal mark, files are separated by semicolons or tabs.
            return None if self._shown_marks(_TELLING_VALUES) == {","} else "."
        if separator is None and not commas:
            return "."
        return self._file_mark or (None if separator == ";" or commas else ".")

    def _dates(self, texts: Texts, schema: ColumnSchema) -> np.ndarray:
        dates, order = texts.dates, self.options.day_first
        order = dates.shown_order() if order is None else order
        if order is None and (ambiguous := dates.ambiguous()).any():
            order = self._file_order
            if order is None:
                raise texts.complaint(ambiguous, UNCLEAR_ORDER)
        schema.day_first = order
        short = dates.short & ~np.isnat(dates.by_order[bool(order)])
        if short.any():
            births = bool(BIRTH_NAME.search(words(schema.name)))
            last = last_short_year(years_of(dates.by_order[bool(order)][short]), births)
            dates = Dates.of(texts.text, last)
        values = moments(texts, dates, order)
        # A later file's two digits stand for the century that is centred on these dates.
        if len(years := years_of(values[short] if short.any() else values)):
            middle = (years.min() + years.max()) // 2 if short.any() else np.median(years)
            schema.last_year = int(middle) + 50
        if short.any():
            text = f"Two-digit years are read as {years.min()} to {years.max()}."
            self.notes.append(Note(level="info", column=schema.name, text=text))
        return values

    def _shown_marks(self, fewest: int = 0) -> set[str]:
        """Collect the decimal marks that the file's columns of numbers show."""
        found = (self._texts(name).sample_numerals for name in self.grid.columns)
        telling = (x for x in found if x.mostly_numbers() and len(x.digits) > fewest)
        return {mark for numerals in telling if (mark := numerals.shown_mark())}

    @cached_property
    def _file_mark(self) -> str | None:
        return _agreed(self._shown_marks())

    @cached_property
    def _file_order(self) -> bool | None:
        """The order of day and month on which the file's dates agree."""
        samples = (self._texts(name).sample for name in self.grid.columns)
        return _agreed({Dates.of(sample).shown_order() for sample in samples})


def _agreed(findings: set[Any]) -> Any:
    findings = findings - {None}
    return findings.pop() if len(findings) == 1 else None
