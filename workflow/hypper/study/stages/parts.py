"""A fold's training, validation and test rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from hypper.classifiers.rows import Rows
from hypper.study.cache import store
from hypper.study.cache.tasks import Task

_BY_ROW = ("groups", "times", "entities", "copies")


@dataclass(frozen=True, eq=False)
class Part:
    """Some rows of a prepared table, with their class codes and its columns of tags or text."""

    features: pd.DataFrame
    codes: np.ndarray
    types: dict[str, str]
    n_classes: int
    groups: np.ndarray | None
    times: np.ndarray | None
    entities: np.ndarray | None
    copies: np.ndarray | None

    @classmethod
    def load(cls, path: str) -> "Part":
        """Read all rows."""
        table = store.load(path, "features", "labels", "classes", "schema", *_BY_ROW)
        kinds = {column["name"]: column["kind"] for column in table["schema"]["columns"]}
        types = {name: kind for name, kind in kinds.items() if kind in ("tags", "text")}
        known = {key: table[key] for key in _BY_ROW}
        return cls(table["features"], table["labels"], types, len(table["classes"]), **known)

    @cached_property
    def rows(self) -> Rows:
        """The rows as estimators are fitted on them."""
        return Rows.of(self.features, self.codes.astype(int), None, self.groups, self.times)

    def take(self, chosen: np.ndarray) -> "Part":
        """Return the rows of a mask, or at some positions."""
        taken = self.features.iloc[chosen].reset_index(drop=True)
        # Even the list of categories must not tell of the other rows.
        for name in taken.select_dtypes("category"):
            categories = taken[name].cat.categories
            seen = np.bincount(taken[name].array.codes + 1, minlength=len(categories) + 1)[1:]
            taken[name] = taken[name].cat.set_categories(categories[seen > 0].sort_values())
        known = {key: v[chosen] for key in _BY_ROW if (v := getattr(self, key)) is not None}
        return replace(self, features=taken, codes=self.codes[chosen], **known)

    def only(self, names: list[str]) -> "Part":
        """Return some of the columns."""
        types = {name: kind for name, kind in self.types.items() if name in names}
        return replace(self, features=self.features[names], types=types)


def load_parts(task: Task, *roles: int) -> list[Part]:
    """Return the rows that have these roles in a task's fold."""
    table = Part.load(task.inputs["table"])
    role_of = store.load(task.inputs["folds"])[task.settings["fold"]]
    return [table.take(role_of == role) for role in roles]
