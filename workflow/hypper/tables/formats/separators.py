"""Finding what divides a text table's fields, from its first lines."""

import csv
import re
from collections.abc import Sequence

from hypper.tables.grid import Request
from hypper.tables.header import count_named
from hypper.tables.options import WHITESPACE

SEPARATORS = ",;\t|"
_SAMPLE_CHARACTERS = 20_000
_ALIGNED_FIELD = re.compile(r'"(?:[^"]|"")*"|[^ \t\n]+')


def detect_separator(lines: Sequence[str], request: Request) -> str:
    naming = [i for i, line in enumerate(lines) if request.is_named_in(line)]
    sample = "".join(lines[min(naming, default=0) :][:30])[:_SAMPLE_CHARACTERS].replace("\0", "")
    known = request.like.separator if request.like else None
    # Only what the header holds can be the separator; the rest may be decimal commas.
    header = [lines[i] for i in naming] or [sample]
    marks = dict.fromkeys([*SEPARATORS, known or ","])
    candidates = [mark for mark in marks if any(mark in line for line in header)]

    def named_with(mark: str) -> int:
        rows = (parse_rows([lines[i]], mark, request)[0][0] for i in naming)
        most = 0
        for row in rows:
            if (most := max(most, count_named(row, request.wanted))) == len(request.wanted):
                break
        return most

    # With no candidate there is one column, and a tab is the least likely to be in its cells.
    named = {mark: named_with(mark) for mark in candidates or "\t"}
    if not any(named.values()) and _is_aligned(lines, named_with(WHITESPACE), bool(candidates)):
        return WHITESPACE
    candidates = [mark for mark, count in named.items() if count == max(named.values())]
    if len(candidates) == 1:
        return candidates[0]
    from clevercsv import Sniffer

    dialect = Sniffer().sniff(sample, delimiters=candidates)
    return (dialect and dialect.delimiter) or candidates[0]


def _is_aligned(lines: Sequence[str], named: int, other_marks: bool) -> bool:
    """Tell whether spaces cut the lines alike, give or take a title or R's shorter header."""
    widths = [width for line in lines if (width := len(_ALIGNED_FIELD.findall(line)))]
    even = len(set(widths[len(widths) // 2 :])) == 1 and widths[-1] > 1
    return even and (named > 0 or not other_marks)


def with_tabs(text: str) -> str:
    """Turn aligned columns into tab-separated ones, line for line."""
    return "\n".join("\t".join(_ALIGNED_FIELD.findall(line)) for line in text.split("\n"))


def parse_rows(
    lines: Sequence[str], separator: str, request: Request
) -> list[tuple[list[str], int]]:
    """Parse a few lines into rows, each with the number of the line that it ends on."""
    aligned = separator == WHITESPACE
    records = csv.reader(
        map(with_tabs, lines) if aligned else lines,
        delimiter="\t" if aligned else separator,
        skipinitialspace=separator != " ",
        quoting=csv.QUOTE_NONE if request.options.quotes is False else csv.QUOTE_MINIMAL,
    )
    return [(row, records.line_num) for row in records]
