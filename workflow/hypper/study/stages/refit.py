"""The `refit` stage: the recommended recipe on all rows, calibrated on validation predictions."""

import json
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from hypper.classifiers.calibration import Calibration
from hypper.evaluation.thresholds import choose_threshold
from hypper.files import atomic
from hypper.samplers.base import Training
from hypper.stats.recipe import recommend
from hypper.study.cache import store
from hypper.study.cache.tasks import Task
from hypper.study.config.building import canonical
from hypper.study.fitting import EVERYTHING, Fitter
from hypper.study.models.base import Recipe
from hypper.study.saved import SavedModel
from hypper.study.stages.parts import Part
from hypper.study.stages.resample import sample
from hypper.study.stages.scoring import read_folds
from hypper.study.stages.selection import rank

_RECIPE = ("scenario", "classifier", "method")


def refit(task: Task) -> None:
    """Save one dataset's model."""
    scores = [store.load(path, "scores")["scores"] for path in task.named("scores/").values()]
    choice = recommend(pd.concat(scores, ignore_index=True))
    names = {key: getattr(choice, key) for key in _RECIPE}
    method = next(m for m in task.settings["methods"] if names.items() <= m.items())
    folds = [fold for fold in read_folds(task, method) if "validation" in fold]
    setting, classifier_setting = _usual_settings(folds)

    table = store.load(task.inputs["table"], "features", "labels", "classes", "schema")
    part, seed = Part(table["features"], table["labels"]), task.settings["seed"]
    spec = task.settings["classifiers"][choice.classifier]
    beta = method["size"] if choice.scenario == "selection" else None
    recipe = Recipe(spec, classifier_setting, seed, task.threads)
    fitter, candidate = Fitter(part, spec), _candidate(part, method, setting, seed)
    fitted = fitter.unbias(fitter.fit(recipe, candidate, beta), candidate)

    calibration, cut = _calibrate(folds, task.settings["threshold"])
    about = names | {"setting": setting | classifier_setting, "test_ap": choice.ap}
    about |= {"threshold_aim": task.settings["threshold"], "on_validation": cut}
    model = SavedModel(
        spec["estimator"],
        fitted,
        calibration,
        table["classes"],
        cut.get("threshold"),
        table["schema"],
        about,
    )
    with atomic(task.output) as folder:
        model.save(folder)


def _usual_settings(folds: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return the method's and the classifier's setting that tuning chose most often."""
    votes = Counter(canonical([fold["setting"], fold["classifier_setting"]]) for fold in folds)
    return json.loads(votes.most_common(1)[0][0])


def _candidate(part: Part, method: dict[str, Any], setting: Any, seed: int) -> dict[str, Any]:
    if method["spec"] is None:
        return EVERYTHING
    if method["scenario"] == "selection":
        return rank(part, method["spec"], setting, seed)
    training = Training.of(part.features, part.labels)
    return sample(training, method["spec"], setting, method["size"], seed)


def _calibrate(
    folds: list[dict[str, Any]], aim: dict[str, Any]
) -> tuple[Calibration, dict[str, float]]:
    halves = (fold["validation"] for fold in folds)
    labels, proba = (np.concatenate(side) for side in zip(*halves, strict=True))
    calibration = Calibration.fit(labels, proba, len({fold["repeat"] for fold in folds}))
    if proba.shape[1] > 2:
        return calibration, {}
    return calibration, choose_threshold(labels == 1, calibration.apply(proba)[:, 1], **aim)
