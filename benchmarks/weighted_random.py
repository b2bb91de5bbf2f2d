"""A control for ImportanceUnderSampler: weights without informed probabilities."""

from dataclasses import replace

import numpy as np

from hypper import MixedRandomUnderSampler
from hypper.samplers.base import Draw, Training


class WeightedRandom(MixedRandomUnderSampler):
    """Random undersampling in which each row kept weighs as much as the rows it stands for."""

    def draw(self, training: Training) -> Draw:
        draw = super().draw(training)
        codes = draw.class_codes(training)
        return replace(draw, weights=(training.classes.counts / np.bincount(codes))[codes])
