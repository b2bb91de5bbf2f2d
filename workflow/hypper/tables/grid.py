"""What every file format is read into: named columns of text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from hypper.tables.column import Column
from hypper.tables.header import resolve_columns
from hypper.tables.options import ReadOptions
from hypper.tables.schema import Layout, Note
from hypper.tables.spelling import fold_name


@dataclass(frozen=True)
class Request:
    """What to read from a file."""

    options: ReadOptions
    wanted: Sequence[str]  # the header is the row that names these
    every_column: bool = False  # whether to hold the dropped columns too
    like: Layout | None = None  # the training file's layout, when this is a new file

    def needed(self, names: Iterable[str]) -> list[str]:
        """Pick the columns to read. A misspelt option stops here, before the rows are read."""
        names, options = list(names), self.options
        if self.like is not None:
            return names
        options = resolve_columns(options, names + [options.target] * bool(options.labels_file))
        unneeded = set(options.drop) - {options.group, options.time}
        return [name for name in names if self.every_column or name not in unneeded]

    def is_named_in(self, line: str) -> bool:
        """Tell whether a line of text may be the header."""
        return any(fold_name(name) in fold_name(line) for name in self.wanted[:5])


@dataclass(frozen=True)
class Grid:
    """A file's data rows as text."""

    typed_names: dict[str, str]  # every column, read or not: its name and its header cell
    columns: dict[str, Column]
    lines: np.ndarray  # the line of the file that each row starts on
    layout: Layout
    stored_types: dict[str, pa.DataType] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)

    def take(self, rows: np.ndarray) -> "Grid":
        """Select rows by position or mask."""
        if rows.dtype == bool and rows.all():
            return self
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return replace(self, columns=columns, lines=self.lines[rows])
