"""Statistics of a row's hyperedges, as features for other learners.

Each is a ratio of sums over the other rows of a hyperedge. For a new row those are all training
rows. For a training row, sums of labels leave out its whole fold: leaving out the row alone would
let a tree read its label back from the rate.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit

from hypper.graph.additive import AdditiveFit
from hypper.graph.families import (
    Factor,
    Family,
    Rows,
    Variable,
    has_tokens,
    is_binned,
    sum_of_others,
)
from hypper.graph.tokens import TAGS

NUMBER = "number"  # a quantity as it is
CODE = "code"  # a category's code
RATE = "rate"  # the share of a class in the hyperedge, shrunk towards its base rate
SIZE = "size"  # the rows in the hyperedge, or the tokens in the row
SHARE = "share"  # the share of a hyperedge that also has the row's value of another column
OFFSET = "offset"  # a quantity less its mean in the hyperedge
TERM = "term"  # what the hyperedge adds in the additive model
TAG = "tag"  # whether the row has one common tag

_FOLDS = 10
# Rates are rounded to this step in log-odds.
_GRID = 0.2
_SHRINKAGE_RANGE = (1.0, 3000.0)
# Rates and terms come once for each outcome, so many classes leave room for fewer families.
_MOST_RATES = 200
_MOST_TAGS = 24
# Families of more hyperedges than this get sizes, and the strongest of them profiles too.
_LARGE, _MOST_PROFILED, _MOST_SHARES, _MOST_OFFSETS = 50, 6, 8, 4
_LARGEST_FLOAT = 1e30


class Feature(NamedTuple):
    """A statistic of a family. `place` tells apart its outcomes or its tags."""

    statistic: str
    family: Family
    place: int = 0

    @property
    def subject(self) -> Family:
        """The family that a reason names. A profile describes its large family's hyperedge."""
        return self.family[:1] if self.statistic in (SHARE, OFFSET) else self.family


@dataclass(frozen=True)
class Ratings:
    """Features, and the training rows' sums that they are computed from."""

    features: list[Feature]
    totals: dict[tuple[Family, Any], np.ndarray] = field(default_factory=dict)
    priors: dict[Feature, tuple[float, float]] = field(default_factory=dict)

    @classmethod
    def fit(
        cls, fit: AdditiveFit, features: list[Feature], sample: Any = slice(None)
    ) -> tuple["Ratings", np.ndarray]:
        """Return the ratings, and the out-of-fold features × rows of a sample of training rows."""
        ratings, examples = cls(features), fit.examples
        for feature in features:
            if feature.statistic == RATE:
                codes, hits = fit.rows.codes(feature.family), examples.targets[:, feature.place]
                ratings.priors[feature] = _beta_prior(codes, hits, examples.weights)
        return ratings, ratings._matrix(_TrainingSums(fit, ratings.totals), sample)

    def transform(self, rows: Rows) -> np.ndarray:
        """Return features × rows for new rows."""
        return self._matrix(_Sums(rows, self.totals), slice(None))

    def families(self) -> list[Family]:
        """List the families that `transform` looks up."""
        own = [f.family for f in self.features if f.statistic not in (NUMBER, OFFSET)]
        return [*own, *(family for family, _ in self.totals)]

    def _matrix(self, sums: "_Sums", sample: Any) -> np.ndarray:
        matrix = np.empty((len(self.features), len(np.arange(len(sums.rows))[sample])), np.float32)
        with np.errstate(all="ignore"):
            for line, feature in zip(matrix, self.features, strict=True):
                line[:] = self._compute(feature, sums)[sample]
        return matrix.clip(-_LARGEST_FLOAT, _LARGEST_FLOAT, out=matrix)

    def _compute(self, feature: Feature, sums: "_Sums") -> np.ndarray:
        (statistic, family, place), rows = feature, sums.rows
        if statistic == NUMBER:
            return rows.numbers(family[0].variable)
        if statistic == CODE:
            return rows.codes(family)
        if statistic == TERM:
            return sums.terms(family)[:, place]
        if statistic == TAG:
            return rows.incidence(family)[:, [place]].toarray().ravel() > 0
        if statistic == RATE:
            rate, strength = self.priors[feature]
            hits, weight = sums.of(family, place), sums.of(family, "weight")
            return _rounded((hits + strength * rate) / (weight + strength), rate)
        if statistic == SHARE:
            return (sums.of(family, "rows") + 0.01) / (sums.of(family[:1], "rows") + 0.1)
        if statistic == OFFSET:
            within, variable = family[:1], family[1].variable
            known = sums.of(within, ("known", variable))
            mean = sums.of(within, ("sum", variable)) / np.where(known > 0, known, np.nan)
            return rows.numbers(variable) - mean
        if has_tokens(family):
            return np.diff(rows.incidence(family).indptr)
        return sums.of(family, "rows")


