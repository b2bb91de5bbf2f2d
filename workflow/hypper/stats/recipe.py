"""The recipe to use on one dataset: the default one, unless another clearly beats it."""

from dataclasses import dataclass

import pandas as pd

from hypper.errors import UserError
from hypper.names import AUTO, CONTROL
from hypper.stats.paired import BETTER, PairedTest, compare, corrected_test, with_verdicts
from hypper.stats.scores import by_fold, in_order

RECIPE = ["scenario", "classifier", "method"]


@dataclass(frozen=True)
class Recommendation:
    """The outcome of :func:`recommend`.

    Attributes
    ----------
    scenario, classifier, method : str
        The recipe.
    ap : float
        Its mean test AP.
    control_ap : float or None
        The same for the default recipe, if that does nothing.
    beats_control : bool
        Whether any method, this one or another, beats doing nothing under its own classifier.
    """

    scenario: str
    classifier: str
    method: str
    ap: float
    control_ap: float | None
    beats_control: bool


def recommend(scores: pd.DataFrame, alpha: float = 0.05) -> Recommendation:
    """Keep the default recipe, unless another clearly beats it.

    The default is the classifier ``auto``, or else doing nothing under the classifier with the
    best validation AP. Of several that beat it, the best on validation is taken.

    Parameters
    ----------
    scores : DataFrame
        The rows of ``scores.csv`` for one dataset.
    alpha : float
        The chance of leaving the default for a recipe that is no better.

    Returns
    -------
    Recommendation

    Raises
    ------
    UserError
        If no method has a score.
    """
    table = against_default(scores, alpha)
    default, winners = table.iloc[0], table[table["verdict"] == BETTER]
    best = winners.iloc[0] if len(winners) else default
    return Recommendation(
        **best[RECIPE],
        ap=float(best["ap"]),
        control_ap=float(default["ap"]) if default["method"] == CONTROL else None,
        beats_control=bool((compare(scores, alpha)["verdict"] == BETTER).any()),
    )


def against_default(scores: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """List the default recipe, then the others by falling validation AP, each tested against it."""
    if scores["dataset"].nunique() > 1:
        raise ValueError("A recommendation is for one dataset; pass only its scores.")
    candidates = _candidates(scores)
    table = candidates.groupby(["dataset", *RECIPE], as_index=False)[["ap", "validation_ap"]].mean()
    table = table.sort_values("validation_ap", ascending=False, kind="stable")
    is_plain = table["method"] == CONTROL
    first = (is_plain.astype(int) + (is_plain & (table["classifier"] == AUTO))).idxmax()
    table = table.loc[[first, *table.index.drop(first)]].reset_index(drop=True)
    ap, ratio = by_fold(candidates, RECIPE), (candidates["n_test"] / candidates["n_train"]).mean()
    default, *others = table[RECIPE].itertuples(index=False, name=None)
    tests = [corrected_test(ap[other] - ap[default], ratio, alpha) for other in others]
    tested = pd.DataFrame(tests, table.index[1:], PairedTest._fields, dtype=float)
    return with_verdicts(table.join(tested), alpha)


def _candidates(scores: pd.DataFrame) -> pd.DataFrame:
    """The recipes that can be saved, if any can, and that ran on the most folds."""
    scored = in_order(scores).dropna(subset=["ap", "validation_ap"])
    if scored.empty:
        raise UserError("No method could be scored, so there is nothing to recommend.")
    if "savable" in scored and scored["savable"].any():
        scored = scored[scored["savable"].astype(bool)]
    # A mean over fewer folds may be a mean over easier ones; a paired test is not misled by that.
    folds, is_plain = scored.groupby(RECIPE)["ap"].transform("size"), scored["method"] == CONTROL
    is_default = is_plain & ((scored["classifier"] == AUTO) | (folds == folds[is_plain].max()))
    kept = scored[(folds == folds.max()) | is_default]
    # Doing nothing is the same recipe in both scenarios.
    again = kept.duplicated(["classifier", "method", "repeat", "fold"])
    return kept[~(again & (kept["method"] == CONTROL))]
