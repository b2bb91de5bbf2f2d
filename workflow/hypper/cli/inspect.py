"""`hypper inspect`: what was read, and each decision behind it."""

from pathlib import Path
from typing import TYPE_CHECKING

from hypper.cli.display import print_notes, print_table
from hypper.cli.reading import reading_flags
from hypper.text import counted, label, percent, printable

if TYPE_CHECKING:
    import pandas as pd

    from hypper.tables.options import ReadOptions
    from hypper.tables.reader import Table
    from hypper.tables.schema import ColumnSchema, Layout


@reading_flags()
def inspect(file: Path, options: "ReadOptions") -> None:
    """Show what was read: rows, classes, each column's type, and warnings."""
    from hypper.tables.reader import read_table

    table = read_table(file, options)
    rows, features = table.features.shape
    print(printable(f"{file.name}: {counted(rows, 'row')}, {counted(features, 'feature')}"))
    print(printable(f"Read as {_layout(table.schema.layout)}"), end="\n\n")
    print_notes(table.notes)
    _print_classes(table)
    print_table(
        ["column", "type", "missing", "distinct", "values"],
        [_describe(table.features[column.name], column) for column in table.schema.columns],
        "<<>><",
    )
    _print_roles(table)


def _layout(layout: "Layout") -> str:
    stored = {
        "text": f"{layout.encoding} text, separated by {layout.separator!r}",
        "workbook": f"a workbook, sheet {layout.sheet!r}",
        "parquet": "Parquet",
        "feather": "Feather",
        "stata": "Stata",
    }.get(layout.format, layout.format.upper())
    return stored + (f", header on line {layout.header_line}" if layout.header_line else "")


def _print_classes(table: "Table") -> None:
    counts = table.labels.value_counts()
    rows = [
        (
            label(name),
            f"{n:,}",
            percent(n / counts.sum()),
            "positive" * (name == table.positive),
        )
        for name, n in counts.items()
    ]
    print_table([str(table.labels.name), "rows", "share", ""], rows, "<>><")
    print()


def _describe(values: "pd.Series", column: "ColumnSchema") -> list[str]:
    counts = [f"{values.isna().sum():,}", f"{values.nunique():,}"]
    return [column.name, column.kind, *counts, _summary(values, column)]


def _summary(values: "pd.Series", column: "ColumnSchema") -> str:
    from hypper.graph.tokens import tokens_of

    if column.kind == "text":
        return label(values.dropna().iloc[0], 60)
    if column.kind == "tags":
        values = values.dropna().map(lambda cell: tokens_of(cell, "tags")).explode()
    if column.kind not in ("number", "date"):
        counts = values.value_counts().sort_index().sort_values(ascending=False, kind="stable")
        shown = [label(str(value), 24) for value in counts.index[:4]]
        return ", ".join(shown + ["..."] * (len(counts) > 4))
    decisions = [
        *[f"unit {column.unit}"] * bool(column.unit),
        *["decimal comma"] * (column.decimal == ","),
        *["day first" if column.day_first else "month first"] * (column.day_first is not None),
    ]
    return _range(values) + (f" ({', '.join(decisions)})" if decisions else "")


def _range(values: "pd.Series") -> str:
    ends = values.min(), values.max()
    if values.dtype.kind == "M":
        return " to ".join(str(end).removesuffix(" 00:00:00") for end in ends)
    return " to ".join(f"{end:.12g}" for end in ends)


def _print_roles(table: "Table") -> None:
    lines = []
    if table.groups is not None:
        lines.append(f"Folds by group: {table.groups.name}, {table.groups.nunique():,} groups")
    if table.entities is not None:
        lines.append(f"Repeats: {table.entities.name}, {table.entities.nunique():,} values")
    if table.times is not None:
        lines.append(f"Folds in time order: {table.times.name}, {_range(table.times)}")
    if dropped := table.schema.options.drop:
        lines.append(f"Dropped: {', '.join(dropped)}")
    if lines:
        print("", *map(printable, lines), sep="\n")
