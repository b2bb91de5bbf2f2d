"""Reading a new file's columns by the training file's schema.

A cell's value follows from that cell, the schema and the user's flags. Other cells, and the way
the file is stored, can stop the reading but never change a value. So a row is read alike in any
subset, order or chunk, and no column is looked at but the model's.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hypper.errors import UserError
from hypper.frames.levels import NA_TEXTS
from hypper.tables.column import TEXT
from hypper.tables.grid import Grid
from hypper.tables.options import WORDED, ReadOptions
from hypper.tables.schema import ColumnSchema, Layout, Note, listed
from hypper.tables.spelling import PLACEHOLDER, SPREADSHEET_ERROR, as_mask, garbled, matches
from hypper.tables.typing.categories import as_categorical, as_text, known_spellings
from hypper.tables.typing.dates import CLOCK, Dates, hours
from hypper.tables.typing.kinds import STRAY_SHARE, Texts
from hypper.tables.typing.numbers import Numerals, other_mark
from hypper.tables.typing.values import (
    UNCLEAR_MARK,
    UNCLEAR_ORDER,
    are_whole,
    booleans,
    moments,
    spread,
)
from hypper.text import counted

# An empty column stops the reading, or gets a warning, if training's gaps make it this improbable.
_STOP_BELOW, _WARN_BELOW = 1e-6, 0.01
_USUAL_SEPARATOR = {".": ",", ",": ";"}  # by decimal mark


@dataclass
class Applier:
    """Converts a new file's columns as the training file's were, whose layout is `trained`."""

    grid: Grid
    options: ReadOptions
    trained: Layout
    allow_empty: bool = False
    notes: list[Note] = field(default_factory=list)

    def apply(self, name: str, known: ColumnSchema) -> Any:
        """Return the values of the grid's column `name`."""
        if known.kind in WORDED:
            values = self._categories(name, known)
            return values if known.kind == "category" else as_text(values)
        texts = Texts.of(name, self.grid, self.options.missing)
        if not len(texts.text):
            self._check_empty(name, known)
        read = {"number": self._numbers, "date": self._dates}.get(known.kind)
        distinct = read(texts, known) if read else booleans(texts)
        tolerance = min(max(STRAY_SHARE, 2 * known.unreadable), 1 - 1e-9)
        values = spread(texts, distinct, known.kind, tolerance, self.notes)
        return values.astype(np.int64) if known.whole and are_whole(values) else values

    def _check_empty(self, name: str, known: ColumnSchema) -> None:
        # Older schemas lack the share, but only a full column was ever whole.
        share = (0 if known.whole else 1) if known.empty is None else known.empty
        rows = len(self.grid.lines)
        if rows > 1 and share < 0.5 and share**rows < _STOP_BELOW and not self.allow_empty:
            raise UserError(
                f"column {name!r} has no value in any row, but was {1 - share:.0%} filled in "
                "training. Fill it in, or give --allow-empty to score the rows without it."
            )
        if share**rows < _WARN_BELOW or known.empty is None:
            self._warn(name, "It has no value in any row.")

    def _categories(self, name: str, known: ColumnSchema) -> pd.Categorical:
        column, levels = self.grid.columns[name], pa.array(known.levels, TEXT)
        guessed = self.grid.layout.guessed and self.trained.guessed
        spelt = known_spellings(column, known.levels, self.options.merge_spellings, guessed)
        seen = as_mask(pc.is_in(spelt, levels))
        filled = column.filled(self.options.missing) & (seen | ~matches(spelt, SPREADSHEET_ERROR))
        if known.kind == "category" and known.levels and known.empty:
            # R, databases and pandas each have their own way to write the gaps that training had.
            filled &= seen | ~as_mask(pc.is_in(spelt, pa.array(NA_TEXTS, TEXT)))
        if not (filled & (seen | ~matches(spelt, PLACEHOLDER))).any():
            self._check_empty(name, known)
        if (unseen := filled & ~seen).any():
            self._check_encoding(name, spelt.filter(unseen), levels)
        if unseen.any() and known.kind == "category" and known.levels:
            rows = counted(column.counts[unseen].sum(), "row")
            example = listed(spelt.filter(unseen)[:3].to_pylist())
            self._warn(name, f"Values unseen in training, in {rows}: {example}.")
        return as_categorical(column, spelt, filled, known.levels)

    def _check_encoding(self, name: str, unseen: pa.Array, levels: pa.Array) -> None:
        """Stop where a value may be unseen only because one of the two files was misread."""
        new, trained = self.grid.layout, self.trained
        unseen = unseen.filter(pc.invert(pc.string_is_ascii(unseen)))
        levels = levels.filter(pc.invert(pc.string_is_ascii(levels)))
        if not len(unseen) or self.options.encoding:
            return
        if trained.guessed and not new.guessed and garbled(levels).any():
            raise UserError(
                f"column {name!r} holds {listed(unseen[:1].to_pylist())}, but the model learnt "
                f"{listed(levels.filter(garbled(levels))[:1].to_pylist())} from a file read as "
                f"{trained.encoding}. Train again with that file's --encoding or, if that text "
                "is right, give --encoding utf-8 here."
            )
        western = matches(levels, r"^[\x00-\xff€ŒœŠšŽž‘’“”–—…]*$").all()
        unlike = len(levels) and (garbled(unseen).any() or not western)
        # UTF-8 read as a code page turns each accent into two characters, such as Ã©.
        doubled = matches(unseen, r"[ÂÃ][^\x00-\x7f]").any() and not garbled(levels).any()
        if new.guessed and (doubled or (unlike and not trained.guessed)):
            raise UserError(
                f"column {name!r} holds {listed(unseen[:1].to_pylist())} if the file is "
                f"{new.encoding} text, and the model knows no such value. Name the file's "
                "encoding with --encoding."
            )

    def _numbers(self, texts: Texts, known: ColumnSchema) -> np.ndarray:
        if known.unit == CLOCK:
            return hours(texts.text)
        numerals = Numerals.of(texts.text, texts.stored, known.unit)
        mark = self.options.decimal or self._mark(numerals, known)
        if not self.options.decimal and (doubtful := self._doubtful(numerals, mark, known)).any():
            raise texts.complaint(doubtful, UNCLEAR_MARK)
        values = numerals.values(mark, strict=self.options.decimal is not None)
        bare = numerals.bare & (numerals.fits["."] | numerals.fits[","])
        unitless = bare & (known.duration | (np.isnan(values) & (known.unit == "%")))
        learnt = f"the model learnt {known.unit or 'plain numbers'}"
        if _exceeds_training(texts, numerals.other_unit, known):
            unit = numerals.units[texts.first(numerals.other_unit)].as_py()
            raise texts.complaint(numerals.other_unit, f"is in {unit}, but {learnt}.")
        if _exceeds_training(texts, unitless, known):
            raise texts.complaint(unitless, f"has no unit, but {learnt}.")
        contrary = numerals.showing(other_mark(mark))
        if self.options.decimal and _exceeds_training(texts, contrary, known):
            raise texts.complaint(
                contrary, f"lacks the decimal mark {mark!r} that --decimal gives."
            )
        return values

    def _mark(self, numerals: Numerals, known: ColumnSchema) -> str:
        """Return the learnt mark, or the other where that keeps 1,234 the fraction it must be.

        In a column of small fractions `_doubtful` never lets such a number pass as thousands, so
        this choice decides only whether the reading stops.
        """
        learnt = known.decimal or "."
        other, fractions = other_mark(learnt), known.three_decimals and not known.thousands
        if not fractions or self.grid.layout.separator != _USUAL_SEPARATOR[other]:
            return learnt
        shown = numerals.ambiguous() & matches(numerals.digits, f"[{other}]")
        return other if shown.any() else learnt

    def _doubtful(self, numerals: Numerals, mark: str, known: ColumnSchema) -> np.ndarray:
        """Mark the numbers like 1,234 that this file may not mean as the training file would."""
        ambiguous = numerals.ambiguous()
        contrary = numerals.showing(other_mark(mark)).any()
        if contrary or not ambiguous.any():
            return ambiguous
        separator, fine = self.grid.layout.separator, known.three_decimals
        alike = (separator, mark) == (",", ".") or (
            known.decimal is not None
            and (separator == self.trained.separator or len(self.grid.typed_names) == 1)
        )
        foreign, small = separator == _USUAL_SEPARATOR[other_mark(mark)], not known.thousands
        if alike:
            fraction, thousands = True, known.grouped or not fine
        # In another kind of file, the training column must make the opposite reading unlikely.
        elif foreign:
            fraction, thousands = not known.whole if fine is None else fine and small, False
        else:
            fraction = bool(fine) or small or (mark, separator) == (".", None)
            thousands = known.grouped and not fine
        thousands &= known.thousands is not False or (alike and known.whole)
        as_fraction = matches(numerals.digits, f"[{mark}]")
        return ambiguous & ~np.where(as_fraction, fraction, thousands)

    def _dates(self, texts: Texts, known: ColumnSchema) -> np.ndarray:
        dates, given = Dates.of(texts.text, known.last_year), self.options.day_first
        order = known.day_first if given is None else given
        if order is None:
            if (ambiguous := dates.ambiguous()).any():
                raise texts.complaint(ambiguous, UNCLEAR_ORDER)
            return moments(texts, dates, None)
        contrary = np.isnat(dates.by_order[order]) & ~np.isnat(dates.by_order[not order])
        if _exceeds_training(texts, contrary, known):
            first, other = ("day", "month") if order else ("month", "day")
            source = "the training file had" if given is None else f"--{first}-first says"
            raise texts.complaint(
                contrary,
                f"has the {other} first, but {source} the {first} first. "
                f"Correct it, or give --{other}-first if that holds for every date.",
            )
        return moments(texts, dates, order)

    def _warn(self, name: str, text: str) -> None:
        self.notes.append(Note(level="warning", column=name, text=text))


def _exceeds_training(texts: Texts, marked: np.ndarray, known: ColumnSchema) -> bool:
    """Tell whether the marked texts are over twice as common as training's unreadable cells."""
    return texts.share(marked) > 2 * known.unreadable
