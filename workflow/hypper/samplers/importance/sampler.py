"""Undersampling with known inclusion probabilities, and weights that undo them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hypper.samplers.base import Draw, Sampler, Training, generator
from hypper.samplers.importance.cells import Cells
from hypper.samplers.importance.design import balanced_sample, inclusion_probabilities
from hypper.samplers.importance.pilot import Pilot
from hypper.samplers.strategy import target_counts

# This share of the sample is spread evenly, which bounds the weights when the pilot is wrong.
_EVEN_SHARE = 0.1


@dataclass(frozen=True, eq=False)
class ImportanceDraw(Draw):
    """A draw that also holds the chance that each training row had of being taken."""

    probabilities: np.ndarray = field(kw_only=True)


class ImportanceUnderSampler(Sampler):
    """Keep the informative rows of each large class, with weights that make up for the rest.

    A row's chance grows with how hard a small pilot model finds it. The draw keeps hyperedges and
    their intersections near their expected share. Give `sample_weight_` to the model, as
    `ResampledClassifier` does: without it the sample is biased toward hard rows.

    Parameters
    ----------
    sampling_strategy : str, float or dict, default="auto"
        Equal classes, the ratio of the smallest class to the largest, or a count per label.
    random_state : int, RandomState or None, default=None
        Seed of the draw.

    Attributes
    ----------
    sample_indices_ : ndarray of int
        Positions of the rows kept, in order.
    sample_weight_ : ndarray of float
        For each row kept, 1 / probability, scaled to average 1 in each class.
    inclusion_probabilities_ : ndarray of float
        For each row of `X`, its exact chance of being kept.
    """

    known_probabilities = True

    def __init__(self, *, sampling_strategy: Any = "auto", random_state: Any = None) -> None:
        self.sampling_strategy = sampling_strategy
        self.random_state = random_state

    def draw(self, training: Training) -> ImportanceDraw:
        """Draw each class that is over its target, and keep the others whole."""
        rng = generator(self.random_state)
        classes = training.classes
        targets = target_counts(self.sampling_strategy, classes, "under")
        probabilities, kept = np.ones(len(classes.codes)), np.ones(len(classes.codes), dtype=bool)
        for code in np.flatnonzero(targets < classes.counts):
            cells, chances = _design(training, int(code), targets[code])
            probabilities[cells.rows] = chances
            kept[cells.rows] = balanced_sample(cells, chances, rng)
        weights = _weights(probabilities[kept], classes.codes[kept])
        return ImportanceDraw(np.flatnonzero(kept), weights, probabilities=probabilities)

    def _fit(self, X: Any, y: Any) -> tuple[Training, Draw]:
        training, draw = super()._fit(X, y)
        assert isinstance(draw, ImportanceDraw)
        self.inclusion_probabilities_ = draw.probabilities
        return training, draw


def _design(training: Training, code: int, size: int) -> tuple[Cells, np.ndarray]:
    """Return one class's cells, and the inclusion probability of each of their rows."""
    pilot = training.shared("importance pilot", lambda: Pilot.of(training))
    cells = training.shared(
        ("importance cells", code, size), lambda: Cells(pilot, training.members(code), size)
    )
    difficulty = pilot.difficulty[cells.rows].astype(float) + 1e-12
    scores = (1 - _EVEN_SHARE) * difficulty / difficulty.mean() + _EVEN_SHARE
    return cells, inclusion_probabilities(scores, size)


def _weights(probabilities: np.ndarray, codes: np.ndarray) -> np.ndarray:
    inverse = 1 / probabilities
    return inverse * (np.bincount(codes) / np.bincount(codes, inverse))[codes]
