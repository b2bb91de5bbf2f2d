"""Reading CSV and its relatives, a block at a time."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from hypper.errors import UserError
from hypper.tables.column import Column
from hypper.tables.formats.encoding import KEEP_BYTES, choose_encoding, is_code_page
from hypper.tables.formats.records import is_arff, read_arff
from hypper.tables.formats.separators import detect_separator, parse_rows, with_tabs
from hypper.tables.formats.streams import open_bytes
from hypper.tables.grid import Grid, Request
from hypper.tables.header import HEAD_ROWS, Header, find_header, lacks_row_names
from hypper.tables.limits import LIMITS, check_limit
from hypper.tables.options import WHITESPACE
from hypper.tables.schema import Layout, Note, listed
from hypper.tables.spelling import tidy_name
from hypper.text import counted

BLOCK = 1 << 24

_JOIN_EVERY = 32


def read_delimited(path: Path, request: Request) -> Grid:
    """Read a text table, which may be compressed or inside an archive."""
    encoding, guessed = choose_encoding(path, request)
    layout = Layout(format="text", encoding=encoding, guessed=guessed)
    try:
        with (
            open_bytes(path, request.options.member) as stream,
            io.TextIOWrapper(stream, encoding, KEEP_BYTES if guessed else "strict") as text,
        ):
            grid = _read_text(text, layout, request)
    except UnicodeError as error:
        raise UserError(
            f"the file is not {encoding} text throughout ({error}). "
            "Name its encoding with --encoding, or save it as UTF-8."
        ) from error
    if not request.options.encoding and is_code_page(encoding):
        advice = f"Read as {encoding}. If letters look wrong, name another with --encoding."
        grid.notes.append(Note(level="info", text=advice))
    return grid


def _read_text(text: IO[str], layout: Layout, request: Request) -> Grid:
    options = request.options
    top = list(islice(_lines(text), options.skip, options.skip + HEAD_ROWS))
    while top and top[-1].startswith("%") and top[0].startswith("%") and (line := text.readline()):
        top.append(line)  # ARFF may open with pages of comments.
    top[:1] = [line.removeprefix("\ufeff") for line in top[:1]]
    if is_arff(top):
        arff = layout.model_copy(update={"format": "arff"})
        return read_arff("".join([*top, *_lines(text)]), request, arff)
    layout.separator = options.separator or detect_separator(top, request)
    rows = parse_rows(top, layout.separator, request)
    header, notes = _header([row for row, _ in rows], layout, request)
    lines_above = rows[header.rows_above - 1][1] if header.rows_above else 0
    first_line = options.skip + lines_above + 1
    layout.header_line = first_line - 1 if header.rows_above else None

    aligned, needed = layout.separator == WHITESPACE, request.needed(header.names, header.advice)
    mark = "\t" if aligned else layout.separator
    body = _Body(header.names, needed, mark, first_line, options.quotes)
    for block in _blocks("".join(top[lines_above:]), text):
        body.add((with_tabs(block) if aligned else block).encode())
        if options.head and body.rows >= options.head:
            break
    typed_names = dict(zip(header.names, header.typed, strict=True))
    columns, lines = body.finish(notes)
    grid = Grid(typed_names, columns, lines, layout, notes=notes)
    blank = np.isin(lines, body.blank_lines)
    if len(typed_names) == 1 and not blank.all():
        # With one column, a blank line between values is a row whose value is missing.
        blank[: np.flatnonzero(~blank)[-1]] = False
    return grid.take(~blank)


def _header(rows: list[list[str]], layout: Layout, request: Request) -> tuple[Header, list[Note]]:
    """Find the header, with advice on what may have kept a column's name from being read."""
    header = find_header(rows, request.wanted, request.options)
    advice = header.advice
    if layout.guessed:
        advice += f" The file was read as {layout.encoding}; --encoding names another encoding."
    if len(header.typed) == 1:
        advice += " If there are more columns, name what divides them with --separator."
    header = replace(header, advice=advice)
    # Between commas a further field is more often a decimal comma. In a new file it may be a
    # stray separator in the only row.
    expected = layout.separator != "," and (request.like is None or request.like.row_names)
    if not (expected and header.rows_above and lacks_row_names(header, rows[header.rows_above :])):
        return header, []
    layout.row_names = True
    text = "The header is one name short, so the rows' first field is taken to be their name."
    return replace(header, typed=["", *header.typed]), [Note(level="warning", text=text)]


def _lines(text: IO[str]) -> Iterator[str]:
    while line := text.readline(LIMITS["characters in a line"] + 1):
        check_limit("characters in a line", len(line))
        yield line


def _blocks(start: str, text: IO[str]) -> Iterator[str]:
    """Cut the text into blocks of whole rows. The first is small, for those who need no more."""
    while block := start or text.read(BLOCK) + next(_lines(text), ""):
        start = ""
        # After an odd number of quotes the cut may fall inside a cell, so look for its end.
        pieces, inside, room = [block], block.count('"') % 2, LIMITS["characters in a cell"]
        while inside and room > 0 and (line := next(_lines(text), "")):
            pieces.append(line)
            inside, room = (inside + line.count('"')) % 2, room - len(line)
        yield "".join(pieces)


