"""Scores and curves, from the rows' class codes and their probabilities."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from hypper.precision import average_precision, one_against_rest, ranking_curve

CURVE_POINTS = 100
CALIBRATION_BINS = 10

# Class codes and rows × classes probabilities.
Scored = tuple[np.ndarray, np.ndarray]
Scorer = Callable[[np.ndarray, np.ndarray], float]


def _auroc(is_positive: np.ndarray, risk: np.ndarray) -> float:
    _, hits, rows = ranking_curve(is_positive, risk)
    alarms = rows - hits
    return float(np.trapezoid(np.append(0, hits / hits[-1]), np.append(0, alarms / alarms[-1])))


def _best_f1(is_positive: np.ndarray, risk: np.ndarray) -> float:
    _, hits, rows = ranking_curve(is_positive, risk)
    return float((2 * hits / (rows + hits[-1])).max())


def _top_decile_lift(is_positive: np.ndarray, risk: np.ndarray) -> float:
    _, hits, rows = ranking_curve(is_positive, risk)
    return float(10 * np.interp(len(risk) / 10, np.append(0, rows), np.append(0, hits)) / hits[-1])


def _brier(codes: np.ndarray, proba: np.ndarray) -> float:
    return float(
        sum(np.mean((risk - truth) ** 2) for truth, risk in one_against_rest(codes, proba))
    )


def _log_loss(codes: np.ndarray, proba: np.ndarray) -> float:
    return float(-np.log(proba[np.arange(len(codes)), codes].clip(1e-15)).mean())


def _macro(binary: Scorer) -> Scorer:
    return lambda *scored: float(np.mean([binary(*pair) for pair in one_against_rest(*scored)]))


METRICS: dict[str, Scorer] = {
    "ap": average_precision,
    "auroc": _macro(_auroc),
    "brier": _brier,
    "log_loss": _log_loss,
    "best_f1": _macro(_best_f1),
    "top_decile_lift": _macro(_top_decile_lift),
}


def precision_among(own: Scored, pool: list[Scored]) -> float:
    """Return the mean precision at some rows' positives, in the ranking of a pool that has them."""
    everyone = one_against_rest(*map(np.concatenate, zip(*pool, strict=True)))
    means = []
    for (is_positive, risk), ranked in zip(one_against_rest(*own), everyone, strict=True):
        risks, hits, rows = ranking_curve(*ranked)
        means.append((hits / rows)[np.searchsorted(-risks, -risk[is_positive])].mean())
    return float(np.mean(means))


def curves(scored: list[Scored]) -> list[pd.DataFrame]:
    """Pool the test rows; with several classes, each row counts once for each class."""
    pairs = [pair for fold in scored for pair in one_against_rest(*fold)]
    truth, risk = (np.concatenate(side) for side in zip(*pairs, strict=True))
    _, hits, rows = ranking_curve(truth, risk)
    steps = np.arange(1, CURVE_POINTS + 1) / CURVE_POINTS
    points = np.unique(np.searchsorted(hits / hits[-1], steps))
    recall, precision = hits[points] / hits[-1], hits[points] / rows[points]
    cuts = np.quantile(risk, np.arange(1, CALIBRATION_BINS) / CALIBRATION_BINS)
    bins = pd.DataFrame({"x": risk, "y": truth}).groupby(np.searchsorted(cuts, risk)).mean()
    return [
        pd.DataFrame({"x": recall, "y": precision, "curve": "precision_recall"}),
        bins.assign(curve="calibration"),
    ]
