"""Finding a saved model and reading it, whichever format it has."""

from pathlib import Path
from typing import Any

from hypper.classifiers.saving import MANIFEST, read_manifest, restore
from hypper.errors import UserError
from hypper.frames.quantities import DATES, NUMBER
from hypper.saved.model import StudyModel
from hypper.tables.options import Kind, ReadOptions
from hypper.tables.schema import ColumnSchema, Layout, Schema


def load(folder: str | Path) -> Any:
    """Read a saved model. Nothing is unpickled, and only hypper's own classes are built.

    Parameters
    ----------
    folder : path
        What an estimator's `save` wrote, a study's folder, or one model's folder in a study.

    Returns
    -------
    classifier
        The estimator that was saved. A study's is a `StudyModel`: it takes frames as pandas
        reads them, applies the study's calibration and threshold, and holds the recommended
        recipe as its `estimator`.

    Raises
    ------
    UserError
        If a file is missing or damaged. The message names it.
    """
    folder = find_model(Path(folder))
    if (manifest := read_manifest(folder))["format_version"] == 1:
        from hypper.saved.format1 import migrate

        return migrate(folder, manifest)
    return restore(folder)


def find_model(folder: Path) -> Path:
    """Return the folder itself if it holds a model, or else the one model of a study."""
    found = [*folder.glob(MANIFEST)] or sorted(folder.glob(f"results/model/*/{MANIFEST}"))
    if not found:
        raise UserError(f"{folder} has no saved model. `hypper run` makes one, as does save_model.")
    if len(found) > 1:
        folders = ", ".join(str(path.parent) for path in found)
        raise UserError(f"{folder} has several models. Name one of them: {folders}.")
    return found[0].parent


def load_study_model(folder: Path) -> StudyModel:
    """Read a model to score a file with. One that was saved from Python is given a schema."""
    model = load(folder)
    if isinstance(model, StudyModel):
        return model
    if not hasattr(model, "feature_names_in_"):
        raise UserError(f"the model in {folder} knows no column names, so it cannot score a file.")
    known = zip(model.feature_names_in_, model._training_columns._columns, strict=True)
    schema = Schema(
        options=ReadOptions.model_validate({"target": "target", "merge_spellings": False}),
        layout=Layout(format="parquet"),
        columns=[ColumnSchema(name=name, kind=_kind(column)) for name, column in known],
    )
    classes = [str(label) for label in model.classes_]
    threshold = getattr(model, "threshold_", None)
    if threshold is not None and model.positive_class_ == model.classes_[0]:
        return _PositiveFirst(model, schema, classes[::-1], threshold=threshold)
    return StudyModel(model, schema, classes, threshold=threshold)


class _PositiveFirst(StudyModel):
    """Wraps an estimator whose positive class is the first of its two."""

    def predict_typed(self, features: Any) -> Any:
        return super().predict_typed(features)[:, ::-1]


def _kind(column: Any) -> Kind:
    """The estimator itself converts what is left as text."""
    if column.kind == DATES[0]:
        return "date"
    if column.kind == NUMBER:
        return "number"
    return "boolean" if column.dtype.kind == "b" else "category"
