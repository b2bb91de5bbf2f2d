"""How many features a selector keeps."""

import math
from numbers import Integral, Real
from typing import Any


def count_features(size: Any, n_features: int) -> int:
    """Turn a count, or a fraction that is rounded up, into a number of features."""
    if isinstance(size, Integral):
        if not isinstance(size, bool) and 1 <= int(size) <= n_features:
            return int(size)
    elif isinstance(size, Real) and 0 < float(size) <= 1:
        # 0.28 * 25 is 7.000000000000001 in floating point.
        return max(1, math.ceil(round(float(size) * n_features, 9)))
    raise ValueError(
        f"n_features_to_select must be a count from 1 to n_features={n_features} "
        f"or a fraction in (0, 1], not {size!r}."
    )
