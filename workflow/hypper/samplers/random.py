"""The baselines: sampling at random, and weighing classes instead of sampling."""

from typing import Any

import numpy as np

from hypper.samplers.base import Draw, Sampler, Training, generator
from hypper.samplers.strategy import target_counts


class _RandomSampler(Sampler):
    known_probabilities = True

    def __init__(self, *, sampling_strategy: Any = "auto", random_state: Any = None) -> None:
        self.sampling_strategy = sampling_strategy
        self.random_state = random_state


class MixedRandomUnderSampler(_RandomSampler):
    """Keep a random subset of each large class.

    Parameters
    ----------
    sampling_strategy : str, float or dict, default="auto"
        Equal classes, the ratio of the smallest class to the largest, or a count per label.
    random_state : int, RandomState or None, default=None
        Seed of the draw.
    """

    def draw(self, training: Training) -> Draw:
        """Draw each class's rows without replacement."""
        rng = generator(self.random_state)
        targets = target_counts(self.sampling_strategy, training.classes, "under")
        kept = [
            rng.choice(training.members(code), target, replace=False, shuffle=False)
            for code, target in enumerate(targets)
        ]
        return Draw(np.sort(np.concatenate(kept)))


class MixedRandomOverSampler(_RandomSampler):
    """Add random copies of the rows of each small class.

    Parameters
    ----------
    sampling_strategy : str, float or dict, default="auto"
        Equal classes, the ratio of the smallest class to the largest, or a count per label.
    random_state : int, RandomState or None, default=None
        Seed of the draw.
    """

    def draw(self, training: Training) -> Draw:
        """Take every row, then copies drawn with replacement."""
        rng = generator(self.random_state)
        classes = training.classes
        lacking = target_counts(self.sampling_strategy, classes, "over") - classes.counts
        copies = [rng.choice(training.members(code), count) for code, count in enumerate(lacking)]
        return Draw(np.concatenate([np.arange(len(training.table)), *copies]))


class ClassWeighter(Sampler):
    """Keep every row, and weigh the small classes up. The weights average 1.

    Parameters
    ----------
    sampling_strategy : str, float or dict, default="auto"
        The class sizes that the weights imitate, read as an oversampler reads them.
    """

    known_probabilities = True

    def __init__(self, *, sampling_strategy: Any = "auto") -> None:
        self.sampling_strategy = sampling_strategy

    def draw(self, training: Training) -> Draw:
        """Take every row once, with its class's weight."""
        classes = training.classes
        targets = target_counts(self.sampling_strategy, classes, "over")
        weights = (targets / targets.sum()) / (classes.counts / classes.counts.sum())
        return Draw(np.arange(len(training.table)), weights[classes.codes])
