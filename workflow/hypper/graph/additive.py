"""The additive model: a row's log-odds are a base plus one term for each hyperedge that it lies in.

The terms of single columns are fitted first, then those of the pairs that add to them, then those
of further pairs and triples. Last, each family's terms get one weight, fitted on their out-of-fold
values, which mends what the penalties got wrong.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from hypper.graph.backfitting import Backfitting
from hypper.graph.examples import Examples
from hypper.graph.families import Family, Rows, has_tokens, is_binned, sum_of_others
from hypper.graph.intersections import find_intersections
from hypper.graph.logistic import risks, weigh_terms
from hypper.graph.periods import period_variables
from hypper.graph.variables import BINS, Variables
from hypper.graph.wording import family_name

_SWEEPS, _TOKEN_SWEEPS, _SEARCHES = 2, 3, 2
# The precisions of the priors on a family's weight (mean 1) and on that of its sizes (mean 0).
_WEIGHT_PRECISION, _SIZE_PRECISION = 2.0, 30.0
_LEAST_SPREAD = 0.1
# The weights are few, so a sample serves. In a wide table the weakest families share one.
_MOST_STRONG, _MOST_CELLS = 200, 1 << 24


@dataclass(frozen=True)
class AdditiveModel:
    """For each family an array of hyperedges × outcomes, and the scores that they add to."""

    terms: dict[Family, np.ndarray]
    base: np.ndarray

    def scores(self, rows: Rows) -> np.ndarray:
        """Return rows × outcomes."""
        return sum((part for _, part in self.parts(rows)), np.zeros(1))

    def parts(self, rows: Rows) -> Iterator[tuple[Family, np.ndarray]]:
        """Yield the summands of the scores: the base, as the empty family, and then the terms."""
        yield (), np.tile(self.base, (len(rows), 1))
        yield from ((family, rows.look_up(family, terms)) for family, terms in self.terms.items())


class AdditiveFit:
    """Fits an `AdditiveModel`, and keeps what it predicts for the training rows out of fold.

    Attributes
    ----------
    rows : Rows
    variables : Variables
    periods : set
        The variables that tell the period. They have terms, so that other variables do not take
        the credit for a period's rate, but are in no intersection and give no ratings.
    intersections : list
        The families that the search chose.
    strong : list
        The families by the variance of their terms. In a wide table, only the clearly useful ones.
    """

    def __init__(
        self,
        examples: Examples,
        kinds: dict[int, str],
        bins: int | None = BINS,
        smoothing: float = 1.0,
    ) -> None:
        self.examples, self.rows = examples, Rows(examples.table)
        self.variables = Variables.of(self.rows, kinds, bins)
        self.periods = period_variables(self.rows, self.variables, examples)
        for variable in self.periods:
            del self.variables.resolutions[variable]
        self.backfitting = fit = Backfitting(
            self.rows, examples, smoothing, len(self.variables.families)
        )
        # Small families go first, so that a large one does not take what they can explain.
        fit.sweep(sorted(self.variables.families, key=self.rows.size), _SWEEPS)
        # Tokens converge more slowly, as each row has several.
        if with_tokens := list(filter(has_tokens, fit.terms)):
            fit.sweep(with_tokens, _TOKEN_SWEEPS)
        self.intersections: list[Family] = []
        for _ in range(_SEARCHES):
            parents = [family for family in self.intersections if len(family) > 1]
            found = find_intersections(fit, self.variables, parents)
            fit.sweep([*found, *fit.terms], _SWEEPS)
            self.intersections += found
            if not found:
                break
        self.strong = sorted(fit.terms, key=fit.strength, reverse=True)
        if len(self.strong) > _MOST_STRONG:
            # The best of very many would be lucky ones, so each must be beyond chance.
            least = np.log(len(self.strong))
            clear = (f for f in self.strong if f in self.intersections or self._gain(f) > least)
            self.strong = list(islice(clear, _MOST_STRONG))

    def model(self) -> AdditiveModel:
        """Return the model of all rows."""
        weights, base = self._weigh(self._sample[1])
        terms: dict[Family, Any] = dict.fromkeys(self.backfitting.terms, 0)
        for weight, (families, slope) in zip(weights, self._summands, strict=True):
            for family in families:
                own = self.backfitting.terms[family][:, -1]
                part = own if slope is None else np.outer(self._log_sizes(family)[0], slope)
                terms[family] = terms[family] + np.float32(weight) * part.astype(np.float32)
        return AdditiveModel(terms, base)

    def intersection_names(self) -> list[str]:
        """Name the chosen families, strongest first."""
        chosen = [family for family in self.strong if family in self.intersections]
        return list(dict.fromkeys(family_name(f, self.examples.table.columns) for f in chosen))

    def held_out_scores(self) -> np.ndarray:
        """Return each training row's scores, with terms and weights fitted without its fold."""
        folds, (sample, weights) = self.backfitting.folds, self._sample
        fits = [self._weigh(weights * (folds[sample] != fold)) for fold in range(folds.max() + 1)]
        by_fold, bases = map(np.array, zip(*fits, strict=True))
        scores = bases[folds]
        for weight, summand in zip(by_fold.T, self._summands, strict=True):
            scores += weight[folds, None] * self._held_out(*summand)
        return scores

    @cached_property
    def _summands(self) -> list[tuple[list[Family], np.ndarray | None]]:
        """List what gets a weight: the terms of some families, or a family's sizes times a slope.

        How rare a value is often says as much as its rate, and all that is known of a new value.
        """
        strong = self.strong
        weak = [family for family in self.backfitting.terms if family not in strong]
        summands: list[tuple[list[Family], Any]] = [([family], None) for family in strong]
        sized = [([f], self._size_slope(f)) for f in strong if self._has_small_hyperedges(f)]
        return summands + [(weak, None)] * bool(weak) + sized

    @cached_property
    def _sample(self) -> tuple[np.ndarray, np.ndarray]:
        cells_per_row = (len(self._summands) + 1) * self.examples.targets.shape[1]
        return self.examples.thinned(_MOST_CELLS // cells_per_row)

    @cached_property
    def _design(self) -> np.ndarray:
        sample = self._sample[0]
        design = np.empty((len(self._summands), *self.examples.targets[sample].shape), np.float32)
        for line, summand in zip(design, self._summands, strict=True):
            line[:] = self._held_out(*summand)[sample]
        return design

    def _weigh(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        are_terms = np.array([slope is None for _, slope in self._summands], dtype=bool)
        precision = np.where(are_terms, _WEIGHT_PRECISION, _SIZE_PRECISION)
        # A faint family may have been shrunk many times too far, so its weight is freer.
        variances = self._design.var(axis=1).sum(axis=1)
        precision = np.minimum(precision, 0.01 + variances / _LEAST_SPREAD**2)
        targets = self.examples.targets[self._sample[0]]
        return weigh_terms(self._design, targets, weights, are_terms.astype(float), precision)

    def _held_out(self, families: list[Family], slope: np.ndarray | None) -> Any:
        if slope is None:
            return sum(map(self.backfitting.held_out_terms, families))
        return np.outer(self._log_sizes(families[0])[1], slope)

    def _gain(self, family: Family) -> float:
        """Return the log-likelihood that a family's held-out terms win alone, at best."""
        targets, weights = self.examples.targets, self.examples.weights[:, None]
        terms, rates = weights * self.backfitting.held_out_terms(family), targets.mean(axis=0)
        terms = terms - terms.mean(axis=0)
        slope = max(0.0, float(np.vdot(targets - rates, terms)))
        return slope**2 / (2 * float(np.vdot(rates * (1 - rates) * terms, terms)) + 1e-12)

    def _has_small_hyperedges(self, family: Family) -> bool:
        if has_tokens(family) or is_binned(family):
            return False
        sizes = np.bincount(self.rows.codes(family))
        return bool(sizes[sizes < 5].sum() > 0.01 * len(self.rows))

    def _log_sizes(self, family: Family) -> tuple[np.ndarray, np.ndarray]:
        """Return the centred log size of each hyperedge, and of each row's without that row."""
        codes = self.rows.codes(family)
        sizes = np.bincount(codes, minlength=self.rows.size(family))
        folds = None if self.examples.are_independent else self.backfitting.folds
        others = np.log1p(sum_of_others(codes, np.ones(len(codes)), sizes, folds), dtype=np.float32)
        return np.log1p(sizes) - others.mean(), others - others.mean()

    def _size_slope(self, family: Family) -> np.ndarray:
        """Return a unit vector over the outcomes: which of them the larger hyperedges favour."""
        if self.examples.n_classes == 2:
            return np.ones(1)
        residuals = self.examples.targets - risks(self.backfitting.held_out_scores())
        slope = (self.examples.weights * self._log_sizes(family)[1]) @ residuals
        return slope / (np.linalg.norm(slope) + 1e-12)
