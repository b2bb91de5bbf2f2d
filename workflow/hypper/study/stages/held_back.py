"""The file that a user holds back, as a sample to score the saved model on."""

import numpy as np
import pandas as pd

from hypper.errors import UserError
from hypper.saved.model import StudyModel
from hypper.study.stages.evidence import Sample, check_scorable, predict_plainly
from hypper.study.stages.parts import Part
from hypper.tables.reader import labels_of, read_features_with_cells
from hypper.tables.schema import Note, Schema
from hypper.text import counted

# What was said of how the training file is written holds for the test file too.
_SHARED_OPTIONS = {"decimal", "day_first", "encoding", "separator", "quotes", "skip"}
# Fewer training rows than this share of a test file hardly move its score.
_HARMLESS_OVERLAP = 0.01


def read_test_file(
    path: str, schema: Schema, model: StudyModel, training: Part, notes: list[Note]
) -> Sample:
    """Predict the file's labelled rows, less any that were copied from the training file."""
    given = schema.options.model_dump(include=_SHARED_OPTIONS, exclude_defaults=True)
    features, cells = read_features_with_cells(path, schema, notes, **given)
    if (codes := labels_of(cells, schema, model.classes, notes)) is None:
        raise UserError(f"{path} has no column {schema.options.target!r} to score the model by.")
    is_copy = _copied(features, codes, training)
    if is_copy.all():
        raise UserError(f"every row of {path} is in the training file, so it can test nothing.")
    if is_copy.any():
        text = f"{counted(is_copy.sum(), 'row')} also stood in the training file: not scored."
        notes.append(Note(level="warning", text=text))
    kept = (codes >= 0) & ~is_copy
    features, codes = features[kept], codes[kept].astype(int)
    check_scorable(codes, f"the labelled rows of {path}")
    proba = model.predict_typed(features[model.schema.names])
    return Sample("test", codes, proba, predict_plainly(training, features), np.ones(len(codes)))


def _copied(features: pd.DataFrame, codes: np.ndarray, training: Part) -> np.ndarray:
    """Mark the rows that training has too, if they are far more than chance would give."""
    known = _hashes(training.features, training.codes)
    is_known = _hashes(features, codes).isin(known).to_numpy()
    # A new row has a twin by chance about as often as a training row has one.
    chance = known.duplicated(keep=False).mean() if training.copies is None else 0
    return is_known & (is_known.mean() > 2 * chance + _HARMLESS_OVERLAP)


def _hashes(features: pd.DataFrame, codes: np.ndarray) -> pd.Series:
    """A column of whole numbers or booleans has another type in a file where it has a gap."""
    numbers = dict.fromkeys(features.select_dtypes(["number", "bool"]), float)
    rows = pd.util.hash_pandas_object(features.astype(numbers), index=False)
    return rows + codes.astype(np.uint64)
