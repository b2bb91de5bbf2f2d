"""The greedy search behind `ForwardSelector`."""

from dataclasses import dataclass

import numpy as np

from hypper.selectors.additive import AdditiveModel
from hypper.selectors.partitions import Feature
from hypper.selectors.synergy import promising_pairs

SHORTLIST = 64
TRIALS = 3
PARTNERS = 3
PAIRS = 3
REFITS = 6
PATIENCE = 4
# In nats, like every gain.
LEAST_INTERACTION = 1.0
HALF_CREDIT = 3.0
CREDIT = 1.0
NEGLIGIBLE_SHARE = 0.001


@dataclass(frozen=True)
class Trial:
    """A model with one or two more features, and the out-of-fold gain for each of them."""

    features: tuple[int, ...]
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
        self.rest = [j for j, feature in enumerate(features) if feature.alone[-1].size > 1]
        self.gains = np.zeros(len(features))
        # The best of many useless features gains this much by luck.
        self.luck = 1 + np.log(len(features)) / 2
        self.alone = np.array([self._promise_alone(j) for j in range(len(features))])
        self.crossed: list[dict[int, float]] = [{} for _ in features]
        self.pairs: dict[tuple[int, int], float] = {}
        # Among gains too small to tell apart, a feature that is useful by itself is the better bet.
        relevance = np.maximum(self.alone, 0)
        self.credit = CREDIT * self.luck * relevance / (relevance + HALF_CREDIT)
        self.scores = self.alone + self.credit
        self.rest.sort(key=lambda j: -self.scores[j])

    def run(self) -> list[int]:
        """Return all features, best first. Copies and constants come last."""
        while self.rest and len(self.chosen) - self.n_helpful() < PATIENCE:
            trial = self._best_trial()
            self._accept(trial)
            self._screen(trial.features)
        ranked = self.chosen + self.rest
        return ranked + sorted(set(range(len(self.features))) - set(ranked))

    def n_helpful(self) -> int:
        """The length of the prefix of `chosen` that gains most beyond luck."""
        gains = self.gains[self.chosen]
        cost = max(self.luck, NEGLIGIBLE_SHARE * gains.sum())
        return int(np.argmax(np.cumsum(np.append(0, gains - cost))))

    def _best_trial(self) -> Trial:
        best = max((self._try(j) for j in self.rest[:TRIALS]), key=self._merit)
        first_miss = best.gain < self.luck and len(self.chosen) == self.n_helpful()
        if not self.chosen or first_miss:
            coarse = {j: self.features[j].crossed[0] for j in self.rest}
            self.pairs = promising_pairs(coarse, self.model.mean_slopes[0], PAIRS)
        for pair, promise in self.pairs.items():
            if promise / 2 > max(best.gain, self.luck) and set(pair) <= set(self.rest):
                trial = self._try(*pair)
                self.pairs[pair] = 2 * trial.gain
                best = max(best, trial, key=self._merit)
        return best

    def _merit(self, trial: Trial) -> float:
        js = list(trial.features)
        # A trial that changed nothing is judged by how far it was from doing so.
        gain = self.alone[js].mean() if trial.model is self.model else trial.gain
        return gain + self.credit[js].mean()

    def _try(self, *added: int) -> Trial:
        model = self.model
        for place, j in enumerate(added):
            model = self._fit_alone(model, j)
            for partner in [*added[:place], *self._partners(j)]:
                for partition in self.features[j].cross(self.features[partner]):
                    model = model.fit(partition, LEAST_INTERACTION)
        return Trial(added, model, (self.model.loss - model.loss) / len(added))

    def _accept(self, trial: Trial) -> None:
        added = list(trial.features)
        self.gains[added], self.scores[added] = trial.gain, self._merit(trial)
        self.chosen += added
        taken = {self.features[j].fingerprint for j in added}
        self.rest = [j for j in self.rest if self.features[j].fingerprint not in taken]
        changed, self.model = trial.model is not self.model, trial.model
        # Without refitting, signal left over from the chosen features makes their kin look useful.
        for j in self._due_for_refit() if changed else []:
            self.model = self._fit_alone(self.model, j)

    def _due_for_refit(self) -> list[int]:
        count = len(self.chosen)
        return [self.chosen[(count * REFITS // 2 + i) % count] for i in range(min(count, REFITS))]

    def _screen(self, added: tuple[int, ...]) -> None:
        """Refresh the candidates' scores: all at times, else those that led."""
        everyone = len(self.chosen).bit_count() == 1 or len(self.chosen) == self.n_helpful() + 1
        for j in self.rest if everyone else self.rest[:SHORTLIST]:
            self.alone[j] = self._promise_alone(j)
            for partner in [*added, *self._partners(j)]:
                self.crossed[j][partner] = self._promise_crossed(j, partner)
            extra = sum(self.crossed[j][k] - LEAST_INTERACTION for k in self._partners(j))
            self.scores[j] = self.alone[j] + extra + self.credit[j]
        self.rest.sort(key=lambda j: -self.scores[j])

    def _partners(self, j: int) -> list[int]:
        promises = self.crossed[j]
        best = sorted(promises, key=lambda k: -promises[k])[:PARTNERS]
        return [k for k in best if promises[k] > LEAST_INTERACTION]

    def _fit_alone(self, model: AdditiveModel, j: int) -> AdditiveModel:
        for partition in self.features[j].alone:
            model = model.fit(partition)
        return model

    def _promise_alone(self, j: int) -> float:
        return max(map(self.model.promise, self.features[j].alone))

    def _promise_crossed(self, j: int, partner: int) -> float:
        return max(map(self.model.promise, self.features[j].cross(self.features[partner])))
