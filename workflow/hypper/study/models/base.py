"""What the `train` stage asks of a classifier, and the boosters' view of a table."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np
import pandas as pd

from hypper.graph.encoding import as_numbers, encode_column, is_quantity
from hypper.study.config.building import Setting, Spec


@dataclass(frozen=True)
class Coder:
    """Numbers as they are and categories by their place in `levels`; NaN is missing or unseen.

    Columns lose their names, some of which LightGBM would refuse.
    """

    levels: dict[str, list[Any] | None]

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        """Learn the levels of the training rows."""
        return cls({str(name): _levels(column) for name, column in table.items()})

    @property
    def categorical(self) -> list[int]:
        """The positions of the columns that hold categories."""
        return [place for place, levels in enumerate(self.levels.values()) if levels is not None]

    def only(self, names: list[str]) -> "Coder":
        """Narrow the coder to some columns."""
        return Coder({name: self.levels[name] for name in names})

    def transform(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return the coder's columns as floats."""
        matrix = np.empty((len(self.levels), len(table)))
        for line, (name, levels) in zip(matrix, self.levels.items(), strict=True):
            line[:] = as_numbers(table[name]) if levels is None else _codes(table[name], levels)
        return pd.DataFrame(matrix.T, columns=list(self.levels), copy=False)


@dataclass(frozen=True)
class Recipe:
    """All that decides a fit but its rows."""

    spec: Spec
    setting: Setting
    seed: int
    threads: int

    @property
    def params(self) -> dict[str, Any]:
        """The fixed parameters, with the grid's on top."""
        return {**self.spec["params"], **self.setting}


class Model(Protocol):
    """A fitted classifier. Its module's `fit` makes one."""

    def predict(self, table: pd.DataFrame) -> np.ndarray:
        """Return rows × classes probabilities."""


class SavableModel(Model, Protocol):
    """A fitted booster. Its module's `load` reads it back."""

    def save(self, path: Path) -> None:
        """Write the booster's own format."""


def _levels(column: pd.Series) -> list[Any] | None:
    return None if is_quantity(column) else encode_column(column, None)[0].values.tolist()


def _codes(column: pd.Series, levels: list[Any]) -> np.ndarray:
    found, distinct = column.factorize()
    known = pd.Index(levels, dtype=object).get_indexer(distinct.astype(object))
    return np.append(np.where(known < 0, np.nan, known), np.nan)[found]
