"""The `train` stage: evaluate an estimator on a split, with its setting picked on other rows."""

import resource
import time
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np

from hypper.classifiers.resampled import ResampledClassifier
from hypper.classifiers.rows import Rows
from hypper.classifiers.saving import can_save, is_storable
from hypper.errors import UserError
from hypper.evaluation.splits import TEST, TRAIN, VALIDATION
from hypper.evaluation.tuning import Tuner
from hypper.study.cache import store
from hypper.study.cache.tasks import Task
from hypper.study.config.building import Setting, canonical
from hypper.study.config.settings import TrainSettings
from hypper.study.stages.candidates import Candidate, Prepared
from hypper.study.stages.estimators import build_classifier, build_encoder
from hypper.study.stages.outcomes import Outcome
from hypper.study.stages.parts import Part, load_parts


class UnfittableError(UserError):
    """A sample or a choice of features leaves nothing to learn from."""


@dataclass(frozen=True)
class Trial:
    """One setting of a method and of the classifier, fitted."""

    candidate: Candidate
    setting: Setting
    features: list[str]
    model: Any
    n_rows: int
    seconds: float
    savable: bool


@dataclass(frozen=True)
class _Half:
    """Held-out rows that pick a setting for the other half, with each setting's best AP on them."""

    X: Any
    tuner: Tuner[Trial]
    shortlist: list[str]
    tried: dict[str, float] = field(default_factory=dict)
    fits: set[str] = field(default_factory=set)


def cpu_seconds() -> float:
    """Return this process's CPU time with its children's, since a classifier may start some."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def train(task: Task) -> None:
    """Write one method's predictions for one fold, or the reason why there are none."""
    training, validation, test = load_parts(task, TRAIN, VALIDATION, TEST)
    try:
        outcome = Outcome(**_Evaluation(task, training).run(validation, test))
    except UnfittableError as reason:
        outcome = Outcome(problem=str(reason))
    store.save(task.output, vars(outcome))


class _Evaluation:
    """Fits one classifier to each candidate that a sampler or selector stored for a fold."""

    def __init__(self, task: Task, training: Part) -> None:
        self.settings, self.threads = TrainSettings(**task.settings), task.threads
        self.prepared = Prepared(None, "", [Candidate()])
        if "prepared" in task.inputs:
            self.prepared = Prepared.load(task.inputs["prepared"])
        too_many = self.settings.classifier.too_many_rows(len(training.codes))
        if problem := self.prepared.problem or too_many:
            raise UnfittableError(problem)
        self.scout = Outcome(**store.load(task.inputs["scout"])) if "scout" in task.inputs else None
        self.training, self.names = training, list(training.features)
        method = self.prepared.settings
        self.encoder: Any = method and build_encoder(method, task.threads, training)
        self.savable = is_storable(self.encoder)
        # The same seed gives the rows that the sampler drew from.
        self.rows = training.rows if self.encoder is None else training.rows.encoded(self.encoder)

    def run(self, validation: Part, test: Part) -> dict[str, Any]:
        """Return the fields of an `Outcome`."""
        halves, started = [self._half(validation, 0)], cpu_seconds()
        if self.settings.tune_on_both:
            halves.append(self._half(test, 1))
        self._search(halves)
        first, search_seconds = halves[0], cpu_seconds() - started
        best, tuned_on = first.tuner.best, first.tuner.proba
        for trial in {id(half.tuner.best): half.tuner.best for half in halves}.values():
            if not trial.candidate.known_probabilities:
                trial.model.match_rate(self.rows)
        if not best.candidate.known_probabilities:
            tuned_on = _predict(best, first.X)
        proba, other = _predict(best, self._encode(test)), halves[-1].tuner.best
        return {
            "problem": ""
            if np.ptp(proba, axis=0).any()
            else "predicted the same risk for every row",
            "tried": [half.tried for half in halves],
            # A shortlist was picked on these same rows, and brings its bias with it.
            "selection_bias": max(first.tuner.bias, self.scout.selection_bias if self.scout else 0),
            "setting": best.candidate.setting,
            "classifier_setting": best.setting,
            "rows_kept": best.n_rows,
            "features": best.features,
            "selected": best.candidate.ranking is not None,
            "savable": best.savable,
            "prepare_seconds": sum(candidate.seconds for candidate in self.prepared.candidates),
            "fit_seconds": best.seconds,
            "search_seconds": search_seconds,
            "validation": tuned_on[:, 1:],
            "test": proba[:, 1:],
            "crossed": None if other is best else _predict(other, first.X)[:, 1:],
        }

    def _encode(self, part: Part) -> Any:
        return part.features if self.encoder is None else self.encoder.transform(part.features)

    def _half(self, part: Part, place: int) -> _Half:
        """A half tries the settings that a cheaper classifier found best on its own rows."""
        tried = self.scout.tried[place] if self.scout and self.scout.tried else {}
        keys = (canonical(candidate.setting) for candidate in self.prepared.candidates)
        ranked = sorted(keys, key=lambda key: -tried.get(key, -1))
        return _Half(self._encode(part), Tuner(part.codes), ranked[: self.settings.shortlist])

    def _search(self, halves: list[_Half]) -> None:
        candidates = {canonical(each.setting): each for each in self.prepared.candidates}
        keys, reason = dict.fromkeys(key for half in halves for key in half.shortlist), None
        for key, setting in product(keys, self.settings.classifier.settings()):
            features = candidates[key].features(self.names, self.settings.beta)
            # Settings of a selector often keep the same features.
            fit = canonical([setting, features if candidates[key].ranking else key])
            waiting = [half for half in halves if key in half.shortlist and fit not in half.fits]
            if not waiting:
                continue
            try:
                trial = self._fit(candidates[key], setting, features)
            except UnfittableError as error:
                reason = error
                continue
            for half in waiting:
                half.fits.add(fit)
                score = half.tuner.offer(trial, _predict(trial, half.X))
                half.tried[key] = max(score, half.tried.get(key, 0))
        if reason and not all(half.fits for half in halves):
            raise reason

    def _fit(self, candidate: Candidate, setting: Setting, features: list[str]) -> Trial:
        part = self.training.only(features)
        rows = replace(self.rows, X=part.features) if candidate.ranking else self.rows
        types = part.types if self.encoder is None else {}
        method, seed = self.settings.classifier, self.settings.seed
        model = build_classifier(method, setting, seed, self.threads, types)
        savable = self.savable and can_save(model)
        sizes = [_check_fittable(bag.sample(rows)) for bag in candidate.bags]
        n_rows, started = sum(sizes) or _check_fittable(rows), cpu_seconds()
        if candidate.bags:
            model = ResampledClassifier(model, [], calibration="odds").fit_bags(
                rows, candidate.bags
            )
        else:
            rows.fit(model)
        return Trial(candidate, setting, features, model, n_rows, cpu_seconds() - started, savable)


def _predict(trial: Trial, X: Any) -> np.ndarray:
    if trial.candidate.bags:
        return trial.model.predict_encoded(X)
    return np.asarray(trial.model.predict_proba(X[trial.features]))


def _check_fittable(rows: Rows) -> int:
    """Return the number of rows, if there is something to learn from them."""
    if not rows.classes.counts.all():
        raise UnfittableError("skipped: its sample lost a whole class")
    if not any(column.nunique(dropna=False) > 1 for _, column in rows.training.table.items()):
        raise UnfittableError("skipped: it kept no feature that varies")
    return len(rows.classes.codes)
