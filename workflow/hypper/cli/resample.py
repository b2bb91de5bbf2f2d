"""`hypper resample`: write a resampled copy of a file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hypper.cli.display import print_notes, print_table
from hypper.cli.reading import reading_flags
from hypper.cli.writing import Out, Overwrite
from hypper.errors import UserError
from hypper.text import label, printable

if TYPE_CHECKING:
    from hypper.samplers.base import Draw, Sampler, Training
    from hypper.tables.grid import Grid
    from hypper.tables.options import ReadOptions
    from hypper.tables.reader import Table

_METHOD_HELP = "A sampler, such as importance, hypper, random_under, tomek, enn or smote."
_RATIO_HELP = "The rare class's size over the common one's, afterwards. By default they are equal."


@reading_flags()
def resample(
    file: Path,
    options: "ReadOptions",
    method: Annotated[str, typer.Option(metavar="NAME", help=_METHOD_HELP)],
    out: Out,
    ratio: Annotated[float | None, typer.Option(min=0, max=1, help=_RATIO_HELP)] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The random seed.")] = 0,
    overwrite: Overwrite = False,
) -> None:
    """Write the rows that a sampler keeps or makes, with their weights."""
    from hypper.samplers.base import Training
    from hypper.tables.reader import read_with_cells
    from hypper.tables.writing.destination import check_destination, record_own

    check_destination(out, file, overwrite)
    sampler = _sampler(method, ratio, seed)
    table, grid = read_with_cells(file, options.without_folds())
    print_notes(table.notes)
    training = Training.of(table.features, table.labels)
    try:
        draw = sampler.draw(training)
    except ValueError as error:
        raise UserError(f"{method} cannot resample {file}: {error}") from error
    weight = _write(draw, training, table, grid, out)
    record_own(out)
    _print_counts(draw, training, str(table.labels.name))
    use = "all 1" if draw.weights is None else "pass them to the model as sample weights"
    print(printable(f"Wrote {out}. The weights are in {weight!r}: {use}."))


def _sampler(method: str, ratio: float | None, seed: int) -> "Sampler":
    from hypper.samplers.cleaning import MixedENN, MixedTomekLinks
    from hypper.study.config.registry import default_sampler

    sampler = default_sampler(method, seed)
    if ratio is None:
        return sampler
    cleans = isinstance(sampler, MixedTomekLinks | MixedENN)
    if cleans or "sampling_strategy" not in sampler.get_params():
        raise UserError(f"{method} decides for itself how many rows to keep, so drop --ratio.")
    return sampler.set_params(sampling_strategy=ratio)


def _write(draw: "Draw", training: "Training", table: "Table", grid: "Grid", out: Path) -> str:
    import numpy as np
    import pandas as pd

    from hypper.tables.writing.excerpt import write_sample
    from hypper.tables.writing.synthetic import add_rows

    order = np.argsort(draw.rows, kind="stable")
    sample, weights = grid.take(draw.rows[order]), np.ones(len(draw.class_codes(training)))
    features = table.features.take(draw.rows[order])
    if draw.weights is not None:
        weights[: len(order)] = draw.weights[order]
    if draw.synthetic is not None and len(draw.synthetic):
        labels = training.classes.labels[draw.synthetic_classes].tolist()
        sample, new = add_rows(sample, draw.synthetic, labels, table, grid)
        features = pd.concat([features, new])
    return write_sample(sample, features, weights, table.schema, out)


def _print_counts(draw: "Draw", training: "Training", target: str) -> None:
    import numpy as np

    classes = training.classes
    kept, after = (
        np.bincount(codes, minlength=len(classes.labels))
        for codes in (classes.codes[np.unique(draw.rows)], draw.class_codes(training))
    )
    counts = zip(classes.labels, classes.counts, kept, after - kept, after, strict=True)
    rows = [(label(name), *(f"{n:,}" for n in numbers)) for name, *numbers in counts]
    print_table([target, "before", "kept", "added", "after"], rows, "<>>>>")
