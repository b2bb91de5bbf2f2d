"""Adding a sampler's new rows to rows of a user's file."""

from contextlib import suppress
from dataclasses import replace
from datetime import time
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hypper.tables.column import TEXT, Column
from hypper.tables.grid import Grid
from hypper.tables.reader import Table
from hypper.tables.typing.dates import CLOCK, hours
from hypper.tables.typing.numbers import Numerals
from hypper.tables.writing.respelling import respell


def add_rows(
    sample: Grid, new: pd.DataFrame, labels: list[str], table: Table, grid: Grid
) -> tuple[Grid, pd.DataFrame]:
    """Append synthetic rows, spelt like those of `grid`. Columns that are no feature stay empty.

    Returns all the rows, and the new ones' features as they are spelt.
    """
    cells = {name: [""] * len(new) for name in grid.columns}
    cells[table.schema.options.target], new = labels, new.reset_index(drop=True)
    for schema in table.schema.columns:
        name = schema.name
        cells[name] = respell(new[name], table.features[name], grid.columns[name], schema)
        if schema.kind == "number":
            spelt, mark = pa.array(cells[name], TEXT), schema.decimal or "."
            numbers = hours(spelt) if schema.unit == CLOCK else Numerals.of(spelt).values(mark)
            new[name] = numbers.astype(np.int64) if schema.whole else numbers
    columns = {k: Column.join([sample.columns[k], Column.of(text)]) for k, text in cells.items()}
    originals, values = {}, dict(new)
    for name in (schema.name for schema in table.schema.columns if schema.unit == CLOCK):
        values[name] = pd.to_timedelta(new[name], unit="h").dt.round("s")
    for name, kept in sample.originals.items():
        # A column whose stored type cannot hold the new values is written from its text.
        with suppress(pa.ArrowException):
            stored = _stored(pa.array(cells[name], TEXT), values.get(name), grid, name)
            join = np.concatenate if isinstance(kept, np.ndarray) else _chained
            originals[name] = join([kept, stored])
    lines = np.pad(sample.lines, (0, len(new)))
    return replace(sample, columns=columns, originals=originals, lines=lines), new


def _chained(parts: list[pa.ChunkedArray]) -> pa.ChunkedArray:
    return pa.chunked_array([chunk for part in parts for chunk in part.chunks], parts[0].type)


def _stored(text: pa.Array, values: Any, grid: Grid, name: str) -> Any:
    """Store new cells as the file would: as copies of cells with their text, or from `values`."""
    column, given = grid.columns[name], grid.originals[name]
    row_of = np.zeros(len(column.values) + 1, dtype=np.int64)
    row_of[column.codes] = np.arange(len(column.codes))
    found = pc.index_in(text, column.tidy).fill_null(-1).to_numpy()
    empty = pc.equal(text, "").to_numpy(zero_copy_only=False)
    fresh = (found < 0) & ~empty
    if isinstance(given, np.ndarray):
        cells: Any = np.where(empty, None, given[row_of[found]])
        as_text = (
            values is None or values.dtype.kind == "O" or not column.typed[column.filled()].any()
        )
        if not as_text and values.dtype.kind == "m" and time in map(type, given):
            values = (pd.Timestamp(0) + values).dt.time
        cells[fresh] = text.filter(fresh).to_pylist() if as_text else values[fresh].tolist()
        return cells
    rows = np.where(fresh, len(given) + np.cumsum(fresh) - 1, row_of[found])
    if fresh.any():
        given = _chained([given, pa.chunked_array([_cast(text, values, fresh, given.type)])])
    return given.take(pa.array(rows, mask=empty))


def _cast(text: pa.Array, values: Any, fresh: np.ndarray, stored: pa.DataType) -> pa.Array:
    if pa.types.is_duration(stored):
        return pa.array(pd.to_timedelta(values[fresh], unit="s")).cast(stored, safe=False)
    if pa.types.is_time(stored):
        return pa.array(pd.Timestamp(0) + values[fresh]).cast(stored)
    if pa.types.is_timestamp(stored) or pa.types.is_date(stored):
        return pa.array(values[fresh]).cast(stored, safe=False)
    return text.filter(fresh).cast(stored)
