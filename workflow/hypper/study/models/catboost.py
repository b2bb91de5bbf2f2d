"""CatBoost with native categories."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier, Pool

from hypper.study.models.base import Coder, Recipe

SUFFIX = ".cbm"


@dataclass(frozen=True)
class Booster:
    """A fitted CatBoost model."""

    model: CatBoostClassifier
    coder: Coder
    threads: int = -1

    def predict(self, table: pd.DataFrame) -> np.ndarray:
        """Return rows × classes probabilities."""
        pool = _pool(table, self.coder, thread_count=self.threads)
        return self.model.predict_proba(pool, thread_count=self.threads)

    def save(self, path: Path) -> None:
        """Write CatBoost's binary format."""
        self.model.save_model(str(path))


def fit(
    recipe: Recipe, coder: Coder, table: pd.DataFrame, labels: np.ndarray, weights: Any
) -> Booster:
    """Train on coded rows."""
    quiet = {"verbose": False, "allow_writing_files": False}
    seeded = {} if "random_state" in recipe.params else {"random_seed": recipe.seed}
    model = CatBoostClassifier(**quiet | seeded | recipe.params | {"thread_count": recipe.threads})
    pool = _pool(
        table, coder, label=labels.astype(int), weight=weights, thread_count=recipe.threads
    )
    return Booster(model.fit(pool), coder, recipe.threads)


def load(path: Path, coder: Coder) -> Booster:
    """Read what `Booster.save` wrote."""
    return Booster(CatBoostClassifier().load_model(str(path)), coder)


def _pool(table: pd.DataFrame, coder: Coder, **more: Any) -> Pool:
    columns = dict(enumerate(np.asarray(table).T))
    for place in coder.categorical:
        # CatBoost refuses NaN in a category, and hashes a pandas category once for all its rows.
        columns[place] = pd.Categorical(np.nan_to_num(columns[place], nan=-1).astype(int))
    return Pool(pd.DataFrame(columns), cat_features=coder.categorical, **more)
