"""Formats in which each column has a type: Parquet, Feather, Stata, SAS, SPSS and data frames."""

import base64
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hypper.errors import UserError
from hypper.frames.arrow import without_view
from hypper.tables.column import TEXT, Column, cell_text, narrow
from hypper.tables.grid import Grid, Request
from hypper.tables.header import Header
from hypper.tables.limits import check_limit
from hypper.tables.schema import Layout


def _read_xport(path: Path) -> pd.DataFrame:
    # pandas takes a zero for the smallest of IBM's floats.
    return pd.read_sas(path, format="xport", encoding=None).replace(2.0**-260, 0.0)


STATISTICAL = {
    ".dta": ("stata", pd.read_stata),
    ".sas7bdat": ("sas", partial(pd.read_sas, format="sas7bdat", encoding="infer")),
    ".xpt": ("sas", _read_xport),
    ".sav": ("spss", pd.read_spss),
    ".zsav": ("spss", pd.read_spss),
}
_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}

_BATCH_ROWS = 1 << 18


def read_parquet(path: Path, request: Request) -> Grid:
    """Read a Parquet file, a batch of rows at a time."""
    import pyarrow.parquet

    with path.open("rb") as stream, pyarrow.parquet.ParquetFile(stream) as file:
        check_limit("rows", file.metadata.num_rows)
        schema = file.schema_arrow
        # Arrow restores only the categoricals of text; its own note in the file lists them all.
        if note := (file.metadata.metadata or {}).get(b"ARROW:schema"):
            for i, field in enumerate(pa.ipc.read_schema(pa.py_buffer(base64.b64decode(note)))):
                if pa.types.is_dictionary(field.type) and field.name == schema.names[i]:
                    schema = schema.set(i, field)
        fields = _fields(schema)
        needed = request.needed(fields)
        size = min(request.options.head or _BATCH_ROWS, _BATCH_ROWS)
        batches = file.iter_batches(size, columns=[fields[name].name for name in needed])
        grid = _from_batches(fields, needed, batches, request, "parquet")
    return replace(grid, pandas_metadata=schema.pandas_metadata)


def read_feather(path: Path, request: Request) -> Grid:
    """Read a Feather or Arrow file."""
    import pyarrow.feather

    with path.open("rb") as stream:
        return _from_table(pyarrow.feather.read_table(stream), request, "feather")


def read_statistical(path: Path, request: Request) -> Grid:
    """Read a Stata, SAS or SPSS file, with value labels in place of their codes."""
    name, read = STATISTICAL[path.suffix.lower()]
    if name == "spss" and not find_spec("pyreadstat"):
        raise UserError("SPSS files need an extra: pip install 'hypper-pipeline[spss]'.")
    try:
        frame = read(path)
    except (OSError, MemoryError):
        raise
    except Exception as error:  # These readers have no error class in common.
        raise UserError(f"the file is damaged, or not what its ending says ({error}).") from error
    return from_frame(frame, request, name)


def from_frame(frame: pd.DataFrame, request: Request, format: str = "frame") -> Grid:
    """Read a data frame as the Parquet file of it would be read."""
    names = Header([str(name) for name in frame.columns]).names
    needed, arrays, mixed = set(request.needed(names)), {}, {}
    for name, (_, cells) in zip(names, frame.items(), strict=True):
        if request.like and name not in needed:
            continue
        try:
            arrays[name] = pa.array(cells.sparse.to_dense() if hasattr(cells, "sparse") else cells)
        except (pa.ArrowException, OverflowError):  # cells of several types
            mixed[name] = Column.of_objects(
                cells.astype(object).where(cells.notna(), None).tolist()
            )
            arrays[name] = mixed[name].values.take(mixed[name].codes)
    grid = _from_table(pa.table(arrays), request, format)
    if not request.options.head:
        grid.columns.update({name: mixed[name] for name in grid.columns.keys() & mixed})
    return grid


def _from_table(table: pa.Table, request: Request, format: str) -> Grid:
    check_limit("rows", table.num_rows)
    fields = _fields(table.schema)
    return _from_batches(fields, request.needed(fields), table.to_batches(), request, format)


def _fields(schema: pa.Schema) -> dict[str, pa.Field]:
    stored = [field for field in schema if not field.name.startswith("__index_")]
    check_limit("columns", len(stored))
    if len({field.name for field in stored}) < len(stored):
        raise UserError("two columns have the same name. Rename one.")
    return dict(zip(Header([field.name for field in stored]).names, stored, strict=True))


def _from_batches(
    fields: dict[str, pa.Field],
    needed: list[str],
    batches: Iterable[pa.RecordBatch],
    request: Request,
    format: str,
) -> Grid:
    parts: dict[str, list[Column]] = {name: [] for name in needed}
    originals: dict[str, list[pa.Array]] = {name: [] for name in needed if request.every_column}
    rows, head = 0, request.options.head
    for batch in batches:
        for name in needed:
            cells, stored = batch.column(fields[name].name), fields[name].type
            parts[name].append(
                _as_column(_as_first_read(cells) if request.first_version else cells)
            )
            if request.every_column:
                originals[name].append(_with_offsets(cells, stored))
        rows += batch.num_rows
        if head and rows >= head:
            break
    return Grid(
        typed_names={name: field.name for name, field in fields.items()},
        columns={name: _joined(parts.pop(name), fields[name].type) for name in needed},
        lines=np.arange(1, rows + 1, dtype=np.int32),
        layout=Layout(format=format),
        stored_types={name: field.type for name, field in fields.items()},
        originals={name: pa.chunked_array(cells) for name, cells in originals.items() if cells},
    )


def _with_offsets(cells: pa.Array, stored: pa.DataType) -> pa.Array:
    """Give cells their stored type, but for views, from which Arrow cannot take rows."""
    if (copied := without_view(stored)) != stored:
        return cells.cast(copied)
    if pa.types.is_dictionary(stored) and not pa.types.is_dictionary(cells.type):
        return cells.dictionary_encode()
    return cells


def _joined(parts: list[Column], stored: pa.DataType) -> Column:
    column = Column.join(parts)
    plain = stored.value_type if pa.types.is_dictionary(stored) else stored
    text = without_view(plain) in (pa.string(), TEXT, pa.binary(), pa.large_binary())
    return replace(column, stored=np.full(len(column.values), not text))


def _as_first_read(cells: pa.Array) -> pa.Array:
    if pa.types.is_duration(cells.type):
        return cells.cast(pa.int64())
    if pa.types.is_nested(cells.type):
        return pa.array([None if cell is None else str(cell) for cell in cells.to_pylist()], TEXT)
    return cells


def _as_column(cells: pa.Array) -> Column:
    if pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_decode()
    if pa.types.is_duration(cells.type):
        counts = cells.cast(pa.int64()).cast(pa.float64(), safe=False)
        seconds = _as_column(pc.divide(counts, _PER_SECOND[cells.type.unit]))
        return replace(seconds, values=pc.replace_substring_regex(seconds.values, "(.+)", r"\1 s"))
    try:
        if pa.types.is_floating(cells.type):
            cells = pc.if_else(pc.is_nan(cells), None, cells)
        if not isinstance(cells.type, pa.BaseExtensionType) and cells.type != pa.null():
            encoded = cells.dictionary_encode(null_encoding="encode")
            values = encoded.dictionary.cast(TEXT).fill_null("")
            return Column(values, narrow(encoded.indices.to_numpy(), len(values)))
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        pass  # Arrow has no text for lists, structures and bytes that are not UTF-8.
    return Column.of([cell_text(cell) for cell in cells.to_pylist()])
