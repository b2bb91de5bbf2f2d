"""The `score` stage: from predictions to metrics and curves."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from hypper.precision import average_precision, one_against_rest, ranking_curve
from hypper.study.cache import store
from hypper.study.cache.tasks import Task
from hypper.study.config.building import canonical
from hypper.study.stages.parts import TEST, VALIDATION

NAMES = ["scenario", "dataset", "classifier", "method"]
CURVE_POINTS = 100
CALIBRATION_BINS = 10
_COSTS = ["rows_kept", "prepare_seconds", "fit_seconds", "search_seconds"]

Scorer = Callable[[np.ndarray, np.ndarray], float]


def _auroc(is_positive: np.ndarray, risk: np.ndarray) -> float:
    _, hits, rows = ranking_curve(is_positive, risk)
    alarms = rows - hits
    return float(np.trapezoid(np.append(0, hits / hits[-1]), np.append(0, alarms / alarms[-1])))


def _best_f1(is_positive: np.ndarray, risk: np.ndarray) -> float:
    _, hits, rows = ranking_curve(is_positive, risk)
    return float((2 * hits / (rows + hits[-1])).max())


def _top_decile_lift(is_positive: np.ndarray, risk: np.ndarray) -> float:
    _, hits, rows = ranking_curve(is_positive, risk)
    return float(10 * np.interp(len(risk) / 10, np.append(0, rows), np.append(0, hits)) / hits[-1])


def _brier(labels: np.ndarray, proba: np.ndarray) -> float:
    return float(
        sum(np.mean((risk - truth) ** 2) for truth, risk in one_against_rest(labels, proba))
    )


def _log_loss(labels: np.ndarray, proba: np.ndarray) -> float:
    return float(-np.log(proba[np.arange(len(labels)), labels].clip(1e-15)).mean())


def _macro(binary: Scorer) -> Scorer:
    return lambda *scored: float(np.mean([binary(*pair) for pair in one_against_rest(*scored)]))


METRICS: dict[str, Scorer] = {
    "ap": average_precision,
    "auroc": _macro(_auroc),
    "brier": _brier,
    "log_loss": _log_loss,
    "best_f1": _macro(_best_f1),
    "top_decile_lift": _macro(_top_decile_lift),
}


def score(task: Task) -> None:
    """Score every method of one dataset and classifier."""
    rows, curves = [], []
    for method in task.settings["methods"]:
        folds = list(read_folds(task, method))
        names = {key: method[key] for key in (*NAMES, "family", "size")}
        rows += [names | _row(fold, task.settings["metrics"]) for fold in folds]
        if scored := [fold["test"] for fold in folds if "test" in fold]:
            curves += [
                curve.assign(**{key: names[key] for key in NAMES}) for curve in _curves(scored)
            ]
    numbers = dict.fromkeys(["size", "validation_ap", *task.settings["metrics"], *_COSTS], float)
    scores = pd.DataFrame(rows).astype(numbers)
    columns = [*NAMES, "curve", "x", "y"]
    pooled = pd.concat(curves, ignore_index=True) if curves else pd.DataFrame(columns=columns)
    store.save(task.output, {"scores": scores, "curves": pooled[columns]})


def read_folds(task: Task, method: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield what `train` wrote for each fold, with its predictions as (labels, probabilities)."""
    labels = _load(task.inputs["table"], "labels")["labels"]
    for repeat, fold, path in method["folds"]:
        result = store.load(path) | {"repeat": repeat, "fold": fold}
        role_of = _load(task.inputs[f"folds{repeat}"])[fold]
        for half, role in (("validation", VALIDATION), ("test", TEST)):
            if (risk := result.get(half)) is not None:
                proba = np.column_stack([(1 - risk.sum(axis=1)).clip(0), risk])
                result[half] = labels[role_of == role], proba
        yield result


_load = cache(store.load)


def _row(fold: dict[str, Any], metrics: list[str]) -> dict[str, Any]:
    fitted = "test" in fold
    return {
        "repeat": fold["repeat"],
        "fold": fold["fold"],
        **{name: METRICS[name](*fold["test"]) if fitted else None for name in metrics},
        "validation_ap": average_precision(*fold["validation"]) - fold["luck"] if fitted else None,
        "setting": canonical(fold.get("setting", {}) | fold.get("classifier_setting", {})),
        **{key: fold.get(key) for key in ("n_train", "n_test", *_COSTS, "problem")},
        "features_kept": len(fold["features"]) if fitted else np.nan,
        "features": canonical(fold.get("features", [])) if fold.get("selected") else "",
    }


def _curves(scored: list[tuple[np.ndarray, np.ndarray]]) -> list[pd.DataFrame]:
    """Pool the test rows; with several classes, each row counts once for each class."""
    pairs = [pair for fold in scored for pair in one_against_rest(*fold)]
    truth, risk = (np.concatenate(side) for side in zip(*pairs, strict=True))
    _, hits, rows = ranking_curve(truth, risk)
    steps = np.arange(1, CURVE_POINTS + 1) / CURVE_POINTS
    points = np.unique(np.searchsorted(hits / hits[-1], steps))
    recall, precision = hits[points] / hits[-1], hits[points] / rows[points]
    cuts = np.quantile(risk, np.arange(1, CALIBRATION_BINS) / CALIBRATION_BINS)
    bins = pd.DataFrame({"x": risk, "y": truth}).groupby(np.searchsorted(cuts, risk)).mean()
    return [
        pd.DataFrame({"x": recall, "y": precision, "curve": "precision_recall"}),
        bins.assign(curve="calibration"),
    ]
