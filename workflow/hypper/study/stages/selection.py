"""The `select` stage: feature rankings from a fold's training rows."""

import time
from typing import Any

import numpy as np

from hypper.encoders.one_hot import OneHot
from hypper.study.cache import store
from hypper.study.cache.tasks import Task
from hypper.study.config.building import Spec, build, seed_of, settings_of, too_many_rows
from hypper.study.stages.parts import TRAIN, Part, load_parts


def select(task: Task) -> None:
    """Write a selector's ranking and its own choice for one fold; every β cuts that ranking."""
    (part,) = load_parts(task, TRAIN)
    spec = task.settings["method"]
    problem = too_many_rows(spec, len(part.labels))
    settings = [] if problem else settings_of(spec)
    candidates = [rank(part, spec, setting, task.settings["seed"]) for setting in settings]
    store.save(task.output, {"problem": problem, "candidates": candidates})


def rank(part: Part, spec: Spec, setting: dict[str, Any], seed: int) -> dict[str, Any]:
    """Fit a selector at one setting. A feature stands where the best of its columns does."""
    selector = build(spec, setting, seed_of(seed, setting))
    started = time.process_time()
    given, owners = part.features, np.arange(part.features.shape[1])
    if spec["input"] != "table":
        coder = OneHot(part.features, spec["input"])
        given, owners = coder.transform(part.features), coder.owners
    selector.fit(given, part.labels.astype(int))
    support = selector.get_support()
    columns = np.lexsort([-_merit(selector, len(owners)), ~support])
    return {
        "setting": setting,
        "order": list(dict.fromkeys(owners[columns].tolist())),
        "chosen": np.unique(owners[support]).tolist(),
        "seconds": time.process_time() - started,
    }


def _merit(selector: Any, n_columns: int) -> np.ndarray:
    """Return what a scikit-learn selector ranks its columns by, whichever attribute holds it."""
    if hasattr(selector, "ranking_"):
        return -np.asarray(selector.ranking_, dtype=float)
    for holder in (selector, getattr(selector, "estimator_", None)):
        for name in ("scores_", "variances_", "feature_importances_", "coef_"):
            if hasattr(holder, name):
                values = np.atleast_2d(getattr(holder, name))
                return np.linalg.norm(values, axis=0) if name == "coef_" else values[0]
    return np.zeros(n_columns)
