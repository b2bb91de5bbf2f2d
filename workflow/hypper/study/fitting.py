"""Fitting a classifier to a sample or a subset of features, with true-scale probabilities."""

from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from hypper.classifiers.odds import average_bags, restore_odds
from hypper.errors import UserError
from hypper.selectors.size import count_features
from hypper.study.config.building import Spec, model_module
from hypper.study.models.base import Coder, Model, Recipe
from hypper.study.stages.parts import Part

# Doing nothing, in the form that the `resample` and `select` stages write.
EVERYTHING: dict[str, Any] = {"setting": {}, "seconds": 0.0}

_ROWS_FOR_MEAN, _SCALING_ROUNDS = 20_000, 50


class UnfittableError(UserError):
    """A sample or a choice of features leaves nothing to learn from."""


@dataclass(frozen=True)
class Fitted:
    """One model for each bag, with what it takes to undo the sampling."""

    coder: Coder
    models: list[Model]
    masses: list[np.ndarray]
    counts: np.ndarray
    rows: int

    def predict(self, table: pd.DataFrame) -> np.ndarray:
        """Return rows × classes probabilities for a table that `Fitter.prepare` gave."""
        table = table[list(self.coder.levels)]
        bags = zip(self.models, self.masses, strict=True)
        return average_bags([restore_odds(m.predict(table), mass, self.counts) for m, mass in bags])


class Fitter:
    """Fits one kind of classifier to many samples of the same training rows, coded once."""

    def __init__(self, part: Part, spec: Spec) -> None:
        self.module = import_module(model_module(spec))
        self.coder = Coder.of(part.features)
        self.table, self.labels = self.prepare(part.features), part.labels

    def prepare(self, features: pd.DataFrame) -> pd.DataFrame:
        """Return rows as this classifier takes them."""
        is_booster = hasattr(self.module, "load")
        return self.coder.transform(features) if is_booster else features

    def features(self, candidate: dict[str, Any], beta: float | None) -> list[str]:
        """Name the features that a candidate keeps, in the table's order."""
        names = list(self.coder.levels)
        if "order" not in candidate:
            return names
        best = candidate["order"][: count_features(beta, len(names))] if beta else None
        return [names[place] for place in sorted(best or candidate["chosen"])]

    def fit(self, recipe: Recipe, candidate: dict[str, Any], beta: float | None) -> Fitted:
        """Fit a model to each of a candidate's bags."""
        coder, counts = self.coder.only(self.features(candidate, beta)), np.bincount(self.labels)
        models, masses, rows = [], [], 0
        for bag in candidate.get("bags", [None]):
            table, labels, weights = self._rows(bag)
            table = table[list(coder.levels)]
            masses.append(np.bincount(labels, weights, len(counts)))
            _check_fittable(table, masses[-1])
            models.append(self.module.fit(recipe, coder, table, labels, weights))
            rows += len(labels)
        return Fitted(coder, models, masses, counts, rows)

    def unbias(self, fitted: Fitted, candidate: dict[str, Any]) -> Fitted:
        """Match the mean risk on the training rows to their rate, if the sampler distorts it.

        A cut by rating, cleaning and SMOTE change more than the class shares, so Bayes' rule
        alone can leave the risks several times too high or too low.
        """
        if not candidate.get("biased"):
            return fitted
        rows = np.argsort(self.labels, kind="stable")[:: 1 + len(self.labels) // _ROWS_FOR_MEAN]
        table, shares = self.table.iloc[rows], fitted.counts / fitted.counts.sum()
        masses = []
        for model, mass in zip(fitted.models, fitted.masses, strict=True):
            proba = model.predict(table)
            for _ in range(_SCALING_ROUNDS):
                mass = mass * restore_odds(proba, mass, shares).mean(axis=0).clip(1e-9) / shares
            masses.append(mass)
        return replace(fitted, masses=masses)

    def _rows(self, bag: dict[str, Any] | None) -> tuple[pd.DataFrame, np.ndarray, Any]:
        if bag is None:
            return self.table, self.labels, None
        kept = kept_rows(bag)
        table, labels, weights = self.table.iloc[kept], self.labels[kept], bag["weights"]
        if made := bag["synthetic"]:
            table = pd.concat([table, self.prepare(made["features"])], ignore_index=True)
            labels = np.append(labels, made["labels"])
            weights = np.append(np.ones(len(kept)) if weights is None else weights, made["weights"])
        return table, labels, weights


def kept_rows(bag: dict[str, Any]) -> np.ndarray:
    """Return the positions of the training rows in a bag that the `resample` stage wrote."""
    return np.flatnonzero(np.unpackbits(bag["kept"]))


def _check_fittable(table: pd.DataFrame, mass: np.ndarray) -> None:
    if not mass.all():
        raise UnfittableError("skipped: its sample lost a whole class")
    if not any(column.nunique(dropna=False) > 1 for _, column in table.items()):
        raise UnfittableError("skipped: it kept no feature that varies")
