"""The rows of a stored bag."""

from typing import Any

import numpy as np

from hypper.classifiers.bags import Bag


def kept_rows(bag: dict[str, Any]) -> np.ndarray:
    """Return the positions of the training rows in a bag that the `resample` stage wrote."""
    return Bag(**bag).rows
