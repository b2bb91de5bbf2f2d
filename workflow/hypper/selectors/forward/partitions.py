"""A feature's hyperedges at several resolutions, and the intersections of two features'."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from scipy import sparse

from hypper.graph.encoding import encode_column

BINS_ALONE = (2, 8, 32, 128)
BINS_CROSSED = (4, 16)
ROWS_PER_BIN = 10
# An intersection with more cells than this is mostly cells of a few rows.
MANY_CELLS = 1100


@dataclass(frozen=True)
class Partition:
    """Rows sorted into cells.

    Attributes
    ----------
    codes : ndarray
        Each row's cell, below `size`.
    parents : tuple of ndarray
        For an intersection, each cell's cell in the two partitions that were crossed.
    """

    codes: np.ndarray
    size: int
    parents: tuple[np.ndarray, ...] = ()

    @classmethod
    def of(cls, cell_of_value: np.ndarray, values: np.ndarray) -> "Partition":
        """Group rows by a map from their values to cells, leaving no cell empty."""
        cells, dense = np.unique(cell_of_value, return_inverse=True)
        return cls(dense.astype(np.min_scalar_type(len(cells))).take(values), len(cells))

    @property
    def sparse_cells(self) -> bool:
        """Whether this is an intersection with very many cells."""
        return bool(self.parents) and self.size > MANY_CELLS

    def sum(self, values: np.ndarray) -> np.ndarray:
        """Sum the rows of each cell, along the first axis."""
        return (self.incidence @ values.reshape(len(values), -1)).reshape(-1, *values.shape[1:])

    def cross(self, other: "Partition") -> "Partition":
        """Return the intersections of the cells of both."""
        codes = self.codes.astype(np.intp) * other.size + other.codes
        if self.size * other.size > MANY_CELLS:
            codes, pairs = pd.factorize(codes)
        else:
            pairs = np.arange(self.size * other.size)
        return Partition(codes, len(pairs), np.divmod(pairs, other.size))

    @cached_property
    def incidence(self) -> sparse.csc_array:
        """The cells × rows matrix, which sums many columns in one pass."""
        ones, starts = _one_per_row(len(self.codes))
        parts = ones, self.codes.astype(np.int32), starts
        return sparse.csc_array(parts, shape=(self.size, len(ones)))


@dataclass(frozen=True)
class Feature:
    """A column's partitions from coarse to fine, for use alone and for crossing."""

    alone: list[Partition]
    crossed: list[Partition]

    @classmethod
    def of(cls, column: pd.Series) -> "Feature":
        """Bin an ordered column; in any other, pool the values that occur once."""
        book, values = encode_column(column, None)
        counts = np.bincount(values)
        if book.ordered and len(book.values):
            known = counts[: len(book.values)]
            return cls(*(_bin_all(values, known, book.size, b) for b in (BINS_ALONE, BINS_CROSSED)))
        pooled = [Partition.of(np.where(counts > 1, np.arange(len(counts)), -1), values)]
        return cls(pooled, pooled)

    @property
    def balance(self) -> float:
        """Twice the chance that two rows differ, up to 1: 0 for a constant, 1 for a fair coin."""
        shares = np.bincount(self.alone[-1].codes) / len(self.alone[-1].codes)
        return min(1.0, 2 * (1 - float(shares @ shares)))

    @cached_property
    def fingerprint(self) -> int:
        """A number shared by features that group the rows alike, whatever their values' names."""
        return hash(pd.factorize(self.alone[-1].codes)[0].tobytes())

    def cross(self, other: "Feature") -> Iterator[Partition]:
        """Yield the intersections with another feature, from coarse to fine."""
        for level in range(max(len(self.crossed), len(other.crossed))):
            yield self.crossed[: level + 1][-1].cross(other.crossed[: level + 1][-1])


@lru_cache(maxsize=1)
def _one_per_row(n: int) -> tuple[np.ndarray, np.ndarray]:
    """The two thirds of an incidence matrix that all partitions of a table share."""
    return np.ones(n, np.float32), np.arange(n + 1, dtype=np.int32)


def _bin_all(
    values: np.ndarray, counts: np.ndarray, n_values: int, resolutions: tuple[int, ...]
) -> list[Partition]:
    """Bin at each resolution that the rows can fill. Missing is a bin of its own."""
    # Plain quantiles would leave a column of mostly zeros with hardly a bin for the rest.
    widths = np.sqrt(counts)
    places = (np.cumsum(widths) - widths / 2) / widths.sum()
    binnings: list[Partition] = []
    for bins in resolutions:
        if binnings and (binnings[-1].size == n_values or bins * ROWS_PER_BIN > len(values)):
            break
        cells = np.arange(len(counts)) if len(counts) <= bins else (places * bins).astype(np.intp)
        binnings.append(Partition.of(np.append(cells, bins)[:n_values], values))
    return binnings
