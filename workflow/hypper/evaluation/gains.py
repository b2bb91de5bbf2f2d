"""What checking the riskiest rows of a batch will find."""

import numpy as np

from hypper.precision import ranking_curve

_ROUND = np.outer(10 ** np.arange(9), [1, 2, 5]).ravel()
_USUAL_LIST = 200
_LINES = 7


def round_batch(rows: int) -> int:
    """Return the largest number like 1,000, 2,000 or 5,000 that is no more than the rows."""
    return int(_ROUND[rows >= _ROUND][-1])


def list_lengths(batch: int) -> tuple[int, list[int]]:
    """Return the number of rows to check that a reader is told first, and those of the table."""
    first = min(_USUAL_LIST, round_batch(max(1, batch // 10)))
    lengths = _ROUND[(first <= 4 * _ROUND) & (batch >= 2 * _ROUND)]
    # A very large batch gets every second or third length.
    return first, sorted({first, *lengths[:: max(1, round(len(lengths) / _LINES))].tolist()})


def share_found(
    is_positive: np.ndarray, risk: np.ndarray, weights: np.ndarray, shares: np.ndarray
) -> np.ndarray:
    """Return the share of the positives within each share of the rows. Ties count pro rata."""
    _, hits, rows = ranking_curve(is_positive, risk, weights)
    return np.interp(shares, np.append(0, rows / rows[-1]), np.append(0, hits / hits[-1]))
