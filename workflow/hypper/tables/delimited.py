"""Reading CSV and its relatives, a block at a time."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from hypper.errors import UserError
from hypper.tables.column import Column
from hypper.tables.grid import Grid, Request
from hypper.tables.header import HEAD_ROWS, find_header
from hypper.tables.limits import LIMITS, check_limit
from hypper.tables.schema import Layout, Note, counted, listed
from hypper.tables.spelling import matches, tidy_name
from hypper.tables.streams import open_bytes

BLOCK = 1 << 24
SEPARATORS = ",;\t|"
# Offered every encoding it knows, the detector takes a lone é for Czech and € for Hebrew.
ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"),
    *("cp1252", "cp1251", "cp932", "gb18030", "cp949"),
]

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
        sample = next((block for block in blocks if not block.isascii() or b"\0" in block), None)
    if sample is None:
        return "utf-8"
    known = request.like.encoding if request.like else None
    candidates = [*ENCODINGS, known] if known else ENCODINGS
    encoding = chardet.detect(sample, include_encodings=candidates)["encoding"]
    if encoding is None:
        raise UserError(
            "this does not look like text. Tables are read by their ending: .xlsx, .parquet, "
            ".gz, .zip and so on. If it is text, name its encoding with --encoding."
        )
    return encoding.lower()


def _detect_separator(lines: Sequence[str], request: Request) -> str:
    from clevercsv import Sniffer

    start = next((i for i, line in enumerate(lines) if request.is_named_in(line)), 0)
    sample = "".join(lines[start : start + 30])[:_SAMPLE_CHARACTERS].replace("\0", "")
    known = request.like.separator if request.like else None
    # Only what the header holds can be the separator; the rest may be decimal commas.
    header = max((line for line in lines if request.is_named_in(line)), key=len, default=sample)
    candidates = [mark for mark in SEPARATORS + (known or "") if mark in header]
    dialect = Sniffer().sniff(sample, delimiters=candidates) if candidates else None
    # A table of one column has no separator, and the tab is the least likely to be in its cells.
    return (dialect and dialect.delimiter) or "\t"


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
    return Grid(typed_names, body.columns(), body.lines(), layout, notes=body.notes())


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

    def __init__(self, names: list[str], needed: list[str], separator: str, first_line: int):
        self.names, self.separator, self.first_line = names, separator, first_line
        self.parts: dict[str, list[Column]] = {name: [] for name in needed}
        self.rows = 0
        self.passed_over: list[int] = []
        self.remarks: dict[int, str] = {}

    def add(self, block: bytes) -> None:
        """Parse a block of whole rows."""
        odd: list[pyarrow.csv.InvalidRow] = []
        table = self._parse(block, odd)
        offset = self.first_line + self.rows + len(self.passed_over) - 1
        for row in odd:
            self._pass_over(row, offset + row.number)
        for name, cells in zip(table.column_names, table.columns, strict=True):
            if table.num_rows:
                self.parts[name].append(Column.of(cells.combine_chunks()))
        self.rows += table.num_rows
        check_limit("rows", self.rows)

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

    def _pass_over(self, row: pyarrow.csv.InvalidRow, line: int) -> None:
        """Accept a blank line or, for now, a remark; refuse any other row of the wrong width."""
        if tidy_name(row.text.replace(self.separator, "")):
            if row.actual_columns > 1 or "\n" in row.text:
                raise self._ragged(line, row.actual_columns, row.text)
            self.remarks[line] = row.text
        self.passed_over.append(line)

    def _ragged(self, line: int, fields: int, text: str) -> UserError:
        if "\n" in text:
            return _unclosed(line)
        return UserError(
            f"line {line} has {counted(fields, 'field')} where the table has {len(self.names)} "
            f"columns: {text[:80]!r}. Look for a missing or unquoted {self.separator!r}."
        )

    def lines(self) -> np.ndarray:
        """Number the rows as the file does."""
        end = self.first_line + self.rows + len(self.passed_over)
        every = np.arange(self.first_line, end, dtype=np.int32)
        return np.delete(every, np.array(self.passed_over, dtype=int) - self.first_line)

    def columns(self) -> dict[str, Column]:
        """Join the blocks, freeing each column's as it goes."""
        columns = {name: Column.join(self.parts.pop(name)) for name in list(self.parts)}
        for column in columns.values():
            self._check_quotes(column)
        if self.remarks:
            self._check_remarks_are_last(list(columns.values()))
        return columns

    def _check_quotes(self, column: Column) -> None:
        """Refuse a cell that holds whole rows, which is what an unclosed quote makes of them."""
        if len(self.names) > 1 and pc.any(pc.match_substring(column.values, "\n")).as_py():
            mark = f"\\x{ord(self.separator):02x}"
            fields = f"([^\\n{mark}]*{mark}){{{min(len(self.names) - 1, 50)}}}"
            swallowed = matches(column.values, f"\\n{fields}.*\\n({fields}|$)")
            if swallowed.any():
                raise _unclosed(self.lines()[column.first_row(swallowed)])

    def _check_remarks_are_last(self, columns: list[Column]) -> None:
        line, text = next(iter(self.remarks.items()))
        below = self.lines() > line
        if not self.rows or any(column.filled()[column.codes[below]].any() for column in columns):
            raise self._ragged(line, 1, text)

    def notes(self) -> list[Note]:
        """Report the remarks below the table."""
        if not self.remarks:
            return []
        text = f"Text below the table is ignored: {listed(self.remarks.values(), 3)}."
        return [Note(level="warning", text=text)]


def _unclosed(line: int) -> UserError:
    return UserError(f"line {line} opens a quote that it does not close. Close or remove it.")
