"""The one reader behind the commands and the pipeline."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hypper.errors import UserError, unknown
from hypper.tables.formats.cells import read_grid, without_descriptions
from hypper.tables.formats.columnar import from_frame
from hypper.tables.grid import Grid, Request
from hypper.tables.header import match_column, resolve_columns
from hypper.tables.new_file import confirms_encoding, convert_features, request_like
from hypper.tables.options import ReadOptions
from hypper.tables.schema import VERSION, ColumnSchema, Note, Schema, listed, on_lines
from hypper.tables.structure import as_periods, find_copies, find_entities, find_time
from hypper.tables.typing.convert import Converter
from hypper.tables.typing.labels import choose_positive, known_labels, read_labels
from hypper.tables.typing.screening import screen
from hypper.text import counted


@dataclass(frozen=True)
class Table:
    """A labelled table, typed and ready for a study.

    Attributes
    ----------
    features : DataFrame
        Categories, booleans, numbers and dates, and tags and text as `str`, on a RangeIndex.
    labels : Series
        Each row's class, as categories of text.
    positive : str or None
        The label of interest; None when there are more than two classes.
    groups, times : Series or None
        The columns that decide the folds. A time that the reader chose is a feature too, and
        has the earliest time where the feature has a gap.
    schema : Schema
        How to read a new file in the same way.
    notes : list of Note
        What was set aside, left out or merged; the warnings come first.
    entities : Series or None
        A repeating customer or device that the reader found. Missing where a row has none.
    copies : ndarray or None
        A number for each row, which its copies share. None if no row has one.
    """

    features: pd.DataFrame
    labels: pd.Series
    positive: str | None
    groups: pd.Series | None
    times: pd.Series | None
    schema: Schema
    notes: list[Note]
    entities: pd.Series | None = None
    copies: np.ndarray | None = None


def read_table(path: str | Path, options: ReadOptions) -> Table:
    """Read a file of any supported format into a labelled table.

    Raises
    ------
    UserError
        If the file is unreadable or ambiguous. The message names the cause.
    """
    return _read(Path(path), Request(options, [options.target]))[0]


def read_with_cells(path: str | Path, options: ReadOptions) -> tuple[Table, Grid]:
    """Read a table together with the text of its rows, in all of the file's columns."""
    return _read(Path(path), Request(options, [options.target], every_column=True))


def check_columns(path: str | Path, options: ReadOptions) -> None:
    """Raise UserError if the top of the file lacks a column that the options name."""
    with _naming(path):
        read_grid(Path(path), Request(options.model_copy(update={"head": 1}), [options.target]))


def read_features(
    path: str | Path,
    schema: Schema,
    notes: list[Note] | None = None,
    *,
    allow_empty: bool = False,
    **overrides: Any,
) -> pd.DataFrame:
    """Read a new file's features with the types and spellings of the training file.

    A row's values depend on that row, the schema and the overrides alone.

    Parameters
    ----------
    path : path
        In any supported format. It needs no target, and may have further columns.
    schema : Schema
        The training table's.
    notes : list, optional
        Receives warnings about unseen values and unreadable cells.
    allow_empty : bool, default False
        Go on when a column that was filled in training has no value in any row.
    **overrides
        Fields of `ReadOptions` that say how this file is stored, such as `decimal` or `sheet`.

    Returns
    -------
    DataFrame
        One row for each data row, in order. Unseen categories follow the known ones.

    Raises
    ------
    UserError
        If a column is missing, or a cell is ambiguous or unlike the training file's.
    """
    return read_features_with_cells(path, schema, notes, allow_empty=allow_empty, **overrides)[0]


def read_features_with_cells(
    path: str | Path,
    schema: Schema,
    notes: list[Note] | None = None,
    *,
    allow_empty: bool = False,
    **overrides: Any,
) -> tuple[pd.DataFrame, Grid]:
    """Read a new file's features together with the text of its rows, in all of its columns."""
    request = replace(request_like(schema, overrides), every_column=True)
    with _naming(path):
        grid = read_grid(Path(path), request)
        _require_rows(grid)
        features = convert_features(grid, request, schema, allow_empty, notes)
    if grid.layout.guessed and not schema.layout.guessed and confirms_encoding(grid, schema):
        grid.layout.guessed = False
    return features, grid


def labels_of(
    rows: Grid, schema: Schema, classes: list[str], notes: list[Note], target: str | None = None
) -> np.ndarray | None:
    """Return each new row's place in `classes`, -1 if it has no label, or None without a target."""
    name = match_column(target or schema.options.target, list(rows.columns))
    if target and name is None:
        raise UserError(unknown("column", target, list(rows.columns)))
    if name is None or name in schema.names:
        return None
    return known_labels(rows.columns[name], schema.options, classes, notes)


def read_frame(
    frame: pd.DataFrame, schema: Schema, notes: list[Note] | None = None
) -> pd.DataFrame:
    """Read a frame's features as `read_features` would read the Parquet file of it.

    A column with no value is reported in `notes`, and does not stop the reading.
    """
    request = request_like(schema, {})
    return convert_features(from_frame(frame, request), request, schema, True, notes)


@contextmanager
def _naming(path: str | Path) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def _require_rows(grid: Grid) -> None:
    if not len(grid.lines):
        raise UserError("there are no data rows below the header.")


