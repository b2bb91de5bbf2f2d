"""The saved model's threshold, chosen on validation rows."""

import numpy as np

from hypper.errors import UserError
from hypper.precision import ranking_curve


def choose_threshold(
    is_positive: np.ndarray,
    risk: np.ndarray,
    precision: float | None = None,
    miss_cost: float | None = None,
    weights: np.ndarray | int = 1,
) -> dict[str, float]:
    """Return the threshold that meets the aim, with its precision and recall on these rows."""
    risks, hits, flagged = ranking_curve(is_positive, risk, weights)
    if precision:
        if not (hits >= precision * flagged).any():
            raise UserError(
                f"no threshold reaches a precision of {precision:g} on the validation rows; the "
                f"best is {(hits / flagged).max():.3f}. Ask for less and run again: no fit is lost."
            )
        merit = np.where(hits >= precision * flagged, hits, -1)
    elif miss_cost:
        merit = miss_cost * hits - (flagged - hits)
        if merit.max() <= 0:  # No alarm at all is cheapest.
            return {"threshold": float(1 + risks[0]) / 2, "precision": 0.0, "recall": 0.0}
    else:
        merit = hits / (flagged + hits[-1])
    best = int(merit.argmax())
    # Halfway to the next risk, since the refitted model will not give these very numbers.
    below = risks[best + 1] if best + 1 < len(risks) else 0
    return {
        "threshold": float(risks[best] + below) / 2,
        "precision": float(hits[best] / flagged[best]),
        "recall": float(hits[best] / hits[-1]),
    }
