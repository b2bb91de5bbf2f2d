"""SCUT: SMOTE for the small classes, and cluster-based undersampling for the large ones."""

from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.utils import check_scalar

from hypper.arrays import turns
from hypper.samplers.base import Draw, Sampler, Training, generator
from hypper.samplers.hypper import highest
from hypper.samplers.neighbours.space import Space
from hypper.samplers.smote import MixedSMOTE
from hypper.samplers.strategy import target_counts

# More rows than this hardly move a few centres.
_CENTRE_ROWS = 10_000


class SCUT(Sampler):
    """Bring every class to the mean class size (Agrawal, Viktor and Paquet, 2015).

    Smaller classes grow by `MixedSMOTE`. Larger ones are clustered, and keep equally many rows
    from each cluster, so that their small groups survive.

    Parameters
    ----------
    n_clusters : int, default=8
        The k-means clusters of each large class.
    k_neighbors : int, default=5
        The neighbours of SMOTE.
    sampling_strategy : str, float or dict, default="auto"
        The mean size for all, the ratio of the smallest class to the largest, or a count per label.
    random_state : int, RandomState or None, default=None
        Seed of the clustering and the draws.
    """

    def __init__(
        self,
        *,
        n_clusters: int = 8,
        k_neighbors: int = 5,
        sampling_strategy: Any = "auto",
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.k_neighbors = k_neighbors
        self.sampling_strategy = sampling_strategy
        self.random_state = random_state

    def draw(self, training: Training) -> Draw:
        """Grow the classes that are below their target, and thin those above it."""
        check_scalar(self.n_clusters, "n_clusters", Integral, min_val=1)
        classes, rng = training.classes, generator(self.random_state)
        targets = target_counts(self.sampling_strategy, classes, "both")
        keep = np.ones(len(training.table), dtype=bool)
        for code in np.flatnonzero(targets < classes.counts):
            rows = training.members(code)
            clusters = _cluster(Space.of(training, "euclidean"), rows, self.n_clusters, rng)
            keep[rows] = _evenly(clusters, targets[code], rng)
        return replace(self.oversampler(training).draw(training), rows=np.flatnonzero(keep))

    def oversampler(self, training: Training) -> MixedSMOTE:
        """Return the sampler that grows the small classes."""
        targets = target_counts(self.sampling_strategy, training.classes, "both")
        return MixedSMOTE(
            k_neighbors=self.k_neighbors,
            sampling_strategy=dict(zip(training.classes.labels.tolist(), targets, strict=True)),
            random_state=self.random_state,
        )


def _cluster(
    space: Space, rows: np.ndarray, n_clusters: int, rng: np.random.Generator
) -> np.ndarray:
    points = space.point_of[rows]
    fitted, copies = np.unique(rng.permutation(points)[:_CENTRE_ROWS], return_counts=True)
    if len(fitted) == 1:
        return np.zeros(len(rows), dtype=int)
    coordinates = space.to_sparse()
    model = KMeans(min(n_clusters, len(fitted)), n_init=1, random_state=rng.integers(2**31))
    return model.fit(coordinates[fitted], sample_weight=copies).predict(coordinates)[points]


def _evenly(clusters: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Mark `count` rows, by taking a random row from each cluster in turn while it has any."""
    order = np.lexsort([rng.random(len(clusters)), clusters])
    return highest(-turns(clusters, order), count, rng)
