"""A threshold chosen on held-out rows, and the precision and recall to expect of it.

The precision that a threshold shows on the rows that chose it is too high. So a precision that was
asked for has to be met by a lower confidence bound, and other figures are cross-validated.
"""

from math import floor

import numpy as np
from scipy.special import betaincinv

from hypper.errors import UserError
from hypper.precision import ranking_curve

# The chance that any threshold's precision is below its bound. Bonferroni shares it out among them.
_ALPHA = 0.1
# Each threshold that is tried for a precision flags this many times the rows of the one before.
_FEWEST_FLAGGED, _GROWTH = 10, 1.25
_FOLDS = 5


def best_threshold(
    is_positive: np.ndarray,
    risk: np.ndarray,
    miss_cost: float | None = None,
    weights: np.ndarray | int = 1,
) -> float:
    """Return the threshold with the best F1, or the least cost where a false alarm costs 1."""
    risks, hits, flagged = ranking_curve(is_positive, risk, weights)
    merit = miss_cost * hits - (flagged - hits) if miss_cost else hits / (flagged + hits[-1])
    if merit.max() <= 0:  # No alarm at all is best.
        return float(1 + risks[0]) / 2
    return float(_cuts(risks)[merit.argmax()])


def threshold_for_precision(
    is_positive: np.ndarray, risk: np.ndarray, aim: float, weights: np.ndarray, units: np.ndarray
) -> tuple[float, float]:
    """Return the lowest threshold whose precision is shown to reach the aim, and its bound.

    Rows with the same code in `units` may depend on each other, as a customer's do.
    """
    risks, _, counts = ranking_curve(is_positive, risk)
    steps = np.arange(max(0, np.log(len(risk) / _FEWEST_FLAGGED) / np.log(_GROWTH)))
    sizes = np.append(_FEWEST_FLAGGED * _GROWTH**steps, len(risk)).clip(max=len(risk))
    cuts = _cuts(risks)[np.unique(np.searchsorted(counts, sizes))]
    bounds = [
        _lower_bound(is_positive[flagged], weights[flagged], units[flagged], _ALPHA / len(cuts))
        for flagged in (risk >= cut for cut in cuts)
    ]
    if reached := [(float(c), b) for c, b in zip(cuts, bounds, strict=True) if b >= aim]:
        return reached[-1]
    most = floor(100 * max(bounds)) / 100
    advice = f"The most that they support is {most:g}. " if most else "They support none. "
    raise UserError(
        f"the held-out rows cannot show that any threshold has a precision of {aim:g} on new "
        f"rows. {advice}Ask for less, or leave the precision out, and run again."
    )


def at_threshold(
    is_positive: np.ndarray, is_flagged: np.ndarray, weights: np.ndarray
) -> tuple[float, float]:
    """Return the precision and the recall of some flags. With no flag, both are 0."""
    hits, flagged = weights @ (is_positive & is_flagged), weights @ is_flagged
    return float(hits and hits / flagged), float(hits / (weights @ is_positive))


def cross_validated_flags(
    is_positive: np.ndarray,
    risk: np.ndarray,
    miss_cost: float | None,
    weights: np.ndarray,
    units: np.ndarray,
) -> np.ndarray:
    """Flag each row by a threshold that was chosen without its unit."""
    distinct, places = np.unique(units, return_inverse=True)
    folds = np.random.default_rng(0).permutation(len(distinct))[places] % _FOLDS
    flags = np.zeros(len(risk), dtype=bool)
    for rest in (folds != fold for fold in range(_FOLDS)):
        if rest.any():
            cut = best_threshold(is_positive[rest], risk[rest], miss_cost, weights[rest])
            flags[~rest] = risk[~rest] >= cut
    return flags


def _cuts(risks: np.ndarray) -> np.ndarray:
    """Halfway to the next risk, since the refitted model will not give these very numbers."""
    return (risks + np.append(risks[1:], 0)) / 2


def _lower_bound(is_hit: np.ndarray, weights: np.ndarray, units: np.ndarray, alpha: float) -> float:
    """Clopper and Pearson's bound, at the effective sample size of Korn and Graubard."""
    shares = weights / weights.sum()
    rate = shares @ is_hit
    if not is_hit.any():
        return 0.0
    if is_hit.all():
        return float(alpha ** (np.bincount(units, shares) ** 2).sum())
    variance = (np.bincount(units, shares * (is_hit - rate)) ** 2).sum()
    size = 1 / max((shares**2).sum(), variance / (rate * (1 - rate)))
    return float(betaincinv(size * rate, size * (1 - rate) + 1, alpha))
