"""The `score` stage: from predictions to metrics and curves."""

from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from hypper.evaluation.metrics import METRICS, curves
from hypper.precision import average_precision
from hypper.study.cache import store
from hypper.study.cache.tasks import Task
from hypper.study.config.building import canonical
from hypper.study.stages.outcomes import Fold, Recipe

NAMES = ["scenario", "dataset", "classifier", "method"]
_COSTS = ["rows_kept", "prepare_seconds", "fit_seconds", "search_seconds"]


class ScoreSettings(BaseModel):
    """What to score, and by which metrics."""

    methods: list[Recipe]
    metrics: list[str]


def score(task: Task) -> None:
    """Score every method of one dataset and classifier."""
    settings, rows, lines = ScoreSettings(**task.settings), [], []
    for recipe in settings.methods:
        folds, names = list(recipe.read_folds(task)), {key: getattr(recipe, key) for key in NAMES}
        about = names | {"family": recipe.family, "size": recipe.size}
        rows += [about | _row(fold, settings.metrics) for fold in folds]
        if scored := [fold.test for fold in folds if fold.test]:
            lines += [curve.assign(**names) for curve in curves(scored)]
    numbers = dict.fromkeys(["size", "validation_ap", *settings.metrics, *_COSTS], float)
    scores = pd.DataFrame(rows).astype(numbers)
    columns = [*NAMES, "curve", "x", "y"]
    pooled = pd.concat(lines, ignore_index=True) if lines else pd.DataFrame(columns=columns)
    store.save(task.output, {"scores": scores, "curves": pooled[columns]})


def _row(fold: Fold, metrics: list[str]) -> dict[str, Any]:
    outcome, validation, test = fold.outcome, fold.validation, fold.test
    return {
        "repeat": fold.repeat,
        "fold": fold.fold,
        **{name: test and METRICS[name](*test) for name in metrics},
        "validation_ap": validation and average_precision(*validation) - outcome.selection_bias,
        "setting": canonical(outcome.setting | outcome.classifier_setting),
        **{key: getattr(outcome, key) for key in ("n_train", "n_test", *_COSTS, "problem")},
        "features_kept": len(outcome.features) if test else np.nan,
        "features": canonical(outcome.features) if outcome.selected else "",
        "savable": outcome.savable,
    }
