"""`hypper predict`: score a new file with a study's saved model."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hypper.cli.display import print_notes
from hypper.cli.reading import storage_flags
from hypper.cli.writing import Out, Overwrite
from hypper.errors import UserError
from hypper.text import counted, printable

if TYPE_CHECKING:
    from hypper.saved.model import StudyModel

_CELLS_AT_ONCE = 200_000
_TOP_HELP = "Write only this many rows, the riskiest first."
_REASONS_HELP = "Add this many columns that say what raises each row's risk."
_POSITIVE_HELP = "The class that --top and --reasons are about; by default the positive or rarest."
_TARGET_HELP = "The column of true labels to score against; by default the study's target, if any."
_STUDY_HELP = "The folder of a study, or of one saved model."
_EMPTY_HELP = "Go on when a column that was filled in training has no value in any row."


@storage_flags
def predict(
    study: Annotated[Path, typer.Argument(metavar="DIR", help=_STUDY_HELP)],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The rows to score.")],
    out: Out,
    overrides: dict[str, Any],
    top: Annotated[int | None, typer.Option(metavar="N", min=1, help=_TOP_HELP)] = None,
    reasons: Annotated[int, typer.Option(metavar="N", min=0, max=20, help=_REASONS_HELP)] = 0,
    positive: Annotated[str | None, typer.Option(metavar="LABEL", help=_POSITIVE_HELP)] = None,
    target: Annotated[str | None, typer.Option(metavar="COLUMN", help=_TARGET_HELP)] = None,
    overwrite: Overwrite = False,
    allow_empty: Annotated[bool, typer.Option("--allow-empty", help=_EMPTY_HELP)] = False,
) -> None:
    """Write each row of a file with its probability and its predicted label."""
    import numpy as np

    from hypper.cli.checkup import drift_notes, score_lines
    from hypper.saved.loading import find_model, load_study_model
    from hypper.study.cache.staleness import why_stale
    from hypper.tables.reader import labels_of, read_features_with_cells
    from hypper.tables.schema import Note
    from hypper.tables.writing.destination import check_destination, record_own
    from hypper.tables.writing.excerpt import write_beside

    folder = find_model(study)
    _refuse_study_files(out, folder)
    check_destination(out, file, overwrite)
    model = load_study_model(folder)
    place = _place(model, positive, top, reasons)
    schema, stale = model.schema, why_stale(folder)
    notes = [Note(level="warning", text=stale)] if stale else []
    features, rows = read_features_with_cells(
        file, schema, notes, allow_empty=allow_empty, **overrides
    )
    codes = labels_of(rows, schema, model.classes, notes, target)
    print_notes(notes + drift_notes(model, features))
    proba = model.predict_typed(features)
    listed = np.argsort(-proba[:, place], kind="stable")[:top] if top else None
    scores = [] if codes is None else score_lines(model, codes, proba, place, listed)
    if listed is not None:
        rows, proba = rows.take(listed), proba[listed]
        features = features.iloc[listed].reset_index(drop=True)
    added = {f"probability_{label}": proba[:, i] for i, label in enumerate(model.classes)}
    if len(model.classes) == 2 and place == 1:
        added = {"probability": proba[:, 1]}
    added["prediction"] = model.decide(proba)
    if reasons:
        added |= _reasons(model, features, place, reasons)
    names = write_beside(rows, features, added, schema, out)
    record_own(out)
    wrote = f"Wrote {counted(len(proba), 'row')} to {out}, with {', '.join(names)}."
    order = f" The likeliest to be {model.classes[place]!r} come first." * bool(top)
    print(*map(printable, [wrote + order, *scores]), sep="\n")


def _place(model: "StudyModel", positive: str | None, top: int | None, reasons: int) -> int:
    """Return the place of the class to list and explain, or refuse before any row is read."""
    if reasons and not hasattr(model, "explain"):
        raise UserError(
            "this model learnt from encoded columns, so its scores cannot be traced to the file's. "
            "Leave out --reasons, or make a model with `hypper fit`."
        )
    if positive is None and not top and not reasons:
        return 1
    try:
        return model.place_of(positive)
    except UserError as error:
        raise UserError(f"--positive: {error}") from None


def _reasons(model: "StudyModel", features: Any, place: int, most: int) -> dict[str, Any]:
    import numpy as np

    from hypper.saved.reasons import strongest

    step = max(1, _CELLS_AT_ONCE // features.shape[1])
    chunks = (features.iloc[start : start + step] for start in range(0, len(features), step))
    names = model.schema.names
    found = np.vstack([strongest(model.explain_typed(rows, place), names, most) for rows in chunks])
    return {f"reason_{number}": column for number, column in enumerate(found.T, 1)}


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
