"""The greedy search behind `ForwardSelector`.

Each step ranks the candidates by a closed-form estimate of their gain in log loss, fits the best
few out of fold, and adds the winner. The search stops after `PATIENCE` steps in a row whose gain
is below the noise floor, which is the selection bias of taking the best of many useless features.
"""

from dataclasses import dataclass

import numpy as np

from hypper.selectors.forward.additive import AdditiveModel
from hypper.selectors.forward.partitions import Feature
from hypper.selectors.forward.synergy import promising_pairs

# How much work a step does, so that its cost stops growing with the number of features.
SHORTLIST = 64
TRIALS = 4
PARTNERS = 3
PAIRS = 3
REFITS = 4
PATIENCE = 3
# A candidate whose estimate is less than this share of the best gain so far is not tried.
WORTH_A_TRIAL = 0.6
# Shares of the total gain.
NEGLIGIBLE_SHARE = 0.001
DOUBTFUL_SHARE = 0.005
# In nats, like every gain.
LEAST_INTERACTION = 1.0
MAX_PRIOR = 2.0
HALF_SATURATION = 3.0


@dataclass(frozen=True)
class Trial:
    """A model with one or two more features, and the out-of-fold gain for each of them."""

    features: list[int]
    model: AdditiveModel
    gain: float


