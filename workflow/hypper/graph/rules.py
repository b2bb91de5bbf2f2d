"""The hyperedges in which a class is commonest, as rules that a person can read."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from hypper.graph.families import Family, Rows, has_tokens
from hypper.graph.wording import hyperedge_words, variable_name

_RULES_PER_FAMILY, _LOG_ODDS_OF_LUCK = 3, 3


def strongest_rules(
    rows: Rows, families: list[Family], is_hit: np.ndarray, most: int
) -> pd.DataFrame:
    """List hyperedges by their evidence, passing over those that restate one above them."""
    # The best of many hyperedges are lucky ones, and must beat that luck.
    least = np.log(1 + sum(map(rows.size, families))) + _LOG_ODDS_OF_LUCK
    candidates = [each for family in families for each in _best(rows, family, is_hit, least)]
    rules: list[tuple[str, int, float]] = []
    listed: list[np.ndarray] = []
    for _, family, code in sorted(candidates, key=lambda candidate: -candidate[0]):
        if len(rules) == most:
            break
        inside = rows.look_up(family, np.arange(rows.size(family)) == code) > 0
        size, rate = inside.sum(), is_hit[inside].mean()
        overlapping = (other for other in listed if other[inside & is_hit].mean() >= 0.5)
        if all(_evidence(size, rate, is_hit[other].mean()) > least for other in overlapping):
            rules.append((_words(rows, family, code, inside), size, rate))
            listed.append(inside)
    return pd.DataFrame(rules, columns=["rule", "rows", "rate"])


def _best(
    rows: Rows, family: Family, is_hit: np.ndarray, least: float
) -> Iterator[tuple[float, Family, int]]:
    members = rows.incidence(family).astype(bool)
    sizes, hits = np.ones(len(rows)) @ members, is_hit.astype(float) @ members
    # The last code pools the values that training lacked.
    evidence = _evidence(sizes, hits / sizes.clip(1), is_hit.mean())[:-1]
    best = np.argsort(-evidence, stable=True)[:_RULES_PER_FAMILY]
    return ((evidence[code], family, code) for code in best if evidence[code] > least)


def _evidence(sizes: np.ndarray, rates: np.ndarray, usual: float) -> np.ndarray:
    """Return the log-likelihood ratio of rates above the usual one."""
    above = np.maximum(rates, usual)
    return sizes * (rel_entr(above, usual) + rel_entr(1 - above, 1 - usual))


def _words(rows: Rows, family: Family, code: int, inside: np.ndarray) -> str:
    if has_tokens(family):
        name = variable_name(family[0].variable, rows.table.columns)
        return f"{name} has {rows.books[family].tokens[code]}"
    return hyperedge_words(Rows(rows.table.iloc[[inside.argmax()]], rows.books), family)[1][0]
