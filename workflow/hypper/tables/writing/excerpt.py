"""Writing a sample of a user's file: rows as they were given, new rows, and their weights."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hypper.errors import UserError
from hypper.tables.column import Column
from hypper.tables.formats.cells import PARQUET_ENDINGS
from hypper.tables.grid import Grid
from hypper.tables.reader import Table
from hypper.tables.schema import ColumnSchema, Schema
from hypper.tables.spelling import fold_name
from hypper.tables.typing.convert import Converter
from hypper.tables.writing.respelling import respell
from hypper.tables.writing.writer import text_ending, write_table


def free_name(name: str, taken: Iterable[str]) -> str:
    """Return `name`, or `name_2` and so on if a column has it in any letter case."""
    folded = {fold_name(other) for other in taken}
    candidates = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(candidate for candidate in candidates if fold_name(candidate) not in folded)


def add_rows(sample: Grid, new: pd.DataFrame, labels: list[str], table: Table, grid: Grid) -> Grid:
    """Append synthetic rows, spelt like those of `grid`. Columns that are no feature stay empty."""
    cells = {name: [""] * len(new) for name in grid.columns}
    cells[table.schema.options.target] = labels
    for schema in table.schema.columns:
        name = schema.name
        cells[name] = respell(new[name], table.features[name], grid.columns[name], schema)
    columns = {k: Column.join([sample.columns[k], Column.of(text)]) for k, text in cells.items()}
    return replace(sample, columns=columns, lines=np.pad(sample.lines, (0, len(new))))


def write_sample(sample: Grid, weights: np.ndarray, table: Table, path: Path) -> str:
    """Write rows with a column of weights, and return that column's name."""
    weight = free_name("weight", sample.columns)
    if text_ending(path):
        _write_text(sample, pd.Series(weights, name=weight), table, path)
    else:
        write_beside(sample, {weight: weights}, table.schema, path)
    return weight


def write_beside(rows: Grid, added: dict[str, Any], schema: Schema, path: Path) -> list[str]:
    """Write a file's rows with further columns, and return the names that those were given."""
    named = {free_name(name, rows.columns): values for name, values in added.items()}
    columns = {name: _typed(name, rows, schema, path) for name in rows.columns}
    write_table(pd.DataFrame(columns | named), path)
    return list(named)


def _cells(column: Column) -> pa.Array:
    return pc.if_else(pc.equal(column.values, ""), None, column.values).take(column.codes)


def _write_text(sample: Grid, weights: pd.Series, table: Table, path: Path) -> None:
    """Keep the separator and the decimal mark, so that the file opens as the original did."""
    layout = sample.layout
    marks = {column.decimal for column in table.schema.columns} - {None}
    if marks == {","}:
        weights = weights.astype("str").str.replace(".", ",")
    columns = [
        pd.Series(_cells(column), dtype="str", name=sample.typed_names[name])
        for name, column in sample.columns.items()
    ]
    write_table(
        pd.concat([*columns, weights], axis=1),
        path,
        verbatim=True,
        separator=layout.separator if layout.separator in (";", "|") else None,
        # Excel needs the byte-order mark to tell UTF-8 from the encoding that it saved.
        encoding="utf-8" if layout.encoding in (None, "utf-8") else "utf-8-sig",
    )


def _typed(name: str, sample: Grid, training: Schema, path: Path) -> Any:
    """Give a column its stored or its inferred type, or leave it text if that would lose any."""
    cells = _cells(sample.columns[name])
    if text_ending(path):
        return pd.Series(cells, dtype="str")
    if path.suffix.lower() in PARQUET_ENDINGS and name in sample.stored_types:
        stored = sample.stored_types[name]
        with suppress(pa.ArrowException):
            plain = stored.value_type if pa.types.is_dictionary(stored) else stored
            return _as_stored(cells.cast(plain), stored)
    known = {column.name: column for column in training.columns}
    with suppress(UserError):
        values, schema = _convert(Converter(sample, training.options), name, known.get(name))
        if schema.kind != "category" and not schema.unreadable and not schema.unit:
            return values
    return pd.Series(cells, dtype="str")


def _as_stored(values: pa.Array, stored: pa.DataType) -> pd.Series:
    if pa.types.is_dictionary(stored):
        return values.dictionary_encode().to_pandas()
    return values.to_pandas(types_mapper=pd.ArrowDtype if values.null_count else None)


def _convert(
    converter: Converter, name: str, known: ColumnSchema | None
) -> tuple[Any, ColumnSchema]:
    return converter.learn(name) if known is None else (converter.apply(name, known), known)
