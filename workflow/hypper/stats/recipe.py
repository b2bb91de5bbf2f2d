"""The recipe to use on one dataset, and an honest figure for it."""

from dataclasses import dataclass

import pandas as pd

from hypper.errors import UserError
from hypper.names import CONTROL
from hypper.stats.paired import BETTER, compare
from hypper.stats.scores import FOLD, in_order

RECIPE = ["scenario", "classifier", "method"]


@dataclass(frozen=True)
class Recommendation:
    """The outcome of :func:`recommend`.

    Attributes
    ----------
    scenario, classifier, method : str
        The recipe with the best mean validation AP.
    ap : float
        Mean test AP of the rule "take each fold's best recipe on its validation half".
    control_ap : float or None
        The same for doing nothing, where only the classifier is left to choose.
    beats_control : bool
        Whether any method, this one or another, beats doing nothing on the test rows.
    """

    scenario: str
    classifier: str
    method: str
    ap: float
    control_ap: float | None
    beats_control: bool


def recommend(scores: pd.DataFrame, alpha: float = 0.05) -> Recommendation:
    """Choose a recipe on validation scores alone, and quote its AP from test scores.

    The candidates are the rows marked ``savable``, if there are any, without the
    methods that were skipped on some folds. Doing nothing wins ties.

    Parameters
    ----------
    scores : DataFrame
        The rows of ``scores.csv`` for one dataset.
    alpha : float
        The level of the comparisons with doing nothing.

    Returns
    -------
    Recommendation

    Raises
    ------
    UserError
        If no method has a score.
    """
    if scores["dataset"].nunique() > 1:
        raise ValueError("A recommendation is for one dataset; pass only its scores.")
    candidates = _candidates(scores)
    best = candidates.groupby(RECIPE, sort=False)["validation_ap"].mean().idxmax()
    controls = candidates[candidates["method"] == CONTROL]
    return Recommendation(
        **dict(zip(RECIPE, best, strict=True)),
        ap=_ap_of_choosing(candidates),
        control_ap=_ap_of_choosing(controls) if len(controls) else None,
        beats_control=bool((compare(scores, alpha)["verdict"] == BETTER).any()),
    )


def _candidates(scores: pd.DataFrame) -> pd.DataFrame:
    scored = in_order(scores).dropna(subset=["ap", "validation_ap"])
    if scored.empty:
        raise UserError("No method could be scored, so there is nothing to recommend.")
    if "savable" in scored and scored["savable"].any():
        scored = scored[scored["savable"].astype(bool)]
    # A mean over fewer folds may be a mean over easier ones.
    folds = scored.groupby(RECIPE)["ap"].transform("size")
    complete = scored[folds == folds.max()]
    return complete.sort_values("method", key=lambda method: method != CONTROL, kind="stable")


def _ap_of_choosing(candidates: pd.DataFrame) -> float:
    chosen = candidates.groupby(FOLD)["validation_ap"].idxmax()
    return float(candidates.loc[chosen, "ap"].mean())
