"""Reading any supported file into a grid that holds its data rows and nothing else."""

import csv
import gzip
import lzma
import re
import tarfile
import zipfile
import zlib
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hypper.errors import UserError
from hypper.tables.column import Column
from hypper.tables.formats.columnar import STATISTICAL, read_feather, read_parquet, read_statistical
from hypper.tables.formats.delimited import read_delimited
from hypper.tables.formats.records import read_json
from hypper.tables.formats.streams import inner_ending
from hypper.tables.formats.workbook import read_workbook
from hypper.tables.grid import Grid, Request
from hypper.tables.limits import check_limit
from hypper.tables.schema import Note, listed
from hypper.tables.spelling import as_mask, matches, tidy_name
from hypper.text import counted

PARQUET_ENDINGS = (".parquet", ".pq")

_JSON_ENDINGS = (".json", ".jsonl", ".ndjson")
_READERS = {
    **dict.fromkeys(PARQUET_ENDINGS, read_parquet),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), read_workbook),
    **dict.fromkeys((".feather", ".arrow"), read_feather),
    **dict.fromkeys(STATISTICAL, read_statistical),
}
_DAMAGE = (
    *(EOFError, gzip.BadGzipFile, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile),
    *(zlib.error, pa.ArrowInvalid, NotImplementedError),
)
_FEWEST_ROWS_TO_TELL = 10
_MOST_DESCRIPTIONS = 3
_NUMERIC = r"^\PL*\d\PL*$"
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt)\s*:?", re.IGNORECASE)


def read_grid(path: Path, request: Request) -> Grid:
    """Read a file's data rows as text, choosing the format by the file's ending."""
    if not path.is_file():
        raise UserError("this is not a file." if path.exists() else "there is no such file.")
    read_text = read_json if inner_ending(path) in _JSON_ENDINGS else read_delimited
    try:
        grid = _READERS.get(path.suffix.lower(), read_text)(path, request)
    except csv.Error as error:
        if "field limit" in str(error):
            check_limit("characters in a cell", csv.field_size_limit())
        raise UserError(f"the file cannot be parsed ({error}).") from error
    except _DAMAGE as error:
        raise UserError(f"the file is damaged, or not what its ending says ({error}).") from error
    for column in grid.columns.values():
        check_limit("characters in a cell", pc.max(pc.utf8_length(column.values)).as_py() or 0)
    if request.options.labels_file:
        grid = _add_labels(grid, path.with_name(request.options.labels_file), request)
    if (head := request.options.head) and len(grid.lines) > head:
        grid = grid.take(np.arange(head))
    if grid.layout.format not in ("text", "workbook") or not len(grid.lines):
        return grid
    grid = _without_repeated_headers(grid)
    if request.like is None:
        grid = _without_blanks(grid)
    if not _ends_in_totals(grid):
        return grid
    # Dropping a new file's last row would make its score depend on its place.
    fate = (
        "is a row of totals, and is ignored" if request.like is None else "may be a row of totals"
    )
    grid.notes.append(Note(level="warning", text=f"Line {grid.lines[-1]} {fate}."))
    return grid if request.like else grid.take(np.arange(len(grid.lines) - 1))


def _add_labels(grid: Grid, path: Path, request: Request) -> Grid:
    labels, target = path.read_text(encoding="utf-8").splitlines(), request.options.target
    if request.options.head:
        labels = labels[: len(grid.lines)]
    if len(labels) != len(grid.lines):
        raise UserError(f"{path.name} has {len(labels):,} labels for {len(grid.lines):,} rows.")
    return replace(
        grid,
        columns=grid.columns | {target: Column.of(labels)},
        typed_names=grid.typed_names | {target: target},
    )


def _rows_holding(grid: Grid, texts: dict[str, str]) -> np.ndarray:
    """Mark the rows in which every column holds its given text."""
    marked = np.ones(len(grid.lines), dtype=bool)
    for name, column in grid.columns.items():
        marked &= as_mask(pc.equal(column.tidy, texts[name]))[column.codes]
        if not marked.any():
            break
    return marked


def _without_blanks(grid: Grid) -> Grid:
    return grid.take(~_rows_holding(grid, dict.fromkeys(grid.columns, "")))


def _without_repeated_headers(grid: Grid) -> Grid:
    """Drop the header rows that are left inside files joined end to end."""
    if grid.layout.header_line is None or len(grid.typed_names) < 2:
        return grid
    repeated = _rows_holding(grid, {k: tidy_name(typed) for k, typed in grid.typed_names.items()})
    if repeated.any():
        text = f"The header is repeated in {counted(repeated.sum(), 'row')}, which is ignored."
        grid.notes.append(Note(level="info", text=text))
    return grid.take(~repeated)


def _ends_in_totals(grid: Grid) -> bool:
    """Look for a last row that holds a word like Total, found nowhere else, then only numbers."""
    if len(grid.lines) < 2:
        return False
    filled = [column for column in grid.columns.values() if column.cell(-1)]
    if not filled or not _TOTAL.fullmatch(filled[0].cell(-1)):
        return False
    words = any(re.search(r"[^\W\deE]", column.cell(-1)) for column in filled[1:])
    return not words and filled[0].counts[filled[0].codes[-1]] == 1


def without_descriptions(grid: Grid, target: str, notes: list[Note]) -> Grid:
    """Set aside rows under the header that describe the columns, as survey exports have.

    Such a row holds no number and no value that its column holds again, even in the target and
    in another column of numbers or of few values.
    """
    rows = len(grid.lines)
    if grid.layout.header_line is None or rows < _FEWEST_ROWS_TO_TELL:
        return grid

    def describes(row: int) -> bool:
        filled = {name: column for name, column in grid.columns.items() if column.cell(row)}
        if target not in filled or 2 * len(filled[target].values) > rows:
            return False
        if any(column.counts[column.codes[row]] > 1 for column in filled.values()):
            return False
        if matches(pa.array([column.cell(row) for column in filled.values()]), _NUMERIC).any():
            return False
        others = [column for name, column in filled.items() if name != target]
        return any(
            2 * len(c.values) <= rows or matches(c.tidy, _NUMERIC).mean() > 0.8 for c in others
        )

    count = len(list(takewhile(describes, range(_MOST_DESCRIPTIONS))))
    for row in range(count):
        label = listed([grid.columns[target].cell(row)])
        text = f"Line {grid.lines[row]} describes the columns ({label}), and is set aside."
        notes.append(Note(level="warning", text=text))
    return grid.take(np.arange(rows) >= count)
