"""A short CatBoost fit on the columns as they are, which steadies the blend on a small table.

With few rows the other members all lean on the same noisy ratings. With many, this one adds little.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from hypper.graph.additive import AdditiveFit
from hypper.graph.families import VALUE, Factor, Family, Variable

MOST_ROWS = 5000
_PARAMS = {
    "iterations": 150,
    "learning_rate": 0.05,
    "border_count": 32,
    "one_hot_max_size": 32,
    "leaf_estimation_iterations": 1,
}


@dataclass(frozen=True)
class ColumnTrees:
    """The positions of the columns used, and a fitted `CatBoostClassifier`."""

    columns: list[int]
    booster: Any

    @classmethod
    def fit(cls, fit: AdditiveFit) -> Self | None:
        """Train on the columns that the additive model uses, if there are any and all classes."""
        from hypper.classifiers.catboost import CatBoostClassifier  # Slow to import.

        examples = fit.examples
        singles = [f for f in fit.strong if len(f) == 1 and f[0].variable.operation == VALUE]
        # CatBoost refuses a table in which only the gaps vary.
        varied = {f[0].variable for f in singles if len(fit.rows.books[f].values) > 1}
        columns = sorted(variable.columns[0] for variable in varied - fit.periods)
        if not columns or not examples.counts.all():
            return None
        member = cls(columns, CatBoostClassifier(_PARAMS, n_jobs=1, random_state=examples.seed))
        member.booster.fit(member._own(examples.table), examples.labels, examples.weights)
        return member

    def scores(self, table: pd.DataFrame) -> np.ndarray:
        """Return rows × outcomes."""
        return self.booster.raw_scores(self._own(table))

    def parts(self, table: pd.DataFrame) -> Iterator[tuple[Family, np.ndarray]]:
        """Split the scores over the base and the columns."""
        families = [(Factor(Variable((column,))),) for column in self.columns]
        return zip([*families, ()], self.booster.shap_values(self._own(table)), strict=True)

    def _own(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.iloc[:, self.columns]
