"""What validation rows decide for a saved model: the scale of its risks, and its threshold."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from hypper.errors import UserError
from hypper.study.precision import ranking_curve

# A slope of zero or less would erase or reverse the model's ranking.
LEAST_SLOPE = 0.05
_TINY = 1e-12


@dataclass(frozen=True)
class Calibration:
    """Platt scaling for any number of classes: one slope on the log-risks, and an offset each."""

    slope: float
    offsets: list[float]

    @classmethod
    def fit(cls, labels: np.ndarray, proba: np.ndarray, repeats: int = 1) -> Self:
        """Fit to held-out predictions, in which each row may stand once for each repeat."""
        from scipy.optimize import minimize

        truth, logs = np.eye(proba.shape[1])[labels], np.log(proba + _TINY)

        def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
            scaled = cls(point[0], list(point[1:])).apply(proba)
            error = (scaled - truth) / repeats
            # A unit prior on the slope keeps it finite when the classes are fully apart.
            value = -(truth * np.log(scaled + _TINY)).sum() / repeats + (point[0] - 1) ** 2 / 2
            return value, np.append((error * logs).sum() + point[0] - 1, error.sum(axis=0))

        start = np.append(1.0, np.zeros(proba.shape[1]))
        bounds = [(LEAST_SLOPE, None)] + [(None, None)] * proba.shape[1]
        best = minimize(loss, start, jac=True, bounds=bounds).x
        return cls(float(best[0]), best[1:].tolist())

    def apply(self, proba: np.ndarray) -> np.ndarray:
        """Rescale rows × classes probabilities."""
        logs = self.slope * np.log(proba + _TINY) + self.offsets
        odds = np.exp(logs - logs.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)


def choose_threshold(
    is_positive: np.ndarray, risk: np.ndarray, precision: float | None, miss_cost: float | None
) -> dict[str, float]:
    """Return the threshold that meets the aim, with its precision and recall on these rows."""
    risks, hits, flagged = ranking_curve(is_positive, risk)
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
