"""The hyperedges in which a class is commonest, as rules that a person can read."""

import numpy as np
import pandas as pd

from hypper.graph.families import Family, Rows, has_tokens
from hypper.graph.wording import hyperedge_words, variable_name

# A rate counts this many standard errors down, since the best of many are lucky.
_SPREADS = 3.0
_LEAST_ROWS, _CANDIDATES_PER_FAMILY = 10, 20


def strongest_rules(
    rows: Rows, families: list[Family], is_hit: np.ndarray, most: int
) -> pd.DataFrame:
    """List hyperedges by size and rate, passing over those whose hits are mostly listed."""
    candidates = []
    for family in families:
        members = rows.incidence(family).astype(bool)
        sizes, hits = np.ones(len(rows)) @ members, is_hit.astype(float) @ members
        excess = _wilson_bound(hits, sizes.clip(1)) - is_hit.mean()
        merits = np.sqrt(sizes) * excess * (sizes >= _LEAST_ROWS)
        # The last code pools the values that training lacked.
        best = np.argsort(-merits[:-1], stable=True)[:_CANDIDATES_PER_FAMILY]
        candidates += [(merits[code], family, code) for code in best if merits[code] > 0]
    rules: list[tuple[str, int, float]] = []
    is_listed = np.zeros(len(rows), dtype=bool)
    for _, family, code in sorted(candidates, key=lambda candidate: -candidate[0]):
        inside = rows.look_up(family, np.arange(rows.size(family)) == code) > 0
        if len(rules) == most:
            break
        if is_listed[inside & is_hit].mean() < 0.5:
            rules.append((_words(rows, family, code, inside), inside.sum(), is_hit[inside].mean()))
            is_listed |= inside
    return pd.DataFrame(rules, columns=["rule", "rows", "rate"])


def _wilson_bound(hits: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    margin = _SPREADS * np.sqrt(hits * (1 - hits / sizes) + _SPREADS**2 / 4)
    return (hits + _SPREADS**2 / 2 - margin) / (sizes + _SPREADS**2)


def _words(rows: Rows, family: Family, code: int, inside: np.ndarray) -> str:
    if has_tokens(family):
        name = variable_name(family[0].variable, rows.table.columns)
        return f"{name} has {rows.books[family].tokens[code]}"
    return hyperedge_words(Rows(rows.table.iloc[[inside.argmax()]], rows.books), family)[1][0]
