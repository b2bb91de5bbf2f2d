"""The greedy search behind `ForwardSelector`."""

from dataclasses import dataclass

import numpy as np

from hypper.selectors.additive import AdditiveModel
from hypper.selectors.partitions import Feature
from hypper.selectors.synergy import promising_pairs

# How much work a step does, so that its cost stops growing with the number of features.
SHORTLIST = 64
TRIALS = 4
PARTNERS = 3
PAIRS = 3
REFITS = 4
PATIENCE = 3
# A candidate that promises less than this share of the best gain so far is not tried.
WORTH_A_TRIAL = 0.6
# Shares of the total gain.
NEGLIGIBLE_SHARE = 0.001
DOUBTFUL_SHARE = 0.005
# In nats, like every gain.
LEAST_INTERACTION = 1.0
MOST_CREDIT = 2.0
HALF_CREDIT = 3.0


@dataclass(frozen=True)
class Trial:
    """A model with one or two more features, and the out-of-fold gain for each of them."""

    features: list[int]
    model: AdditiveModel
    gain: float


class Search:
    """Adds features to a model until several in a row have not helped.

    Each step screens the candidates by a closed-form promise, and fits only the best few.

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
        self.luck = 2 + np.log(len(features))
        self.alone = np.array([self._promise_alone(j) for j in range(len(features))])
        self.crossed: list[dict[int, float]] = [{} for _ in features]
        self.fragmented: set[int] = set()
        self.pairs: dict[tuple[int, int], float] = {}
        self.relevance = np.maximum(self.alone, 0)
        self.credit = _credit(self.relevance, np.array([feature.balance for feature in features]))
        self.scores = self.alone + self.credit
        varied = [j for j, feature in enumerate(features) if feature.alone[-1].size > 1]
        self.rest = sorted(varied, key=lambda j: -self.scores[j])

    def run(self) -> tuple[list[int], int]:
        """Return all features, best first, and how many are worth keeping."""
        while self.rest and self._misses() < PATIENCE:
            trial = self._beat_with_pair(self._best_single())
            self._accept(trial)
            self._screen(trial.features)
        ranked, sure = self.chosen + self.rest, self._n_helpful()
        kept = ranked[:sure] + self._too_close_to_call(ranked[sure:])
        # Copies and constants have left `rest`, and so come last.
        return list(dict.fromkeys([*kept, *ranked, *range(len(self.features))])), len(kept)

    def _too_close_to_call(self, features: list[int]) -> list[int]:
        """Those that are useful by themselves, where the rows are too few to prove them spare."""
        relevant = self.relevance > np.log(len(self.features))
        plausible = relevant & (self.scores > DOUBTFUL_SHARE * self.gains.sum())
        return [j for j in features if plausible[j]]

    def _n_helpful(self) -> int:
        """The length of the prefix of `chosen` that gains most beyond luck."""
        gains = self.gains[self.chosen]
        cost = max(self.luck, NEGLIGIBLE_SHARE * gains.sum())
        return int(np.argmax(np.cumsum(np.append(0, gains - cost))))

    def _misses(self) -> int:
        return len(self.chosen) - self._n_helpful()

    def _best_single(self) -> Trial:
        best = self._try(self.rest[0])
        for j in self.rest[1:TRIALS]:
            if self.scores[j] > WORTH_A_TRIAL * best.gain or j in self.fragmented:
                best = max(best, self._try(j), key=self._merit)
        return best

    def _beat_with_pair(self, best: Trial) -> Trial:
        """Try two features at once: neither half of a pure interaction gains anything alone."""
        if not self.chosen or (best.gain < self.luck and not self._misses()):
            coarse = {j: self.features[j].crossed[0] for j in self.rest}
            self.pairs = promising_pairs(coarse, self.model.mean_slopes[0], PAIRS)
        for pair, promise in self.pairs.items():
            if promise / 2 > max(best.gain, self.luck) and set(pair) <= set(self.rest):
                trial = self._try(*pair)
                self.pairs[pair] = 2 * trial.gain
                best = max(best, trial, key=self._merit)
        return best

    def _try(self, *added: int) -> Trial:
        model = self.model
        for place, j in enumerate(added):
            model = self._fit_alone(model, j)
            for partner in [*added[:place], *self._partners(j)]:
                for partition in self.features[j].cross(self.features[partner]):
                    model = model.fit(partition, LEAST_INTERACTION)
        return Trial(list(added), model, (self.model.loss - model.loss) / len(added))

    def _merit(self, trial: Trial) -> float:
        gain = trial.gain
        if trial.model is self.model:
            # A trial that changed nothing is judged by how far it was from doing so.
            gain = self.alone[trial.features].mean()
        elif gain > self.luck:
            # Among features that surely help, favour those that improve the top of the ranking.
            hits = (trial.model.hits - self.model.hits) / len(trial.features)
            gain = max(self.luck, (gain + hits) / 2)
        return gain + self.credit[trial.features].mean()

    def _accept(self, trial: Trial) -> None:
        self.gains[trial.features], self.scores[trial.features] = trial.gain, self._merit(trial)
        self.chosen += trial.features
        taken = {self.features[j].fingerprint for j in trial.features}
        self.rest = [j for j in self.rest if self.features[j].fingerprint not in taken]
        if trial.model is not self.model:
            self.model = self._refit(trial.model)

    def _refit(self, model: AdditiveModel) -> AdditiveModel:
        """Refit chosen features in turn, or their leftover signal makes their kin look useful."""
        count = len(self.chosen)
        for _ in range(min(count, REFITS)):
            self.refits += 1
            model = self._fit_alone(model, self.chosen[self.refits % count])
        return model

    def _screen(self, added: list[int]) -> None:
        """Refresh the leading candidates' scores; at doubling intervals and on a miss, all."""
        everyone = len(self.chosen).bit_count() == 1 or self._misses() == 1
        for j in self.rest if everyone else self.rest[:SHORTLIST]:
            self.alone[j] = self._promise_alone(j)
            self.crossed[j] |= {partner: self._promise_crossed(j, partner) for partner in added}
            extra = sum(self.crossed[j][k] - LEAST_INTERACTION for k in self._partners(j))
            self.scores[j] = self.alone[j] + extra + self.credit[j]
        self.rest.sort(key=lambda j: -self.scores[j])

    def _partners(self, j: int) -> list[int]:
        promises = self.crossed[j]
        best = sorted(promises, key=lambda k: -promises[k])[:PARTNERS]
        return [k for k in best if promises[k] >= LEAST_INTERACTION]

    def _fit_alone(self, model: AdditiveModel, j: int) -> AdditiveModel:
        for partition in self.features[j].alone:
            model = model.fit(partition)
        return model

    def _promise_alone(self, j: int) -> float:
        return max(map(self.model.promise, self.features[j].alone))

    def _promise_crossed(self, j: int, partner: int) -> float:
        crossings = list(self.features[j].cross(self.features[partner]))
        promise = max(map(self.model.promise, crossings))
        if not crossings[-1].fragmented:
            return promise
        # Only a trial can tell what fragments are worth, so they always qualify for one.
        self.fragmented.add(j)
        return max(promise, LEAST_INTERACTION)


def _credit(relevance: np.ndarray, balance: np.ndarray) -> np.ndarray:
    """A nudge that orders gains too small to tell apart.

    The better bet is a feature that is useful by itself, and that is not nearly constant.
    """
    return MOST_CREDIT * (balance * (1 + relevance / (relevance + HALF_CREDIT)) - 1)
