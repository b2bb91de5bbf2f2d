"""Any classifier fitted on any sampler's output, with probabilities on the true scale."""

from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.utils import Tags, _safe_indexing, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from hypper.classifiers.calibration import Calibration, holdouts
from hypper.classifiers.odds import average_bags, restore_odds
from hypper.classifiers.weighted import Sample, weight_argument
from hypper.graph.encoding import Classes
from hypper.samplers.base import Sampler, Training, generator
from hypper.validation import check_labels, check_table

_CALIBRATIONS = ("held_out", "odds", None)


class ResampledClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """Fit a classifier on resampled rows and their weights, and predict true probabilities.

    Parameters
    ----------
    estimator : classifier
        Any scikit-learn classifier or pipeline. Copies of a row reach it as one weighted row. If
        it takes no `sample_weight`, rows are instead repeated in proportion to their weights.
    sampler : sampler
        Any object with `fit_resample`. Its `sample_weight_` is used when it has one.
    n_bags : int, default=1
        How many samples to draw. Each gets a model, and their probabilities are averaged.
    calibration : {"held_out", "odds", None}, default="held_out"
        "odds" undoes the change in class shares. That costs nothing, but is only right when the
        sampler has known probabilities and the model does not overfit. "held_out" also corrects
        what is left, on rows held aside from one to five extra fits. None corrects nothing.
    random_state : int, RandomState or None, default=None
        Seeds the sampler, and the estimator if it has no seed. None leaves both as they are.

    Attributes
    ----------
    classes_ : ndarray
        The sorted class labels.
    estimators_ : list
        One fitted model for each bag.
    """

    def __init__(
        self,
        estimator: Any,
        sampler: Any,
        n_bags: int = 1,
        *,
        calibration: str | None = "held_out",
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.sampler = sampler
        self.n_bags = n_bags
        self.calibration = calibration
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Resample and fit each bag, then calibrate."""
        self._check_settings()
        X = self._check_rows(X, reset=True)
        classes = check_labels(y, X.shape[0])
        self.classes_, self._counts = classes.labels, classes.counts
        bags = self._fit_bags(self._samplers(), X, classes.labels[classes.codes])
        self.estimators_, self._masses = map(list, zip(*bags, strict=True))
        self._calibration = self._calibrate(X, classes) if self.calibration == "held_out" else None
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each row's probability of each class in `classes_`."""
        check_is_fitted(self)
        X = self._check_rows(X, reset=False)
        bags = [self._proba(*bag, X) for bag in zip(self.estimators_, self._masses, strict=True)]
        if self._calibration is not None:
            bags = [self._calibration.apply(proba) for proba in bags]
        return average_bags(bags)

    def predict(self, X: Any) -> np.ndarray:
        """Return the most probable class, which on the true scale is seldom the rare one."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # A sampler need not be a scikit-learn estimator, and then declares nothing.
        tagged = [p for p in (self.estimator, self.sampler) if isinstance(p, BaseEstimator)]
        parts = [get_tags(part).input_tags for part in tagged]
        tags.input_tags.allow_nan = all(part.allow_nan for part in parts)
        tags.input_tags.sparse = all(part.sparse for part in parts)
        return tags

    def _check_settings(self) -> None:
        if not isinstance(self.n_bags, Integral) or self.n_bags < 1:
            raise ValueError(f"n_bags must be a positive integer; got {self.n_bags!r}.")
        if self.calibration not in _CALIBRATIONS:
            raise ValueError(f"calibration must be in {_CALIBRATIONS}; got {self.calibration!r}.")
        if not hasattr(self.sampler, "fit_resample"):
            raise ValueError(f"sampler must have a fit_resample method; got {self.sampler!r}.")

    def _check_rows(self, X: Any, reset: bool) -> Any:
        """Validate `X`, and leave it in the kind of container that the estimator was meant for."""
        if sparse.issparse(X):
            return validate_data(self, X, reset=reset, skip_check_array=True).tocsr()
        table = check_table(self, X, reset)
        return X if isinstance(X, pd.DataFrame | np.ndarray) else table.to_numpy()

    def _rng(self) -> np.random.Generator:
        """Return the source of seeds: our own seed, or else the sampler's."""
        seeds = [self.random_state, *_seeds(self.sampler).values()]
        return generator(next((seed for seed in seeds if seed is not None), None))

    def _samplers(self) -> Iterator[Any]:
        rng = self._rng()
        for bag in range(self.n_bags):
            sampler = clone(self.sampler, safe=False)
            # A first bag with the sampler's own seed is what the sampler would give by itself.
            if bag or self.random_state is not None:
                _reseed(sampler, _seeds(sampler), rng)
            yield sampler

    def _fit_bags(self, samplers: Any, X: Any, y: np.ndarray) -> Iterator[tuple[Any, np.ndarray]]:
        """Yield a model for each sampler, with the weight of each class in its sample."""
        training = Training.of(X, y) if isinstance(self.sampler, Sampler) else None
        argument, rng = weight_argument(self.estimator), self._rng()
        for sampler in samplers:
            sample = Sample.of(sampler, X, y, training)
            sample = sample.merged() if argument else sample.unweighted(rng)
            weights = {} if sample.weights is None else {str(argument): sample.weights}
            model = self._new_model(rng)
            model.fit(sample.X, sample.y, **weights)
            yield model, np.bincount(self._codes(sample.y), sample.weights, len(self.classes_))

    def _new_model(self, rng: np.random.Generator) -> Any:
        # CatBoost cannot be cloned once it is given a list of `cat_features`.
        native = isinstance(self.estimator, BaseEstimator)
        model = clone(self.estimator) if native else deepcopy(self.estimator)
        if self.random_state is not None:
            _reseed(model, [name for name, seed in _seeds(model).items() if seed is None], rng)
        return model

    def _calibrate(self, X: Any, classes: Classes) -> Calibration:
        splits = list(holdouts(classes.codes))
        try:
            probas = [self._held_out_proba(X, classes, *split) for split in splits]
        except ValueError as error:
            raise ValueError(
                f"Calibration refits on four fifths of the rows, which failed: {error} "
                "If a class is too small for that, pass calibration='odds'."
            ) from error
        held = np.concatenate([rows for _, rows in splits])
        return Calibration.fit(classes.codes[held], np.concatenate(probas))

    def _held_out_proba(
        self, X: Any, classes: Classes, train: np.ndarray, held: np.ndarray
    ) -> np.ndarray:
        codes = classes.codes[train]
        shares = dict(zip(classes.labels, np.bincount(codes) / classes.counts, strict=True))
        sampler = _shrink(next(self._samplers()), shares)
        [(model, mass)] = self._fit_bags([sampler], _safe_indexing(X, train), classes.labels[codes])
        return self._proba(model, mass, _safe_indexing(X, held))

    def _proba(self, model: Any, mass: np.ndarray, X: Any) -> np.ndarray:
        # A cleaning sampler can remove a whole class, which the model then has no column for.
        proba = np.zeros((X.shape[0], len(self.classes_)))
        proba[:, mass > 0] = _model_proba(model, X)
        return proba if self.calibration is None else restore_odds(proba, mass, self._counts)

    def _codes(self, labels: np.ndarray) -> np.ndarray:
        return pd.Index(self.classes_).get_indexer(labels)


def _seeds(part: Any) -> dict[str, Any]:
    """Return every `random_state` parameter of an estimator or sampler, nested ones too."""
    params = part.get_params() if hasattr(part, "get_params") else {}
    return {name: value for name, value in params.items() if name.endswith("random_state")}


def _reseed(part: Any, names: Iterable[str], rng: np.random.Generator) -> None:
    for name in names:
        part.set_params(**{name: int(rng.integers(2**31 - 1))})


def _shrink(sampler: Any, shares: dict[Any, float]) -> Any:
    """Scale the counts that a sampler was given to the share of each class that a fold has."""
    counts = getattr(sampler, "sampling_strategy", None)
    if isinstance(counts, Mapping):
        sampler.sampling_strategy = {
            label: max(1, round(count * shares[label])) for label, count in counts.items()
        }
    return sampler


def _model_proba(model: Any, X: Any) -> np.ndarray:
    if hasattr(model, "predict_proba"):
        return model.predict_proba(X)
    scores = model.decision_function(X)
    return softmax(scores if scores.ndim == 2 else np.outer(scores, [0, 1]), axis=1)
