"""Turning a column of text into categories, with one spelling for each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hypper.frames.levels import TRUTH
from hypper.frames.quantities import EXACT_FLOATS
from hypper.tables.column import TEXT, Column, narrow
from hypper.tables.schema import Note, listed
from hypper.tables.spelling import as_mask, fold, garbled, matches
from hypper.tables.typing.numbers import Numerals
from hypper.text import counted


def spellings(column: Column, merge: bool, guessed: bool) -> tuple[pa.Array, pa.Array]:
    """Return a column's tidy values, and keys that are equal where two are the same value.

    Under a guessed encoding, garbled text is left as it is: two of its bytes that look like the
    upper and lower case of a letter, or like padding, may belong to different names.
    """
    text = column.tidy
    keys = fold(text) if merge else text
    if guessed:
        raw, odd = pc.ascii_trim_whitespace(column.values), garbled(text)
        text, keys = pc.if_else(odd, raw, text), pc.if_else(odd, raw, keys)
    return text, keys


def commonest_spellings(text: pa.Array, keys: pa.Array, counts: np.ndarray) -> pa.Array:
    """Replace each text with a much used one of those that share its key."""
    if len(pc.unique(keys)) == len(keys):
        return text
    tally = pa.table({"text": text, "key": keys, "rows": counts})
    tally = tally.group_by(["key", "text"], use_threads=False).aggregate([("rows", "sum")])
    tally = tally.sort_by([("rows_sum", "descending")])
    rows, all_keys = tally["rows_sum"].to_numpy(), tally["key"].combine_chunks()
    most = rows[pc.index_in(all_keys, all_keys).to_numpy()]
    # A near tie goes to lower case, so that neither chance nor the order of the rows decides.
    tally = tally.filter(2 * rows >= most).sort_by([("text", "descending")])
    first = pc.index_in(keys, tally["key"].combine_chunks())
    return tally["text"].combine_chunks().take(first)


def known_spellings(column: Column, levels: Sequence[str], merge: bool, guessed: bool) -> pa.Array:
    """Replace each value with the training file's spelling of it, where there is one."""
    (text, keys), known = spellings(column, merge, guessed), pa.array(levels, TEXT)
    found = pc.index_in(text, known)
    if merge and levels:
        width = len(levels[0])
        if width < 20 and matches(known, rf"^\d{{{width}}}$").all():
            # Where every code has the same length, a shorter one lost its zeros in a spreadsheet.
            keys = pc.if_else(matches(keys, r"^\d+$"), pc.utf8_lpad(keys, width, "0"), keys)
        known_keys = spellings(Column(known, np.empty(0)), merge, guessed)[1]
        found = pc.coalesce(found, pc.index_in(keys, known_keys))
        if len(levels) == 2:
            found = pc.coalesce(found, _by_truth(keys, known_keys.to_pylist()))
    if (numbers := column.typed & as_mask(pc.is_null(found))).any():
        found = pc.coalesce(found, _by_value(text, numbers, known))
    return pc.coalesce(known.take(found), text)


def _by_truth(keys: pa.Array, known: list[str]) -> pa.Array:
    """If two levels say yes and no, find the one that TRUE, N or 1 stands for."""
    places = {TRUTH.get(key): place for place, key in enumerate(known)}
    if set(places) != {True, False}:
        return pa.nulls(len(keys), pa.int32())
    # Beside T and F, or 0 and 1, another single character may be a third code.
    forms = [word for word in TRUTH if max(map(len, [word, *known])) > 1]
    level_of = pa.array([places[TRUTH[word]] for word in forms], pa.int32())
    return level_of.take(pc.index_in(keys, pa.array(forms, TEXT)))


def _by_value(text: pa.Array, stored: np.ndarray, known: pa.Array) -> pa.Array:
    """Find the one level, such as 1.50 or 007, that a stored number can have come from."""
    levels = pd.Series(Numerals.of(known, unit="").values("."))
    levels = levels[levels.abs() < EXACT_FLOATS].drop_duplicates(keep=False)
    at = pd.Index(levels).get_indexer(Numerals.of(text, stored, unit="").values("."))
    return pa.array(np.append(levels.index, 0)[at], pa.int32(), mask=(at < 0) | ~stored)


def as_categorical(
    column: Column, spelt: pa.Array, filled: np.ndarray, known: Sequence[str] = ()
) -> pd.Categorical:
    """Build the categories: the known ones first, then the others in sorted order."""
    levels = pc.unique(spelt.filter(filled))
    if known:
        first = pa.array(known, TEXT)
        levels = pa.concat_arrays([first, levels.filter(pc.invert(pc.is_in(levels, first))).sort()])
    else:
        levels = levels.sort()
    recode = np.where(filled, pc.index_in(spelt, levels).fill_null(-1).to_numpy(), -1)
    dtype = pd.CategoricalDtype(pd.Index(levels, dtype="str"))
    codes = narrow(recode, len(levels))[column.codes]
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)


def as_text(values: pd.Categorical) -> Any:
    """Spell out each row's category, as the `str` column that tags and text are held in."""
    return values.categories.array.take(values.codes, allow_fill=True)


def merge_notes(name: str, column: Column, spelt: pa.Array, filled: np.ndarray) -> list[Note]:
    """Report the spellings that were merged into another."""
    if len(pc.unique(spelt.filter(filled))) == filled.sum():
        return []
    encoded = spelt.dictionary_encode().indices.to_numpy()
    changed = as_mask(pc.not_equal(column.values, spelt)) & filled
    changed &= np.bincount(encoded)[encoded] > 1
    typed, merged = column.values.filter(changed), spelt.filter(changed)
    order = pc.sort_indices(typed)[:4]
    pairs = zip(typed.take(order).to_pylist(), merged.take(order).to_pylist(), strict=True)
    examples = ", ".join(f"{listed([old])} as {listed([new])}" for old, new in pairs)
    text = f"Merged {counted(len(typed), 'other spelling')}, reading {examples}."
    return [Note(level="info", column=name, text=text)]
