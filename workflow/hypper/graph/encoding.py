"""Columns of any type as narrow integer codes, one code for each hyperedge of the column."""

from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from hypper.frames.arrow import plain
from hypper.frames.containers import as_column
from hypper.frames.containers import as_table as as_table
from hypper.frames.levels import MISSING, UNSEEN, Levels, factorize
from hypper.frames.quantities import DATES, DURATION, as_numbers, kind_of
from hypper.frames.quantities import is_quantity as is_quantity

# Up to this many cuts, one comparison per cut is faster than a binary search.
_FEW_CUTS = 48
# Below this many rows, the cost of a call outweighs that of either.
_FEW_ROWS = 1000


@dataclass(frozen=True)
class Codebook:
    """How one column's values map to codes: values in order, then missing, then unseen.

    Attributes
    ----------
    values : pandas.Index
        The distinct values, or the names of the bins.
    has_missing : bool
        Whether missing has a code of its own.
    ordered : bool
        Whether neighbouring codes are neighbouring values.
    cuts : ndarray or None
        For a binned column, the largest number in each bin but the last.
    kind : str or None
        For a binned column, the kind of quantity that new rows must hold.
    """

    values: pd.Index
    has_missing: bool
    ordered: bool
    cuts: np.ndarray | None = None
    kind: str | None = None

    @property
    def size(self) -> int:
        """The number of codes in use, which is also the code of an unseen value."""
        return len(self.values) + self.has_missing

    @property
    def missing_code(self) -> int | None:
        """The code of a missing value, if the column had one."""
        return len(self.values) if self.has_missing else None

    @property
    def labels(self) -> pd.Index:
        """What each code stands for, with NaN for missing."""
        labels = [*self.values, *[np.nan] * self.has_missing]
        return pd.Index(labels, dtype=object, tupleize_cols=False)

    def encode(self, column: pd.Series) -> np.ndarray:
        """Return the codes of new rows. A row's code never depends on the other rows."""
        if self.cuts is not None:
            return self._bin(as_numbers(column, self.kind), self.cuts)
        found, _, places = self._levels.find(column)
        codes = np.append(places, MISSING)
        codes[codes == UNSEEN] = self.size
        codes[codes == MISSING] = len(self.values)
        return codes.astype(np.min_scalar_type(self.size))[found]

    @cached_property
    def _levels(self) -> Levels:
        return Levels(self.values)

    def _bin(self, numbers: np.ndarray, cuts: np.ndarray) -> np.ndarray:
        dtype = np.min_scalar_type(self.size)
        if len(cuts) > _FEW_CUTS or len(numbers) < _FEW_ROWS:
            codes = np.searchsorted(cuts, numbers).astype(dtype)
        else:
            codes = np.zeros(len(numbers), dtype=dtype)
            for cut in cuts:
                codes += (numbers > cut).view(np.uint8)
        codes[np.isnan(numbers)] = len(self.values)
        return codes


def encode_column(column: pd.Series, bins: int | None) -> tuple[Codebook, np.ndarray]:
    """Learn a column's codebook and return it with the column's codes."""
    column = plain(column)
    quantity = is_quantity(column)
    if quantity and bins is not None:
        return _encode_bins(column, bins)
    return _encode_values(column, ordered=quantity or getattr(column.dtype, "ordered", False))


def encode_table(table: pd.DataFrame, bins: int | None) -> tuple[list[Codebook], list[np.ndarray]]:
    """Return the codebook and the codes of every column."""
    if bins is not None and (not isinstance(bins, Integral) or bins < 2):
        raise ValueError(f"bins must be None or an integer of at least 2, got {bins!r}.")
    encoded = [encode_column(column, bins) for _, column in table.items()]
    return [book for book, _ in encoded], [codes for _, codes in encoded]