class _Body:
    """The data rows read so far, and the lines among them that were not rows."""

    def __init__(
        self, names: list[str], needed: list[str], separator: str, line: int, quotes: bool | None
    ) -> None:
        self.names, self.separator, self.next_line = names, separator, line
        self.parts: dict[str, list[Column]] = {name: [] for name in needed}
        self.line_parts = [np.empty(0, dtype=np.int32)]
        self.rows, self.quotes = 0, quotes
        self.blank_lines: list[int] = []
        self.remarks: dict[int, str] = {}

    def add(self, block: bytes) -> None:
        """Parse a block of whole rows."""
        odd: list[pyarrow.csv.InvalidRow] = []
        table = self._parse(block, odd)
        if block.startswith(b"\n") or b"\n\n" in block:
            ends = np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n"))
            blank = np.flatnonzero(np.diff(ends, prepend=-1) == 1)
            self.blank_lines += (self.next_line + blank).tolist()
        lines = self._number(block, table.num_rows + len(odd))
        for row in odd:
            self._pass_over(row, int(lines[row.number - 1]))
        self.line_parts.append(np.delete(lines, np.array([row.number - 1 for row in odd], int)))
        if table.num_rows:
            for name, cells in zip(table.column_names, table.columns, strict=True):
                self.parts[name].append(Column.of(cells.combine_chunks()))
        if len(self.line_parts) % _JOIN_EVERY == 0:
            self._join_latest()
        self.rows += table.num_rows
        check_limit("rows", self.rows)

    def _join_latest(self) -> None:
        """Hold a common value once, rather than once for every block."""
        for parts in self.parts.values():
            parts[1 - _JOIN_EVERY :] = [Column.join(parts[1 - _JOIN_EVERY :])]
        pa.default_memory_pool().release_unused()

    def _parse(self, block: bytes, odd: list[pyarrow.csv.InvalidRow]) -> pa.Table:
        def remember(row: pyarrow.csv.InvalidRow) -> str:
            odd.append(row)
            return "skip"

        return pyarrow.csv.read_csv(
            pa.BufferReader(block),
            pyarrow.csv.ReadOptions(
                column_names=self.names, use_threads=False, block_size=len(block) + 1
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                quote_char=self.quotes is not False and '"',
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=remember,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(self.parts, pa.large_string()),
                include_columns=list(self.parts),
                check_utf8=False,
            ),
        )

    def _number(self, block: bytes, records: int) -> np.ndarray:
        """Return the line that each of a block's records starts on."""
        first, length = self.next_line, block.count(b"\n") + (not block.endswith(b"\n"))
        self.next_line += length
        if records == length:
            return np.arange(first, first + length, dtype=np.int32)
        starts = np.fromiter(_record_starts(block.decode(), self.separator, first), np.int32)
        if self.quotes is None:
            self._refuse_joined_rows(block.split(b"\n")[:length], starts - first, first)
        return starts

    def _refuse_joined_rows(self, lines: list[bytes], starts: np.ndarray, first: int) -> None:
        """Stop if all the lines that quotes join are full rows, as between two inch marks."""
        spans = np.diff(starts, append=len(lines))
        joined = np.flatnonzero(np.repeat(spans > 1, spans))
        mark, gaps = self.separator.encode(), len(self.names) - 1
        # One comma on each of two lines is as likely to be an address.
        telling = gaps > 0 and (self.separator == "\t" or gaps * len(joined) > 2)
        if any(lines[i].count(mark) != gaps for i in joined):
            self.quotes = True
        elif telling and len(joined):
            raise UserError(
                f"line {first + joined[0]} opens a quote that joins it to the next lines, though "
                "each looks like a row. Give --no-quotes if quotes are ordinary characters in "
                "this file, or --quotes if they do enclose a cell."
            )

    def _pass_over(self, row: pyarrow.csv.InvalidRow, line: int) -> None:
        """Accept a blank line or, for now, a remark; refuse any other row of the wrong width."""
        if tidy_name(row.text.replace(self.separator, "")):
            if row.actual_columns > 1:
                raise self._ragged(line, row.actual_columns, row.text)
            self.remarks[line] = row.text

    def _ragged(self, line: int, fields: int, text: str) -> UserError:
        return UserError(
            f"line {line} has {counted(fields, 'field')} where the table has {len(self.names)} "
            f"columns: {text[:80]!r}. Look for a missing or unquoted {self.separator!r}."
        )

    def finish(self, notes: list[Note]) -> tuple[dict[str, Column], np.ndarray]:
        """Join the blocks, freeing each column's as it goes. Remarks must be below the table."""
        columns = {name: Column.join(self.parts.pop(name)) for name in list(self.parts)}
        lines = np.concatenate(self.line_parts)
        pa.default_memory_pool().release_unused()
        if not self.remarks:
            return columns, lines
        line, text = next(iter(self.remarks.items()))
        if not self.rows or any(c.filled()[c.codes[lines > line]].any() for c in columns.values()):
            raise self._ragged(line, 1, text)
        text = f"Text below the table is ignored: {listed(self.remarks.values(), 3)}."
        notes.append(Note(level="warning", text=text))
        return columns, lines


def _record_starts(text: str, separator: str, first: int) -> Iterator[int]:
    """Number records that span lines, and refuse a stray quote, which would swallow rows."""
    records = csv.reader(io.StringIO(text), delimiter=separator, strict=True)
    while True:
        before = records.line_num
        try:
            if next(records, None) is None:
                return
        except csv.Error as error:
            if records.line_num > before + 1:
                raise UserError(
                    f"line {first + before} opens a quote that it does not close. "
                    "Close it, or give --no-quotes if quotes are ordinary characters in this file."
                ) from error
        yield first + before
