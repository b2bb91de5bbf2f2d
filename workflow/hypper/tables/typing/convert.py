"""Converting columns of text to typed values, in a training file and in later ones."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hypper.errors import UserError
from hypper.tables.column import TEXT, Column
from hypper.tables.grid import Grid
from hypper.tables.options import ReadOptions
from hypper.tables.schema import ColumnSchema, Layout, Note, listed
from hypper.tables.spelling import FALSE_WORDS, TRUE_WORDS, as_mask, fold, matches
from hypper.tables.typing.categories import (
    as_categorical,
    commonest_spellings,
    known_spellings,
    merge_notes,
)
from hypper.tables.typing.dates import Dates, from_numerals
from hypper.tables.typing.kinds import SAMPLE, STRAY_SHARE, Texts, infer_kind
from hypper.tables.typing.numbers import Numerals
from hypper.text import counted


@dataclass
class Converter:
    """Converts a grid's columns, drawing on the whole file where one column is ambiguous."""

    grid: Grid
    options: ReadOptions
    notes: list[Note] = field(default_factory=list)
    like: Layout | None = None  # the training file's layout, when this is a new file

    def learn(self, name: str) -> tuple[Any, ColumnSchema]:
        """Decide how to read a column, and return its values with that decision."""
        kind = self.options.types.get(name, self.options.default_type)
        if kind != "category":
            texts = self._texts(name)
            kind = kind or infer_kind(texts, self.grid.stored_types.get(name), self.notes)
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

    def release(self, name: str) -> None:
        """Free a converted column's rows, keeping a few values as evidence about the others."""
        sample = self.grid.columns[name].values[:SAMPLE].to_pylist()
        self.grid.columns[name] = Column.of(sample)

    def _texts(self, name: str) -> Texts:
        return Texts.of(name, self.grid, self.options.missing)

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
            raise texts.complaint(unread, f"is not a {schema.kind}.")
        if share:
            cells = counted(texts.counts[unread].sum(), "cell")
            text = f"{texts.place(unread)} is not a {schema.kind}; {cells} read as missing."
            self._warn(texts.name, text[0].upper() + text[1:])
        rows = texts.to_rows(values, np.datetime64("NaT") if schema.kind == "date" else np.nan)
        if schema.kind == "boolean":
            return pd.array(rows, "boolean") if np.isnan(rows).any() else rows.astype(bool), share
        return rows, share

    def _numbers(self, texts: Texts, schema: ColumnSchema) -> np.ndarray:
        numerals = texts.numerals
        mark = self.options.decimal or numerals.shown_mark()
        if mark is None and (ambiguous := numerals.ambiguous()).any():
            mark = self._likely_mark(texts.text.filter(ambiguous), schema.decimal)
            if mark is None:
                advice = "Give the decimal mark with --decimal point or --decimal comma."
                raise texts.complaint(ambiguous, f"may be thousands or a fraction. {advice}")
        schema.decimal, schema.unit = mark, numerals.unit
        return numerals.values(mark or ".", strict=self.options.decimal is not None)

    def _likely_mark(self, ambiguous: pa.Array, learnt: str | None) -> str | None:
        """Settle numbers like 1,234 by the rest of the file, the training file or the format."""
        separator, commas = self.grid.layout.separator, matches(ambiguous, ",").any()
        if separator is None and not commas:
            return "."  # a stored number, which never had a decimal comma
        same_format = self.like is not None and self.like.separator == separator
        if self._file_mark or (learnt and (same_format or len(self.grid.columns) == 1)):
            return self._file_mark or learnt
        # Where the comma is the decimal mark, files are separated by semicolons or tabs.
        return learnt if separator == ";" or (commas and separator != ",") else "."

    def _dates(self, texts: Texts, schema: ColumnSchema) -> np.ndarray:
        order = self.options.day_first
        order = texts.dates.shown_order() if order is None else order
        if order is None and (ambiguous := texts.dates.ambiguous()).any():
            order = schema.day_first if self._file_order is None else self._file_order
            if order is None:
                advice = "Say which with --day-first or --month-first, or write it as YYYY-MM-DD."
                raise texts.complaint(ambiguous, f"may have the day or the month first. {advice}")
        schema.day_first = order
        moments = texts.dates.by_order[bool(order)].copy()
        if (unread := np.isnat(moments)).any():
            moments[unread] = from_numerals(texts.text.filter(unread))
        return moments

    @cached_property
    def _file_mark(self) -> str | None:
        """The decimal mark on which the file's columns of numbers agree."""
        found = (Numerals.of(self._texts(name).sample) for name in self.grid.columns)
        return _agreed({numerals.shown_mark() for numerals in found if numerals.mostly_numbers()})

    @cached_property
    def _file_order(self) -> bool | None:
        """The order of day and month on which the file's dates agree."""
        samples = (self._texts(name).sample for name in self.grid.columns)
        return _agreed({Dates.of(sample).shown_order() for sample in samples})

    def _warn(self, name: str, text: str) -> None:
        self.notes.append(Note(level="warning", column=name, text=text))


def _booleans(texts: Texts, schema: ColumnSchema) -> np.ndarray:
    keys = fold(texts.text).to_numpy(zero_copy_only=False)
    return np.select([np.isin(keys, TRUE_WORDS), np.isin(keys, FALSE_WORDS)], [1.0, 0.0], np.nan)


def _are_whole(values: np.ndarray) -> bool:
    # The largest is NaN if any is, which fails the comparison.
    return bool(max(values.max(), -values.min()) <= 2**53 and (values == np.rint(values)).all())


def _agreed(findings: set[Any]) -> Any:
    findings = findings - {None}
    return findings.pop() if len(findings) == 1 else None
