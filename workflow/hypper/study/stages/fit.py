"""The `fit` stage: the automatic model on all rows, with the evidence for its score.

It needs no folds, so `hypper fit` runs it before any comparison. `refit` makes the saved model.
"""

from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np

from hypper.classifiers import saving
from hypper.classifiers.auto.validation import HeldOut
from hypper.classifiers.hypper import HypperClassifier
from hypper.files import atomic
from hypper.study.cache import store
from hypper.study.cache.tasks import Task
from hypper.study.config.settings import FitSettings
from hypper.study.stages.estimators import build_classifier
from hypper.study.stages.evidence import Fit, Sample, gather
from hypper.study.stages.parts import Part

_ESTIMATOR, _EVIDENCE = "estimator", "evidence.zip"


@dataclass(frozen=True)
class Fitted:
    """An estimator of all rows, its recipe's held-out predictions, and the table's rules."""

    estimator: Any
    samples: list[Sample]
    rules: list[dict[str, Any]]

    @classmethod
    def of(cls, fit: Fit, part: Part, held_out: HeldOut | None = None) -> Self:
        """Fit a recipe. Without `held_out`, its estimator has to bring its own."""
        estimator = ruler = fit(part)
        if not hasattr(ruler, "rules"):
            ruler = HypperClassifier(types=part.types).fit(part.features, part.codes)
        features = part.features[list(ruler.feature_names_in_)]
        rules = ruler.rules(features, part.codes, label=wanted_class(part)).to_dict("records")
        return cls(estimator, gather(fit, part, held_out or estimator.held_out_), rules)

    def save(self, folder: Path) -> None:
        """Write a work folder."""
        saving.save(self.estimator, folder / _ESTIMATOR)
        store.save(folder / _EVIDENCE, [list(map(asdict, self.samples)), self.rules])

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read what `save` wrote."""
        samples, rules = store.load(folder / _EVIDENCE)
        return cls(saving.restore(folder / _ESTIMATOR), [Sample(**s) for s in samples], rules)


def fit(task: Task) -> None:
    """Fit one dataset's automatic model."""
    recipe = partial(_fit_alone, FitSettings(**task.settings), task.threads)
    fitted = Fitted.of(recipe, Part.load(task.inputs["table"]))
    with atomic(task.output) as folder:
        fitted.save(folder)


def wanted_class(part: Part) -> int:
    """Return the class that a reader wants to find: the positive one, or of many the rarest."""
    return 1 if part.n_classes == 2 else int(np.bincount(part.codes).argmin())


def _fit_alone(settings: FitSettings, threads: int, part: Part) -> Any:
    estimator = build_classifier(settings.classifier, {}, settings.seed, threads, part.types)
    part.rows.fit(estimator)
    return estimator
