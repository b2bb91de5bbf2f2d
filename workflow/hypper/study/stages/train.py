"""The `train` stage: fit every setting, pick one on validation, and write its predictions."""

import resource
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, product
from typing import Any

import numpy as np

from hypper.evaluation.selection_bias import luck, precision_in_halves, random_halves
from hypper.precision import average_precision
from hypper.study.cache import store
from hypper.study.cache.tasks import Task
from hypper.study.config.building import canonical, settings_of, too_many_rows
from hypper.study.fitting import EVERYTHING, Fitted, Fitter, UnfittableError
from hypper.study.models.base import Recipe
from hypper.study.stages.parts import TEST, TRAIN, VALIDATION, Part, load_parts


@dataclass(frozen=True)
class Trial:
    """One setting of a method and of the classifier, fitted and tried on validation."""

    candidate: dict[str, Any]
    recipe: Recipe
    fitted: Fitted
    seconds: float
    proba: np.ndarray
    ap: float


def cpu_seconds() -> float:
    """Return this process's CPU time with its children's, since a classifier may start some."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def train(task: Task) -> None:
    """Write one method's predictions for one fold, or the reason why there are none."""
    training, validation, test = load_parts(task, TRAIN, VALIDATION, TEST)
    result = {"n_train": len(training.labels), "n_test": len(test.labels), "tried": {}, "luck": 0}
    try:
        result |= _tune(task, training, validation, test)
    except UnfittableError as reason:
        result["problem"] = str(reason)
    store.save(task.output, result)


def _tune(task: Task, training: Part, validation: Part, test: Part) -> dict[str, Any]:
    candidates = _candidates(task, len(training.labels))
    scout = store.load(task.inputs["scout"], "tried", "luck") if "scout" in task.inputs else None
    fitter, started = Fitter(training, task.settings["classifier"]), cpu_seconds()
    is_tuned = len(candidates) * len(settings_of(task.settings["classifier"])) > 1
    trials = _trials(task, fitter, _shortlisted(task, candidates, scout), validation)
    best, tried, own_luck = _pick(trials, validation.labels, is_tuned)
    search_seconds = cpu_seconds() - started
    fitted = fitter.unbias(best.fitted, best.candidate)
    tuned_on = best.proba
    if fitted is not best.fitted:
        tuned_on = fitted.predict(fitter.prepare(validation.features))
    proba = fitted.predict(fitter.prepare(test.features))
    return {
        "problem": "" if np.ptp(proba, axis=0).any() else "predicted the same risk for every row",
        "tried": tried,
        # A shortlist was picked on these same rows, and brings its luck with it.
        "luck": max(own_luck, scout["luck"] if scout else 0),
        "setting": best.candidate["setting"],
        "classifier_setting": best.recipe.setting,
        "rows_kept": fitted.rows,
        "features": list(fitted.coder.levels),
        "selected": "order" in best.candidate,
        "prepare_seconds": sum(candidate["seconds"] for candidate in candidates),
        "fit_seconds": best.seconds,
        "search_seconds": search_seconds,
        # The first class's share is what the others leave.
        "validation": tuned_on[:, 1:],
        "test": proba[:, 1:],
    }


def _pick(
    trials: Iterator[Trial], labels: np.ndarray, is_tuned: bool
) -> tuple[Trial, dict[str, float], float]:
    """Return the best trial, the AP of each of the method's settings, and the best one's luck."""
    halves = random_halves(labels) if is_tuned else None
    best, whole, in_halves = next(trials), [], []
    tried: dict[str, float] = {}
    for trial in chain([best], trials):
        key = canonical(trial.candidate["setting"])
        tried[key] = max(trial.ap, tried.get(key, 0))
        best = trial if trial.ap > best.ap else best
        if halves is not None:
            whole.append(trial.ap)
            in_halves.append(precision_in_halves(labels, trial.proba, halves))
    return best, tried, luck(whole, in_halves) if whole else 0.0


def _candidates(task: Task, rows: int) -> list[dict[str, Any]]:
    prepared = {"problem": "", "candidates": [EVERYTHING]}
    if "prepared" in task.inputs:
        prepared = store.load(task.inputs["prepared"])
    if problem := prepared["problem"] or too_many_rows(task.settings["classifier"], rows):
        raise UnfittableError(problem)
    return list(prepared["candidates"])  # type: ignore[arg-type]


def _shortlisted(task: Task, candidates: list[dict[str, Any]], scout: Any) -> list[dict[str, Any]]:
    """Keep the settings that a cheaper classifier found best on this fold's validation half."""
    if scout is None:
        return candidates
    ranked = sorted(candidates, key=lambda c: -scout["tried"].get(canonical(c["setting"]), -1))
    return ranked[: task.settings["shortlist"]]


def _trials(
    task: Task, fitter: Fitter, candidates: list[dict[str, Any]], validation: Part
) -> Iterator[Trial]:
    spec, beta, seed = (task.settings[key] for key in ("classifier", "beta", "seed"))
    held_out, seen, reason = fitter.prepare(validation.features), set(), None
    for candidate, setting in product(candidates, settings_of(spec)):
        # Settings of a selector often keep the same features.
        key = canonical([setting, fitter.features(candidate, beta)])
        if "order" in candidate and key in seen:
            continue
        recipe, started = Recipe(spec, setting, seed, task.threads), cpu_seconds()
        try:
            fitted = fitter.fit(recipe, candidate, beta)
        except UnfittableError as error:
            reason = error
            continue
        seen.add(key)
        seconds, proba = cpu_seconds() - started, fitted.predict(held_out)
        ap = average_precision(validation.labels, proba)
        yield Trial(candidate, recipe, fitted, seconds, proba, ap)
    if reason and not seen:
        raise reason
