"""Training rows with their weights, groups and times, and how any estimator is fitted on them."""

from dataclasses import dataclass, replace
from functools import cached_property
from inspect import Parameter, signature
from typing import Any, Self

import numpy as np
from sklearn import get_config
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import check_consistent_length

from hypper.arrays import round_along
from hypper.encoders.codes import CategoryCodes
from hypper.frames.containers import as_table
from hypper.graph.encoding import Classes
from hypper.samplers.base import Training
from hypper.validation import check_labels, check_weights


@dataclass(frozen=True, eq=False)
class Rows:
    """A frame, array or sparse matrix with all that is known of each row."""

    X: Any
    classes: Classes
    weights: np.ndarray | None = None
    groups: np.ndarray | None = None
    times: np.ndarray | None = None

    @classmethod
    def of(cls, X: Any, y: Any, weights: Any = None, groups: Any = None, times: Any = None) -> Self:
        """Validate what goes with a table."""
        classes = check_labels(y, X.shape[0])
        weights = check_weights(weights, X.shape[0])
        groups, times = (None if given is None else np.asarray(given) for given in (groups, times))
        check_consistent_length(classes.codes, groups, times)
        return cls(X, classes, weights, groups, times)

    @property
    def y(self) -> np.ndarray:
        """Each row's label."""
        return self.classes.labels[self.classes.codes]

    @property
    def mass(self) -> np.ndarray:
        """Each class's total weight."""
        return np.bincount(self.classes.codes, self.weights, len(self.classes.labels))

    @cached_property
    def training(self) -> Training:
        """The rows as hypper's samplers take them, with the work that their draws share."""
        return Training(as_table(self.X), self.classes)

    @cached_property
    def coder(self) -> CategoryCodes:
        """The category codes of these rows."""
        return CategoryCodes.of(self.training.table)

    def take(self, places: np.ndarray) -> "Rows":
        """Return some of the rows."""
        labels, codes = self.classes.labels, self.classes.codes[places]
        classes = Classes(labels, codes, np.bincount(codes, minlength=len(labels)))
        known = (None if v is None else v[places] for v in (self.weights, self.groups, self.times))
        return Rows(_safe_indexing(self.X, places), classes, *known)

    def encoded(self, encoder: Any) -> "Rows":
        """Fit a transformer and return its output, which a target encoder makes out of fold."""
        return replace(self, X=encoder.fit_transform(self.X, self.y, **self._arguments(encoder)))

    def fit(self, model: Any, **more: Any) -> np.ndarray:
        """Fit a classifier, and return each class's total weight in what it saw.

        One that takes no weights gets each row as often, on average, as its weight says.
        """
        rows = self
        if self.weights is not None and not argument_names(model, "sample_weight"):
            repeats = round_along(self.weights / min(1, self.weights.mean()), 0.5)
            rows = replace(self, weights=None).take(np.repeat(np.arange(len(repeats)), repeats))
        last = model[-1] if isinstance(model, Pipeline) else model
        # A small sample may hold fewer rows than a grid asks for as neighbours.
        if (getattr(last, "n_neighbors", None) or 0) > len(rows.classes.codes):
            last.set_params(n_neighbors=len(rows.classes.codes))
        model.fit(rows.X, rows.y, **rows._arguments(model), **more)
        return rows.mass

    def _arguments(self, estimator: Any) -> dict[str, np.ndarray]:
        known = {"sample_weight": self.weights, "groups": self.groups, "times": self.times}
        given = {key: value for key, value in known.items() if value is not None}
        return {name: given[key] for key in given for name in argument_names(estimator, key)}


def argument_names(estimator: Any, argument: str) -> list[str]:
    """Return the name under which `fit` takes an argument, or none if it does not."""
    if isinstance(estimator, Pipeline):
        step, last = estimator.steps[-1]
        prefix = "" if get_config()["enable_metadata_routing"] else f"{step}__"
        return [prefix + name for name in argument_names(last, argument)]
    parameters = signature(estimator.fit).parameters
    if argument in parameters:
        return [argument]
    # Searches and other wrappers hand their keywords to the estimator inside.
    forwards = any(parameter.kind is Parameter.VAR_KEYWORD for parameter in parameters.values())
    inner = getattr(estimator, "estimator", None)
    return argument_names(inner, argument) if forwards and inner is not None else []
