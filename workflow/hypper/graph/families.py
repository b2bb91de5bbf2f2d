"""Families of hyperedges: a column's values or bins, and the intersections of several columns'.

A family gives each row one integer code, so that all statistics are sums by code and look-ups.
Families of tags or words are the exception, and have only an incidence matrix.
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from hypper.frames.quantities import as_numbers, as_quantity
from hypper.graph.encoding import encode_column, quantile_book
from hypper.graph.tokens import TAGS, TEXT, Vocabulary

VALUE, DIFFERENCE, DAYS_BETWEEN = "value", "difference", "days between"
# The parts of a date, and pandas' names for them.
CALENDAR = {"weekday": "day_of_week", "hour": "hour", "month": "month"}
# An intersection with more possible codes than this keeps only those that occur.
_DENSE_CODES = 4096


class Variable(NamedTuple):
    """A column, by its position, or something computed from one or two columns."""

    columns: tuple[int, ...]
    operation: str = VALUE


class Factor(NamedTuple):
    """A variable cut into hyperedges: so many quantile bins, or with 0 one for each value."""

    variable: Variable
    bins: int = 0


Family = tuple[Factor, ...]


def columns_of(family: Family) -> tuple[int, ...]:
    """Return the positions of the columns that a family is made from."""
    return tuple(sorted({column for factor in family for column in factor.variable.columns}))


def has_tokens(family: Family) -> bool:
    """Tell whether a row can lie in several hyperedges of the family."""
    return family[0].variable.operation in (TAGS, TEXT)


def is_binned(family: Family) -> bool:
    """Tell whether the family is the bins of one quantity, which have an order."""
    return len(family) == 1 and family[0].bins > 0


class Rows:
    """A table's rows, with their codes in any family.

    Parameters
    ----------
    table : DataFrame
    books : dict, optional
        The codebook of each family, from training rows. Without it, these are the training rows,
        and each codebook is learned when it is first needed.
    """

    def __init__(self, table: pd.DataFrame, books: dict[Family, Any] | None = None) -> None:
        self.table, self.books = table, {} if books is None else books
        self._values: dict[Variable, pd.Series] = {}
        self._numbers: dict[Variable, np.ndarray] = {}
        self._distinct: dict[Variable, tuple[np.ndarray, np.ndarray]] = {}
        self._codes: dict[Family, np.ndarray] = {}
        self._incidence: dict[Family, sparse.csr_array] = {}

    def __len__(self) -> int:
        return len(self.table)

    def values(self, variable: Variable) -> pd.Series:
        """Return a variable's value in each row."""
        if variable not in self._values:
            self._values[variable] = self._compute(variable)
        return self._values[variable]

    def numbers(self, variable: Variable) -> np.ndarray:
        """Return a quantity as floats."""
        if variable not in self._numbers:
            self._numbers[variable] = as_numbers(self.values(variable))
        return self._numbers[variable]

    def distinct(self, variable: Variable) -> tuple[np.ndarray, np.ndarray]:
        """Return a quantity's distinct numbers and their counts."""
        if variable not in self._distinct:
            numbers = self.numbers(variable)
            self._distinct[variable] = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
        return self._distinct[variable]

    def codes(self, family: Family) -> np.ndarray:
        """Return each row's hyperedge. A new one gets a code that no training row has."""
        if family not in self._codes:
            encode = self._intersect if len(family) > 1 else self._cut
            self._codes[family] = encode(family).astype(np.int32)
        return self._codes[family]

    def size(self, family: Family) -> int:
        """Return the number of a family's codes, with one for unseen values."""
        if family not in self.books:
            self.incidence(family) if has_tokens(family) else self.codes(family)
        book = self.books[family]
        if has_tokens(family):
            return len(book.tokens) + 1
        return book if isinstance(book, int) else int(book.size) + 1

    def incidence(self, family: Family) -> sparse.csr_array:
        """Return the matrix of rows × hyperedges."""
        if family not in self._incidence:
            self._incidence[family] = self._incidence_of(family)
        return self._incidence[family]

    def look_up(self, family: Family, terms: np.ndarray) -> np.ndarray:
        """Return for each row the term of its hyperedge, or the weighted sum over its tokens."""
        if has_tokens(family):
            return self.incidence(family) @ terms
        return terms.take(self.codes(family), axis=0)

    def books_for(self, families: list[Family]) -> dict[Family, Any]:
        """Return the codebooks that some families need."""
        prefixes = {family[:end] for family in families for end in range(1, len(family) + 1)}
        needed = prefixes | {(factor,) for family in families for factor in family}
        return {family: book for family, book in self.books.items() if family in needed}

    def _compute(self, variable: Variable) -> pd.Series:
        if variable.operation in (DIFFERENCE, DAYS_BETWEEN):
            first, second = (self.numbers(Variable((column,))) for column in variable.columns)
            with np.errstate(all="ignore"):
                gap = (first - second) / (86_400 if variable.operation == DAYS_BETWEEN else 1)
            return pd.Series(gap)
        column = self.table.iloc[:, variable.columns[0]]
        if variable.operation in CALENDAR:
            dates = as_quantity(column)
            if dates.dtype.kind != "M":  # All are missing.
                return pd.Series(np.full(len(self), np.nan))
            return getattr(dates.dt, CALENDAR[variable.operation]).astype(float)
        return column

    def _cut(self, family: Family) -> np.ndarray:
        ((variable, bins),) = family
        values = self.values(variable)
        if family not in self.books and not bins:
            self.books[family], codes = encode_column(values, None)
            return codes
        if family not in self.books:
            distinct, counts = self.distinct(variable)
            has_gaps = counts.sum() < len(self)
            self.books[family] = quantile_book(
                values, distinct, _capped(counts, bins), bins, has_gaps
            )
        return self.books[family].encode(values)

    def _intersect(self, family: Family) -> np.ndarray:
        head, last = family[:-1], family[-1:]
        keys = self.codes(head).astype(np.int64) * self.size(last) + self.codes(last)
        if family not in self.books:
            possible = self.size(head) * self.size(last)
            if possible > _DENSE_CODES:
                codes, seen = pd.factorize(keys)
                self.books[family] = pd.Index(seen)
                return codes
            self.books[family] = possible
        if isinstance(book := self.books[family], int):
            return keys
        return book.get_indexer(keys) % (book.size + 1)

    def _incidence_of(self, family: Family) -> sparse.csr_array:
        if not has_tokens(family):
            ones, starts = self._one_per_row
            return sparse.csr_array(
                (ones, self.codes(family), starts), (len(self), self.size(family))
            )
        variable = family[0].variable
        if family not in self.books:
            self.books[family] = Vocabulary.of(self.values(variable), variable.operation)
        return self.books[family].encode(self.values(variable))

    @cached_property
    def _one_per_row(self) -> tuple[np.ndarray, np.ndarray]:
        return np.ones(len(self), np.float32), np.arange(len(self) + 1, dtype=np.int32)


def sum_of_others(
    codes: np.ndarray, values: np.ndarray, totals: np.ndarray, folds: np.ndarray | None
) -> np.ndarray:
    """Sum values over each row's hyperedge, less the row's own fold, or else the row itself."""
    if folds is None:
        return totals.take(codes) - values
    cells = codes * (folds.max().item() + np.int64(1)) + folds
    return totals.take(codes) - np.bincount(cells, values).take(cells)


def _capped(counts: np.ndarray, bins: int) -> np.ndarray:
    """Let no value fill more than two quantiles, so that a common zero leaves bins for the rest."""
    for _ in range(8):
        counts = np.minimum(counts, 1 + 2 * counts.sum() // bins)
    return counts
