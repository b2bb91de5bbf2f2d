"""The `refit` stage: the saved model, with its threshold and its one score.

It is the model of the `fit` stage, unless the study's scores recommend another recipe.
"""

import json
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hypper.classifiers.auto.validation import HeldOut
from hypper.classifiers.calibration import Calibration
from hypper.classifiers.resampled import ResampledClassifier
from hypper.files import atomic
from hypper.names import AUTO, CONTROL
from hypper.saved.drift import Reference
from hypper.saved.model import StudyModel
from hypper.stats.recipe import RECIPE, recommend
from hypper.study.cache import store
from hypper.study.cache.tasks import Task
from hypper.study.config.building import Setting, canonical
from hypper.study.config.settings import PrepareSettings, Recipe, RefitSettings
from hypper.study.stages import assessment, estimators
from hypper.study.stages.fit import Fitted, wanted_class
from hypper.study.stages.held_back import read_test_file
from hypper.study.stages.outcomes import Fold, read_folds
from hypper.study.stages.parts import Part
from hypper.study.stages.selection import rank
from hypper.tables.schema import Note, Schema


def refit(task: Task) -> None:
    """Save one dataset's model."""
    settings, part = RefitSettings(**task.settings), Part.load(task.inputs["table"])
    table = store.load(task.inputs["table"], "classes", "schema", "split_columns")
    about, fitted = _choose(task, settings, part)
    estimator, samples, calibration = fitted.estimator, fitted.samples, None
    # Rescaled, a model's reasons would no longer add up to its score.
    if not hasattr(estimator, "explain"):
        calibration = Calibration.fit(samples[0].codes, samples[0].proba)
        samples = [sample.calibrated(calibration) for sample in samples]
    cut, at_cut = assessment.set_threshold(samples[0], settings.threshold)
    schema, columns = Schema(**table["schema"]), list(estimator.feature_names_in_)
    reference = Reference.of(part.features[columns])
    model = StudyModel(
        estimator, schema.only(columns), table["classes"], calibration, cut, about, reference
    )
    if test := task.inputs.get("test"):
        notes: list[Note] = []
        samples = [read_test_file(test, schema, model, part, notes)]
        at_cut = {} if cut is None else assessment.at_threshold(samples[0], cut)
        about |= {"test_file": Path(test).name, "test_notes": [n.model_dump() for n in notes]}
    code = wanted_class(part)
    about |= assessment.scores(samples[0]) | {
        "other_rows": list(map(assessment.scores, samples[1:])),
        "split_columns": table["split_columns"],
        "target": schema.options.target,
        "label": table["classes"][code],
        "threshold_aim": settings.threshold.model_dump(),
        "at_threshold": at_cut,
        "gains": assessment.gains_table(samples[0], code),
        "training_rows": len(part.codes),
        "training_rate": float(np.mean(part.codes == code)),
        "unused_columns": _unused(schema, columns),
        "rules": fitted.rules,
        "explains": hasattr(model, "explain"),
    }
    with atomic(task.output) as folder:
        model.save(folder)


def _choose(task: Task, settings: RefitSettings, part: Part) -> tuple[dict[str, Any], Fitted]:
    """Return the names and setting of the recipe to save, and its fit."""
    names = {"scenario": "resampling", "classifier": AUTO, "method": CONTROL}
    if scores := [store.load(path, "scores")["scores"] for path in task.named("scores/").values()]:
        choice = recommend(pd.concat(scores, ignore_index=True), settings.alpha)
        names = {key: getattr(choice, key) for key in RECIPE}
    if "fitted" in task.inputs and (names["classifier"], names["method"]) == (AUTO, CONTROL):
        return names | {"setting": {}}, Fitted.load(Path(task.inputs["fitted"]))
    recipe = next(r for r in settings.methods if r.model_dump(include=set(RECIPE)) == names)
    folds = [fold for fold in read_folds(recipe, task) if fold.scored]
    votes = Counter(canonical([f.outcome.setting, f.outcome.classifier_setting]) for f in folds)
    setting, own_setting = json.loads(votes.most_common(1)[0][0])
    fit = partial(_fit, settings, recipe, setting, own_setting, task.threads)
    return names | {"setting": setting | own_setting}, Fitted.of(fit, part, _held_out(folds))


def _held_out(folds: list[Fold]) -> HeldOut:
    """Take each row's first prediction: later folds and repeats may hold it out again."""
    splits, probas, seen = [], [], np.zeros(0, dtype=int)
    for fold in folds:
        if fold.scored and (fresh := ~np.isin(fold.rows, seen)).any():
            splits.append((fold.training, fold.rows[fresh]))
            probas.append(fold.scored[1][fresh])
            seen = np.append(seen, fold.rows[fresh])
    return HeldOut(splits, np.vstack(probas), np.ones(len(seen)))


def _fit(
    settings: RefitSettings,
    recipe: Recipe,
    setting: Setting,
    own_setting: Setting,
    threads: int,
    part: Part,
) -> Any:
    """Return the recipe's estimator, fitted to some rows."""
    seed = settings.seed
    method = recipe.spec and PrepareSettings(method=recipe.spec, seed=seed, size=recipe.size)
    if method and recipe.scenario == "selection":
        part = part.only(rank(method, setting, part).features(list(part.features), recipe.size))
    encoder = method and estimators.build_encoder(method, threads, part)
    classifier = settings.classifiers[recipe.classifier]
    types = part.types if encoder is None else {}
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
    return estimator


def _unused(schema: Schema, used: list[str]) -> dict[str, list[str]]:
    """Name the columns that were left out by the user or a selector; the reader notes its own."""
    options = schema.options
    causes: dict[str, list[Any]] = {
        "drop": options.drop,
        "folds": [options.group, options.time],
        "selector": schema.names,
    }
    skipped = {None, *used}
    return {cause: [n for n in names if n not in skipped] for cause, names in causes.items()}
