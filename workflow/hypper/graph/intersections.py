"""The search for intersections of hyperedges that add to a model.

A candidate is scored on the model's out-of-fold residuals. Each row takes the Newton step that the
other rows of its hyperedge ask for, and the gain is the log-likelihood that those steps win. Only a
gain that chance would seldom give to any of the candidates counts, so noise yields no intersection.
Only the strongest columns are paired, which keeps the search linear in the table's width.
"""

from collections.abc import Iterable
from itertools import combinations

import numpy as np
import pandas as pd

from hypper.graph.backfitting import Backfitting
from hypper.graph.families import VALUE, Factor, Family, Variable, sum_of_others
from hypper.graph.logistic import risks
from hypper.graph.variables import Variables, differences

_MOST_ROWS = 100_000
_MOST_FACTORS, _MOST_REFINED, _MOST_EXTENDED, _MOST_CHOSEN = 32, 12, 8, 30
_RIDGE, _LEAST_GAIN = 2.0, 5.0
# A chosen family is taken to explain this share of its step, and the next must still gain as much.
_EXPLAINED, _LEAST_FURTHER_GAIN = 0.25, 3.0
# Exact values join the search when their terms vary by this much.
_STRONG_VALUES = 0.002


def find_intersections(
    model: Backfitting, variables: Variables, parents: list[Family]
) -> list[Family]:
    """Return new families, best first: pairs, differences, and `parents` with one more factor."""
    strengths = {family: model.strength(family) for family in variables.families}
    ranked = sorted(strengths, key=lambda family: -strengths[family])
    strongest = list(dict.fromkeys(family[0].variable for family in ranked))
    resolutions = {v: variables.resolutions[v] for v in strongest if v in variables.resolutions}
    factors = [cuts[0] for cuts in resolutions.values()][:_MOST_FACTORS]
    exact = [cuts[-1] for cuts in resolutions.values() if len(cuts) > 1]
    factors += [f for f in exact if strengths.get((f,), 0) > _STRONG_VALUES][: _MOST_FACTORS // 4]

    search = _Search(model)
    search.score(combinations(factors, 2))
    search.score((*parent, factor) for parent in parents[:_MOST_EXTENDED] for factor in factors)
    search.score(differences(model.rows, strongest[:_MOST_FACTORS]))
    search.score(
        (*family[:place], finer, *family[place + 1 :])
        for family in search.passing(share=0.5)[:_MOST_REFINED]
        for place, factor in enumerate(family)
        for finer in resolutions.get(factor.variable, [])
    )
    return search.choose()


def _is_redundant(family: Family) -> bool:
    """Tell whether a variable stands twice, or beside the column that it is computed from."""
    variables = {factor.variable for factor in family}
    sources = {Variable(v.columns) for v in variables if v.operation != VALUE}
    return len(variables) < len(family) or bool(variables & sources)


class _Search:
    """Candidate families, and their gains on a model's residuals."""

    def __init__(self, model: Backfitting) -> None:
        self.model, examples = model, model.examples
        self.sample, weights = examples.thinned(_MOST_ROWS)
        self.weights = weights / weights.mean()
        self.risk = np.ascontiguousarray(risks(model.held_out_scores()[self.sample]).T, float)
        self.gradient = self.weights * (examples.targets[self.sample].T - self.risk)
        self.hessian = self.weights * self.risk * (1 - self.risk)
        self.folds = None if examples.are_independent else model.folds[self.sample]
        self.gains: dict[Family, float] = {}
        self._gains_alone: dict[Factor, float] = {}
        self._codes: dict[Factor, np.ndarray] = {}

    def score(self, candidates: Iterable[Family]) -> None:
        for factors in candidates:
            family = tuple(sorted(factors))
            is_new = family not in self.gains and family not in self.model.terms
            if is_new and not _is_redundant(family):
                inherited = max(map(self._alone, family)) if len(family) > 1 else 0
                self.gains[family] = self._gain(family)[0] - inherited

    def passing(self, share: float = 1.0) -> list[Family]:
        # The best gain that noise gives grows with the log of the number of candidates.
        least = share * max(_LEAST_GAIN, np.log(2 + 2 * len(self.gains)))
        passed = [family for family, gain in self.gains.items() if gain > least]
        return sorted(passed, key=lambda family: -self.gains[family])

    def choose(self) -> list[Family]:
        """Go down the list, passing over what those above already explain."""
        chosen: list[Family] = []
        for family in self.passing():
            gain, steps, scale = self._gain(family)
            if gain > _LEAST_FURTHER_GAIN:
                chosen.append(family)
                self.gradient -= _EXPLAINED * min(scale, 2) * self.hessian * steps
            if len(chosen) == _MOST_CHOSEN:
                break
        return chosen

    def _alone(self, factor: Factor) -> float:
        """Return what a factor still gains by itself, which its intersections would inherit."""
        if factor not in self._gains_alone:
            self._gains_alone[factor] = self._gain((factor,))[0]
        return self._gains_alone[factor]

    def _gain(self, family: Family) -> tuple[float, list[np.ndarray], float]:
        """Return the gain, each outcome's steps, and the multiple of them that gains it."""
        codes = self._intersection(family)

        def others(values: np.ndarray) -> np.ndarray:
            return sum_of_others(codes, values, np.bincount(codes, values), self.folds)

        pairs = zip(self.gradient, self.hessian, strict=True)
        steps = [others(gradient) / (others(hessian) + _RIDGE) for gradient, hessian in pairs]
        slope = max(0.0, sum(map(np.dot, self.gradient, steps)))
        weighted = [self.weights * step for step in steps]
        expected = list(map(np.multiply, self.risk, weighted))
        total = sum(expected[1:], expected[0])
        variance = sum(map(np.dot, expected, weighted)) - total @ total + 1e-9
        return slope**2 / (2 * variance), steps, slope / variance

    def _intersection(self, family: Family) -> np.ndarray:
        rows = self.model.rows
        for factor in family:
            if factor not in self._codes:
                self._codes[factor] = rows.codes((factor,))[self.sample].astype(np.intp)
        codes, size = self._codes[family[0]], rows.size(family[:1])
        for factor in family[1:]:
            codes = codes * rows.size((factor,)) + self._codes[factor]
            size *= rows.size((factor,))
            if size > 4 * len(codes):
                codes, seen = pd.factorize(codes)
                size = len(seen)
        return codes
