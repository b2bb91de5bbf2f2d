"""The `refit` stage: the recommended recipe on all rows, calibrated on validation predictions."""

import json
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel

from hypper.classifiers.calibration import Calibration
from hypper.classifiers.resampled import ResampledClassifier
from hypper.evaluation.thresholds import choose_threshold
from hypper.files import atomic
from hypper.saved.model import StudyModel
from hypper.stats.recipe import RECIPE, recommend
from hypper.study.cache import store
from hypper.study.cache.tasks import Task
from hypper.study.config.building import MethodSpec, Setting, canonical
from hypper.study.config.settings import PrepareSettings
from hypper.study.stages import estimators
from hypper.study.stages.outcomes import Fold, Recipe
from hypper.study.stages.parts import Part
from hypper.study.stages.selection import rank
from hypper.tables.schema import Schema


class RefitSettings(BaseModel):
    """The recipes to choose from, and the aim of the threshold."""

    methods: list[Recipe]
    classifiers: dict[str, MethodSpec]
    threshold: dict[str, Any]
    seed: int


def refit(task: Task) -> None:
    """Save one dataset's model."""
    settings = RefitSettings(**task.settings)
    scores = [store.load(path, "scores")["scores"] for path in task.named("scores/").values()]
    choice = recommend(pd.concat(scores, ignore_index=True))
    names = {key: getattr(choice, key) for key in RECIPE}
    recipe = next(r for r in settings.methods if r.model_dump(include=set(RECIPE)) == names)
    folds = [fold for fold in recipe.read_folds(task) if fold.validation]
    chosen = _usual_settings(folds)
    estimator, features = _fit(task, settings, recipe, *chosen)

    codes, proba = map(np.concatenate, zip(*(fold.validation or () for fold in folds), strict=True))
    calibration, cut = None, {}
    # Rescaled, a model's reasons would no longer add up to its score.
    if not hasattr(estimator, "explain"):
        calibration = Calibration.fit(codes, proba, 1 / len({fold.repeat for fold in folds}))
        proba = calibration.apply(proba)
    if proba.shape[1] == 2:
        cut = choose_threshold(codes == 1, proba[:, 1], **settings.threshold)
    about = names | {"setting": chosen[0] | chosen[1], "test_ap": choice.ap}
    about |= {"threshold_aim": settings.threshold, "on_validation": cut}
    table = store.load(task.inputs["table"], "classes", "schema")
    schema = Schema(**table["schema"]).only(features)
    model = StudyModel(
        estimator, schema, table["classes"], calibration, cut.get("threshold"), about
    )
    with atomic(task.output) as folder:
        model.save(folder)


def _usual_settings(folds: list[Fold]) -> list[Setting]:
    """Return the method's and the classifier's setting that tuning chose most often."""
    votes = Counter(canonical([f.outcome.setting, f.outcome.classifier_setting]) for f in folds)
    return json.loads(votes.most_common(1)[0][0])


def _fit(
    task: Task, settings: RefitSettings, recipe: Recipe, setting: Setting, own_setting: Setting
) -> tuple[Any, list[str]]:
    """Return the recipe's estimator, fitted to all rows, and the columns that it takes."""
    part, seed, threads = Part.load(task.inputs["table"]), settings.seed, task.threads
    method = recipe.spec and PrepareSettings(method=recipe.spec, seed=seed, size=recipe.size)
    if method and recipe.scenario == "selection":
        part = part.only(rank(method, setting, part).features(list(part.features), recipe.size))
    encoder = method and estimators.build_encoder(method, threads, part)
    classifier, types = (
        settings.classifiers[recipe.classifier],
        part.types if encoder is None else {},
    )
    estimator = estimators.build_classifier(classifier, own_setting, seed, threads, types)
    if method and recipe.scenario == "resampling":
        samplers = estimators.build_samplers(method, setting, part)
        estimator = ResampledClassifier(
            estimator,
            samplers,
            encoder=encoder,
            sampler_input=method.method.input,
            calibration="rate",
        )
    part.rows.fit(estimator)
    return estimator, list(part.features)
