"""Plain forward search, for the baselines that pick one feature at a time."""

from collections.abc import Callable

import numpy as np

from hypper.selectors.base import best_first


def search_forward(
    score: Callable[[list[int], list[int]], np.ndarray], n_features: int, steps: int
) -> tuple[np.ndarray, np.ndarray]:
    """Take the best of ``score(chosen, candidates)``, ``steps`` times.

    Returns the order, in which the features left over follow by their last score, and the scores.
    """
    chosen: list[int] = []
    rest = list(range(n_features))
    scores = np.zeros(n_features)
    for _ in range(steps):
        scores[rest] = score(chosen, rest)
        chosen.append(rest.pop(int(np.argmax(scores[rest]))))
    return np.array(chosen + [rest[place] for place in best_first(scores[rest])]), scores
