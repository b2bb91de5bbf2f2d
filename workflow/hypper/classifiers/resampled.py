"""Any classifier fitted on any sampler's output, with probabilities on the true scale."""

from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.utils import Tags, _safe_indexing, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from hypper.classifiers.bags import Bag, draw_bag
from hypper.classifiers.booster import Booster
from hypper.classifiers.calibration import Calibration, holdouts
from hypper.classifiers.odds import average_bags, matching_mass, restore_odds
from hypper.classifiers.rows import Rows, argument_names
from hypper.classifiers.saving import Savable, is_storable
from hypper.errors import UserError
from hypper.frames.containers import is_frame
from hypper.samplers.base import generator
from hypper.validation import check_table

_CHOICES = {
    "calibration": ("held_out", "rate", "odds", None),
    "sampler_input": ("table", "numbers"),
}
_ROWS_FOR_MEAN = 20_000


class ResampledClassifier(Savable, ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """Fit a classifier on resampled rows and their weights, and predict true probabilities.

    Parameters
    ----------
    estimator : classifier
        Any scikit-learn classifier or pipeline. Copies of a row reach it as one weighted row. If
        it takes no `sample_weight`, rows are instead repeated in proportion to their weights.
        LightGBM's own `LGBMClassifier` gets category codes for a frame that it would refuse.
    sampler : sampler or list of samplers
        Any object with `fit_resample`, or a pipeline of them; `sample_weight_` is used where
        there is one. Each sampler of a list draws bags of its own.
    n_bags : int, default=1
        How many samples to draw. Each gets a model, and their probabilities are averaged.
    encoder : transformer, optional
        Its `fit_transform` of all training rows is what is sampled; new rows get its `transform`.
    sampler_input : {"table", "numbers"}, default="table"
        With "numbers" the sampler sees scaled numbers and one-hot categories, as those of
        imbalanced-learn need. The estimator still gets the table.
    calibration : {"held_out", "rate", "odds", None}, default="held_out"
        "odds" undoes the change in class shares. That costs nothing, but is only right when the
        sampler has known probabilities and the model does not overfit. "rate", which the pipeline
        uses, goes on to `match_rate` if they are not known. "held_out" corrects what "odds"
        leaves, on rows held aside from one to five extra fits. None corrects nothing.
    random_state : int, RandomState or None, default=None
        Seeds the sampler, and the estimator and encoder if they have no seed. None leaves all
        as they are.

    Attributes
    ----------
    classes_ : ndarray
        The sorted class labels.
    estimators_ : list
        One fitted model for each bag.
    encoder_ : transformer or None
        The fitted encoder.
    """

    encoder_: Any
    _calibration: Calibration | None

    def __init__(
        self,
        estimator: Any,
        sampler: Any,
        n_bags: int = 1,
        *,
        encoder: Any = None,
        sampler_input: str = "table",
        calibration: str | None = "held_out",
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.sampler = sampler
        self.n_bags = n_bags
        self.encoder = encoder
        self.sampler_input = sampler_input
        self.calibration = calibration
        self.random_state = random_state

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, times: Any = None
    ) -> Self:
        """Encode, resample and fit each bag, then calibrate.

        Samplers do not see `sample_weight`, which multiplies their weights. It goes, like
        `groups` and `times`, to the encoder and the estimator if their `fit` takes it.
        """
        self._check_settings()
        given = Rows.of(self._check_rows(X, reset=True), y, sample_weight, groups, times)
        if given.weights is not None and not given.weights.all():
            some = given.take(np.flatnonzero(given.weights))
            given = Rows.of(some.X, some.y, some.weights, some.groups, some.times)
        encoder = None if self.encoder is None else self._fresh(self.encoder, self._rng())
        rows = given if encoder is None else given.encoded(encoder)
        self.fit_bags(rows, (draw_bag(each, rows, self.sampler_input) for each in self._samplers()))
        if self.calibration == "held_out":
            self._calibration = self._calibrate(given)
        elif self.calibration == "rate" and not all(map(has_known_probabilities, self._listed())):
            self.match_rate(rows)
        self.encoder_ = encoder
        return self

    def fit_bags(self, rows: Rows, bags: Iterable[Bag]) -> Self:
        """Fit a model to each of some bags that were drawn before, from rows that are encoded."""
        self.classes_, self._counts = rows.classes.labels, rows.mass
        self.encoder_ = self._calibration = None
        self._coder = rows.coder if _lightgbm_refuses(self.estimator, rows.X) else None
        if rows.weights is not None and not argument_names(self.estimator, "sample_weight"):
            rows = replace(rows, weights=rows.weights / rows.weights.mean())  # They become copies.
        shared = {"coder": rows.coder} if isinstance(self.estimator, Booster) else {}
        self.estimators_, self._masses, rng = [], [], self._rng()
        for bag in bags:
            sample, model = bag.sample(rows), self._fresh(self.estimator, rng)
            self._masses.append(replace(sample, X=self._coded(sample.X)).fit(model, **shared))
            self.estimators_.append(model)
        return self

    def match_rate(self, rows: Rows) -> Self:
        """Scale each model's odds until its mean risk on the encoded training rows is their rate.

        A cut by rating, cleaning and SMOTE change more than the class shares, so Bayes' rule
        alone can leave the risks several times too high or too low.
        """
        codes = rows.classes.codes
        some = rows.take(np.argsort(codes, kind="stable")[:: 1 + len(codes) // _ROWS_FOR_MEAN])
        self._masses = [
            matching_mass(proba, mass, self._counts, some.weights)
            for proba, mass in zip(self._raw_probas(some.X), self._masses, strict=True)
        ]
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each row's probability of each class in `classes_`."""
        check_is_fitted(self)
        X = self._check_rows(X, reset=False)
        return self.predict_encoded(X if self.encoder_ is None else self.encoder_.transform(X))

    def predict_encoded(self, X: Any) -> np.ndarray:
        """Return the probabilities of rows like those that `fit_bags` was given."""
        bags = list(self._raw_probas(X))
        if self.calibration is not None:
            pairs = zip(bags, self._masses, strict=True)
            bags = [restore_odds(proba, mass, self._counts) for proba, mass in pairs]
        if self._calibration is not None:
            bags = [self._calibration.apply(proba) for proba in bags]
        return average_bags(bags)

    def predict(self, X: Any) -> np.ndarray:
        """Return the most probable class, which on the true scale is seldom the rare one."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def to_state(self) -> dict[str, Any]:
        """Return the attributes. Another library's sampler is only named, as none is needed."""
        named = {} if is_storable(self.sampler) else {"sampler": UnsavedSampler(repr(self.sampler))}
        return super().to_state() | named

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        first = [self.estimator, *self._listed()] if self.encoder is None else [self.encoder]
        # A sampler need not be a scikit-learn estimator, and then declares nothing.
        parts = [get_tags(part).input_tags for part in first if isinstance(part, BaseEstimator)]
        tags.input_tags.allow_nan = all(part.allow_nan for part in parts)
        tags.input_tags.sparse = all(part.sparse for part in parts)
        return tags

    def _check_settings(self) -> None:
        if not isinstance(self.n_bags, Integral) or self.n_bags < 1:
            raise ValueError(f"n_bags must be a positive integer; got {self.n_bags!r}.")
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} must be in {choices}; got {getattr(self, name)!r}.")
        if not all(hasattr(sampler, "fit_resample") for sampler in self._listed() or [None]):
            raise ValueError(f"sampler must have a fit_resample method; got {self.sampler!r}.")

    def _check_rows(self, X: Any, reset: bool) -> Any:
        """Validate `X`, and leave it in the kind of container that the estimator was meant for."""
        if sparse.issparse(X):
            return validate_data(self, X, reset=reset, skip_check_array=True).tocsr()
        table = check_table(self, X, reset)
        if isinstance(X, np.ndarray) and X.dtype.kind == "f":
            return X
        return table if is_frame(X) else table.to_numpy()

    def _listed(self) -> list[Any]:
        return self.sampler if isinstance(self.sampler, list) else [self.sampler]

    def _rng(self) -> np.random.Generator:
        """Return the source of seeds: our own seed, or else a sampler's."""
        seeds = [self.random_state, *(s for each in self._listed() for s in _seeds(each).values())]
        return generator(next((seed for seed in seeds if seed is not None), None))

    def _samplers(self) -> Iterator[Any]:
        rng = self._rng()
        for bag in range(self.n_bags):
            for sampler in clone(self._listed(), safe=False):
                # A first bag with the sampler's own seed is what the sampler would give by itself.
                if bag or self.random_state is not None:
                    _reseed(sampler, _seeds(sampler), rng)
                yield sampler

    def _fresh(self, part: Any, rng: np.random.Generator) -> Any:
        # CatBoost's own class cannot be cloned once it is given a list of `cat_features`.
        fresh = clone(part) if isinstance(part, BaseEstimator) else deepcopy(part)
        if self.random_state is not None:
            _reseed(fresh, [name for name, seed in _seeds(fresh).items() if seed is None], rng)
        return fresh

    def _calibrate(self, rows: Rows) -> Calibration:
        splits = list(holdouts(rows.classes.codes, rows.groups))
        try:
            probas = [self._held_out_proba(rows, *split) for split in splits]
        except ValueError as error:
            raise ValueError(
                f"Calibration refits on four fifths of the rows, which failed: {error} "
                "If a class is too small for that, pass calibration='odds'."
            ) from error
        held = np.concatenate([places for _, places in splits])
        weights = 1.0 if rows.weights is None else rows.weights[held] / rows.weights.mean()
        return Calibration.fit(rows.classes.codes[held], np.concatenate(probas), weights)

    def _held_out_proba(self, rows: Rows, train: np.ndarray, held: np.ndarray) -> np.ndarray:
        part = rows.take(train)
        shares = dict(zip(self.classes_, part.classes.counts / rows.classes.counts, strict=True))
        changes = {"sampler": _shrink(next(self._samplers()), shares), "n_bags": 1}
        model = type(self)(**self.get_params(deep=False) | changes | {"calibration": "odds"})
        model.fit(part.X, part.y, part.weights, part.groups, part.times)
        return model.predict_proba(_safe_indexing(rows.X, held))

    def _coded(self, X: Any) -> Any:
        return X if self._coder is None else self._coder.to_frame(X)

    def _raw_probas(self, X: Any) -> Iterator[np.ndarray]:
        X = self._coded(X)
        for model, mass in zip(self.estimators_, self._masses, strict=True):
            # A cleaning sampler can remove a whole class, which the model then has no column for.
            proba = np.zeros((X.shape[0], len(self.classes_)))
            proba[:, mass > 0] = _model_proba(model, X)
            yield proba


@dataclass(frozen=True)
class UnsavedSampler:
    """Stands in a saved model for a sampler that the format cannot hold."""

    description: str

    def fit_resample(self, X: Any, y: Any) -> NoReturn:
        """Refuse, and say what the sampler was."""
        raise UserError(f"To fit again, set the sampler, which was not saved: {self.description}")


def has_known_probabilities(sampler: Any) -> bool:
    """Tell whether each class's weighted sample is an unbiased picture of that class."""
    return getattr(sampler, "known_probabilities", False)


def _lightgbm_refuses(estimator: Any, X: Any) -> bool:
    """Tell whether LightGBM's own class meets text, dates, intervals or punctuation in a name."""
    if not type(estimator).__module__.startswith("lightgbm.") or not isinstance(X, pd.DataFrame):
        return False
    kinds = [
        dtype.categories.inferred_type if dtype == "category" else dtype.kind for dtype in X.dtypes
    ]
    plain_names = X.columns.astype(str).str.fullmatch(r"\w+").all()
    return not (plain_names and set(kinds) <= {"string", "integer", *"biuf"})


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
