"""The `describe` stage: a dataset's facts, and the features and values that matter in it."""

import json
from typing import Any

import numpy as np
import pandas as pd

from hypper.evaluation.splits import TEST, TRAIN
from hypper.selectors.overview import rank_features, rank_values
from hypper.study.cache import store
from hypper.study.cache.tasks import Task

MOST_VALUES = 50


def describe(task: Task) -> None:
    """Describe all rows for the report. No method or score depends on this."""
    table = store.load(task.inputs["table"])
    features, classes, positive = table["features"], table["classes"], table["positive"]
    labels = pd.Series(pd.Categorical.from_codes(table["labels"], classes))
    facts = {
        "rows": len(labels),
        "classes": dict(zip(classes, np.bincount(table["labels"]).tolist(), strict=True)),
        "positive": positive,
        "split": _split(table, store.load(task.inputs["folds"])[0]),
        "columns": {column["name"]: column["kind"] for column in table["schema"]["columns"]},
        "missing_share": float(features.isna().mean().mean()),
        "notes": table["notes"],
        "features": _records(rank_features(features, labels, positive)),
        "values": _records(rank_values(features, labels, positive).head(MOST_VALUES)),
    }
    store.save(task.output, task.settings | facts)


def _split(table: dict[str, Any], role_of: np.ndarray) -> str:
    """Name the kind of folds by what they are, since a small table may not allow the best kind."""
    training, test = role_of == TRAIN, role_of == TEST
    if (times := table["times"]) is not None and times[training].max() < times[test].min():
        return "time"
    for groups in (table["groups"], table["entities"]):
        if groups is not None and (np.intersect1d(groups[training], groups[test]) < 0).all():
            return "grouped"
    return "stratified"


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    return json.loads(table.to_json(orient="records"))
