"""`hypper predict`: score a new file with a study's saved model."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from hypper.cli.display import print_notes
from hypper.cli.reading import storage_flags
from hypper.cli.writing import Out, Overwrite
from hypper.errors import UserError
from hypper.text import counted, printable

_STUDY_HELP = "The folder of a study, or of one saved model."
_EMPTY_HELP = "Go on when a column that was filled in training has no value in any row."


@storage_flags
def predict(
    study: Annotated[Path, typer.Argument(metavar="DIR", help=_STUDY_HELP)],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The rows to score.")],
    out: Out,
    overrides: dict[str, Any],
    overwrite: Overwrite = False,
    allow_empty: Annotated[bool, typer.Option("--allow-empty", help=_EMPTY_HELP)] = False,
) -> None:
    """Write each row of a file with its probability and its predicted label."""
    from hypper.saved.loading import find_model, load_study_model
    from hypper.study.cache.staleness import why_stale
    from hypper.tables.reader import read_features_with_cells
    from hypper.tables.schema import Note
    from hypper.tables.writing.destination import check_destination, record_own
    from hypper.tables.writing.excerpt import write_beside

    folder = find_model(study)
    _refuse_study_files(out, folder)
    check_destination(out, file, overwrite)
    model = load_study_model(folder)
    schema, stale = model.schema, why_stale(folder)
    notes = [Note(level="warning", text=stale)] if stale else []
    features, rows = read_features_with_cells(
        file, schema, notes, allow_empty=allow_empty, **overrides
    )
    print_notes(notes)
    proba = model.predict_typed(features)
    added = {f"probability_{label}": proba[:, i] for i, label in enumerate(model.classes)}
    if len(model.classes) == 2:
        added = {"probability": proba[:, 1]}
    names = write_beside(rows, features, added | {"prediction": model.decide(proba)}, schema, out)
    record_own(out)
    print(printable(f"Wrote {counted(len(proba), 'row')} to {out}, with {', '.join(names)}."))


def _refuse_study_files(out: Path, model: Path) -> None:
    """Keep the study's training files and results, even from --overwrite."""
    from hypper.study.cache.locations import RESULTS, WORK
    from hypper.tables.writing.destination import is_among, is_own

    model, target = model.resolve(), out.resolve()
    if model.parent.parts[-2:] != (RESULTS, "model"):
        return
    study = model.parents[2]
    if is_among(out, _training_files(study)):
        raise UserError(f"{out} is the study's training file. Choose another name for the scores.")
    rebuilt = any(map(target.is_relative_to, (study / WORK, model.parent)))
    if rebuilt or (target.is_relative_to(study / RESULTS) and target.exists() and not is_own(out)):
        raise UserError(f"{out} is among the study's own files. Choose another name.")


def _training_files(study: Path) -> list[Path]:
    from hypper.study.config.schema import read_yaml
    from hypper.study.run.config_file import CONFIG

    # A config that is gone or broken does not keep the model from scoring.
    with suppress(OSError, UserError, AttributeError, TypeError):
        entries = read_yaml(study / CONFIG).get("dataset_catalogue", {}).values()
        return [study / Path(entry["path"]).expanduser() for entry in entries if "path" in entry]
    return []
