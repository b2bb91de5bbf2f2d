"""What every file format is read into: named columns of text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa

from hypper.errors import UserError
from hypper.tables.column import Column
from hypper.tables.header import Header, match_column, resolve_columns
from hypper.tables.limits import check_limit
from hypper.tables.options import ReadOptions
from hypper.tables.schema import Layout, Note, listed
from hypper.tables.spelling import fold_name


@dataclass(frozen=True)
class Request:
    """What to read from a file."""

    options: ReadOptions
    wanted: Sequence[str]  # the header is the row that names these
    every_column: bool = False  # whether to hold all cells as given, to write them out again
    like: Layout | None = None  # the training file's layout, when this is a new file
    # Models with such a schema learnt lists as Python prints them, and durations as stored.
    first_version: bool = False

    def needed(self, names: Iterable[str], advice: str = "") -> list[str]:
        """Pick the columns to read. An unknown name stops here, before the rows are read."""
        names, options = list(names), self.options
        if self.like is not None:
            if absent := [name for name in self.wanted if match_column(name, names) is None]:
                raise UserError(
                    f"the model needs the missing column{'s' * (len(absent) > 1)} "
                    f"{listed(absent, 20)}. The file has {listed(names, 20)}.{advice}"
                )
            used = {match_column(name, names) for name in self.wanted}
            return [name for name in names if self.every_column or name in used]
        named = names + [options.target] * bool(options.labels_file)
        options = resolve_columns(options, named, advice)
        unneeded = set(options.drop) - {options.group, options.time}
        return [name for name in names if self.every_column or name not in unneeded]

    def is_named_in(self, line: str) -> bool:
        """Tell whether a line of text may be the header."""
        return any(fold_name(name) in fold_name(line) for name in self.wanted[:5])


@dataclass(frozen=True)
class Grid:
    """A file's data rows as text.

    Where a format has types, `originals` keeps the cells with them for writing: as Arrow
    arrays, or as arrays of Python objects if each cell has its own.
    """

    typed_names: dict[str, str]  # every column, read or not: its name and its header cell
    columns: dict[str, Column]
    lines: np.ndarray  # the line of the file that each row starts on
    layout: Layout
    stored_types: dict[str, pa.DataType] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    originals: dict[str, pa.ChunkedArray | np.ndarray] = field(default_factory=dict)
    pandas_metadata: dict[str, Any] | None = None  # how pandas restores a Parquet file's dtypes

    @classmethod
    def of_objects(
        cls, header: Header, rows: Sequence[Sequence[Any]], request: Request, layout: Layout
    ) -> "Grid":
        """Build a grid from rows whose cells each have their own type."""
        check_limit("rows", len(rows))
        check_limit("columns", len(header.typed))
        positions = {name: position for position, name in enumerate(header.names)}
        columns, originals = {}, {}
        for name in request.needed(positions, header.advice):
            cells = [row[positions[name]] for row in rows]
            columns[name] = Column.of_objects(cells)
            if request.every_column:
                originals[name] = np.fromiter(cells, object, len(cells))
        lines = np.arange(len(rows)) + (layout.header_line or 0) + 1
        typed_names = dict(zip(header.names, header.typed, strict=True))
        return cls(typed_names, columns, lines, layout, originals=originals)

    def take(self, rows: np.ndarray) -> "Grid":
        """Select rows by position or mask."""
        if rows.dtype == bool and rows.all():
            return self
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        positions = np.flatnonzero(rows) if rows.dtype == bool and self.originals else rows
        originals = {name: cells.take(positions) for name, cells in self.originals.items()}
        return replace(self, columns=columns, lines=self.lines[rows], originals=originals)
