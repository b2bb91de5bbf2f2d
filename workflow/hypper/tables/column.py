"""A column of text held as its distinct values and a narrow code for each row.

Every decision about a column looks at the distinct values only, which keeps reading fast.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hypper.tables.spelling import as_mask, tidy

TEXT = pa.large_string()

_SLICE = 1 << 21


def cell_text(cell: Any) -> str:
    """Spell a cell that a file stores with a type of its own."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e21:
        return f"{cell:.0f}"  # Workbooks store every number as a float.
    if isinstance(cell, list):
        return ", ".join(filter(None, map(cell_text, cell)))
    if isinstance(cell, dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return "" if cell is None or (isinstance(cell, float) and np.isnan(cell)) else str(cell)


def narrow(codes: np.ndarray, size: int) -> np.ndarray:
    """Copy codes from -1 to `size` into the smallest integer type that holds them."""
    return codes.astype(np.min_scalar_type(-size - 1))


def count_codes(codes: np.ndarray, size: int) -> np.ndarray:
    """Count each code, in slices, since `bincount` copies its input to eight bytes a row."""
    counts = np.zeros(size, dtype=np.int64)
    for start in range(0, len(codes), _SLICE):
        counts += np.bincount(codes[start : start + _SLICE], minlength=size)
    return counts


@dataclass(frozen=True)
class Column:
    """The cells `values[codes]`, exactly as the file has them. An empty cell is ''.

    `stored` marks the values that the file holds as something other than text. The number 1.234
    and the text 1.234 of one workbook column are two values, since only the text is ambiguous.
    """

    values: pa.Array
    codes: np.ndarray
    stored: np.ndarray | None = None

    @classmethod
    def of(cls, cells: pa.Array | Sequence[str]) -> Self:
        """Encode a column of text."""
        text = cells.cast(TEXT) if isinstance(cells, pa.Array) else pa.array(cells, TEXT)
        encoded = text.fill_null("").dictionary_encode()
        return cls(encoded.dictionary, narrow(encoded.indices.to_numpy(), len(encoded.dictionary)))

    @classmethod
    def of_objects(cls, cells: Sequence[Any]) -> "Column":
        """Encode cells that each have their own type."""
        stored = np.array([not isinstance(cell, str) for cell in cells], dtype=bool)
        text = cls.of([cell if isinstance(cell, str) else cell_text(cell) for cell in cells])
        codes, pairs = pd.factorize(2 * text.codes.astype(np.int64) + stored)
        return cls(text.values.take(pairs // 2), narrow(codes, len(pairs)), pairs % 2 == 1)

    @classmethod
    def join(cls, parts: Sequence["Column"]) -> "Column":
        """Put columns of text end to end."""
        parts = [part for part in parts if len(part.codes)]
        if len(parts) <= 1:
            return parts[0] if parts else cls.of([])
        merged = pa.chunked_array([part.values for part in parts]).dictionary_encode()
        values = merged.chunk(0).dictionary
        recoded = [
            narrow(chunk.indices.to_numpy(), len(values))[part.codes]
            for chunk, part in zip(merged.chunks, parts, strict=True)
        ]
        return cls(values, np.concatenate(recoded))

    @cached_property
    def tidy(self) -> pa.Array:
        """The distinct values without stray spaces."""
        return tidy(self.values)

    @cached_property
    def counts(self) -> np.ndarray:
        """The number of rows that hold each distinct value."""
        return count_codes(self.codes, len(self.values))

    @property
    def typed(self) -> np.ndarray:
        """Mark the distinct values that were not stored as text."""
        return np.zeros(len(self.values), dtype=bool) if self.stored is None else self.stored

    def filled(self, missing: Sequence[str] = ()) -> np.ndarray:
        """Mark the distinct values that are neither blank nor among `missing`."""
        return ~as_mask(pc.is_in(self.tidy, pa.array(["", *missing], TEXT)))

    def cell(self, row: int) -> str:
        """Return one row's text without stray spaces."""
        return self.tidy[int(self.codes[row])].as_py()

    def take(self, rows: np.ndarray) -> "Column":
        """Select rows by position or mask, and forget the values that none of them holds."""
        codes = self.codes[rows]
        used = count_codes(codes, len(self.values)) > 0
        if used.all():
            return Column(self.values, codes, self.stored)
        recode = narrow(np.cumsum(used) - 1, len(used))
        return Column(self.values.filter(used), recode[codes], self.typed[used])
