"""Tables as the boosters take them: numbers as they are, and categories as integer codes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from hypper.graph.encoding import Codebook, as_numbers, encode_column, is_quantity


@dataclass(frozen=True)
class CategoryCodes:
    """A codebook for each column of categories, and None for each of numbers or dates."""

    books: list[Codebook | None]

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        """Learn the categories of the training rows."""
        columns = (column for _, column in table.items())
        return cls([None if is_quantity(c) else encode_column(c, None)[0] for c in columns])

    @property
    def categorical(self) -> list[int]:
        """The positions of the columns that hold categories."""
        return [place for place, book in enumerate(self.books) if book is not None]

    def transform(self, table: pd.DataFrame) -> np.ndarray:
        """Return a matrix of floats, in which NaN is a missing or unseen value."""
        lines = np.empty((len(self.books), len(table)))
        for line, book, (_, column) in zip(lines, self.books, table.items(), strict=True):
            line[:] = as_numbers(column) if book is None else book.encode(column)
            if book is not None:
                line[line >= len(book.values)] = np.nan
        return lines.T

    def to_frame(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return the same as a frame that names columns by position, with categorical codes.

        There a missing category is -1, since CatBoost refuses NaN.
        """
        columns = dict(enumerate(self.transform(table).T))
        for place in self.categorical:
            columns[place] = pd.Categorical(np.nan_to_num(columns[place], nan=-1).astype(int))
        return pd.DataFrame(columns)
