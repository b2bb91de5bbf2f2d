"""The average precision to expect on fresh rows, from held-out ones."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from hypper.precision import falling

_DRAWS = 100
# The normal quantile of 90%, for the difference between two samples: the held-out and the fresh.
_SPREADS = 1.645 * 2**0.5
# Cross-validation varies more than its bootstrap shows, as its fits share rows, and it errs low, as
# each fit lacks some. These widen the two sides. With times, the allowance for drift covers both.
_WIDENING = np.array([1.1, 1.55])
# Periods differ by more than chance, and a few of them cannot show by how much: in log-odds of AP.
_PERIODS, _LEAST_DRIFT = 4, 0.1


def expected_precision(
    codes: np.ndarray,
    proba: np.ndarray,
    positive: int,
    weights: np.ndarray | None = None,
    groups: np.ndarray | None = None,
    times: np.ndarray | None = None,
) -> tuple[float, tuple[float, float]]:
    """Return the average precision of held-out rows, and a 90% interval for as many fresh ones.

    The interval comes from a Bayesian bootstrap of the rows, or of their groups. With times it also
    allows for how much the score varies between periods. With more than two classes the score is
    the mean over them, and `positive` is not used.
    """
    counts = np.bincount(codes, minlength=proba.shape[1])
    wanted = [positive] if len(counts) == 2 else range(len(counts))
    classes = [code for code in wanted if 0 < counts[code] < len(codes)]
    if not classes:
        return np.nan, (np.nan, np.nan)
    weights = np.ones(len(codes)) if weights is None else np.asarray(weights)
    rankings = [(codes == code, *falling(proba[:, code])) for code in classes]
    # A perfect ranking of a few positives is no proof that the next ones will rank so.
    margin = 0.5 / (1 + counts[classes].min())

    def score(factors: np.ndarray | float) -> float:
        return float(np.mean([_precision(weights * factors, *ranking) for ranking in rankings]))

    def log_odds(factors: np.ndarray | float) -> float:
        return float(logit(np.clip(score(factors), 1e-9, 1 - margin)))

    units = np.arange(len(codes)) if groups is None else pd.factorize(groups, False, False)[0]
    random = np.random.default_rng(0)
    spread = np.std([log_odds(random.exponential(size=len(codes))[units]) for _ in range(_DRAWS)])
    if times is not None:
        # Each period holds as many rows of the rarest class.
        moments = pd.factorize(times, sort=True)[0]
        rare = moments[codes == classes[counts[classes].argmin()]]
        cuts = np.quantile(rare, np.arange(1, _PERIODS) / _PERIODS, method="lower")
        periods = np.searchsorted(cuts[cuts < rare.max()], moments)
        scores = [log_odds(1e-9 + (periods == period)) for period in np.unique(periods)]
        between = np.var(scores, ddof=1) - len(scores) * spread**2 if len(scores) > 1 else 0
        spread = np.sqrt(spread**2 + max(between / 2, _LEAST_DRIFT**2))
    estimate = score(1.0)
    sides = np.array([-1, 1]) * (_WIDENING if times is None else 1)
    low, high = expit(log_odds(1.0) + _SPREADS * spread * sides)
    return estimate, (float(min(low, estimate * (1 - 2 * margin))), float(max(high, estimate)))


def _precision(
    weights: np.ndarray, is_positive: np.ndarray, order: np.ndarray, ends: np.ndarray
) -> float:
    hits, rows = (x[order].cumsum()[ends] for x in (weights * is_positive, weights))
    return float(np.diff(hits, prepend=0) @ (hits / rows) / hits[-1])