def _read(path: Path, request: Request) -> tuple[Table, Grid]:
    with _naming(path):
        grid = read_grid(path, request)
        options = resolve_columns(request.options, list(grid.typed_names))
        _require_rows(grid)
        notes = [*grid.notes]
        grid = without_descriptions(grid, options.target, notes)
        labels = read_labels(grid.columns[options.target], options, grid.layout.guessed, notes)
        usable = _usable_rows(grid, labels, options, notes)
        labels, positive = choose_positive(labels[usable], options, notes)
        grid = grid.take(usable)
        if options.sample:
            sampled = _stratified_sample(labels.codes, options.sample)
            grid, labels = grid.take(sampled), labels[sampled]
        groups = _groups(grid, options, options.group) if options.group else None
        times = _times(grid, options, options.time) if options.time else None
        # The converter frees columns as it goes, so it gets a copy if the caller wants them.
        own = replace(grid, columns=dict(grid.columns)) if request.every_column else grid
        features, columns, left_out = _features(Converter(own, options, notes), labels.codes)
    entities = copies = None
    if options.screen and not options.group:
        copies = find_copies(features, labels.codes, notes)
        if options.auto_group:
            entities = find_entities(dict(features) | left_out, labels.codes, copies, notes)
        if options.auto_time and not options.time:
            times = find_time(features, labels.codes, notes)
    if not options.header:
        # Without the names, a new file that lacks the target would have its columns shifted.
        options.columns = list(grid.typed_names)
    schema = Schema(
        version=VERSION,
        options=options,
        layout=grid.layout,
        columns=columns,
        file_columns=list(grid.typed_names),
    )
    notes.sort(key=lambda note: note.level != "warning")
    target = pd.Series(labels, name=options.target)
    return Table(features, target, positive, groups, times, schema, notes, entities, copies), grid


def _usable_rows(
    grid: Grid, labels: pd.Categorical, options: ReadOptions, notes: list[Note]
) -> np.ndarray:
    """Mark the rows that have a label and, where the folds need them, a group and a time."""
    present = {("label", options.target): labels.codes >= 0}
    if options.group:
        present["group", options.group] = _groups(grid, options, options.group).notna().to_numpy()
    if options.time:
        present["time", options.time] = _times(grid, options, options.time).notna().to_numpy()
    usable = np.ones(len(labels), dtype=bool)
    for (role, name), marked in present.items():
        if not marked.any():
            raise UserError(f"the {role} column {name!r} is empty.")
        if len(lines := grid.lines[usable & ~marked]):
            text = f"Set aside {counted(len(lines), 'row')} with no {role} ({on_lines(lines)})."
            notes.append(Note(level="warning", column=name, text=text))
        usable &= marked
    return usable


def _stratified_sample(classes: np.ndarray, share: float) -> np.ndarray:
    random = np.random.default_rng(0)
    kept = np.zeros(len(classes), dtype=bool)
    for code in range(classes.max() + 1):
        rows = np.flatnonzero(classes == code)
        kept[random.permutation(rows)[: max(1, round(share * len(rows)))]] = True
    return kept


def _groups(grid: Grid, options: ReadOptions, name: str) -> pd.Series:
    as_text = options.model_copy(update={"types": {name: "category"}})
    return pd.Series(Converter(grid, as_text).learn(name)[0], name=name)


def _times(grid: Grid, options: ReadOptions, name: str) -> pd.Series:
    values, schema = Converter(grid, options).learn(name)
    times = pd.Series(values, name=name)
    if schema.kind in ("date", "number"):
        return times
    if (periods := as_periods(times)) is None:
        raise UserError(
            f"the time column {name!r} holds neither dates nor numbers, but values such as "
            f"{listed(pd.unique(values)[:3].tolist())}. If it does, name its type with --type."
        )
    return periods


def _features(
    converter: Converter, classes: np.ndarray
) -> tuple[pd.DataFrame, list[ColumnSchema], dict[str, pd.Series]]:
    """Return the features, how each was read, and the columns that the screen left out."""
    options, notes = converter.options, converter.notes
    reserved = {options.target, options.group, options.time, *options.drop} - set(options.keep)
    features, columns, left_out, reasons = {}, [], {}, []
    for name in [name for name in converter.grid.columns if name not in reserved]:
        earlier = len(notes)
        values, schema = converter.learn(name)
        values = pd.Series(values, name=name, copy=False)
        converter.release(name)
        screened = options.screen and name not in options.keep
        if values.isna().all():
            # A closing separator on each line makes a column that nobody meant.
            if converter.grid.typed_names[name].strip():
                notes.append(Note(level="warning", column=name, text="Set aside: it is empty."))
        elif screened and (reason := screen(schema, values, classes)):
            text = f"Left out: {reason}. --keep puts it back."
            notes[earlier:] = [Note(level="warning", column=name, text=text)]
            left_out[name] = values
            reasons.append(f"{name!r} is left out, as {reason}; --keep puts it back.")
        else:
            features[name] = values
            columns.append(schema)
    if not features:
        raise UserError(" ".join(["no column is left to learn from.", *reasons[:5]]))
    return pd.DataFrame(features, copy=False), columns, left_out
