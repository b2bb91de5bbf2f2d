"""Why a row is risky: its log-odds broken down, and the strongest parts of that in words."""

import re
from typing import Any

import numpy as np
import pandas as pd

from hypper.classifiers.booster import Booster
from hypper.classifiers.explained import BASE
from hypper.classifiers.resampled import ResampledClassifier
from hypper.graph.families import Factor, Rows, Variable
from hypper.graph.logistic import class_scores, contrast
from hypper.graph.wording import hyperedge_words
from hypper.validation import check_table

# A smaller part of the log-odds moves the odds by under 1%.
_LEAST_REASON = 0.01
# An intersection speaks for its columns if it adds this share of all that they do.
_LEAST_OWN_SHARE = 0.2


def can_explain(estimator: Any) -> bool:
    """Tell whether `break_down` can trace a classifier's scores to the table's columns."""
    if isinstance(estimator, ResampledClassifier):
        return estimator.encoder is None and can_explain(estimator.estimator)
    return isinstance(estimator, Booster) or hasattr(estimator, "explain")


def break_down(estimator: Any, features: pd.DataFrame, place: int) -> pd.DataFrame:
    """Return lines as those of `explain`, on the rows' positions. Bags give their mean."""
    features = features.reset_index(drop=True)
    if hasattr(estimator, "explain"):
        return estimator.explain(features, label=estimator.classes_[place])
    if isinstance(estimator, Booster):
        return _shap_lines(estimator, features, place)
    lines = pd.concat([break_down(bag, features, place) for bag in estimator.estimators_])
    lines["log_odds"] /= len(estimator.estimators_)
    by_line = lines.groupby([lines.index, "feature"], sort=False)
    merged = by_line.agg({"value": "first", "log_odds": "sum", "reason": "first"})
    return merged.reset_index("feature").sort_index(kind="stable")


def _shap_lines(booster: Any, features: pd.DataFrame, place: int) -> pd.DataFrame:
    table = check_table(booster, features, reset=False)
    base_first = np.roll(booster.shap_values(table), 1, axis=0)
    scores = class_scores(base_first.swapaxes(0, 1)).reshape(-1, len(booster.classes_))
    rows, places = Rows(table), range(table.shape[1])
    phrases = [hyperedge_words(rows, (Factor(Variable((at,))),))[1] for at in places]
    lines = {
        "feature": np.tile(np.array([BASE, *table.columns], object), len(table)),
        "value": np.column_stack([np.full(len(table), None), table.to_numpy(dtype=object)]).ravel(),
        "log_odds": scores @ contrast(len(booster.classes_), place),
        "reason": np.column_stack([np.full(len(table), BASE, object), *phrases]).ravel(),
    }
    return pd.DataFrame(lines, index=table.index.repeat(table.shape[1] + 1))


def strongest(lines: pd.DataFrame, columns: list[str], most: int) -> np.ndarray:
    """Return rows × `most` reasons that raise the risk and share no column; "" where none is left.

    Every row must have the same lines, as it does in one call of `explain`.
    """
    lines = lines[lines["feature"] != BASE]
    shape = lines.index.nunique(), -1
    own, phrases = (lines[key].to_numpy().reshape(shape) for key in ("log_odds", "reason"))
    names = "|".join(map(re.escape, sorted(columns, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\S)({names})(?!\S)")
    found = [set(pattern.findall(name)) for name in lines["feature"].iloc[: own.shape[1]]]
    uses = np.array([[name in each for name in columns] for each in found], dtype=np.float32)
    shared = uses @ uses.T
    # A line is worth all that its columns add, alone and together.
    worth = own @ (shared == uses.sum(axis=1)[:, None])
    worth[(own <= 0) | (own < _LEAST_OWN_SHARE * worth)] = 0
    reasons, rows = np.full((len(own), most), "", dtype=object), np.arange(len(own))
    for turn in range(most):
        best = worth.argmax(axis=1)
        reasons[:, turn] = np.where(worth[rows, best] > _LEAST_REASON, phrases[rows, best], "")
        worth[shared[best] > 0] = 0
    return reasons
