"""The `score` stage: from predictions to metrics and curves."""

from typing import Any

import numpy as np
import pandas as pd

from hypper.evaluation.metrics import METRICS, curves, precision_among
from hypper.precision import average_precision
from hypper.study.cache import store
from hypper.study.cache.tasks import Task
from hypper.study.config.building import canonical
from hypper.study.config.settings import ScoreSettings
from hypper.study.stages.outcomes import Fold, read_folds

NAMES = ["scenario", "dataset", "classifier", "method"]
_COSTS = ["rows_kept", "prepare_seconds", "fit_seconds", "search_seconds"]


def score(task: Task) -> None:
    """Score every method of one dataset and classifier."""
    settings, rows, lines = ScoreSettings(**task.settings), [], []
    for recipe in settings.methods:
        folds, names = list(read_folds(recipe, task)), {key: getattr(recipe, key) for key in NAMES}
        about = names | {"family": recipe.family, "size": recipe.size}
        rows += [about | _row(fold, settings.metrics) | _pooled(fold, folds) for fold in folds]
        if scored := [fold.scored for fold in folds if fold.scored]:
            lines += [curve.assign(**names) for curve in curves(scored)]
    numbers = dict.fromkeys(
        ["size", "validation_ap", "test_half_ap", *settings.metrics, *_COSTS], float
    )
    scores = pd.DataFrame(rows).astype(numbers)
    columns = [*NAMES, "curve", "x", "y"]
    pooled = pd.concat(lines, ignore_index=True) if lines else pd.DataFrame(columns=columns)
    store.save(task.output, {"scores": scores, "curves": pooled[columns]})


def _row(fold: Fold, metrics: list[str]) -> dict[str, Any]:
    outcome, validation, test = fold.outcome, fold.validation, fold.test
    return {
        "repeat": fold.repeat,
        "fold": fold.fold,
        **{name: fold.scored and METRICS[name](*fold.scored) for name in metrics},
        "validation_ap": validation and average_precision(*validation) - outcome.selection_bias,
        "test_half_ap": test and average_precision(*test),
        "setting": canonical(outcome.setting | outcome.classifier_setting),
        "n_train": len(fold.training),
        "n_test": len(fold.rows),
        **{key: getattr(outcome, key) for key in (*_COSTS, "problem")},
        "features_kept": len(outcome.features) if test else np.nan,
        "features": canonical(outcome.features) if outcome.selected else "",
        "savable": outcome.savable,
    }


def _pooled(fold: Fold, folds: list[Fold]) -> dict[str, float]:
    """Rank a lone positive among all its repeat's rows, where one lucky row is not an AP of 1."""
    if fold.scored is None or np.bincount(fold.scored[0]).min() > 1:
        return {}
    repeat = [other.scored for other in folds if other.scored and other.repeat == fold.repeat]
    return {"ap": precision_among(fold.scored, repeat)}
