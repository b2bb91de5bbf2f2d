"""Finding the row that names the columns, and the columns that the user names."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from hypper.errors import UserError, unknown
from hypper.tables.limits import check_limit
from hypper.tables.options import ReadOptions
from hypper.tables.spelling import fold_name, tidy_name

HEAD_ROWS = 100

Row = Sequence[str]

_NUMBER = re.compile(r"\s*[-+]?[\d.,]*\d\s*")
_NO_HEADER = " If the file has no header, give --no-header: its columns are column_1 and so on."


@dataclass(frozen=True)
class Header:
    """The column names as typed, and how many rows come before the data."""

    typed: list[str]
    rows_above: int = 0
    advice: str = ""  # added to the complaint about an unknown column

    @property
    def names(self) -> list[str]:
        """Tidy, distinct, non-empty names."""
        names = [tidy_name(name) or f"column_{i}" for i, name in enumerate(self.typed, 1)]
        taken, seen = set(names), Counter[str]()
        for position, name in enumerate(names):
            seen[name] += 1
            if seen[name] > 1:
                while (numbered := f"{name} ({seen[name]})") in taken:
                    seen[name] += 1
                names[position] = numbered
        return names


def count_named(row: Row, wanted: Sequence[str]) -> int:
    """Count the wanted names that a row holds."""
    return len({fold_name(cell) for cell in row} & {fold_name(name) for name in wanted})


def find_header(rows: Sequence[Row], wanted: Sequence[str], options: ReadOptions) -> Header:
    """Pick the header among a file's first rows: the one that names the wanted columns."""
    filled = [sum(bool(tidy_name(cell)) for cell in row) for row in rows]
    if not any(filled):
        raise UserError("the file is empty.")
    check_limit("columns", max(map(len, rows)))
    named = [count_named(row, wanted) for row in rows]
    if (options.columns or not options.header) and 2 * named[0] <= len(wanted):
        first = next(row for row, count in zip(rows, filled, strict=True) if count)
        return Header(_given_names(len(first), wanted, options), 0)
    candidates = [i for i, count in enumerate(named) if count == max(named)]
    position = _first_full(candidates, filled)
    # A word that recurs from row to row below a full row is a value, as in `--target yes`.
    recurs = len({tuple(rows[i]) for i in candidates if i >= position}) > 1
    if recurs and max(filled[:position], default=0) >= filled[position]:
        position = _first_full(range(position), filled)
    row, below = list(rows[position]), rows[position + 1 :]
    advice = _NO_HEADER if not max(named) and _is_like_data(row, below) else ""
    return Header(_fit_width(row, below), position + 1, advice)


def _is_like_data(row: Row, below: Sequence[Row]) -> bool:
    """Tell whether a row holds a number, or a value that its column holds again."""
    cells = {(i, cell) for other in below for i, cell in enumerate(other) if cell}
    return any(_NUMBER.fullmatch(cell) or (i, cell) in cells for i, cell in enumerate(row))


def lacks_row_names(header: Header, data: Sequence[Row]) -> bool:
    """Tell whether each row starts with a name of its own that has no header cell, as R writes."""
    data = [row for row in data if row]
    wider = {len(row) for row in data} == {len(header.typed) + 1}
    return wider and len({row[0] for row in data}) == len(data)


def _first_full(candidates: Sequence[int], filled: Sequence[int]) -> int:
    """Pass over titles and rows of group names, which may hold a name but little else."""
    fullest = max(filled[i] for i in candidates)
    # A header may be one short of the data rows, since an index column often has no name.
    return next(i for i in candidates if filled[i] >= fullest - (fullest > 2))


def _given_names(width: int, wanted: Sequence[str], options: ReadOptions) -> list[str]:
    if not options.columns:
        return [""] * width
    names = options.columns
    if width == len(names) - 1 and options.target not in wanted:
        names = [name for name in names if name != options.target]
    if width != len(names):
        raise UserError(f"{len(names)} column names are given, but the rows have {width} fields.")
    return names


def _fit_width(names: list[str], data: Sequence[Row]) -> list[str]:
    """Allow for a closing separator on the header alone, or on the data rows alone."""
    widths = Counter(len(row) for row in data if row)
    width = widths.most_common(1)[0][0] if widths else len(names)
    spare = names[width:] + [cell for row in data for cell in row[len(names) :]]
    if any(map(tidy_name, spare)):
        return names
    return (names + [""] * width)[:width]


def match_column(name: str, names: Sequence[str]) -> str | None:
    """Find the column of this name, or else the only one that has it in another letter case."""
    if name in names:
        return name
    alike = [other for other in names if fold_name(other) == fold_name(name)]
    return alike[0] if len(alike) == 1 else None


def resolve_columns(options: ReadOptions, names: Sequence[str], advice: str = "") -> ReadOptions:
    """Respell every column in the options as the file does, and refuse unknown ones."""

    def resolve(name: str) -> str:
        if (found := match_column(name, names)) is None:
            raise UserError(unknown("column", name, names) + advice)
        return found

    resolved = options.model_copy(
        update={
            "target": resolve(options.target),
            "group": options.group and resolve(options.group),
            "time": options.time and resolve(options.time),
            "types": {resolve(name): kind for name, kind in options.types.items()},
            "drop": [resolve(name) for name in options.drop],
            "keep": [resolve(name) for name in options.keep],
        }
    )
    _check_roles(resolved, names)
    return resolved


def _check_roles(options: ReadOptions, names: Sequence[str]) -> None:
    target = options.target
    if f"{target} (2)" in names:
        raise UserError(f"two columns are named {target!r}. Rename the one that is not the target.")
    if target in (options.group, options.time, *options.drop, *options.keep):
        raise UserError(f"{target!r} is the target, so it cannot be group, time, drop or keep too.")
    if both := set(options.drop) & set(options.keep):
        raise UserError(f"{min(both)!r} is both dropped and kept.")
