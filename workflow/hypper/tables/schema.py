"""The reader's decisions about a table, kept so that a new file can be read the same way."""

from collections.abc import Iterable
from typing import Literal, Self

from pydantic import BaseModel

from hypper.tables.options import Kind, ReadOptions

VERSION = 2


class Note(BaseModel):
    """Something that the reader did or noticed, in words for the user."""

    level: Literal["info", "warning"]
    column: str | None = None
    text: str


class ColumnSchema(BaseModel):
    """How one column's text becomes values.

    Saved models hold these, so a new field needs a default that suits the older ones.
    """

    name: str
    kind: Kind
    levels: list[str] = []  # of tags, only the lists that recur
    whole: bool = False
    decimal: str | None = None
    unit: str = ""
    day_first: bool | None = None
    unreadable: float = 0.0  # the share of filled cells that were not of the column's kind
    empty: float | None = None  # the share of rows with no value
    last_year: int = 2068  # the latest year that two digits stand for
    duration: bool = False  # whether the numbers were stored as durations, and are seconds
    # These three tell whether a later 1,234 can be trusted to mean what `decimal` makes of it.
    three_decimals: bool | None = None
    thousands: bool | None = None  # whether a number reached 1000
    grouped: bool = False  # whether a number had a point or comma between its thousands


class Layout(BaseModel):
    """How a file stores its cells."""

    format: str  # text, workbook, parquet, json and so on
    encoding: str | None = None
    guessed: bool = False  # whether `encoding` is a code page that nothing confirms
    separator: str | None = None
    sheet: str | None = None
    header_line: int | None = None
    row_names: bool = False  # whether the rows start with a field that the header lacks


class Schema(BaseModel):
    """All that is needed to read a new file's features like the training file's."""

    version: int = 1  # of the way that typed cells become text; see `Request.first_version`
    options: ReadOptions
    layout: Layout
    columns: list[ColumnSchema]
    file_columns: list[str] = []  # for a new file without a header

    @property
    def names(self) -> list[str]:
        """The feature columns, in order."""
        return [column.name for column in self.columns]

    @property
    def kinds(self) -> dict[str, Kind]:
        """Each feature column's type, by name."""
        return {column.name: column.kind for column in self.columns}

    def only(self, names: Iterable[str]) -> Self:
        """Narrow the schema to the named columns, in the order given."""
        by_name = {column.name: column for column in self.columns}
        return self.model_copy(update={"columns": [by_name[name] for name in names]})


def listed(items: Iterable[object], most: int = 5) -> str:
    """Quote the first few items for a message."""
    quoted = [repr(item[:60] if isinstance(item, str) else item) for item in items]
    more = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + more


def on_lines(lines: Iterable[int]) -> str:
    """Word the first few line numbers for a message."""
    numbers = list(map(int, lines))
    return f"line{'s' * (len(numbers) > 1)} {listed(numbers)}"
