"""The features and the feature values that matter, for `hypper rank` and the report."""

import numpy as np
import pandas as pd

from hypper.graph.encoding import Classes
from hypper.graph.hypergraph import Hypergraph
from hypper.selectors.forward import ForwardSelector

MISSING = "(missing)"


def rank_features(features: pd.DataFrame, labels: pd.Series, positive: str | None) -> pd.DataFrame:
    """Rank the features, best first.

    Parameters
    ----------
    features : DataFrame
    labels : Series
    positive : str or None
        The class of interest, which is set against the rest. None ranks for all classes at once.

    Returns
    -------
    DataFrame
        `feature`; `gain`, what `ForwardSelector` finds it adds to the features above it; and
        `rating`, the paper's sum of its values' cumulative R0.
    """
    target = labels if positive is None else labels == positive
    selector = ForwardSelector(n_features_to_select=1.0, random_state=0).fit(features, target)
    ratings = Hypergraph(features, target).rate_features().to_numpy()
    ranked = pd.DataFrame({"feature": features.columns, "gain": selector.gains_, "rating": ratings})
    return ranked.iloc[np.argsort(selector.ranking_)].reset_index(drop=True)


def rank_values(features: pd.DataFrame, labels: pd.Series, positive: str | None) -> pd.DataFrame:
    """Rank the feature values by how well they tell the positive class from the rest.

    Parameters
    ----------
    features : DataFrame
    labels : Series
    positive : str or None
        The class of interest; None means the smallest.

    Returns
    -------
    DataFrame
        `feature` and `value` as text (a range, for numbers and dates); `rating`, the paper's
        cumulative R0, negative where the positive class is rarer than in the whole table; `rows`;
        and `rate`, the positive class's share of those rows. The largest in size come first.
    """
    is_positive = (labels == (smallest_class(labels) if positive is None else positive)).to_numpy()
    graph = Hypergraph(features, is_positive)
    ratings = graph.rate_values("R0", k=3, cumulative=True)
    rows, hits = _tally(graph, features, is_positive)
    # The walk's own sign can contradict the rate beside it, as it scales each class by itself.
    below_average = hits * len(labels) < rows * is_positive.sum()
    values = pd.Series(np.concatenate([book.labels for book in graph.codebooks]), dtype=object)
    ranked = pd.DataFrame(
        {
            "feature": ratings.index.get_level_values("feature"),
            "value": values.astype("str").fillna(MISSING),
            "rating": np.where(below_average, -ratings, ratings),
            "rows": rows,
            "rate": hits / rows,
        }
    )
    return ranked.iloc[np.argsort(-ratings.to_numpy(), kind="stable")].reset_index(drop=True)


def smallest_class(labels: pd.Series) -> str:
    """Return the class that values are rated for when no class is the positive one."""
    classes = Classes.of(labels)
    return classes.labels[classes.minority]


def _tally(
    graph: Hypergraph, features: pd.DataFrame, is_positive: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Count the rows, and the positive rows, of each value."""
    rows, hits = [], []
    for book, (_, column) in zip(graph.codebooks, features.items(), strict=True):
        codes = book.encode(column)
        rows.append(np.bincount(codes, minlength=book.size))
        hits.append(np.bincount(codes[is_positive], minlength=book.size))
    return np.concatenate(rows), np.concatenate(hits)
