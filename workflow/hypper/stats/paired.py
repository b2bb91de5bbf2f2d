"""Each method against doing nothing, on folds that share training rows."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from hypper.names import CONTROL
from hypper.stats.ranks import check_level
from hypper.stats.scores import METHOD, PANEL, by_fold, in_order

BETTER, WORSE, UNCLEAR, UNTESTED = "better", "worse", "no clear difference", "not tested"

# Equal scores, summed in another order, differ by this much at most.
ROUNDING = 1e-12


class PairedTest(NamedTuple):
    """A mean paired difference with its interval and two-sided p-value."""

    folds: int
    difference: float
    low: float
    high: float
    p_value: float


def corrected_test(differences: ArrayLike, test_ratio: float, alpha: float = 0.05) -> PairedTest:
    """Run Nadeau and Bengio's corrected resampled t-test.

    Parameters
    ----------
    differences : array-like
        One paired difference per fold. Missing ones are not counted.
    test_ratio : float
        Test rows divided by training rows.
    alpha : float
        The interval covers ``1 - alpha``.

    Returns
    -------
    PairedTest
        With fewer than two folds there is no interval and no p-value.
    """
    check_level(alpha)
    values = np.asarray(differences, dtype=float)
    values = np.where(np.abs(values) < ROUNDING, 0.0, values)[~np.isnan(values)]
    n = len(values)
    mean = float(values.mean()) if n else math.nan
    if n < 2:
        return PairedTest(n, mean, math.nan, math.nan, math.nan)
    error = max(math.sqrt((1 / n + test_ratio) * values.var(ddof=1)), ROUNDING)
    margin = float(stdtrit(n - 1, 1 - alpha / 2)) * error
    p_value = 2 * float(stdtr(n - 1, -abs(mean) / error))
    return PairedTest(n, mean, mean - margin, mean + margin, p_value)


def holm(p_values: ArrayLike) -> np.ndarray:
    """Adjust one family of p-values by Holm's method. Missing ones stay missing and do not count.

    Parameters
    ----------
    p_values : array-like

    Returns
    -------
    ndarray
        The adjusted p-values, in the order given.
    """
    adjusted = np.array(p_values, dtype=float)
    n = np.count_nonzero(~np.isnan(adjusted))
    order = np.argsort(adjusted)[:n]
    adjusted[order] = np.maximum.accumulate(adjusted[order] * np.arange(n, 0, -1)).clip(max=1)
    return adjusted


def compare(scores: pd.DataFrame, alpha: float = 0.05) -> pd.DataFrame:
    """Compare each method's test AP with that of ``none`` under the same classifier.

    Parameters
    ----------
    scores : DataFrame
        One row per test score, as in ``scores.csv``.
    alpha : float
        The chance of any false verdict on a dataset. Each dataset is one family,
        across its scenarios and classifiers.

    Returns
    -------
    DataFrame
        One row per method that has a control: the fields of :class:`PairedTest`,
        ``p_holm``, the interval ``low_holm`` to ``high_holm`` that goes with it, and ``verdict``.
    """
    rows = list(_comparisons(in_order(scores), alpha))
    table = pd.DataFrame(rows, columns=[*METHOD, *PairedTest._fields]).astype(
        dict.fromkeys(METHOD, "str") | PairedTest.__annotations__
    )
    return with_verdicts(table, alpha)


def with_verdicts(tests: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """Adjust each dataset's tests by Holm's method, and widen their intervals to match.

    The intervals take the level of the step at which Holm's method stopped, so they miss zero
    exactly where there is a verdict.
    """
    p_holm = tests.groupby("dataset")["p_value"].transform(holm)
    undecided = (p_holm >= alpha).groupby(tests["dataset"]).transform("sum").clip(lower=1)
    freedom = tests["folds"] - 1
    wider = stdtrit(freedom, 1 - alpha / 2 / undecided) / stdtrit(freedom, 1 - alpha / 2)
    margin = wider * (tests["high"] - tests["difference"])
    cases = [p_holm.isna(), p_holm >= alpha, tests["difference"] > 0]
    return tests.assign(
        p_holm=p_holm,
        low_holm=tests["difference"] - margin,
        high_holm=tests["difference"] + margin,
        verdict=np.select(cases, [UNTESTED, UNCLEAR, BETTER], WORSE),
    )


def _comparisons(scores: pd.DataFrame, alpha: float) -> Iterator[tuple]:
    for keys, panel in scores.groupby(PANEL):
        control = panel[panel["method"] == CONTROL]
        if control.empty:
            continue
        ratio = (control["n_test"] / control["n_train"]).mean()
        ap = by_fold(panel)
        differences = ap.sub(ap[CONTROL], axis=0)
        for method in panel["method"].unique()[1:]:
            yield *keys, method, *corrected_test(differences[method], ratio, alpha)
