"""Plain text for the terminal."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hypper.tables.schema import Note

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would act on."""
    return _CONTROL.sub(lambda found: found.group().encode("unicode_escape").decode(), text)


def shortened(text: str, most: int = 40) -> str:
    """Cut a long value down for a table."""
    return text if len(text) <= most else f"{text[: most - 3]}..."


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str) -> None:
    """Print aligned columns; `align` has a < or a > for each."""
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(_width, cells)) for cells in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(_pad, line, widths, align)).rstrip())


def print_notes(notes: Iterable["Note"]) -> None:
    """Print what the reader set aside or noticed, followed by a blank line if there was any."""
    lines = [
        f"{'WARNING' if note.level == 'warning' else 'Note'}"
        f"{f' [{note.column}]' if note.column else ''}: {note.text}"
        for note in notes
    ]
    if lines:
        print(*map(printable, lines), sep="\n", end="\n\n")


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def _pad(text: str, width: int, side: str) -> str:
    padding = " " * (width - _width(text))
    return text + padding if side == "<" else padding + text
