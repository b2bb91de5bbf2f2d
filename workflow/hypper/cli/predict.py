"""`hypper predict`: score a new file with a study's saved model."""

from pathlib import Path
from typing import Annotated

import typer

from hypper.cli.display import print_notes
from hypper.errors import UserError
from hypper.text import printable

_STUDY_HELP = "The folder of a study, or of one saved model."
_OUT_HELP = "A .csv, .tsv, .parquet or .xlsx file."


def predict(
    study: Annotated[Path, typer.Argument(metavar="DIR", help=_STUDY_HELP)],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The rows to score.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help=_OUT_HELP)],
) -> None:
    """Write each row of a file with its probability and its predicted label."""
    from hypper.study.saved import SavedModel
    from hypper.tables.reader import read_features_with_cells
    from hypper.tables.schema import Note, Schema
    from hypper.tables.writing.excerpt import write_beside
    from hypper.tables.writing.writer import check_destination

    check_destination(out, file)
    model = SavedModel.load(_model_folder(study))
    schema = Schema.model_validate(model.schema).only(model.features)
    notes: list[Note] = []
    features, rows = read_features_with_cells(file, schema, notes)
    print_notes(notes)
    proba = model.predict_proba(features)
    added = {f"probability_{label}": proba[:, i] for i, label in enumerate(model.classes)}
    if model.threshold is not None:
        added = {"probability": proba[:, 1]}
    names = write_beside(rows, added | {"prediction": model.decide(proba)}, schema, out)
    print(printable(f"Wrote {len(proba):,} rows to {out}, with {', '.join(names)}."))


def _model_folder(study: Path) -> Path:
    from hypper.study.cache.locations import RESULTS
    from hypper.study.saved import MANIFEST

    found = [*study.glob(MANIFEST)] or sorted(study.glob(f"{RESULTS}/model/*/{MANIFEST}"))
    if not found:
        raise UserError(f"{study} has no saved model. `hypper run` makes one, as does save_model.")
    if len(found) > 1:
        folders = ", ".join(str(path.parent) for path in found)
        raise UserError(f"{study} has several models. Name one of them: {folders}.")
    return found[0].parent
