"""The paper's feature selection (its Algorithm 2)."""

import numpy as np
import pandas as pd

from hypper.graph.encoding import Classes
from hypper.graph.hypergraph import Hypergraph
from hypper.selectors.base import ScoringSelector


class HypperSelector(ScoringSelector):
    """Rank each feature by the sum of its values' cumulative R0 rating.

    This is the method of Misiorek and Janowski (2023). A sum over values favours features that
    have many, and ignores redundancy; `ForwardSelector` does neither.

    Parameters
    ----------
    n_features_to_select : int or float, default=0.5
        A count, or a fraction of the features that is rounded up.
    k : int, default=3
        The length of the walk.
    walk : {"l2", "probability"}, default="l2"
        The walk that the authors ran, or the one that their paper defines.
    bins : int or None, default=16
        The most quantile bins for a number or date. None keeps every distinct number.
    missing : {"edge", "ignore"}, default="edge"
        Whether a feature's missing cells form a hyperedge or are left out.
    order_weight : float, default=0
        The weight of the hyperedges that join neighbouring values; see `Hypergraph`.
    """

    def __init__(
        self,
        n_features_to_select: float = 0.5,
        *,
        k: int = 3,
        walk: str = "l2",
        bins: int | None = 16,
        missing: str = "edge",
        order_weight: float = 0.0,
    ) -> None:
        self.n_features_to_select = n_features_to_select
        self.k = k
        self.walk = walk
        self.bins = bins
        self.missing = missing
        self.order_weight = order_weight

    def _score(self, table: pd.DataFrame, classes: Classes) -> np.ndarray:
        graph = Hypergraph(table, classes, self.bins, self.missing, self.order_weight)
        return graph.rate_features(self.k, self.walk).to_numpy()
