"""Reading workbooks and Parquet files into the same grid of text as CSV."""

import zipfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hypper.errors import UserError, unknown
from hypper.tables.column import TEXT, Column, narrow
from hypper.tables.grid import Grid, Request
from hypper.tables.header import HEAD_ROWS, Header, count_named, find_header
from hypper.tables.limits import check_limit
from hypper.tables.schema import Layout

_BATCH_ROWS = 1 << 18


def read_workbook(path: Path, request: Request) -> Grid:
    """Read one sheet of an Excel or OpenDocument workbook."""
    from python_calamine import CalamineError, CalamineWorkbook

    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(info.file_size for info in archive.infolist())
        check_limit("bytes in an unpacked workbook", unpacked)
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            sheet = _choose_sheet(workbook, request)
            rows = sheet.to_python(skip_empty_area=False)[request.options.skip :]
    except CalamineError as error:
        raise UserError(f"this is not a workbook that can be opened ({error}).") from error
    header = find_header(_as_text(rows[:HEAD_ROWS]), request.wanted, request.options)
    data, above = rows[header.rows_above :], request.options.skip + header.rows_above
    positions = {name: position for position, name in enumerate(header.names)}
    columns = {
        name: Column.of([_cell_text(row[positions[name]]) for row in data])
        for name in request.needed(positions)
    }
    layout = Layout(format="workbook", sheet=sheet.name, header_line=above or None)
    typed_names = dict(zip(header.names, header.typed, strict=True))
    return Grid(typed_names, columns, np.arange(len(data)) + above + 1, layout)


def _choose_sheet(workbook: Any, request: Request) -> Any:
    names, named = workbook.sheet_names, request.options.sheet
    if named is not None and named not in names:
        raise UserError(unknown("sheet", named, names))

    def wanted_in(sheet: Any) -> int:
        rows = _as_text(sheet.to_python(nrows=HEAD_ROWS))
        return max((count_named(row, request.wanted) for row in rows), default=-1)

    load = partial(workbook.get_sheet_by_name, load_merged_cells=False)
    return max(map(load, [named] if named else names), key=wanted_in)


def _as_text(rows: list[list[Any]]) -> list[list[str]]:
    return [[_cell_text(cell) for cell in row] for row in rows]


def _cell_text(cell: Any) -> str:
    # Workbooks store every number as a float.
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def read_parquet(path: Path, request: Request) -> Grid:
    """Read a Parquet file, keeping the stored types as hints."""
    import pyarrow.parquet

    with path.open("rb") as stream, pyarrow.parquet.ParquetFile(stream) as file:
        check_limit("rows", file.metadata.num_rows)
        stored = [field for field in file.schema_arrow if not field.name.startswith("__index_")]
        check_limit("columns", len(stored))
        fields = dict(zip(Header([field.name for field in stored], 0).names, stored, strict=True))
        parts: dict[str, list[Column]] = {name: [] for name in request.needed(fields)}
        rows, head = 0, request.options.head
        for batch in file.iter_batches(
            min(head or _BATCH_ROWS, _BATCH_ROWS), columns=[fields[name].name for name in parts]
        ):
            for name, column in parts.items():
                column.append(_as_column(batch.column(fields[name].name)))
            rows += batch.num_rows
            if head and rows >= head:
                break
    return Grid(
        typed_names={name: field.name for name, field in fields.items()},
        columns={name: Column.join(column) for name, column in parts.items()},
        lines=np.arange(1, rows + 1, dtype=np.int32),
        layout=Layout(format="parquet"),
        stored_types={name: field.type for name, field in fields.items()},
    )


def _as_column(cells: pa.Array) -> Column:
    if pa.types.is_dictionary(cells.type):
        cells = cells.dictionary_decode()
    if (
        pa.types.is_null(cells.type)
        or pa.types.is_nested(cells.type)
        or isinstance(cells.type, pa.BaseExtensionType)
    ):
        return Column.of(["" if cell is None else str(cell) for cell in cells.to_pylist()])
    if pa.types.is_floating(cells.type):
        cells = pc.if_else(pc.is_nan(cells), None, cells)
    encoded = cells.dictionary_encode(null_encoding="encode")
    values = encoded.dictionary.cast(TEXT).fill_null("")
    return Column(values, narrow(encoded.indices.to_numpy(), len(values)))
