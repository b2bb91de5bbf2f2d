"""The figures that are quoted for a saved model. All come from one sample of rows."""

from typing import Any

import numpy as np

from hypper.classifiers.auto.expectation import expected_precision
from hypper.errors import UserError
from hypper.evaluation import gains, thresholds
from hypper.study.config.settings import Threshold
from hypper.study.stages.evidence import Sample


def set_threshold(sample: Sample, aim: Threshold) -> tuple[float | None, dict[str, float]]:
    """Return the threshold, and a precision and recall that its choice does not flatter."""
    if sample.proba.shape[1] > 2:
        if aim.precision or aim.miss_cost:
            raise UserError("a threshold needs two classes. Name one of them with --positive.")
        return None, {}
    rows, weights = (sample.codes == 1, sample.proba[:, 1]), sample.weights
    if aim.precision:
        cut, bound = thresholds.threshold_for_precision(*rows, aim.precision, weights, sample.units)
        seen = at_threshold(sample, cut)
        # As many rows are flagged, and fewer of them are right.
        return cut, {"precision": bound, "recall": seen["recall"] * bound / seen["precision"]}
    cut = thresholds.best_threshold(*rows, aim.miss_cost, weights)
    flags = thresholds.cross_validated_flags(*rows, aim.miss_cost, weights, sample.units)
    crossed, seen = thresholds.at_threshold(rows[0], flags, weights), at_threshold(sample, cut)
    return cut, dict(zip(seen, map(min, crossed, seen.values()), strict=True))


def at_threshold(sample: Sample, cut: float) -> dict[str, float]:
    """Return the precision and recall that these rows show."""
    found = thresholds.at_threshold(sample.codes == 1, sample.proba[:, 1] >= cut, sample.weights)
    return dict(zip(("precision", "recall"), found, strict=True))


def scores(sample: Sample) -> dict[str, Any]:
    """Return the AP with its interval, beside that of the booster and that of a guess."""
    codes, weights = sample.codes, sample.weights
    rates = np.bincount(codes, weights) / weights.sum()
    return {
        "ap": sample.score[0],
        "ap_interval": list(sample.score[1]),
        "base_rate": float(rates[1] if sample.proba.shape[1] == 2 else rates[rates > 0].mean()),
        "booster_ap": expected_precision(codes, sample.booster, 1, weights)[0],
        "measured_on": sample.kind,
        "later_rows": sample.times is not None,
        "rows": len(codes),
    }


def gains_table(sample: Sample, code: int) -> dict[str, Any] | None:
    """Say how many rows of a class the top of a batch holds, by the model and by the booster."""
    is_positive, weights = sample.codes == code, sample.weights
    if not is_positive.any():
        return None
    batch = len(weights) if sample.kind == "test" else gains.round_batch(len(weights))
    first, lengths = gains.list_lengths(batch)
    positives, shares = batch * np.average(is_positive, weights=weights), np.divide(lengths, batch)
    found = {
        name: (positives * gains.share_found(is_positive, proba[:, code], weights, shares)).tolist()
        for name, proba in (("found", sample.proba), ("booster", sample.booster))
    }
    return {"batch": batch, "positives": positives, "top": first, "checked": lengths} | found
