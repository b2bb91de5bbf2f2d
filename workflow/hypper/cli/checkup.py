"""What `predict` says of how the model suits a new file: drift, and scores where labels allow."""

import numpy as np
import pandas as pd

from hypper.precision import binary_precision, one_against_rest
from hypper.saved.model import StudyModel
from hypper.tables.schema import Note, listed
from hypper.text import counted, percent

_MOST_DESCRIBED = 5
_FEW_POSITIVES = 30


def drift_notes(model: StudyModel, features: pd.DataFrame) -> list[Note]:
    """Warn of the columns in which the rows differ from those that the model learnt from."""
    drifted = {} if model.reference is None else model.reference.drifted(features)
    if not drifted:
        return []
    summary = (
        f"These rows have drifted from the training rows in {listed(drifted, 20)}. "
        "The model may do worse than quoted: check it on recent labels, or train it again."
    )
    described = list(drifted.items())[:_MOST_DESCRIBED]
    notes = [Note(level="warning", column=name, text=f"It {text}.") for name, text in described]
    return [Note(level="warning", text=summary), *notes]


def score_lines(
    model: StudyModel, codes: np.ndarray, proba: np.ndarray, place: int, top: np.ndarray | None
) -> list[str]:
    """Word the scores on the rows that have a label. `top` holds the rows that were listed."""
    known = codes >= 0
    if not known.any():
        return []
    lines = ["", f"Scores on the {counted(known.sum(), 'row')} with a label:"]
    lines.append(_precision_line(model, codes[known], proba[known]))
    predicted, name = model.decide(proba[known]), model.classes[place]
    if len(model.classes) > 2:
        right = np.mean(predicted == np.array(model.classes)[codes[known]])
        lines.append(f"The prediction is right for {percent(right)} of them.")
    elif (is_positive := codes[known] == place).any():
        flagged, hits = np.sum(predicted == name), is_positive[predicted == name].sum()
        lines.append(
            f"The threshold flags {counted(flagged, 'row')}, of which {hits:,} are {name!r}: "
            f"precision {percent(hits / flagged)}, recall {percent(hits / is_positive.sum())}."
            if flagged
            else "The threshold flags no row: recall 0%."
        )
    if top is not None:
        chance = known[top].sum() * np.mean(codes[known] == place)
        gaps = f" ({np.sum(~known[top]):,} without a label)" * (not known[top].all())
        lines.append(
            f"Of the top {len(top):,}, {np.sum(codes[top] == place):,} are {name!r}{gaps}; "
            f"guessing would find {chance:,.0f}."
        )
    return lines


def _precision_line(model: StudyModel, codes: np.ndarray, proba: np.ndarray) -> str:
    pairs = [pair for pair in one_against_rest(codes, proba) if 0 < pair[0].sum() < len(codes)]
    if not pairs:
        return f"All are {model.classes[codes[0]]!r}, so there is no average precision (AP)."
    found = np.mean([binary_precision(*pair) for pair in pairs])
    guess = np.mean([truth.mean() for truth, _ in pairs])
    line = f"Average precision (AP) is {found:.3f}, against {guess:.3f} for guessing."
    quoted, (low, high) = model.expected_ap_, model.expected_ap_interval_
    if not np.isnan(low):
        side = "below" if found < low else "above" if found > high else "within"
        line += f" That is {side} the quoted interval, {low:.3f} to {high:.3f}."
    elif not np.isnan(quoted):
        line += f" The study quoted {quoted:.3f}."
    if (fewest := min(truth.sum() for truth, _ in pairs)) < _FEW_POSITIVES:
        line += f" With {counted(fewest, 'row')} of the rare class, chance moves it a lot."
    return line