def list_features(fit: AdditiveFit) -> list[Feature]:
    """List the features of a model's strongest families, in the table's order."""
    n_outcomes = fit.examples.targets.shape[1]
    strong = [f for f in fit.strong if f[0].variable not in fit.periods][
        : max(20, _MOST_RATES // n_outcomes)
    ]
    in_order = sorted(strong, key=lambda family: (len(family), family))
    features = [feature for family in in_order for feature in _own(fit.rows, family, n_outcomes)]
    return [*features, *_profiles(fit, strong)]


def _own(rows: Rows, family: Family, n_outcomes: int) -> Iterator[Feature]:
    if is_binned(family):
        yield Feature(NUMBER, family)
    elif has_tokens(family):
        yield Feature(SIZE, family)
        tags = min(_MOST_TAGS, rows.size(family) - 1) * (family[0].variable.operation == TAGS)
        yield from (Feature(TAG, family, tag) for tag in range(tags))
    else:
        yield from [Feature(CODE, family)] * (len(family) == 1 and not rows.books[family].ordered)
        yield from (Feature(RATE, family, outcome) for outcome in range(n_outcomes))
        yield from [Feature(SIZE, family)] * (len(np.unique(rows.codes(family))) > _LARGE)
    yield from (Feature(TERM, family, outcome) for outcome in range(n_outcomes))


def _profiles(fit: AdditiveFit, strong: list[Family]) -> Iterator[Feature]:
    """Say, without labels, how typical a row is of its hyperedge in each large family."""
    singles = [family for family in strong if len(family) == 1 and not has_tokens(family)]
    # Of a number's two families, the stronger tells whether it is an amount or a code.
    leading: dict[Variable, Factor] = {}
    for (factor,) in singles:
        leading.setdefault(factor.variable, factor)
    labels = [factor for factor in leading.values() if not factor.bins]
    amounts = [f for f in leading.values() if f.bins and f.variable in fit.variables.quantities]
    for large in [factor for factor in labels if fit.rows.size((factor,)) > _LARGE][
        :_MOST_PROFILED
    ]:
        yield from (Feature(SHARE, (large, f)) for f in labels[:_MOST_SHARES] if f != large)
        yield from (Feature(OFFSET, (large, factor)) for factor in amounts[:_MOST_OFFSETS])


def _rounded(rates: np.ndarray, base: float) -> np.ndarray:
    """Hide the small differences between folds, which tell a tree how many hits a fold has."""
    if not 0 < base < 1:
        return rates
    return expit(logit(base) + _GRID * np.round((logit(rates) - logit(base)) / _GRID))


def _beta_prior(codes: np.ndarray, hits: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """Return the base rate, and how many rows of it to add: a moment estimate of overdispersion."""
    rate = float(np.average(hits, weights=weights))
    sizes = np.bincount(codes, weights)
    surplus, sizes = np.bincount(codes, weights * (hits - rate))[sizes > 0], sizes[sizes > 0]
    excess = (surplus**2 / sizes).sum() / (rate * (1 - rate) + 1e-12) - len(sizes) + 1
    room = sizes.sum() - sizes @ sizes / sizes.sum() - len(sizes) + 1
    return rate, float(np.clip(max(room, 1) / max(excess, 1e-9) - 1, *_SHRINKAGE_RANGE))


class _Sums:
    """Looks up, for new rows, the sums over their hyperedges."""

    def __init__(self, rows: Rows, totals: dict[tuple[Family, Any], np.ndarray]) -> None:
        self.rows, self.totals = rows, totals

    def of(self, family: Family, what: Any) -> np.ndarray:
        return self.rows.look_up(family, self.totals[family, what])

    def terms(self, family: Family) -> np.ndarray:
        return self.rows.look_up(family, self.totals[family, TERM])


class _TrainingSums(_Sums):
    """Counts and keeps those sums, and gives each training row the sums over the others."""

    def __init__(self, fit: AdditiveFit, totals: dict[tuple[Family, Any], np.ndarray]) -> None:
        super().__init__(fit.rows, totals)
        self.fit, self.folds = fit, fit.examples.folds(_FOLDS)

    def of(self, family: Family, what: Any) -> np.ndarray:
        examples, codes = self.fit.examples, self.rows.codes(family)
        folds = None if examples.are_independent else self.folds
        if isinstance(what, int):
            values, folds = examples.weights * examples.targets[:, what], self.folds
        elif what == "weight":
            values, folds = examples.weights, self.folds
        elif what == "rows":
            values = np.ones(len(codes))
        else:
            numbers = self.rows.numbers(what[1])
            values = np.where(np.isfinite(numbers), numbers if what[0] == "sum" else 1.0, 0)
        self.totals[family, what] = totals = np.bincount(codes, values, self.rows.size(family))
        return sum_of_others(codes, values, totals, folds)

    def terms(self, family: Family) -> np.ndarray:
        self.totals[family, TERM] = self.fit.backfitting.terms[family][:, -1].copy()
        return self.fit.backfitting.held_out_terms(family)
