"""`hypper rank`: the features and the feature values that matter."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hypper.cli.display import print_notes, print_table
from hypper.cli.reading import reading_flags
from hypper.text import label, percent, printable

if TYPE_CHECKING:
    from hypper.tables.options import ReadOptions
    from hypper.tables.reader import Table


@reading_flags()
def rank(
    file: Path,
    options: "ReadOptions",
    top: Annotated[int, typer.Option(min=1, help="How many features and values to list.")] = 20,
) -> None:
    """List the features and the feature values by importance."""
    from hypper.tables.reader import read_table

    table = read_table(file, options.without_folds())
    print_notes(table.notes)
    _print_features(table, top)
    print()
    _print_values(table, top)


def _print_features(table: "Table", top: int) -> None:
    from hypper.selectors.overview import rank_features

    ranked = rank_features(table.features, table.labels, table.positive)
    print("Features, best first. Gain is what each adds to those above it, on held-out rows;")
    print("rating is the sum of its values' hypergraph ratings, whatever the others hold.")
    rows = [(r.feature, f"{r.gain:z.4f}", f"{r.rating:.4f}") for r in ranked[:top].itertuples()]
    print_table(["feature", "gain", "rating"], rows, "<>>")
    _print_rest(len(ranked) - top)


def _print_values(table: "Table", top: int) -> None:
    from hypper.selectors.overview import rank_values, smallest_class

    rare = table.positive or smallest_class(table.labels)
    ranked = rank_values(table.features, table.labels, rare)
    print(printable(f"Values, strongest first. Rate is the share of {rare!r},"), end=" ")
    print(f"which is {percent((table.labels == rare).mean())} overall;")
    print("a positive rating points to that class, a negative one away from it.")
    rows = [
        (r.feature, label(r.value), f"{r.rating:+.4f}", f"{r.rows:,}", percent(r.rate))
        for r in ranked[:top].itertuples()
    ]
    print_table(["feature", "value", "rating", "rows", "rate"], rows, "<<>>>")
    _print_rest(len(ranked) - top)


def _print_rest(hidden: int) -> None:
    if hidden > 0:
        print(f"... and {hidden:,} more; --top lists more of them.")
