"""Mixed tables as numbers, for methods from other libraries, and back again."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin

from hypper.graph.encoding import Codebook, as_numbers, encode_column, is_quantity
from hypper.validation import check_table

BINS = 16
# Wider than this, a matrix stays sparse. Narrower, dense is several times faster.
DENSE_COLUMNS = 1000


@dataclass(frozen=True)
class _Scale:
    """Standardises a quantity, with the mean in its gaps and a flag for them."""

    mean: float
    spread: float
    has_gaps: bool

    @property
    def size(self) -> int:
        return 1 + self.has_gaps


class OneHot(TransformerMixin, BaseEstimator):
    """Standardised numbers and one-hot categories.

    Parameters
    ----------
    kind : {"numbers", "indicators"}, default="numbers"
        With "indicators", numbers are cut into bins and are one-hot too.

    Attributes
    ----------
    owners_ : ndarray of int
        For each column of the output, the position of the column that it comes from.
    """

    def __init__(self, kind: str = "numbers") -> None:
        self.kind = kind

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn each column's categories, or its mean and spread."""
        table = check_table(self, X, reset=True)
        self.empty_ = table.iloc[:0]
        self.coders_ = [_learn(column, self.kind) for _, column in table.items()]
        self.owners_ = np.repeat(np.arange(len(self.coders_)), [c.size for c in self.coders_])
        return self

    def transform(self, X: Any) -> Any:
        """Return the rows as a matrix. An unseen value is all zeros."""
        columns = (column for _, column in check_table(self, X, reset=False).items())
        matrix = sparse.hstack(list(map(_encode, self.coders_, columns)), format="csr")
        return matrix.toarray() if matrix.shape[1] <= DENSE_COLUMNS else matrix

    def inverse_transform(self, matrix: Any) -> pd.DataFrame:
        """Return the table nearest to a matrix: each category is the one with the largest share."""
        matrix = sparse.csc_array(matrix)
        columns = {
            name: _decode(coder, matrix[:, self.owners_ == position], dtype)
            for position, (coder, (name, dtype)) in enumerate(
                zip(self.coders_, self.empty_.dtypes.items(), strict=True)
            )
        }
        return pd.DataFrame(columns)


def _learn(column: pd.Series, kind: str) -> Codebook | _Scale:
    if kind == "indicators" or not is_quantity(column):
        return encode_column(column, BINS)[0]
    numbers = as_numbers(column)
    known = numbers[np.isfinite(numbers)]
    if not len(known):
        return _Scale(0, 1, True)
    return _Scale(known.mean(), known.std() or 1, len(known) < len(numbers))


def _encode(coder: Codebook | _Scale, column: pd.Series) -> sparse.csr_array:
    if isinstance(coder, Codebook):
        return sparse.eye_array(coder.size + 1, coder.size, format="csr")[coder.encode(column)]
    numbers = (as_numbers(column) - coder.mean) / coder.spread
    gaps = ~np.isfinite(numbers)
    return sparse.csr_array(np.column_stack([np.where(gaps, 0, numbers), gaps])[:, : coder.size])


def _decode(coder: Codebook | _Scale, block: sparse.csc_array, dtype: Any) -> pd.Series:
    if isinstance(coder, Codebook):
        return pd.Series(coder.labels[block.argmax(axis=1)]).astype(dtype)
    dense = block.toarray()
    numbers = pd.Series(dense[:, 0] * coder.spread + coder.mean)
    numbers = numbers.mask(dense[:, -1] > 0.5) if coder.has_gaps else numbers
    if dtype.kind == "M":
        return pd.to_datetime(numbers.round(), unit="s").astype(dtype)
    return (numbers.round() if dtype.kind in "iu" else numbers).astype(dtype)
