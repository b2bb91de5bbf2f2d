"""The cells whose share a sample should keep: hyperedges, intersections, the pilot's leaves."""

from itertools import combinations

import numpy as np

from hypper.graph.encoding import Codebook
from hypper.samplers.importance.pilot import Pilot

# Cells are hashed into this many slots. Two that collide are just balanced as one.
SLOTS = 1 << 17
# How many of the most useful features are taken alone, in pairs and in triples.
_FEATURES = {1: 20, 2: 7, 3: 5}
# How many bins a quantity has alone, and in an intersection.
_FINE, _COARSE = 16, 4
# Values with fewer rows than this in a random sample are pooled. Spreading them evenly would make
# a row that shares its value likelier to be of another class, which CatBoost learns as a signal.
_RARE_ROWS = 5


class Cells:
    """Several partitions of one class, along the features that the pilot found most useful.

    Parameters
    ----------
    pilot : Pilot
        The features' codes and the leaves of every row.
    rows : ndarray of int
        Positions of the class's rows.
    size : int
        How many of them will be drawn.

    Attributes
    ----------
    rows : ndarray of int
        The same rows, sorted so that neighbours are alike.
    """

    def __init__(self, pilot: Pilot, rows: np.ndarray, size: int) -> None:
        self._codes, self._leaves = pilot.codes[: _FEATURES[1]], pilot.leaves
        bins = [
            _quantity_bins(book) if book.ordered else _pooled(book, codes[rows], size)
            for book, codes in zip(pilot.books, self._codes, strict=False)
        ]
        rng = np.random.default_rng(0)
        self._fine = [_hashes(fine, rng) for fine, _ in bins]
        self._coarse = [_hashes(coarse, rng) for _, coarse in bins[: _FEATURES[2]]]
        self.rows = self._sorted(rows, [fine for fine, _ in bins])

    def of(self, places: np.ndarray) -> np.ndarray:
        """Return the slots of the rows at these places of `rows`, as rows × partitions."""
        rows = self.rows[places]
        codes = [column.take(rows) for column in self._codes]
        slots = list(map(np.take, self._fine, codes))
        coarse = list(map(np.take, self._coarse, codes))
        for size in (2, 3):
            slots += map(sum, combinations(coarse[: _FEATURES[size]], size))
        slots += list(self._leaves[rows].T + 256 * np.arange(self._leaves.shape[1])[:, None])
        return np.bitwise_and(np.array(slots).T, SLOTS - 1, dtype=np.intp, order="C")

    def _sorted(self, rows: np.ndarray, all_bins: list[np.ndarray]) -> np.ndarray:
        """Sort by as many leading features as fit in one integer key."""
        key, span = np.zeros(len(rows), dtype=np.int64), len(rows)
        for bins, column in zip(all_bins, self._codes, strict=True):
            size = int(bins.max()) + 1
            span *= size
            if span >= 2**63:
                break
            key *= size
            key += bins[column[rows]]
        # With the position in the key there are no ties, so any sort gives the same order.
        return rows[np.sort(key * len(rows) + np.arange(len(rows))) % len(rows)]


def _quantity_bins(book: Codebook) -> list[np.ndarray]:
    """Map each code to a fine bin and to a coarse one. Missing, the last code, stays apart."""
    codes, values = np.arange(book.size), max(1, len(book.values))
    return [codes * min(most, values) // values for most in (_FINE, _COARSE)]


def _pooled(book: Codebook, codes: np.ndarray, size: int) -> list[np.ndarray]:
    """Map rare values to bin 0 and the others to a bin each, whether fine or coarse."""
    common = np.bincount(codes, minlength=book.size) * size >= _RARE_ROWS * len(codes)
    return [np.cumsum(common) * common] * 2


def _hashes(bins: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return rng.integers(SLOTS, size=bins.max() + 1, dtype=np.int32)[bins]
