"""How much of a tuned method's validation score is the luck of being the best of many."""

import numpy as np

from hypper.precision import falling, one_against_rest

SPLITS = 8


def random_halves(labels: np.ndarray) -> np.ndarray:
    """Return masks of stratified halves of the rows; mask i + SPLITS is the rest of mask i."""
    noise = np.random.default_rng(0).random((SPLITS, len(labels)))
    first = np.argsort(np.argsort(labels + noise)) % 2 == 0
    return np.vstack([first, ~first])


def precision_in_halves(labels: np.ndarray, proba: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """Return the average precision within each half."""
    areas = []
    for is_positive, risk in one_against_rest(labels, proba):
        order, ends = falling(risk)
        inside = halves[:, order]
        hits, rows = (np.cumsum(m, axis=1)[:, ends] for m in (inside & is_positive[order], inside))
        gained = np.diff(hits, prepend=0) * hits / rows.clip(1)
        areas.append(gained.sum(axis=1) / hits[:, -1].clip(1))
    return np.mean(areas, axis=0)


def luck(whole: list[float], in_halves: list[np.ndarray]) -> float:
    """Return the best setting's lead over the average one, less what holds on other rows.

    What holds is the lead, on one half, of the setting that is best on the other half.
    """
    scores = np.array(in_halves)
    leads = np.roll(scores - scores.mean(axis=0), SPLITS, axis=1)
    held = leads[scores.argmax(axis=0), np.arange(2 * SPLITS)].mean()
    return max(0.0, max(whole) - float(np.mean(whole)) - max(0.0, float(held)))
