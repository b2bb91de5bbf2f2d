"""Reading the target column: its classes, and which of them is the positive one."""

import numpy as np
import pandas as pd
import pyarrow as pa

from hypper.errors import UserError, unknown
from hypper.frames.levels import TRUTH
from hypper.tables.column import TEXT, Column, count_codes
from hypper.tables.options import ReadOptions
from hypper.tables.schema import Note, listed
from hypper.tables.spelling import PLACEHOLDER, fold, matches, tidy
from hypper.tables.typing.categories import (
    as_categorical,
    commonest_spellings,
    merge_notes,
    spellings,
)
from hypper.tables.typing.numbers import Numerals
from hypper.text import counted

MOST_CLASSES = 100
_MOST_NUMERIC_CLASSES = 20
_TINY_CLASS = 3


def read_labels(
    column: Column, options: ReadOptions, guessed: bool, notes: list[Note]
) -> pd.Categorical:
    """Convert the target column, with NaN for the rows that have no label."""
    filled = column.filled(options.missing)
    text, keys = spellings(column, options.merge_spellings, guessed)
    placeholder = matches(keys, PLACEHOLDER) & ~matches(keys, "^(none|nil|unknown|missing)$")
    if len(keys.filter(filled & ~placeholder).unique()) >= 2:
        filled &= ~placeholder
    if options.merge_spellings and _are_yes_and_no(keys.filter(filled)):
        keys = pa.array([str(TRUTH.get(key, key)) for key in keys.to_pylist()], TEXT)
    spelt = commonest_spellings(text, keys, column.counts)
    notes += merge_notes(options.target, column, spelt, filled)
    return as_categorical(column, spelt, filled)


def known_labels(
    column: Column, options: ReadOptions, classes: list[str], notes: list[Note]
) -> np.ndarray:
    """Return each row's place in a model's `classes`, or -1 if it has none of those labels."""
    # Read in one column with the classes, each spelling is merged with its class.
    labels = read_labels(Column.join([Column.of(classes), column]), options, False, [])
    own, found = np.split(labels.codes, [len(classes)])
    places = np.full(len(labels.categories) + 1, -1)
    places[own[own >= 0]] = np.flatnonzero(own >= 0)
    codes = places[found]
    strange = (codes < 0) & (found >= 0)
    if classes[0] == f"not {classes[1]}":
        codes[strange] = 0
    elif strange.any():
        examples = listed(labels.categories[np.unique(found[strange])], 3)
        text = f"Labels that the model lacks, in {counted(strange.sum(), 'row')}: {examples}."
        notes.append(Note(level="warning", column=options.target, text=text))
    return codes


def _are_yes_and_no(keys: pa.Array) -> bool:
    """Tell Y, yes and N from the three classes F, N and T."""
    words = set(keys.unique()[: len(TRUTH) + 1].to_pylist())
    return words <= set(TRUTH) and any(len(word) > 1 for word in words)


def choose_positive(
    labels: pd.Categorical, options: ReadOptions, notes: list[Note]
) -> tuple[pd.Categorical, str | None]:
    """Check the classes, and return them with the positive one (None when there are many)."""
    counts = pd.Series(count_codes(labels.codes, len(labels.categories)), labels.categories)
    counts = counts[counts > 0]
    labels = labels.set_categories(counts.index)
    _check_classes(labels, options)
    if options.positive is None and len(counts) > 2:
        if tiny := [label for label, count in counts.items() if count < _TINY_CLASS]:
            text = f"Classes with under {_TINY_CLASS} rows, perhaps misspelt: {listed(tiny)}."
            notes.append(Note(level="warning", column=options.target, text=text))
        return labels, None
    if options.positive is None:
        return labels, str(counts[::-1].idxmin())  # on a tie yes, true and 1 sort last
    positive = match_label(options.positive, list(counts.index))
    if len(counts) > 2:
        text = f"{positive!r} is set against the other {len(counts) - 1} classes."
        notes.append(Note(level="info", column=options.target, text=text))
        labels = _against_the_rest(labels, positive)
    if 2 * counts[positive] > len(labels):
        text = (
            f"The positive class {positive!r} is the larger one, so resampling favours the other."
        )
        notes.append(Note(level="warning", column=options.target, text=text))
    return labels, positive


def _check_classes(labels: pd.Categorical, options: ReadOptions) -> None:
    classes, target = labels.categories, f"the target {options.target!r}"
    if len(classes) < 2:
        found = f"only one class, {classes[0]!r}" if len(classes) else "no labels"
        advice = "If an empty cell means no, write that in." if len(classes) else ""
        raise UserError(f"{target} has {found}; two are needed. {advice}".strip())
    if options.positive is not None:
        return
    numbers = Numerals.of(pa.array(classes[:1000].to_list(), TEXT)).values(".")
    many = len(classes) > _MOST_NUMERIC_CLASSES
    fractions = (numbers % 1 > 0).any() and len(classes) > max(2, min(10, len(labels) / 3))
    if np.isnan(numbers).mean() < 0.5 and (many or fractions):
        raise UserError(
            f"{target} is continuous: it has {counted(len(classes), 'different number')}, such as "
            f"{listed(classes[:3])}. Cut it into classes first, or name one with --positive."
        )
    if len(classes) > MOST_CLASSES:
        raise UserError(
            f"{target} has {len(classes):,} different values, and the limit is {MOST_CLASSES} "
            "classes. Choose another column, or name one class with --positive."
        )


def match_label(wanted: str, classes: list[str]) -> str:
    """Find the class that a user means, whatever its letter case."""
    if wanted in classes:
        return wanted
    key, *keys = fold(tidy(pa.array([wanted, *classes], TEXT))).to_pylist()
    # YAML reads a bare yes as true.
    for forms in ([key], [word for word, truth in TRUTH.items() if str(truth).lower() == key]):
        if len(found := [c for c, k in zip(classes, keys, strict=True) if k in forms]) == 1:
            return found[0]
    raise UserError(unknown("positive label", wanted, classes))


def _against_the_rest(labels: pd.Categorical, positive: str) -> pd.Categorical:
    names = pd.Index(sorted([positive, f"not {positive}"]), dtype="str")
    code = names.get_loc(positive)
    return pd.Categorical.from_codes(np.where(labels == positive, code, 1 - code), names)
