"""The distinct rows of a mixed table as points, and the distance between them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from hypper.errors import unknown
from hypper.graph.encoding import Classes, as_numbers, encode_column, is_quantity
from hypper.samplers.base import Training

# Two standardised numbers are this far apart on average, squared; so are two one-hot categories.
MISMATCH = 2


@dataclass(frozen=True, eq=False)
class Space:
    """Points in an order that depends on their values only, never on the order of the rows.

    Attributes
    ----------
    point_of : ndarray of int
        Each row's point. Rows that are alike in every column share one.
    numbers : ndarray of shape (n_numeric, n_points)
        Coordinates whose squared differences add to the distance.
    codes : list of ndarray
        Categories, each adding `MISMATCH` to the distance where two points differ.
    set_sizes : ndarray or None
        For the Jaccard distance, the number of members in each point's set.
    """

    point_of: np.ndarray
    numbers: np.ndarray
    codes: list[np.ndarray]
    set_sizes: np.ndarray | None = None

    @classmethod
    def of(cls, training: Training, metric: str) -> "Space":
        """Return the space of the training rows under "euclidean", "jaccard" or "vdm"."""
        return training.shared(("space", metric), lambda: _build(training, metric))

    def __len__(self) -> int:
        return self.numbers.shape[1]

    def distances(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Return the distance within each pair of points: Jaccard's, or the squared Euclidean."""
        total = np.zeros(np.broadcast_shapes(a.shape, b.shape))
        for line in self.numbers:
            total += np.square(line[a] - line[b])
        mismatches = np.zeros(total.shape, dtype=np.int32)
        for line in self.codes:
            mismatches += line[a] != line[b]
        total += MISMATCH * mismatches
        if self.set_sizes is not None:
            total = jaccard(total, self.set_sizes[a] + self.set_sizes[b])
        # Single precision lets distances tie that differ only by rounding error.
        return total.astype(np.float32)

    def tie_break(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """Return each pair's place among pairs at equal distance: fixed, and the same both ways."""
        return self._random_keys[a] ^ self._random_keys[b]

    def to_sparse(self) -> sparse.csr_matrix:
        """Return the points with one-hot categories, at one stored entry per category."""
        starts = np.arange(len(self) + 1)
        blocks = [sparse.csr_matrix((np.ones(len(self)), line, starts)) for line in self.codes]
        return sparse.hstack([sparse.csr_matrix(self.numbers.T), *blocks], format="csr")

    @cached_property
    def _random_keys(self) -> np.ndarray:
        # numpy keeps RandomState's stream the same in every release.
        return np.random.RandomState(0).permutation(len(self)).astype(np.uint32)


def jaccard(unshared: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return the Jaccard distance of sets from their unshared members and their summed sizes."""
    return 2 * unshared / np.maximum(sizes + unshared, 1)


def is_continuous(column: pd.Series) -> bool:
    """Tell a quantity from a category. A number with only two values is a category."""
    return is_quantity(column) and column.nunique() > 2


def _build(training: Training, metric: str) -> Space:
    if metric not in _METRICS:
        raise ValueError(unknown("metric", metric, _METRICS))
    n_rows = len(training.table)
    parts = [_METRICS[metric](column, training.classes) for _, column in training.table.items()]
    numbers = [line for lines, _ in parts for line in lines]
    codes = [line for _, lines in parts for line in lines]
    varied = sorted((line for line in codes if line.any()), key=np.max)
    ranks = (np.unique(line, return_inverse=True)[1] for line in numbers)
    first, point_of = _distinct([*varied, *ranks], n_rows)
    coordinates = np.array([line[first] for line in numbers]).reshape(len(numbers), len(first))
    sizes = coordinates.sum(axis=0) + len(codes) if metric == "jaccard" else None
    return Space(point_of, coordinates, [line[first] for line in varied], sizes)


def _distinct(columns: Iterable[np.ndarray], n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Sort the distinct rows of codes. Return a row for each of them, and each row's place."""
    key = np.zeros(n_rows, dtype=np.int64)
    for codes in columns:
        size = int(codes.max()) + 1
        if (int(key.max()) + 1) * size >= 2**63:
            key = np.unique(key, return_inverse=True)[1]
        key = key * size + codes
    return np.unique(key, return_index=True, return_inverse=True)[1:]


# Each metric turns a column into lines of coordinates and lines of category codes.
_Lines = tuple[list[np.ndarray], list[np.ndarray]]


def _euclidean(column: pd.Series, _: Classes) -> _Lines:
    if not is_continuous(column):
        return [], [encode_column(column, None)[1]]
    values = as_numbers(column)
    finite = np.isfinite(values)
    state = (np.isnan(values) + 2 * np.isposinf(values) + 3 * np.isneginf(values)).astype(np.uint8)
    # Sums over sorted values come out the same, to the last bit, in any row order.
    known = np.sort(values[finite])
    if not len(known) or known[0] == known[-1]:
        return [], [state]
    unit = max(-known[0], known[-1])
    scores = (values - unit * (known / unit).mean()) / (unit * (known / unit).std())
    return [np.where(finite, scores, 0)], [state]


def _set_members(column: pd.Series, _: Classes) -> _Lines:
    book, codes = encode_column(column, None)
    if set(book.values) <= {0, 1}:
        members = [code for code, value in enumerate(book.labels) if value != 0]
        return [(codes == code).astype(float) for code in members], []
    if is_continuous(column):
        raise ValueError(
            f"The Jaccard distance needs binary or categorical columns; {column.name!r} is numeric."
        )
    return [], [codes]


def _class_shares(column: pd.Series, classes: Classes) -> _Lines:
    book, codes = encode_column(column, None)
    rows = np.bincount(codes, minlength=book.size)
    counts = [np.bincount(codes, classes.codes == code) for code in range(len(classes.counts))]
    # Of two classes' shares, one says it all.
    return [(count / rows)[codes] for count in counts[len(counts) == 2 :]], []


_METRICS = {"euclidean": _euclidean, "jaccard": _set_members, "vdm": _class_shares}
