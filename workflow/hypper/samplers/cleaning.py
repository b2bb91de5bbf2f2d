"""Tomek links and Wilson's edited nearest neighbours, on one shared search."""

from abc import abstractmethod
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils import check_scalar

from hypper.arrays import turns
from hypper.errors import unknown
from hypper.samplers.base import Draw, Sampler, Training
from hypper.samplers.neighbours.search import Search
from hypper.samplers.strategy import chosen_classes

_METRICS = ("euclidean", "jaccard")
_WILSON_K = 3


class _Border:
    """The neighbours of the points near another class. No other point can lose a row.

    Attributes
    ----------
    counts : ndarray of shape (n_points, n_classes)
        The rows of each class at each point.
    points : ndarray
        The points on the border.
    found : Found
        For each of them, the point itself and its k nearest.
    """

    def __init__(self, training: Training, metric: str, cleaned: np.ndarray, k: int) -> None:
        self.search = Search.of(training, metric)
        self.k = k
        space, n_classes = self.search.space, len(cleaned)
        self.cell_of = space.point_of * n_classes + training.classes.codes
        self.counts = np.bincount(self.cell_of, minlength=len(space) * n_classes)
        self.counts = self.counts.reshape(-1, n_classes)
        unsettled = [self._unsettled(code) for code in np.flatnonzero(cleaned)]
        self.points = np.unique(np.concatenate([np.empty(0, dtype=np.intp), *unsettled]))
        self.found = self.search.nearest(self.points, np.arange(len(space)), k + 1)

    def _unsettled(self, code: np.integer) -> np.ndarray:
        """Leave out points whose nearest row, and half of whose k nearest, are of their class."""
        own = self.counts[:, code]
        others = self.counts.sum(axis=1) - own
        if self.search.uses_tree:
            return np.flatnonzero(own)
        pure, half = np.flatnonzero((own > 0) & (others == 0)), (self.k + 1) // 2
        # Own rows fill half the votes if they come before this many rivals have.
        enough = self.k - half + 1
        rivals = self.search.nearest(pure, np.flatnonzero(others), enough)
        last = (np.cumsum(others[rivals.points], axis=1)[:, :-1] < enough).sum(axis=1)
        radii = np.stack([rivals.distances[:, 0], rivals.distances[np.arange(len(pure)), last]])
        # One more than is needed, since each point also finds itself.
        settled = self.search.crowded(pure, radii, np.array([2, half + 1]))
        return np.setdiff1d(np.flatnonzero(own), pure[settled], assume_unique=True)


class _Cleaner(Sampler):
    """A sampler that removes rows, by what lies near them, from the chosen classes."""

    sampling_strategy: Any
    metric: str

    def draw(self, training: Training) -> Draw:
        """Keep the rows that the rule spares. A class that would vanish is left whole."""
        if self.metric not in _METRICS:
            raise ValueError(unknown("metric", self.metric, _METRICS))
        cleaned, k = chosen_classes(self.sampling_strategy, training.classes), self._k()
        key = (_Border, self.metric, tuple(cleaned), k)
        border = training.shared(key, lambda: _Border(training, self.metric, cleaned, k))
        losses = np.zeros_like(border.counts)
        losses[border.points] = self._losses(border)
        losses *= cleaned & (losses.sum(axis=0) < training.classes.counts)
        # The rows of one class at one point are alike, so it does not matter which of them go.
        return Draw(np.flatnonzero(turns(border.cell_of) >= losses.ravel()[border.cell_of]))

    def _k(self) -> int:
        return _WILSON_K

    @abstractmethod
    def _losses(self, border: _Border) -> np.ndarray:
        """Return border points × classes: the rows that the rule removes."""


class MixedTomekLinks(_Cleaner):
    """Remove the majority row of each pair of mutual nearest neighbours that differ in class.

    Identical rows with different labels pair off one to one.

    Parameters
    ----------
    sampling_strategy : str or list, default="auto"
        The classes that may lose rows: all but the smallest, "all", "majority", or their labels.
    metric : {"euclidean", "jaccard"}, default="euclidean"
        Standardised numbers with one-hot categories, or Jaccard's distance for binary columns.
    """

    def __init__(self, *, sampling_strategy: Any = "auto", metric: str = "euclidean") -> None:
        self.sampling_strategy = sampling_strategy
        self.metric = metric

    def _losses(self, border: _Border) -> np.ndarray:
        counts, points = border.counts, border.points
        totals = counts.sum(axis=1)
        losses = np.minimum(counts[points], totals[points, None] - counts[points])
        partner, label = border.found.points[:, :2][:, -1], counts.argmax(axis=1)
        # A row with a copy is nearest to that copy, so only lone rows link across points.
        lone = (totals[points] == 1) & (totals[partner] == 1)
        facing = np.flatnonzero(lone & (label[points] != label[partner]))
        asked, which = np.unique(partner[facing], return_inverse=True)
        answer = border.search.nearest(asked, np.arange(len(counts)), 2).points[which, -1]
        linked = facing[answer == points[facing]]
        losses[linked] = counts[points[linked]]
        return losses


class MixedENN(_Cleaner):
    """Remove the majority rows that their nearest neighbours outvote (Wilson's rule).

    Parameters
    ----------
    n_neighbors : int, default=3
        The number of voters. A row goes if another class gets more votes than its own.
    sampling_strategy : str or list, default="auto"
        The classes that may lose rows: all but the smallest, "all", "majority", or their labels.
    metric : {"euclidean", "jaccard"}, default="euclidean"
        Standardised numbers with one-hot categories, or Jaccard's distance for binary columns.
    """

    def __init__(
        self,
        *,
        n_neighbors: int = _WILSON_K,
        sampling_strategy: Any = "auto",
        metric: str = "euclidean",
    ) -> None:
        self.n_neighbors = n_neighbors
        self.sampling_strategy = sampling_strategy
        self.metric = metric

    def _k(self) -> int:
        return check_scalar(self.n_neighbors, "n_neighbors", Integral, min_val=1)

    def _losses(self, border: _Border) -> np.ndarray:
        losses = border.counts[border.points]
        for code in range(losses.shape[1]):
            holders = np.flatnonzero(losses[:, code])
            voters = border.counts[border.found.points[holders]]
            voters[:, 0, code] -= 1
            votes = _votes(voters, border.k)
            losses[holders, code] *= votes.max(axis=1) > votes[:, code] + 1e-9
        return losses


def _votes(voters: np.ndarray, k: int) -> np.ndarray:
    """Count k votes over queries × points × classes. Copies share the votes left for them."""
    rows = voters.sum(axis=2)
    cast = np.clip(k - (np.cumsum(rows, axis=1) - rows), 0, rows)
    return np.einsum("qp,qpc->qc", cast / np.maximum(rows, 1), voters)
