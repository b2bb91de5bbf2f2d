"""A fold's training, validation and test rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hypper.study.cache import store
from hypper.study.cache.tasks import Task

TRAIN, VALIDATION, TEST, UNUSED = range(4)


@dataclass(frozen=True, eq=False)
class Part:
    """Some rows of a table, with their class codes."""

    features: pd.DataFrame
    labels: np.ndarray


def load_parts(task: Task, *roles: int) -> list[Part]:
    """Return the rows that have these roles in a task's fold."""
    table = store.load(task.inputs["table"], "features", "labels")
    role_of = store.load(task.inputs["folds"])[task.settings["fold"]]
    return [_take(table["features"], table["labels"], role_of == role) for role in roles]


def fold_key(task: Task) -> tuple[str, int]:
    """What tasks on the same rows have in common."""
    return task.inputs["folds"], task.settings["fold"]


def _take(features: pd.DataFrame, labels: np.ndarray, rows: np.ndarray) -> Part:
    taken = features[rows].reset_index(drop=True)
    # Even the list of categories must not tell of the other rows.
    for name in taken.select_dtypes("category"):
        categories = taken[name].cat.categories
        seen = np.bincount(taken[name].array.codes + 1, minlength=len(categories) + 1)[1:]
        taken[name] = taken[name].cat.set_categories(categories[seen > 0].sort_values())
    return Part(taken, labels[rows])
