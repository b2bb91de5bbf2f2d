"""The paper's undersampler: keep the best-rated rows, with as much chance as alpha allows."""

from typing import Any

import numpy as np

from hypper.graph.hypergraph import Hypergraph
from hypper.samplers.base import Draw, Sampler, Training, generator
from hypper.samplers.strategy import target_counts


class HypperUnderSampler(Sampler):
    """Undersample by hypergraph importance, as Algorithm 1 of Misiorek and Janowski (2023).

    A row with rating r scores ``r + alpha * max(r) * U``, with U uniform on [0, 1], and each
    class keeps its best scores. Rows that tie at the cut are drawn at random.

    Parameters
    ----------
    rating : {"R0", "R1", "R2"}, callable or array-like, default="R1"
        A rating of `Hypergraph.rate_rows`, or any score with the higher kept first: one number
        per row, by position, or a function of the table and its labels that returns them.
    k : int, default=3
        The length of the walk.
    cumulative : bool, default=False
        Whether the rating takes in all lengths from 1 to `k`.
    alpha : float, default=5
        The weight of chance: 0 follows the rating alone, and 500 is nearly random.
    walk : {"l2", "probability"}, default="l2"
        The walk that the authors ran, or the one that their paper defines.
    bins : int or None, default=16
        The most quantile bins for a number or date. None makes each distinct number a hyperedge.
    missing : {"edge", "ignore"}, default="edge"
        Whether a feature's missing cells form a hyperedge.
    order_weight : float, default=0
        The weight of the hyperedges that join neighbouring bins.
    sampling_strategy : str, float or dict, default="auto"
        Equal classes, the ratio of the smallest class to the largest, or a count per label.
    random_state : int, RandomState or None, default=None
        Seed of the draw.
    """

    def __init__(
        self,
        *,
        rating: Any = "R1",
        k: int = 3,
        cumulative: bool = False,
        alpha: float = 5.0,
        walk: str = "l2",
        bins: int | None = 16,
        missing: str = "edge",
        order_weight: float = 0.0,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
    ) -> None:
        self.rating = rating
        self.k = k
        self.cumulative = cumulative
        self.alpha = alpha
        self.walk = walk
        self.bins = bins
        self.missing = missing
        self.order_weight = order_weight
        self.sampling_strategy = sampling_strategy
        self.random_state = random_state

    def draw(self, training: Training) -> Draw:
        """Keep the best-scoring rows of each class."""
        if not 0 <= self.alpha < np.inf:
            raise ValueError(f"alpha must be a finite number of at least 0, got {self.alpha!r}.")
        targets = target_counts(self.sampling_strategy, training.classes, "under")
        ratings, rng = self._ratings(training), generator(self.random_state)
        # The paper's factor would switch chance off, or turn it round, with no positive rating.
        reach = self.alpha * (ratings.max() if ratings.max() > 0 else np.ptp(ratings))
        keep = np.ones(len(ratings), dtype=bool)
        for code in np.flatnonzero(targets < training.classes.counts):
            rows = training.members(code)
            keep[rows] = highest(ratings[rows] + reach * rng.random(len(rows)), targets[code], rng)
        return Draw(np.flatnonzero(keep))

    def _ratings(self, training: Training) -> np.ndarray:
        table, classes = training.table, training.classes
        if isinstance(self.rating, str):
            shape = (self.bins, self.missing, self.order_weight)
            graph = training.shared((Hypergraph, shape), lambda: Hypergraph(table, classes, *shape))
            return graph.rate_rows(self.rating, self.k, self.cumulative, self.walk).to_numpy()
        given = self.rating
        scores = np.asarray(
            given(table, classes.labels[classes.codes]) if callable(given) else given, dtype=float
        )
        if scores.shape != (len(table),) or not np.isfinite(scores).all():
            raise ValueError(f"rating must give one finite number for each of {len(table)} rows.")
        return scores


def highest(scores: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Return a mask of the `count` highest scores, drawing at random among those at the cut."""
    cut = np.partition(scores, -count)[-count]
    chosen = scores > cut
    tied = np.flatnonzero(scores == cut)
    chosen[rng.choice(tied, count - np.count_nonzero(chosen), replace=False)] = True
    return chosen
