"""Colours that the pictures share."""

import numpy as np

# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
MINORITY = "#D55E00"
OTHERS = ("#0072B2", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")


def class_colours(counts: np.ndarray, minority: int) -> np.ndarray:
    """Return a colour for each class: always the same one for the smallest."""
    return np.insert(np.resize(OTHERS, len(counts) - 1), minority, MINORITY)
