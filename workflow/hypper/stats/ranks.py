"""Friedman's test and Nemenyi's critical difference (Demšar 2006)."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class RankTest:
    """The outcome of :func:`rank_test`. No field is ever NaN.

    Attributes
    ----------
    mean_ranks : Series
        Mean rank by method, in the order of the columns; 1 is best.
    p_value : float
        Of "all methods are alike". It is 1 when there is nothing to test.
    critical_difference : float
        The gap in mean rank beyond which Nemenyi's test parts two methods.
        It is infinite without two methods and a block.
    pairwise : DataFrame
        The p-value of each pair of methods.
    n_blocks : int
        The blocks that were ranked.
    alpha : float
        The level of the test.
    note : str
        What was left out, or why the usual test does not apply; otherwise empty.
    """

    mean_ranks: pd.Series
    p_value: float
    critical_difference: float
    pairwise: pd.DataFrame
    n_blocks: int
    alpha: float
    note: str

    @property
    def significant(self) -> bool:
        """Whether the methods differ at all. Read `pairwise` only if they do."""
        return self.p_value < self.alpha


def rank_test(scores: pd.DataFrame | np.ndarray, alpha: float = 0.1) -> RankTest:
    """Test whether methods differ in rank, and by how much two must differ to be told apart.

    Two methods get the exact sign test, which Friedman's test only approximates.
    Methods without any score are left out, then blocks with a missing score; `note` says so.

    Parameters
    ----------
    scores : DataFrame or array
        Rows are blocks (datasets, say), columns are methods, and higher is better.
    alpha : float
        The level of the test and of the critical difference.

    Returns
    -------
    RankTest
    """
    check_level(alpha)
    table, notes = _complete(pd.DataFrame(scores).astype(float))
    p_value, pairwise, note = _test(table)
    return RankTest(
        mean_ranks=table.rank(axis=1, ascending=False).mean().dropna(),
        p_value=float(p_value),
        critical_difference=_critical_difference(*table.shape, alpha),
        pairwise=pairwise,
        n_blocks=len(table),
        alpha=alpha,
        note=" ".join([*notes, note]).strip(),
    )


def check_level(alpha: float) -> None:
    """Refuse a significance level that is not a probability."""
    if not 0 < alpha < 1:
        raise ValueError(f"alpha must lie between 0 and 1, not {alpha!r}.")


def _complete(scores: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    if not scores.columns.is_unique:
        raise ValueError("Each method needs a column name of its own.")
    scored = scores.notna().any()
    table = scores.loc[:, scored].dropna()
    notes = []
    if not scored.all():
        notes.append(f"Left out, with no score: {', '.join(map(str, scores.columns[~scored]))}.")
    if dropped := len(scores) - len(table):
        notes.append(f"Left out, with a score missing: {dropped} of {len(scores)} blocks.")
    return table, notes


def _test(table: pd.DataFrame) -> tuple[float, pd.DataFrame, str]:
    alike = pd.DataFrame(1.0, index=table.columns, columns=table.columns)
    if reason := _why_untestable(table):
        return 1.0, alike, reason
    # These take seconds to import, and most users of this package never need them.
    from scikit_posthocs import posthoc_nemenyi_friedman
    from scipy.stats import binomtest, friedmanchisquare

    values = table.to_numpy()
    if len(alike) == 2:
        first, second = values.T
        p_value = binomtest(int((first > second).sum()), int((first != second).sum())).pvalue
        pairwise = alike.where(np.eye(2, dtype=bool), p_value)
        return p_value, pairwise, "With two methods this is the exact sign test."
    alike.iloc[:, :] = posthoc_nemenyi_friedman(values).to_numpy()
    return friedmanchisquare(*values.T).pvalue, alike, ""


def _why_untestable(table: pd.DataFrame) -> str:
    if table.shape[1] < 2:
        return "There are not two methods to compare."
    if len(table) < 2:
        return "A test needs at least two blocks."
    if table.eq(table.iloc[:, 0], axis=0).all(axis=None):
        return "All methods tie in every block."
    return ""


@cache
def _critical_difference(n_blocks: int, n_methods: int, alpha: float) -> float:
    if n_blocks < 1 or n_methods < 2:
        return math.inf
    from scipy.stats import studentized_range

    q = studentized_range.isf(alpha, n_methods, np.inf)
    return float(q * math.sqrt(n_methods * (n_methods + 1) / (12 * n_blocks)))
