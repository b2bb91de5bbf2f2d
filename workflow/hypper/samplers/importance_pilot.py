"""A small, quick model that tells which rows are hard and which features matter."""

from dataclasses import dataclass

import lightgbm
import numpy as np

from hypper.graph.encoding import Codebook, encode_table
from hypper.samplers.base import Training

_BINS = 48
_TREES = 20
_SETTINGS = {
    "learning_rate": 0.3,
    "num_leaves": 12,
    "num_threads": 1,
    "deterministic": True,
    "force_row_wise": True,
    "verbose": -1,
}
# The pilot sees a tenth of the table in each class, or this many rows if that is more.
_CLASS_ROWS = 3000
_CHUNK_CELLS = 1 << 20


@dataclass(frozen=True)
class Pilot:
    """What the pilot model found.

    Attributes
    ----------
    difficulty : ndarray of float
        For each row, the probability given to the classes that it is not in, when all classes
        weigh the same. This is the size of the row's gradient under log loss.
    books, codes : list
        The codebook and the codes of each feature, most useful feature first.
    """

    difficulty: np.ndarray
    books: list[Codebook]
    codes: list[np.ndarray]

    @classmethod
    def of(cls, training: Training) -> "Pilot":
        """Fit the pilot. It has no seed, so that every size and bag can share it."""
        books, codes = encode_table(training.table, _BINS)
        model = _fit(training, books, codes)
        order = np.argsort(-model.feature_importance("gain"), kind="stable")
        difficulty = _difficulty(model, codes, training.classes.codes)
        return cls(difficulty, [books[at] for at in order], [codes[at] for at in order])


def _fit(training: Training, books: list[Codebook], codes: list[np.ndarray]) -> lightgbm.Booster:
    rows = _pilot_rows(training)
    labels = training.classes.codes[rows]
    counts = np.bincount(labels)
    data = lightgbm.Dataset(
        _matrix(codes, rows),
        labels,
        weight=(counts.mean() / counts)[labels],
        categorical_feature=[at for at, book in enumerate(books) if not book.ordered],
    )
    task = {"objective": "multiclass", "num_class": len(counts)}
    return lightgbm.train(
        _SETTINGS | (task if len(counts) > 2 else {"objective": "binary"}), data, _TREES
    )


def _pilot_rows(training: Training) -> np.ndarray:
    counts = training.classes.counts
    size = min(counts.min(), max(_CLASS_ROWS, counts.sum() // 50))
    rng = np.random.default_rng(0)
    return np.concatenate(
        [
            rng.choice(training.members(code), min(size, count), replace=False)
            for code, count in enumerate(counts)
        ]
    )


def _difficulty(model: lightgbm.Booster, codes: list[np.ndarray], labels: np.ndarray) -> np.ndarray:
    difficulty = np.empty(len(labels), dtype=np.float32)
    step = max(1, _CHUNK_CELLS // len(codes))
    for start in range(0, len(labels), step):
        rows = slice(start, start + step)
        proba = np.asarray(model.predict(_matrix(codes, rows), num_threads=1))
        if proba.ndim == 1:
            proba = np.column_stack([1 - proba, proba])
        difficulty[rows] = 1 - proba[np.arange(len(proba)), labels[rows]]
    return difficulty


def _matrix(codes: list[np.ndarray], rows: np.ndarray | slice) -> np.ndarray:
    return np.stack([column[rows] for column in codes], axis=1, dtype=np.float32)
