"""Forward selection by out-of-fold gain on hyperedges and their intersections."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from hypper.arrays import deal_folds
from hypper.graph.encoding import Classes
from hypper.selectors.base import Selector
from hypper.selectors.forward.additive import AdditiveModel
from hypper.selectors.forward.partitions import Feature
from hypper.selectors.forward.search import Search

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
        gain more than noise would, those that a small table cannot rule out, and at least one.
        The ranking does not depend on it.
    max_rows : int or None, default=500_000
        Longer tables are sampled down to this many rows, taking from the largest classes first.
        Each class needs a model of its own, so beyond four classes the limit falls in proportion.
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
        rows = sample_rows(classes, self._room(classes), random)
        y = classes.codes[rows]
        folds = deal_folds(y, 10 if len(rows) < SMALL_TABLE else 4, random)
        start = AdditiveModel.start(Classes(classes.labels, y, np.bincount(y)), folds)
        search = Search([Feature.of(column.iloc[rows]) for _, column in table.items()], start)
        order, n_kept = search.run()
        self.gains_ = search.gains / start.loss
        if self.n_features_to_select == "auto":
            self.n_features_ = max(1, n_kept)
        return np.array(order), search.scores / start.loss

    def _room(self, classes: Classes) -> int:
        n_classes, limit = len(classes.counts), self.max_rows
        if limit is None:
            return len(classes.codes)
        if not isinstance(limit, Integral) or limit < n_classes:
            raise ValueError(f"max_rows must be None or allow a row of each class, not {limit!r}.")
        return max(n_classes, int(limit) * 4 // max(4, n_classes))


def sample_rows(classes: Classes, room: int, random: np.random.RandomState) -> np.ndarray:
    """Return up to `room` rows in random order, shared among the classes as evenly as they allow.

    Sampling by class shifts all log-odds alike, so the rows need no weights.
    """
    generator = np.random.default_rng(random.randint(2**31 - 1))
    parts = []
    for done, k in enumerate(np.argsort(classes.counts)):
        size = min(int(classes.counts[k]), room // (len(classes.counts) - done))
        parts.append(generator.choice(np.flatnonzero(classes.codes == k), size, replace=False))
        room -= size
    return generator.permutation(np.concatenate(parts))
