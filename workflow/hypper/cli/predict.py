"""`hypper predict`: score a new file with a study's saved model."""

from pathlib import Path
from typing import Annotated

import typer

from hypper.cli.display import print_notes, printable
from hypper.errors import UserError

_STUDY_HELP = "The folder of a study, or of one saved model."
_OUT_HELP = "A .csv, .tsv, .parquet or .xlsx file."


def predict(
    study: Annotated[Path, typer.Argument(metavar="DIR", help=_STUDY_HELP)],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The rows to score.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help=_OUT_HELP)],
) -> None:
    """Write each row of a file with its probability and its predicted label."""
    import pandas as pd

    from hypper.study.saved import SavedModel
    from hypper.tables.reader import read_features
    from hypper.tables.schema import Note, Schema
    from hypper.tables.writer import check_destination, write_table

    check_destination(out, file)
    model = SavedModel.load(_model_folder(study))
    notes: list[Note] = []
    features = read_features(file, Schema.model_validate(model.schema).only(model.features), notes)
    print_notes(notes)
    proba = model.predict_proba(features)
    names = [f"probability_{label}" for label in model.classes]
    scores = (
        {"probability": proba[:, 1]} if len(names) == 2 else dict(zip(names, proba.T, strict=True))
    )
    write_table(pd.DataFrame(scores | {"prediction": model.decide(proba)}), out)
    print(printable(f"Wrote {len(proba):,} rows to {out}."))


def _model_folder(study: Path) -> Path:
    from hypper.study.locations import RESULTS
    from hypper.study.saved import MANIFEST

    found = [*study.glob(MANIFEST)] or sorted(study.glob(f"{RESULTS}/model/*/{MANIFEST}"))
    if not found:
        raise UserError(f"{study} has no saved model. `hypper run` makes one, as does save_model.")
    if len(found) > 1:
        folders = ", ".join(str(path.parent) for path in found)
        raise UserError(f"{study} has several models. Name one of them: {folders}.")
    return found[0].parent