@dataclass(frozen=True)
class Classes:
    """The sorted class labels, each row's position among them, and the rows in each class."""

    labels: np.ndarray
    codes: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, y: Any) -> "Classes":
        """Encode a one-dimensional target."""
        book, codes = _encode_values(as_column(y), ordered=False)
        if book.has_missing:
            raise ValueError("Input y contains NaN: every row needs a label.")
        # A categorical target has an order of its own, but scikit-learn's classes_ are sorted.
        order = _sort_order(book.values)
        if (np.diff(order) < 0).any():
            codes = np.argsort(order).astype(codes.dtype)[codes]
        labels = book.values[order].to_numpy()
        return cls(labels, codes, np.bincount(codes, minlength=len(labels)))

    @property
    def minority(self) -> int:
        """The code of the smallest class; of equal classes the last, so 1 rather than 0."""
        return len(self.counts) - 1 - int(np.argmin(self.counts[::-1]))


def _sort_order(values: pd.Index) -> np.ndarray:
    if values.dtype == object and values.inferred_type.startswith("mixed"):
        return np.argsort(np.array([repr(value) for value in values], dtype=object))
    return values.argsort()


def _encode_values(column: pd.Series, ordered: bool) -> tuple[Codebook, np.ndarray]:
    found, distinct = factorize(column)
    present = np.zeros(len(distinct) + 1, dtype=bool)
    present[found] = True
    order = np.flatnonzero(present[:-1])
    if not getattr(column.dtype, "ordered", False):
        order = order[_sort_order(distinct[order])]
    book = Codebook(distinct[order], bool(present[-1]), ordered)
    code_of = np.full(len(present), len(order), dtype=np.min_scalar_type(book.size))
    code_of[order] = np.arange(len(order))
    return book, code_of.take(found)


def _encode_bins(column: pd.Series, bins: int) -> tuple[Codebook, np.ndarray]:
    offsets = _small_offsets(column)
    if offsets is None:
        numbers = as_numbers(column)
        missing = np.isnan(numbers)
        distinct, counts = np.unique(numbers[~missing], return_counts=True)
        book = quantile_book(column, distinct, counts, bins, bool(missing.any()))
        return book, replace(book, kind=None).encode(pd.Series(numbers, copy=False))
    # Small integers are counted and looked up, which spares the sort and the comparisons.
    counts = np.bincount(offsets)
    span = np.arange(len(counts)) + float(column.min())
    book = quantile_book(column, span[counts > 0], counts[counts > 0], bins, False)
    return book, book.encode(pd.Series(span)).take(offsets)


def _small_offsets(column: pd.Series) -> np.ndarray | None:
    if not isinstance(column.dtype, np.dtype) or column.dtype.kind != "i" or column.empty:
        return None
    numbers = column.to_numpy()
    low, high = int(numbers.min()), int(numbers.max())
    if high - low > 4 * len(numbers) or max(-low, high) > 2**53:
        return None
    return np.subtract(numbers, low, dtype=np.intp)


def quantile_book(
    column: pd.Series, distinct: np.ndarray, counts: np.ndarray, bins: int, has_missing: bool
) -> Codebook:
    """Cut a column's sorted distinct numbers into bins of about equal summed counts."""
    if not len(distinct):
        return Codebook(pd.Index([]), has_missing, ordered=True)
    last = _bin_ends(counts, bins)
    first = np.append(0, last[:-1] + 1)
    kind = kind_of(column)
    names = [_bin_name(distinct[a], distinct[b], kind) for a, b in zip(first, last, strict=True)]
    return Codebook(pd.Index(names, dtype=object), has_missing, True, distinct[last[:-1]], kind)


def _bin_ends(counts: np.ndarray, bins: int) -> np.ndarray:
    """Return the position of each bin's last distinct value."""
    if len(counts) <= bins:
        return np.arange(len(counts))
    ends = np.searchsorted(np.cumsum(counts) * bins, np.arange(1, bins + 1) * counts.sum())
    # A value that spans several quantiles, as zero often does, gets a bin to itself.
    heavy = ends[1:][np.diff(ends) == 0]
    return np.union1d(ends, heavy[heavy > 0] - 1)


def _bin_name(low: float, high: float, kind: str | None) -> Any:
    def show(number: float) -> Any:
        if kind in DATES:
            return str(pd.Timestamp(number, unit="s")).removesuffix(" 00:00:00")
        if kind == DURATION:
            return str(pd.Timedelta(seconds=number))
        return int(number) if number.is_integer() else float(number)

    return show(low) if low == high else f"{show(low)} to {show(high)}"
