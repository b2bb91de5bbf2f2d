"""SMOTE, SMOTE-NC and SMOTE-N (Chawla et al., 2002) as one sampler."""

from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils import check_scalar

from hypper.arrays import turns
from hypper.graph.encoding import encode_column
from hypper.samplers.base import Draw, Sampler, Training, generator
from hypper.samplers.neighbours.search import Search
from hypper.samplers.neighbours.space import is_continuous
from hypper.samplers.strategy import target_counts
from hypper.samplers.synthesis import elect, interpolate


class Segments(NamedTuple):
    """Where one class's new rows lie: `gap` of the way from a row to one of its neighbours."""

    circles: np.ndarray  # each row in use, followed by its nearest neighbours
    circle: np.ndarray  # for each new row, its line of `circles`
    start: np.ndarray
    end: np.ndarray
    gap: np.ndarray


class MixedSMOTE(Sampler):
    """Make new rows between the neighbouring rows of each small class.

    Numbers and dates are interpolated, and categories are voted on by the neighbours. The columns
    thus decide between SMOTE, SMOTE-NC and SMOTE-N. New rows keep the table's dtypes.

    Parameters
    ----------
    k_neighbors : int, default=5
        The neighbours of each row. A class with too few rows uses all that it has.
    metric : {"auto", "euclidean", "jaccard", "vdm"}, default="auto"
        "auto" is the value difference metric of SMOTE-N for a table of categories only, and
        otherwise standardised numbers with one-hot categories.
    sampling_strategy : str, float or dict, default="auto"
        Equal classes, the ratio of the smallest class to the largest, or a count per label.
    random_state : int, RandomState or None, default=None
        Seed of the draw.
    """

    def __init__(
        self,
        *,
        k_neighbors: int = 5,
        metric: str = "auto",
        sampling_strategy: Any = "auto",
        random_state: Any = None,
    ) -> None:
        self.k_neighbors = k_neighbors
        self.metric = metric
        self.sampling_strategy = sampling_strategy
        self.random_state = random_state

    def draw(self, training: Training) -> Draw:
        """Take every row, and make the rows that each class lacks."""
        rows, plan = np.arange(len(training.table)), self.segments(training)
        if not plan:
            return Draw(rows)
        made = _synthesise(training, list(plan.values()))
        codes = np.repeat(list(plan), [len(segments.gap) for segments in plan.values()])
        return Draw(rows, synthetic=made, synthetic_classes=codes)

    def segments(self, training: Training) -> dict[int, Segments]:
        """Return, by class code, the pairs of rows between which `draw` puts its new rows."""
        k = check_scalar(self.k_neighbors, "k_neighbors", Integral, min_val=1)
        classes, rng = training.classes, generator(self.random_state)
        lacking = target_counts(self.sampling_strategy, classes, "over") - classes.counts
        automatic = "euclidean" if any(_continuous(training)) else "vdm"
        search = Search.of(training, automatic if self.metric == "auto" else self.metric)
        return {
            code: _plan(search, training.members(code), k, count, rng)
            for code, count in enumerate(lacking)
            if count
        }


def _continuous(training: Training) -> list[bool]:
    columns = training.table.items()
    return training.shared(is_continuous, lambda: [is_continuous(column) for _, column in columns])


def _plan(
    search: Search, members: np.ndarray, k: int, count: int, rng: np.random.Generator
) -> Segments:
    """Take the rows in turn, in a random order, and each row's neighbours in turn."""
    # The only row of a class is its own neighbour.
    k = max(min(k, len(members) - 1), 1)
    used = rng.permutation(len(members))[:count]
    circles = _circles(search, members, used, k)
    lap, circle = np.divmod(np.arange(count), len(used))
    slot = 1 + (rng.integers(k, size=len(used))[circle] + lap) % k
    return Segments(circles, circle, circles[circle, 0], circles[circle, slot], rng.random(count))


def _circles(search: Search, members: np.ndarray, used: np.ndarray, k: int) -> np.ndarray:
    """Return each used member's row, followed by those of its k nearest fellow members."""
    points, place, copies = np.unique(
        search.space.point_of[members], return_inverse=True, return_counts=True
    )
    order = np.argsort(place, kind="stable")
    turn = turns(place, order)
    asked, which = np.unique(place[used], return_inverse=True)
    near = np.searchsorted(points, search.nearest(points[asked], points, k + 1).points)
    # A point fills as many of the k + 1 places as it has rows.
    filled = np.cumsum(copies[near], axis=1)
    source = np.stack([(filled[:, :-1] <= slot).sum(axis=1) for slot in range(k + 1)], axis=1)
    holder = np.take_along_axis(near, source, axis=1)[which]
    copy = (turn[used, None] + np.arange(k + 1)) % copies[holder]
    return members[order[(np.cumsum(copies) - copies)[holder] + copy]]


def _synthesise(training: Training, plan: list[Segments]) -> pd.DataFrame:
    columns, continuous = [column for _, column in training.table.items()], _continuous(training)
    codes = [encode_column(columns[at], None)[1] for at in np.flatnonzero(~np.array(continuous))]
    # In SMOTE-N a row votes along with its neighbours; in SMOTE-NC it does not.
    first = int(any(continuous))
    donors = iter(np.hstack([elect(codes, s.circles[:, first:])[:, s.circle] for s in plan]))
    start, end, gap = (np.concatenate(part) for part in zip(*(s[2:] for s in plan), strict=True))
    made = [
        interpolate(column, start, end, gap)
        if numeric
        else column.take(next(donors)).reset_index(drop=True)
        for column, numeric in zip(columns, continuous, strict=True)
    ]
    return pd.concat(made, axis=1).set_axis(training.table.columns, axis=1)
