"""Finding a saved model and reading it, whichever format it has."""

from pathlib import Path
from typing import Any

import numpy as np

from hypper.classifiers.saving import MANIFEST, read_manifest, restore
from hypper.errors import UserError
from hypper.frames.quantities import DATES, NUMBER
from hypper.saved.model import StudyModel, rarest_place
from hypper.tables.options import Kind, ReadOptions
from hypper.tables.schema import VERSION, ColumnSchema, Layout, Schema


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
        raise UserError(f"{folder} has no saved model. `hypper fit` and `hypper run` make one.")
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
        version=VERSION,
        options=ReadOptions.model_validate(
            {"target": getattr(model, "_target_name", None) or "target"}
        ),
        layout=Layout(format="parquet"),
        columns=[_column_schema(name, column) for name, column in known],
    )
    classes = [str(label) for label in model.classes_]
    if len(classes) == 2 and rarest_place(model) == 0:
        classes.reverse()
    about = {"ap": getattr(model, "expected_ap_", None)}
    about["ap_interval"] = getattr(model, "expected_ap_interval_", None)
    return _FromPython(model, schema, classes, None, getattr(model, "threshold_", None), about)


class _FromPython(StudyModel):
    """Wraps an estimator that was fitted to the labels themselves."""

    @property
    def _order(self) -> np.ndarray:
        labels = [str(label) for label in self.estimator.classes_]
        return np.array([labels.index(label) for label in self.classes])


def _column_schema(name: str, column: Any) -> ColumnSchema:
    """The estimator itself converts what is left as text, such as durations and intervals."""
    kinds: dict[str, Kind] = {DATES[0]: "date", NUMBER: "number"}
    kind = kinds.get(column.kind, "boolean" if column.dtype.kind == "b" else "category")
    is_listed = column.has_all_levels and column.levels.values.inferred_type == "string"
    levels = list(column.levels.values) if is_listed else []
    return ColumnSchema(name=name, kind=kind, levels=levels, empty=column.missing_share)
