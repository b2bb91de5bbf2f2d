"""Baselines from information theory, on binned numbers and pooled rare values."""

from abc import abstractmethod

import numpy as np
import pandas as pd

from hypper.graph.encoding import Classes, encode_column
from hypper.selectors.base import ScoringSelector, Selector
from hypper.selectors.greedy import search_forward

# Counting frequencies credits a value seen once or twice with knowing its rows' labels.
RARE = 5
ROWS_PER_BIN = 100


class MutualInformationSelector(ScoringSelector):
    """Rank features by their mutual information with the label, in nats.

    Parameters
    ----------
    n_features_to_select : int or float, default=0.5
        A count, or a fraction of the features that is rounded up.
    bins : int, default=16
        The most quantile bins for a number or date; small tables get fewer.
    """

    def __init__(self, n_features_to_select: float = 0.5, *, bins: int = 16) -> None:
        self.n_features_to_select = n_features_to_select
        self.bins = bins

    def _score(self, table: pd.DataFrame, classes: Classes) -> np.ndarray:
        return np.array([information(x, classes.codes) for x in discretise(table, self.bins)])


class _PairwiseSelector(Selector):
    """Forward search by the mean, over the chosen features, of a score for each pair."""

    def __init__(self, n_features_to_select: float = 0.5, *, bins: int = 16) -> None:
        self.n_features_to_select = n_features_to_select
        self.bins = bins

    @abstractmethod
    def _pair_scores(
        self, candidates: list[np.ndarray], relevance: np.ndarray, chosen: np.ndarray, y: np.ndarray
    ) -> np.ndarray:
        """Score each candidate beside one chosen feature."""

    def _rank(self, table: pd.DataFrame, classes: Classes) -> tuple[np.ndarray, np.ndarray]:
        columns, y = discretise(table, self.bins), classes.codes
        relevance = np.array([information(x, y) for x in columns])
        total = np.zeros(len(columns))

        def score(chosen: list[int], rest: list[int]) -> np.ndarray:
            if not chosen:
                return relevance
            candidates = [columns[j] for j in rest]
            total[rest] += self._pair_scores(candidates, relevance[rest], columns[chosen[-1]], y)
            return total[rest] / len(chosen)

        return search_forward(score, len(columns), len(columns))


class MRMRSelector(_PairwiseSelector):
    """Minimum redundancy, maximum relevance (Peng, Long and Ding, 2005).

    Each step takes the feature x with the highest I(x; y) less the mean of I(x; s) over the
    chosen features s. The parameters are those of `MutualInformationSelector`.
    """

    def _pair_scores(
        self, candidates: list[np.ndarray], relevance: np.ndarray, chosen: np.ndarray, y: np.ndarray
    ) -> np.ndarray:
        return relevance - [information(x, chosen) for x in candidates]


class JMISelector(_PairwiseSelector):
    """Joint mutual information (Yang and Moody, 1999).

    Each step takes the feature x with the highest mean of I(x, s; y) over the chosen features s.
    The parameters are those of `MutualInformationSelector`.
    """

    def _pair_scores(
        self, candidates: list[np.ndarray], relevance: np.ndarray, chosen: np.ndarray, y: np.ndarray
    ) -> np.ndarray:
        return np.array([information(join(x, chosen), y) for x in candidates])


def discretise(table: pd.DataFrame, bins: int) -> list[np.ndarray]:
    """Code each column, with its rare values pooled into one."""
    bins = min(bins, max(4, len(table) // ROWS_PER_BIN))
    columns = []
    for _, column in table.items():
        codes = encode_column(column, bins)[1]
        common = np.bincount(codes) >= RARE
        columns.append((common * np.cumsum(common))[codes])
    return columns


def join(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Code the pairs of two columns of codes, with no more codes than rows."""
    pairs = a.astype(np.intp) * (int(b.max()) + 1) + b
    return pairs if pairs.max() < len(pairs) else pd.factorize(pairs)[0]


def information(a: np.ndarray, b: np.ndarray) -> float:
    """Mutual information of two columns of codes, in nats."""
    return _entropy(a) + _entropy(b) - _entropy(join(a, b))


def _entropy(codes: np.ndarray) -> float:
    counts = np.bincount(codes)
    shares = counts[counts > 0] / len(codes)
    return float(-shares @ np.log(shares))
