"""The `select` stage: feature rankings from a fold's training rows."""

import time
from typing import Any

import numpy as np

from hypper.encoders.one_hot import OneHot
from hypper.evaluation.splits import TRAIN
from hypper.study.cache.tasks import Task
from hypper.study.config.building import Setting
from hypper.study.config.settings import PrepareSettings
from hypper.study.stages.candidates import Candidate, Prepared, Ranking
from hypper.study.stages.estimators import build_selector
from hypper.study.stages.parts import Part, load_parts


def select(task: Task) -> None:
    """Write a selector's ranking and its own choice for one fold; every β cuts that ranking."""
    settings, (part,) = PrepareSettings(**task.settings), load_parts(task, TRAIN)
    problem = settings.method.too_many_rows(len(part.codes))
    grid = [] if problem else settings.method.settings()
    Prepared(settings, problem, [rank(settings, each, part) for each in grid]).save(task.output)


def rank(settings: PrepareSettings, setting: Setting, part: Part) -> Candidate:
    """Fit a selector at one setting. A feature stands where the best of its columns does."""
    selector, started = build_selector(settings, setting, part), time.process_time()
    given, owners = part.features, np.arange(part.features.shape[1])
    if settings.method.input != "table":
        one_hot = OneHot(settings.method.input)
        given, owners = one_hot.fit_transform(part.features), one_hot.owners_
    selector.fit(given, part.codes.astype(int))
    support = selector.get_support()
    columns = np.lexsort([-_merit(selector, len(owners)), ~support])
    order = list(dict.fromkeys(owners[columns].tolist()))
    ranking = Ranking(order, chosen=np.unique(owners[support]).tolist())
    return Candidate(setting, time.process_time() - started, ranking=ranking)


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
