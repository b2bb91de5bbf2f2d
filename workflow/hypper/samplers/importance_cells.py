"""The cells whose share a sample should keep: hyperedges, intersections, the pilot's leaves."""

from itertools import combinations

import numpy as np

from hypper.graph.encoding import Codebook
from hypper.samplers.importance_pilot import Pilot

# Cells are hashed into this many slots. Two that collide are just balanced as one.
SLOTS = 1 << 17
# How many of the most useful features are taken alone, in pairs and in triples.
_FEATURES = {1: 20, 2: 7, 3: 5}
# How many bins a quantity has alone, and in an intersection.
_FINE, _COARSE = 16, 4


class Cells:
    """Several partitions of the rows, along the features that the pilot found most useful."""

    def __init__(self, pilot: Pilot) -> None:
        self._books, self._codes = pilot.books[: _FEATURES[1]], pilot.codes[: _FEATURES[1]]
        self._leaves = pilot.leaves
        rng = np.random.default_rng(0)
        self._fine = [_hashes(book, _FINE, rng) for book in self._books]
        self._coarse = [_hashes(book, _COARSE, rng) for book in self._books[: _FEATURES[2]]]

    def of(self, rows: np.ndarray) -> np.ndarray:
        """Return the slot of each row's cell in each partition, as rows × partitions."""
        codes = [column.take(rows) for column in self._codes]
        slots = list(map(np.take, self._fine, codes))
        coarse = list(map(np.take, self._coarse, codes))
        for size in (2, 3):
            slots += map(sum, combinations(coarse[: _FEATURES[size]], size))
        slots += list(self._leaves[rows].T + 256 * np.arange(self._leaves.shape[1])[:, None])
        return np.bitwise_and(np.array(slots).T, SLOTS - 1, dtype=np.intp, order="C")

    def sort(self, rows: np.ndarray) -> np.ndarray:
        """Sort rows by as many leading features as fit in one key, so neighbours are alike."""
        key, span = np.zeros(len(rows), dtype=np.int64), 1
        for book, column in zip(self._books, self._codes, strict=True):
            bins = _bins(book, _FINE)
            size = int(bins.max()) + 1
            span *= size
            if span * len(rows) >= 2**63:
                break
            key *= size
            key += bins[column[rows]]
        # With the position in the key there are no ties, so any sort gives the same order.
        return rows[np.sort(key * len(rows) + np.arange(len(rows))) % len(rows)]


def _bins(book: Codebook, most: int) -> np.ndarray:
    """Map each code to itself, or for a quantity to one of a few wider bins."""
    codes = np.arange(book.size)
    if not book.ordered or len(book.values) <= most:
        return codes
    return codes * most // len(book.values)


def _hashes(book: Codebook, most: int, rng: np.random.Generator) -> np.ndarray:
    return rng.integers(SLOTS, size=book.size, dtype=np.int32)[_bins(book, most)]
