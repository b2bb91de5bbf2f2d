"""A small, quick model that tells which rows are hard and which features matter."""

from dataclasses import dataclass

import lightgbm
import numpy as np
from scipy.special import softmax

from hypper.boosting import train_lightgbm
from hypper.graph.encoding import Codebook, encode_table
from hypper.samplers.base import Training

_BINS = 128
# The leaves of this many trees are kept, at one byte a row each.
_KEPT_TREES = 20
_SETTINGS = {"num_iterations": 30, "learning_rate": 0.2, "num_leaves": 16, "min_data_per_group": 20}
# The pilot sees equal classes, of at most this many rows or this share of the table each.
_CLASS_ROWS, _CLASS_SHARE = 3000, 0.02
_CHUNK_CELLS = 1 << 21


@dataclass(frozen=True)
class Pilot:
    """What the pilot model found.

    Attributes
    ----------
    difficulty : ndarray of float
        For each row, the probability given to the classes that it is not in, when all classes
        weigh the same. This is the size of the row's gradient under log loss.
    leaves : ndarray of shape (n_rows, n_trees)
        The leaf of each row in the first trees.
    books, codes : list
        The codebook and the codes of each feature, most useful feature first.
    """

    difficulty: np.ndarray
    leaves: np.ndarray
    books: list[Codebook]
    codes: list[np.ndarray]

    @classmethod
    def of(cls, training: Training) -> "Pilot":
        """Fit the pilot. It has no seed, so that every size and bag can share it."""
        books, codes = encode_table(training.table, _BINS)
        model = _fit(training, books, codes)
        order = np.argsort(-model.feature_importance("gain"), kind="stable")
        difficulty, leaves = _apply(model, codes, training.classes.codes)
        return cls(difficulty, leaves, [books[at] for at in order], [codes[at] for at in order])


def _fit(training: Training, books: list[Codebook], codes: list[np.ndarray]) -> lightgbm.Booster:
    rows = _pilot_rows(training)
    categorical = [at for at, book in enumerate(books) if not book.ordered]
    labels = training.classes.codes[rows]
    return train_lightgbm(_matrix(codes, rows), labels, categorical, _SETTINGS)


def _pilot_rows(training: Training) -> np.ndarray:
    counts = training.classes.counts
    size = min(counts.min(), max(_CLASS_ROWS, int(_CLASS_SHARE * counts.sum())))
    rng = np.random.default_rng(0)
    members = map(training.members, range(len(counts)))
    return np.concatenate([rng.choice(rows, size, replace=False) for rows in members])


def _apply(
    model: lightgbm.Booster, codes: list[np.ndarray], labels: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return every row's difficulty and leaves, from one pass through the trees."""
    difficulty = np.empty(len(labels), dtype=np.float32)
    kept = np.empty((len(labels), min(_KEPT_TREES, model.num_trees())), dtype=np.uint8)
    step = max(1, _CHUNK_CELLS // (len(codes) + model.num_trees()))
    for start in range(0, len(labels), step):
        rows = slice(start, start + step)
        leaves = np.asarray(model.predict(_matrix(codes, rows), pred_leaf=True, num_threads=1))
        difficulty[rows] = 1 - _proba(model, leaves)[labels[rows], np.arange(len(leaves))]
        kept[rows] = leaves[:, :_KEPT_TREES]
    return difficulty, kept


def _proba(model: lightgbm.Booster, leaves: np.ndarray) -> np.ndarray:
    """Return classes × rows probabilities. Trees take turns by class; of two, all serve class 1."""
    per_round = model.num_model_per_iteration()
    scores = np.zeros((max(2, per_round), len(leaves)))
    for tree, leaf in enumerate(leaves.T):
        outputs = np.array([model.get_leaf_output(tree, at) for at in range(leaf.max() + 1)])
        scores[tree % per_round - per_round] += outputs[leaf]
    return softmax(scores, axis=0)


def _matrix(codes: list[np.ndarray], rows: np.ndarray | slice) -> np.ndarray:
    return np.stack([column[rows] for column in codes], axis=1, dtype=np.float32)
