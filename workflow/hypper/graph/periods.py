"""Variables that mostly tell when a row happened, such as its date, its month or a campaign's code.

What a model learns from them is the past's bursts, which later rows will not repeat.
"""

import numpy as np
from scipy.special import entr

from hypper.graph.examples import Examples
from hypper.graph.families import Rows, Variable
from hypper.graph.variables import Variables

_BLOCKS = 12
# The share of the blocks' entropy that a variable must explain.
_TELLING = 1 / 3


def period_variables(rows: Rows, variables: Variables, examples: Examples) -> set[Variable]:
    """Return the variables that share much information with blocks of time."""
    if not (blocks := examples.time_blocks(_BLOCKS)).any():
        return set()
    # Many values share information with any blocks by chance, as much as with shuffled ones.
    shuffled = np.random.default_rng(0).permutation(blocks)

    def information(codes: np.ndarray) -> float:
        cells = codes.astype(np.int64) * _BLOCKS
        return _entropy(cells + shuffled) - _entropy(cells + blocks)

    least = _TELLING * _entropy(blocks)
    finest = {variable: factors[:2][-1] for variable, factors in variables.resolutions.items()}
    return {v for v, factor in finest.items() if information(rows.codes((factor,))) > least}


def _entropy(codes: np.ndarray) -> float:
    return float(entr(np.bincount(codes) / len(codes)).sum())
