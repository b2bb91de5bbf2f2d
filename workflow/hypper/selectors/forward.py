"""Forward selection by out-of-fold gain on hyperedges and their intersections."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from hypper.graph.encoding import Classes
from hypper.selectors.additive import AdditiveModel
from hypper.selectors.base import Selector, deal_folds
from hypper.selectors.partitions import Feature
from hypper.selectors.search import Search

# Small tables get more folds, which cost them little and steady their gains.
SMALL_TABLE = 3000


class ForwardSelector(Selector):
    """Add, one by one, the feature that most lowers the out-of-fold log loss.

    The model behind the search has an effect for each value or bin of a chosen feature, and for
    the intersections of two features' where those help. So it sees redundancy and interactions
    of two features, and gives no credit to identifiers or noise.

    Parameters
    ----------
    n_features_to_select : "auto", int or float, default="auto"
        A count, or a fraction of the features that is rounded up. "auto" keeps the features that
        gain more than luck would, and at least one. The ranking does not depend on it.
    max_rows : int or None, default=500_000
        Longer tables are sampled down to this many rows, taking from the largest classes first.
    random_state : int, RandomState or None, default=None
        Seeds the folds and the sample.

    Attributes
    ----------
    gains_ : ndarray of shape (n_features_in_,)
        The share of the base rates' log loss that each feature removed, given those ranked before
        it. It is 0 for features that the search did not reach, and may be slightly negative.
    scores_ : ndarray of shape (n_features_in_,)
        What the search last judged each feature by, on the scale of ``gains_``.
    ranking_ : ndarray of shape (n_features_in_,)
        Each feature's place, from 1 (best), without ties.
    n_features_ : int
        How many features ``transform`` keeps.
    """

    def __init__(
        self,
        n_features_to_select: float | str = "auto",
        *,
        max_rows: int | None = 500_000,
        random_state: Any = None,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.max_rows = max_rows
        self.random_state = random_state

    def _count(self, n_features: int) -> int:
        return 1 if self.n_features_to_select == "auto" else super()._count(n_features)

    def _rank(self, table: pd.DataFrame, classes: Classes) -> tuple[np.ndarray, np.ndarray]:
        random = check_random_state(self.random_state)
        rows = self._sample(classes, random)
        y = classes.codes[rows]
        folds = deal_folds(y, 10 if len(rows) < SMALL_TABLE else 4, random)
        start = AdditiveModel.start(Classes(classes.labels, y, np.bincount(y)), folds)
        search = Search([Feature.of(column.iloc[rows]) for _, column in table.items()], start)
        order = search.run()
        self.gains_ = search.gains / start.loss
        if self.n_features_to_select == "auto":
            self.n_features_ = max(1, search.n_helpful())
        return np.array(order), search.scores / start.loss

    def _sample(self, classes: Classes, random: np.random.RandomState) -> np.ndarray:
        """Rows in random order. Sampling by class shifts all log-odds alike, so needs no weight."""
        room: Any = len(classes.codes) if self.max_rows is None else self.max_rows
        if not isinstance(room, Integral) or room < len(classes.counts):
            raise ValueError(f"max_rows must be None or allow a row of each class, not {room!r}.")
        generator = np.random.default_rng(random.randint(2**31 - 1))
        parts = []
        for done, k in enumerate(np.argsort(classes.counts)):
            size = min(classes.counts[k], room // (len(classes.counts) - done))
            parts.append(generator.choice(np.flatnonzero(classes.codes == k), size, replace=False))
            room -= size
        return generator.permutation(np.concatenate(parts))
