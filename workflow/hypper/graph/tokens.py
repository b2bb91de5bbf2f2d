"""Lists of tags and free text, in which a row lies in one hyperedge for each tag or word."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from hypper.frames.levels import factorize

TAGS, TEXT = "tags", "text"
_SEPARATOR = re.compile(r"[,;|]")
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_IDEOGRAPHS}]|[^\W{_IDEOGRAPHS}]+(?:['’.][^\W{_IDEOGRAPHS}]+)*")
_STEM, _MOST_TOKENS = 4, 50_000
_VALUES_LOOKED_AT = 5000


def tokens_of(cell: Any, kind: str) -> list[str]:
    """Split a cell into its tags or its words."""
    if isinstance(cell, tuple):
        cell = ",".join(str(item) for item in cell if item is not None)
    if kind == TEXT:
        return _WORD.findall(str(cell))
    return [tag for item in _SEPARATOR.split(str(cell)) if (tag := item.strip(" \t\r\n[]{}'\""))]


def forms_of(token: str, kind: str) -> list[str]:
    """Return a token's hyperedges. A word's beginning is one too, as a stem in any language."""
    folded = token.casefold()
    return [folded, f"{folded[:_STEM]}-"] if kind == TEXT and len(folded) >= _STEM else [folded]


def token_kind(values: pd.Index, counts: np.ndarray) -> str | None:
    """Tell tags and text from plain categories, by a column's distinct values and their counts.

    Tags are lists of short items that recur in other lists. Text is several words that seldom
    recur as a whole.
    """
    cells = values[:: 1 + len(values) // _VALUES_LOOKED_AT].tolist()
    if any(isinstance(cell, tuple) for cell in cells):
        return TAGS
    if len(cells) < 6 or not all(isinstance(cell, str) for cell in cells):
        return None
    lists = [tokens_of(cell, TAGS) for cell in cells]
    items = [item for listed in lists for item in listed]
    words = sum(len(tokens_of(cell, TEXT)) for cell in cells)
    are_lists = sum(len(listed) > 1 for listed in lists) >= 0.1 * len(cells)
    if are_lists and words <= 3.5 * len(items) and len(items) >= 1.1 * len(set(items)):
        return TAGS
    # Spaces, since the parts of an address or a serial number are no prose.
    is_prose = sum(" " in cell.strip() or not cell.isascii() for cell in cells) >= len(cells) / 2
    are_distinct = len(values) >= max(20, 0.3 * np.sum(counts))
    return TEXT if is_prose and are_distinct and words >= 2.5 * len(cells) else None


@dataclass(frozen=True)
class Vocabulary:
    """The tokens that occur in several rows, commonest first and whatever their letter case."""

    kind: str
    tokens: pd.Index

    @classmethod
    def of(cls, column: pd.Series, kind: str) -> Self:
        """Learn the tokens of a column."""
        codes, cells = factorize(column)
        counts: Counter[str] = Counter()
        for cell, rows in zip(cells, np.bincount(codes[codes >= 0], minlength=0), strict=False):
            for token in _folded(cell, kind):
                counts[token] += rows
        common = sorted((-rows, token) for token, rows in counts.items() if rows > 1)
        return cls(kind, pd.Index([token for _, token in common[:_MOST_TOKENS]], dtype=object))

    def encode(self, column: pd.Series) -> sparse.csr_array:
        """Return rows × tokens. A tag counts 1, and a text has unit length however long it is."""
        codes, cells = factorize(column)
        lists = [_folded(cell, self.kind) for cell in cells]
        flat = pd.Index([token for tokens in lists for token in tokens], dtype=object)
        places = self.tokens.get_indexer(flat)
        owners = np.repeat(np.arange(len(lists)), [len(tokens) for tokens in lists])[places >= 0]
        scale = np.bincount(owners)[owners].astype(np.float32) ** (-0.5 * (self.kind == TEXT))
        # The last line stays empty, for missing cells.
        shape = (len(lists) + 1, len(self.tokens) + 1)
        return sparse.csr_array((scale, (owners, places[places >= 0])), shape)[codes]


def _folded(cell: Any, kind: str) -> set[str]:
    return {form for token in tokens_of(cell, kind) for form in forms_of(token, kind)}
