"""The average precision to expect on fresh rows, from held-out ones."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from hypper.graph.examples import Examples
from hypper.precision import falling

_DRAWS = 100
# The normal quantile of 90%, for the difference between two samples: the held-out and the fresh.
_SPREADS = 1.645 * 2**0.5


def expected_precision(
    held_out: Examples, proba: np.ndarray, positive: int
) -> tuple[float, tuple[float, float]]:
    """Return the average precision and its interval, by a Bayesian bootstrap of groups or rows."""
    wanted = [positive] if held_out.n_classes == 2 else range(held_out.n_classes)
    classes = [code for code in wanted if 0 < held_out.counts[code] < len(held_out)]
    if not classes:
        return np.nan, (np.nan, np.nan)
    units = (
        np.arange(len(held_out)) if held_out.groups is None else pd.factorize(held_out.groups)[0]
    )
    rankings = [(held_out.labels == code, *falling(proba[:, code])) for code in classes]
    random = np.random.default_rng(held_out.seed)

    def score(weights: np.ndarray) -> float:
        return float(np.mean([_precision(weights, *ranking) for ranking in rankings]))

    estimate = score(held_out.weights)
    draws = [
        score(held_out.weights * random.exponential(size=len(units))[units]) for _ in range(_DRAWS)
    ]
    # A perfect ranking of a few positives is no proof that the next ones will rank so.
    margin = 0.5 / (1 + held_out.counts[classes].min())
    centre, *others = logit(np.clip([estimate, *draws], 1e-9, 1 - margin))
    low, high = expit(centre + _SPREADS * np.std(others) * np.array([-1, 1]))
    return estimate, (float(min(low, estimate * (1 - 2 * margin))), float(max(high, estimate)))


def _precision(
    weights: np.ndarray, is_positive: np.ndarray, order: np.ndarray, ends: np.ndarray
) -> float:
    hits, rows = (x[order].cumsum()[ends] for x in (weights * is_positive, weights))
    return float(np.diff(hits, prepend=0) @ (hits / rows) / hits[-1])