class Search:
    """Adds features to a model until several in a row have not helped.

    Attributes
    ----------
    chosen : list of int
        The features in the order they were added.
    gains : ndarray
        The fall in out-of-fold loss that each brought; 0 for those never added.
    scores : ndarray
        The number that each feature was last judged by.
    """

    def __init__(self, features: list[Feature], model: AdditiveModel) -> None:
        self.features, self.model = features, model
        self.chosen: list[int] = []
        self.refits = 0
        self.gains = np.zeros(len(features))
        # The best of many useless features seldom gains more than this.
        self.noise_floor = 2 + np.log(len(features))
        self.alone = np.array([self._estimate_alone(j) for j in range(len(features))])
        self.crossed: list[dict[int, float]] = [{} for _ in features]
        self.sparse_cells: set[int] = set()
        self.pairs: dict[tuple[int, int], float] = {}
        self.relevance = np.maximum(self.alone, 0)
        self.prior = _prior(self.relevance, np.array([feature.balance for feature in features]))
        self.scores = self.alone + self.prior
        varied = [j for j, feature in enumerate(features) if feature.alone[-1].size > 1]
        self.rest = sorted(varied, key=lambda j: -self.scores[j])

    def run(self) -> tuple[list[int], int]:
        """Return all features, best first, and how many are worth keeping."""
        while self.rest and self._misses() < PATIENCE:
            trial = self._beat_with_pair(self._best_single())
            self._accept(trial)
            self._screen(trial.features)
        ranked, sure = self.chosen + self.rest, self._n_helpful()
        kept = ranked[:sure] + self._inconclusive(ranked[sure:])
        # Copies and constants have left `rest`, and so come last.
        return list(dict.fromkeys([*kept, *ranked, *range(len(self.features))])), len(kept)

    def _inconclusive(self, features: list[int]) -> list[int]:
        """Those that are useful by themselves, where the rows are too few to prove them spare."""
        relevant = self.relevance > np.log(len(self.features))
        plausible = relevant & (self.scores > DOUBTFUL_SHARE * self.gains.sum())
        return [j for j in features if plausible[j]]

    def _n_helpful(self) -> int:
        """The length of the prefix of `chosen` that gains most beyond the noise floor."""
        gains = self.gains[self.chosen]
        cost = max(self.noise_floor, NEGLIGIBLE_SHARE * gains.sum())
        return int(np.argmax(np.cumsum(np.append(0, gains - cost))))

    def _misses(self) -> int:
        return len(self.chosen) - self._n_helpful()

    def _best_single(self) -> Trial:
        best = self._try(self.rest[0])
        for j in self.rest[1:TRIALS]:
            if self.scores[j] > WORTH_A_TRIAL * best.gain or j in self.sparse_cells:
                best = max(best, self._try(j), key=self._trial_score)
        return best

    def _beat_with_pair(self, best: Trial) -> Trial:
        """Try two features at once: neither half of a pure interaction gains anything alone."""
        if not self.chosen or (best.gain < self.noise_floor and not self._misses()):
            coarse = {j: self.features[j].crossed[0] for j in self.rest}
            self.pairs = promising_pairs(coarse, self.model.mean_slopes[0], PAIRS)
        for pair, estimate in self.pairs.items():
            if estimate / 2 > max(best.gain, self.noise_floor) and set(pair) <= set(self.rest):
                trial = self._try(*pair)
                self.pairs[pair] = 2 * trial.gain
                best = max(best, trial, key=self._trial_score)
        return best

    def _try(self, *added: int) -> Trial:
        model = self.model
        for place, j in enumerate(added):
            model = self._fit_alone(model, j)
            for partner in [*added[:place], *self._partners(j)]:
                for partition in self.features[j].cross(self.features[partner]):
                    model = model.fit(partition, LEAST_INTERACTION)
        return Trial(list(added), model, (self.model.loss - model.loss) / len(added))

    def _trial_score(self, trial: Trial) -> float:
        gain = trial.gain
        if trial.model is self.model:
            # A trial that changed nothing is judged by how far it was from doing so.
            gain = self.alone[trial.features].mean()
        elif gain > self.noise_floor:
            # Among features that surely help, favour those that improve the top of the ranking.
            rise = trial.model.scaled_precision - self.model.scaled_precision
            gain = max(self.noise_floor, (gain + rise / len(trial.features)) / 2)
        return gain + self.prior[trial.features].mean()

    def _accept(self, trial: Trial) -> None:
        self.gains[trial.features] = trial.gain
        self.scores[trial.features] = self._trial_score(trial)
        self.chosen += trial.features
        taken = {self.features[j].fingerprint for j in trial.features}
        self.rest = [j for j in self.rest if self.features[j].fingerprint not in taken]
        if trial.model is not self.model:
            self.model = self._refit(trial.model)

    def _refit(self, model: AdditiveModel) -> AdditiveModel:
        """Backfit chosen features, or their residual signal inflates correlated ones."""
        count = len(self.chosen)
        for _ in range(min(count, REFITS)):
            self.refits += 1
            model = self._fit_alone(model, self.chosen[self.refits % count])
        return model

    def _screen(self, added: list[int]) -> None:
        """Refresh the leading candidates' scores; at doubling intervals and on a miss, all."""
        everyone = len(self.chosen).bit_count() == 1 or self._misses() == 1
        for j in self.rest if everyone else self.rest[:SHORTLIST]:
            self.alone[j] = self._estimate_alone(j)
            self.crossed[j] |= {partner: self._estimate_crossed(j, partner) for partner in added}
            extra = sum(self.crossed[j][k] - LEAST_INTERACTION for k in self._partners(j))
            self.scores[j] = self.alone[j] + extra + self.prior[j]
        self.rest.sort(key=lambda j: -self.scores[j])

    def _partners(self, j: int) -> list[int]:
        estimates = self.crossed[j]
        best = sorted(estimates, key=lambda k: -estimates[k])[:PARTNERS]
        return [k for k in best if estimates[k] >= LEAST_INTERACTION]

    def _fit_alone(self, model: AdditiveModel, j: int) -> AdditiveModel:
        for partition in self.features[j].alone:
            model = model.fit(partition)
        return model

    def _estimate_alone(self, j: int) -> float:
        return max(map(self.model.estimate, self.features[j].alone))

    def _estimate_crossed(self, j: int, partner: int) -> float:
        crossings = list(self.features[j].cross(self.features[partner]))
        estimate = max(map(self.model.estimate, crossings))
        if not crossings[-1].sparse_cells:
            return estimate
        # The estimate is poor for sparse cells, so they always get a trial.
        self.sparse_cells.add(j)
        return max(estimate, LEAST_INTERACTION)


def _prior(relevance: np.ndarray, balance: np.ndarray) -> np.ndarray:
    """A small prior score that orders gains too small to tell apart.

    It favours a feature that is useful by itself, and that is not nearly constant.
    """
    return MAX_PRIOR * (balance * (1 + relevance / (relevance + HALF_SATURATION)) - 1)
