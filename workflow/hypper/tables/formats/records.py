"""Formats that list their rows one by one, with typed cells: JSON, JSON lines, ARFF and KEEL."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa

from hypper.errors import UserError
from hypper.tables.column import TEXT
from hypper.tables.formats.streams import open_bytes
from hypper.tables.grid import Grid, Request
from hypper.tables.header import Header
from hypper.tables.schema import Layout

_NEXT_VALUE = re.compile(r"\S")
_ATTRIBUTE = re.compile(
    r"""^\s*@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(\{.*\}|[a-z]+).*""", re.I | re.M
)


def read_json(path: Path, request: Request) -> Grid:
    """Read a list of objects, one object to a line, or a table as pandas writes it."""
    with open_bytes(path, request.options.member) as stream:
        data = stream.read()
    try:
        values = list(_values(data.decode(request.options.encoding or json.detect_encoding(data))))
        records = [dict(_flat(record)) for record in _records(values)]
    except UnicodeError as error:
        raise UserError(f"{error}. Name the file's encoding with --encoding.") from error
    except (json.JSONDecodeError, RecursionError) as error:
        raise UserError(f"this is not valid JSON ({error}).") from error
    names = list({name: None for record in records for name in record})
    rows = [[record.get(name) for name in names] for record in records]
    grid = Grid.of_objects(Header(names), rows, request, Layout(format="json"))
    for position, name in enumerate(grid.typed_names):
        if any(isinstance(row[position], list) for row in rows):
            grid.stored_types[name] = pa.list_(TEXT)
    return grid


def _values(text: str) -> Iterator[Any]:
    decoder, end = json.JSONDecoder(), 0
    while start := _NEXT_VALUE.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        yield value


def _records(values: list[Any]) -> list[dict[str, Any]]:
    match values:
        case [list(rows)]:
            pass
        case [{"columns": list(names), "data": list(cells)}] if _all(cells, list):
            rows = [dict(zip(map(str, names), row, strict=False)) for row in cells]
        case [dict(columns)] if _are_columns(columns):
            cells = [c if isinstance(c, list) else c.values() for c in columns.values()]
            rows = [dict(zip(columns, row, strict=True)) for row in zip(*cells, strict=True)]
        case [dict(parts)] if len(found := [v for v in parts.values() if _all(v, dict)]) == 1:
            rows = found[0]
        case _:
            rows = values
    if not _all(rows, dict):
        raise UserError("the file holds no table. Give a list of objects, one for each row.")
    return rows


def _all(items: Any, kind: type) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(x, kind) for x in items)


def _are_columns(parts: dict[str, Any]) -> bool:
    """Tell whether every part lists plain values for the same rows, by position or row number."""
    first, *others = [*parts.values()] or [None]
    if isinstance(first, dict):
        numbered = all(key.isdigit() for key in first)
        return numbered and all(isinstance(o, dict) and list(o) == list(first) for o in others)
    lists = _all([*parts.values()], list) and not any(_all(part, dict) for part in parts.values())
    return lists and all(len(other) == len(first) for other in others)


def _flat(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def is_arff(lines: Sequence[str]) -> bool:
    """Tell whether a text's first lines are those of an ARFF or KEEL file."""
    stated = (line.strip().lower() for line in lines)
    return next((x for x in stated if x and x[0] != "%"), "").startswith("@relation")


def read_arff(text: str, request: Request, layout: Layout) -> Grid:
    """Read ARFF, and KEEL's dialect of it. Nominal attributes are categories."""
    import arff

    head, *body = re.split(r"(?im)^[ \t]*@data[ \t]*$", text, maxsplit=1)
    # The parser knows no dates, nor KEEL's ranges, @inputs, @outputs and <null>.
    kinds = [(name, _arff_type(kind)) for name, kind in _ATTRIBUTE.findall(head)]
    lines = ["@relation table", *(f"@attribute a{i} {kind}" for i, (_, kind) in enumerate(kinds))]
    lines += [""] * (head.count("\n") - len(lines))
    try:
        table = arff.loads("\n".join([*lines, "@data"]) + "".join(body).replace("<null>", "?"))
    except arff.ArffException as error:
        raise UserError(f"this is not valid ARFF ({error}).") from error
    header = Header([name.strip("'\"") for name, _ in kinds])
    grid = Grid.of_objects(header, table["data"], request, layout)
    nominal = [name for name, (_, kind) in zip(header.names, kinds, strict=True) if kind[0] == "{"]
    return replace(grid, stored_types=dict.fromkeys(nominal, pa.dictionary(pa.int32(), TEXT)))


def _arff_type(declared: str) -> str:
    if declared.startswith("{"):
        return declared
    return "numeric" if declared.lower() in ("numeric", "real", "integer") else "string"
