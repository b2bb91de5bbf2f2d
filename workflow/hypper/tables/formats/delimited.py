"""Reading CSV and its relatives, a block at a time."""

import codecs
import csv
import io
from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from hypper.errors import UserError
from hypper.tables.column import Column
from hypper.tables.formats.streams import open_bytes
from hypper.tables.grid import Grid, Request
from hypper.tables.header import HEAD_ROWS, find_header
from hypper.tables.limits import LIMITS, check_limit
from hypper.tables.schema import Layout, Note, listed
from hypper.tables.spelling import tidy_name
from hypper.text import counted

BLOCK = 1 << 24
SEPARATORS = ",;\t|"
# Offered more code pages than one, the detector reads café as cafй and € as a Hebrew letter.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]

_JOIN_EVERY = 32
_SAMPLE_BYTES = 1 << 16
_SAMPLE_CHARACTERS = 20_000


def read_delimited(path: Path, request: Request) -> Grid:
    """Read a text table, which may be compressed or inside an archive."""
    encoding = request.options.encoding or _detect_encoding(path, request)
    try:
        with (
            open_bytes(path, request.options.member) as stream,
            io.TextIOWrapper(stream, encoding) as text,
        ):
            return _read_text(text, encoding, request)
    except UnicodeError as error:
        raise UserError(
            f"the file is not {encoding} text throughout ({error}). "
            "Name its encoding with --encoding, or save it as UTF-8."
        ) from error


def _detect_encoding(path: Path, request: Request) -> str:
    import chardet

    with open_bytes(path, request.options.member) as stream:
        # Plain ASCII says nothing of the encoding, and the first accent may be far down.
        blocks = iter(lambda: stream.read(_SAMPLE_BYTES), b"")
        sample = next(filterfalse(_is_plain, blocks), None)
    if sample is None:
        return "utf-8"
    known = request.like.encoding if request.like else None
    candidates = [*ENCODINGS[:-1], known] if known and _is_code_page(known) else ENCODINGS
    encoding = chardet.detect(sample, include_encodings=candidates)["encoding"]
    if encoding is None:
        raise UserError(
            "this does not look like text. Tables are read by their ending: .xlsx, .parquet, "
            ".gz, .zip and so on. If it is text, name its encoding with --encoding."
        )
    return encoding.lower()


def _is_code_page(encoding: str) -> bool:
    return not codecs.lookup(encoding).name.startswith(("utf", "ascii"))


def _is_plain(block: bytes) -> bool:
    """Tell ASCII from other text, including UTF-16, where every other byte is zero."""
    return block.isascii() and 4 * block.count(0) < len(block)


def _detect_separator(lines: Sequence[str], request: Request) -> str:
    from clevercsv import Sniffer

    naming = [i for i, line in enumerate(lines) if request.is_named_in(line)]
    sample = "".join(lines[min(naming, default=0) :][:30])[:_SAMPLE_CHARACTERS].replace("\0", "")
    known = request.like.separator if request.like else None
    # Only what the header holds can be the separator; the rest may be decimal commas.
    header = "".join(lines[i] for i in naming) or sample
    candidates = [mark for mark in dict.fromkeys(SEPARATORS + (known or "")) if mark in header]
    if not candidates:
        return "\t"  # one column: of all separators, this is the least likely to be in its cells
    dialect = Sniffer().sniff(sample, delimiters=candidates)
    return (dialect and dialect.delimiter) or candidates[0]


def _read_text(text: IO[str], encoding: str, request: Request) -> Grid:
    options = request.options
    top = list(islice(_lines(text), options.skip, options.skip + HEAD_ROWS))
    top[:1] = [line.removeprefix("\ufeff") for line in top[:1]]
    separator = options.separator or _detect_separator(top, request)
    records = csv.reader(top, delimiter=separator, skipinitialspace=separator != " ")
    rows = [(row, records.line_num) for row in records]
    header = find_header([row for row, _ in rows], request.wanted, options)
    lines_above = rows[header.rows_above - 1][1] if header.rows_above else 0
    first_line = options.skip + lines_above + 1

    body = _Body(header.names, request.needed(header.names), separator, first_line)
    for block in _blocks("".join(top[lines_above:]), text):
        body.add(block)
        if options.head and body.rows >= options.head:
            break
    header_line = first_line - 1 if header.rows_above else None
    layout = Layout(format="text", encoding=encoding, separator=separator, header_line=header_line)
    typed_names = dict(zip(header.names, header.typed, strict=True))
    columns, lines, notes = body.finish()
    if not options.encoding and _is_code_page(encoding):
        advice = f"Read as {encoding}. If letters look wrong, name another with --encoding."
        notes.append(Note(level="info", text=advice))
    return Grid(typed_names, columns, lines, layout, notes=notes)


def _lines(text: IO[str]) -> Iterator[str]:
    while line := text.readline(LIMITS["characters in a line"] + 1):
        check_limit("characters in a line", len(line))
        yield line


def _blocks(start: str, text: IO[str]) -> Iterator[bytes]:
    """Cut the text into blocks of whole rows. The first is small, for those who need no more."""
    while block := start or text.read(BLOCK) + next(_lines(text), ""):
        start = ""
        # After an odd number of quotes the cut may fall inside a cell, so look for its end.
        pieces, inside, room = [block], block.count('"') % 2, LIMITS["characters in a cell"]
        while inside and room > 0 and (line := next(_lines(text), "")):
            pieces.append(line)
            inside, room = (inside + line.count('"')) % 2, room - len(line)
        yield "".join(pieces).encode()


class _Body:
    """The data rows read so far, and the lines among them that were not rows."""

    def __init__(self, names: list[str], needed: list[str], separator: str, line: int) -> None:
        self.names, self.separator, self.next_line = names, separator, line
        self.parts: dict[str, list[Column]] = {name: [] for name in needed}
        self.line_parts = [np.empty(0, dtype=np.int32)]
        self.rows = 0
        self.remarks: dict[int, str] = {}

    def add(self, block: bytes) -> None:
        """Parse a block of whole rows."""
        odd: list[pyarrow.csv.InvalidRow] = []
        table = self._parse(block, odd)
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
        return np.fromiter(_record_starts(block.decode(), self.separator, first), np.int32)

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

    def finish(self) -> tuple[dict[str, Column], np.ndarray, list[Note]]:
        """Join the blocks, freeing each column's as it goes. Remarks must be below the table."""
        columns = {name: Column.join(self.parts.pop(name)) for name in list(self.parts)}
        lines = np.concatenate(self.line_parts)
        pa.default_memory_pool().release_unused()
        if not self.remarks:
            return columns, lines, []
        line, text = next(iter(self.remarks.items()))
        if not self.rows or any(c.filled()[c.codes[lines > line]].any() for c in columns.values()):
            raise self._ragged(line, 1, text)
        text = f"Text below the table is ignored: {listed(self.remarks.values(), 3)}."
        return columns, lines, [Note(level="warning", text=text)]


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
                    "Close or remove it."
                ) from error
        yield first + before
