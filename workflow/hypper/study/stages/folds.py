"""The `folds` stage: which rows each fold trains, tunes and tests on."""

from typing import Any

import numpy as np
from pydantic import BaseModel

from hypper.evaluation import splits
from hypper.study.cache import store
from hypper.study.cache.tasks import Task


class FoldSettings(BaseModel):
    """What decides one repeat's folds."""

    folds: int
    seed: int
    max_train_rows: int | None


def make_folds(task: Task) -> None:
    """Write one repeat's folds × rows table of roles."""
    settings = FoldSettings(**task.settings)
    keys = ("labels", "classes", "groups", "times", "entities", "copies", "schema")
    table = store.load(task.inputs["table"], *keys)
    codes, options = table["labels"], table["schema"]["options"]
    splits.check_counts(codes, table["classes"], settings.folds)
    is_named = options["group"] or options["time"] or not options["screen"]
    roles = (_named_roles if is_named else _chosen_roles)(table, settings.folds, settings.seed)
    if settings.max_train_rows:
        splits.thin_training(roles, codes, settings.max_train_rows, settings.seed)
    splits.check_roles(roles, codes, table["classes"])
    store.save(task.output, roles)


def _named_roles(table: dict[str, Any], folds: int, seed: int) -> np.ndarray:
    codes, times = table["labels"], table["times"]
    if times is None:
        return splits.shuffled_roles(codes, table["groups"], folds, seed)
    if splits.has_every_class(roles := splits.time_roles(times, folds), codes):
        return roles
    fewer = splits.careful_roles(codes, splits.join_groups(table["copies"]), times, folds, seed)
    return roles if fewer is None else fewer


def _chosen_roles(table: dict[str, Any], folds: int, seed: int) -> np.ndarray:
    """Respect as much of what the reader found as the rows allow."""
    codes, times = table["labels"], table["times"]
    copies = splits.join_groups(table["copies"])
    whole = splits.join_groups(copies, table["entities"])
    for groups, order in ((whole, times), (whole, None), (copies, times), (copies, None)):
        if (roles := splits.careful_roles(codes, groups, order, folds, seed)) is not None:
            return roles
    return splits.shuffled_roles(codes, None, folds, seed)
