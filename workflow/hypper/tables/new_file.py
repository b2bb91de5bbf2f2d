"""The steps in reading a new file by a training file's schema."""

from typing import Any

import pandas as pd

from hypper.tables.grid import Grid, Request
from hypper.tables.header import match_column
from hypper.tables.options import ReadOptions
from hypper.tables.schema import Note, Schema, on_lines
from hypper.tables.spelling import garbled, matches
from hypper.tables.typing.apply import Applier


def request_like(schema: Schema, overrides: dict[str, Any]) -> Request:
    """Keep the options that describe the data, and forget those of the training file alone."""
    kept = schema.options.model_dump(include={"target", "merge_spellings", "header", "columns"})
    if overrides.get("header") is not None:
        kept["columns"] = [] if overrides["header"] else schema.file_columns or kept["columns"]
    missing = [*schema.options.missing, *overrides.get("missing", [])]
    options = ReadOptions.model_validate(kept | overrides | {"missing": missing})
    return Request(options, schema.names, like=schema.layout, first_version=schema.version == 1)


def convert_features(
    grid: Grid, request: Request, schema: Schema, allow_empty: bool, notes: list[Note] | None
) -> pd.DataFrame:
    """Convert the model's columns, adding what the user should know to `notes`."""
    applier = Applier(grid, request.options, schema.layout, allow_empty, [*grid.notes])
    names = list(grid.columns)
    values = {c.name: applier.apply(str(match_column(c.name, names)), c) for c in schema.columns}
    features = pd.DataFrame(values, index=pd.RangeIndex(len(grid.lines)), copy=False)
    if len(values) > 1 and len(lines := grid.lines[features.isna().all(axis=1)]):
        text = f"None of the model's columns has a value on {on_lines(lines)}."
        applier.notes.append(Note(level="warning", text=text))
    if notes is not None:
        notes += applier.notes
    return features


def confirms_encoding(grid: Grid, schema: Schema) -> bool:
    """Tell whether a guess spelt some accented value as the training file did, and garbled none."""
    known = {level for column in schema.columns for level in column.levels if not level.isascii()}
    texts = [c.tidy.filter(matches(c.tidy, r"[^\x00-\x7f]")) for c in grid.columns.values()]
    spelt_alike = any(known.intersection(text.to_pylist()) for text in texts)
    return spelt_alike and not any(garbled(text).any() for text in texts)
