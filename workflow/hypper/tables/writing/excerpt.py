"""Writing rows of a user's file as they were given, with new columns beside them."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date, datetime
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hypper.errors import UserError
from hypper.tables.column import Column
from hypper.tables.grid import Grid
from hypper.tables.header import match_column
from hypper.tables.schema import Schema, listed
from hypper.tables.spelling import fold_name, matches
from hypper.tables.typing.kinds import Texts
from hypper.tables.writing.writer import output_format, write_table

_WHOLE = r"^(0|-?[1-9]\d{0,14})$"
_FRACTION = r"^-?(0|[1-9]\d*)\.\d+$"
# Read as Windows-1252, a word of another script is a run of accented letters and signs.
_OTHER_SCRIPT = r"(^|[^a-z])[^\x00-\x7f]{2,}([^a-z]|$)|[^\x00-\x7f]{3}|[\x{80}-\x{9f}]"


def free_name(name: str, taken: Iterable[str]) -> str:
    """Return `name`, or `name_2` and so on if a column has it in any letter case."""
    folded = {fold_name(other) for other in taken}
    candidates = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(candidate for candidate in candidates if fold_name(candidate) not in folded)


def write_sample(
    sample: Grid, features: pd.DataFrame, weights: np.ndarray, schema: Schema, path: Path
) -> str:
    """Write rows with a column of weights, and return that column's name.

    Text keeps its separator and decimal mark, so that the file opens as the original did.
    """
    layout, column = sample.layout, pd.Series(weights)
    if output_format(path) == "text" and {c.decimal for c in schema.columns} - {None} == {","}:
        column = column.astype("str").str.replace(".", ",")
    separator = layout.separator if layout.separator in (";", "|") else None
    # Excel needs the byte-order mark to tell UTF-8 from the encoding that it saved.
    encoding = "utf-8" if layout.encoding in (None, "utf-8") else "utf-8-sig"
    return write_beside(sample, features, {"weight": column}, schema, path, separator, encoding)[0]


def write_beside(
    rows: Grid,
    features: pd.DataFrame,
    added: Mapping[str, Any],
    schema: Schema,
    path: Path,
    separator: str | None = None,
    encoding: str = "utf-8",
) -> list[str]:
    """Write a file's rows with further columns, and return the names that those were given.

    `features` holds the same rows as `schema` read them. Where the input is text and the output
    has types, its columns are written as those values.
    """
    kind, layout = output_format(path), rows.layout
    named = {free_name(name, rows.columns): np.asarray(values) for name, values in added.items()}
    names = [rows.typed_names[name] for name in rows.columns]
    if kind == "text":
        cells = [pd.Series(_cells(column), dtype="str") for column in rows.columns.values()]
        # A guess may be wrong, and only the same guess gives the cells their bytes back.
        encoding = str(layout.encoding) if layout.guessed else encoding
        write_table(_frame(cells, names, named), path, separator=separator, encoding=encoding)
        return list(named)
    if layout.guessed:
        _refuse_other_script(rows, path)
    read = _read_values(rows, features, schema)
    typed = [_typed(rows, name, read.get(name)) for name in rows.columns]
    if kind == "workbook":
        cells = [pd.Series(_as_objects(values), dtype=object) for values in typed]
        write_table(_frame(cells, names, named), path)
    else:
        write_table(_arrow_table(rows, typed, named), path)
    return list(named)


def _frame(cells: list[pd.Series], names: list[str], added: dict[str, Any]) -> pd.DataFrame:
    columns = [*cells, *map(pd.Series, added.values())]
    return pd.concat(columns, axis=1).set_axis([*names, *added], axis=1)


def _cells(column: Column) -> pa.Array:
    return pc.if_else(pc.equal(column.values, ""), None, column.values).take(column.codes)


def _refuse_other_script(rows: Grid, path: Path) -> None:
    for name, column in rows.columns.items():
        if (odd := matches(column.values, _OTHER_SCRIPT)).any():
            raise UserError(
                f"column {name!r} holds {listed(column.values.filter(odd)[:1].to_pylist())} if the "
                f"input is {rows.layout.encoding} text, and {path.name} would keep it so. Name the "
                "input's encoding with --encoding, or write a .csv file."
            )


def _read_values(rows: Grid, features: pd.DataFrame, schema: Schema) -> dict[str, pa.Array]:
    """Pick the model's numbers, dates and booleans that lose neither a unit nor a cell's text."""
    read = {}
    for known in schema.columns:
        if known.kind in ("number", "date", "boolean") and not known.unit:
            name, values = str(match_column(known.name, list(rows.columns))), features[known.name]
            if values.notna().sum() == Texts.of(name, rows, schema.options.missing).counts.sum():
                read[name] = pa.array(values)
    return read


def _typed(rows: Grid, name: str, read: pa.Array | None) -> Any:
    """Give a column its stored cells, the model's values, or numbers that are spelt as its text."""
    if name in rows.originals:
        return rows.originals[name]
    if read is not None:
        return read
    column = rows.columns[name]
    cells, texts = _cells(column), column.values.filter(pc.not_equal(column.values, ""))
    if len(texts) and matches(texts, _WHOLE).all():
        return cells.cast(pa.int64())
    fractions = len(texts) and matches(texts, _FRACTION).all()
    exact = fractions and all(repr(float(text)) == text for text in texts.to_pylist())
    return cells.cast(pa.float64()) if exact else cells


def _as_objects(values: Any) -> Any:
    if isinstance(values, np.ndarray):
        return values
    if values.type == pa.float32():
        values = values.cast(pa.string()).cast(pa.float64())  # 0.1, and not 0.10000000149
    return np.fromiter(values.to_pylist(), object, len(values))


def _arrow_table(rows: Grid, typed: list[Any], added: dict[str, Any]) -> pa.Table:
    columns: dict[str, Any] = {}
    for name, values in zip(rows.columns, typed, strict=True):
        # Parquet needs distinct names.
        given = rows.typed_names[name]
        key = given if given and given not in columns else free_name(name, columns)
        mixed = isinstance(values, np.ndarray)
        columns[key] = _of_one_type(values, rows.columns[name]) if mixed else values
    table = pa.table(columns | added)
    if not rows.pandas_metadata:
        return table
    kept = {rows.typed_names[name] for name in rows.originals}
    described = [column for column in rows.pandas_metadata["columns"] if column["name"] in kept]
    metadata = rows.pandas_metadata | {"index_columns": [], "columns": described}
    return table.replace_schema_metadata({"pandas": json.dumps(metadata)})


def _of_one_type(cells: np.ndarray, column: Column) -> pa.Array:
    """Convert the cells of a workbook or of JSON, or leave them text if their types differ."""
    values = [None if cell == "" else cell for cell in cells]
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {date, datetime}:
        values = [datetime(v.year, v.month, v.day) if type(v) is date else v for v in values]
    elif len(kinds) > 1 and kinds != {int, float}:
        return _cells(column)
    with suppress(pa.ArrowException, OverflowError):
        array = pa.array(values)
        # Workbooks store every number as a float.
        whole = kinds == {float} and matches(column.values, f"{_WHOLE}|^$").all()
        return array.cast(pa.int64()) if whole else array
    return _cells(column)
