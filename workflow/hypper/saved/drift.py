"""Whether new rows are still like the training rows.

Each column is summed up by the shares of a few conditions: being empty, holding a common value,
or lying at or below a decile. A column has drifted if one share has moved by ten points, and by
more than chance allows: a likelihood-ratio test, with Bonferroni's correction for all conditions.
"""

import re
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from hypper.tables.spelling import words
from hypper.tables.structure import as_periods, names_entities
from hypper.tables.typing.screening import NUMBER_WORDS
from hypper.text import label

_LEAST_CHANGE = 0.1
_FALSE_ALARMS = 0.001
_COMMON = 0.02
# Later rows differ in these as a matter of course.
_MOVES_ON = re.compile(
    r"(?<!per )\b(year|yr|fy|quarter|qtr|season|month|mon|mth|week|wk|weekday|day|dow|date|batch)\b"
)
_ID = re.compile(rf"(^| )(id|uuid|{NUMBER_WORDS})$")

# How a cell is tested ("empty", "is", "among" or "up to"), and against what.
Condition = tuple[str, Any]


@dataclass(frozen=True)
class Reference:
    """The training rows' share of each condition, by column, and their effective number."""

    shares: dict[str, list[tuple[Condition, float]]]
    rows: int
    entities: list[str]

    @classmethod
    def of(cls, features: pd.DataFrame) -> Self:
        """Sum up the training features, as the reader typed them."""
        shares = {}
        for name, values in features.items():
            conditions = [("empty", None), *_conditions(values)]
            shares[str(name)] = list(zip(conditions, _shares(values, conditions), strict=True))
        entities = [name for name in shares if names_entities(features[name])]
        return cls(shares, _effective_rows(features, entities), entities)

    def drifted(self, features: pd.DataFrame) -> dict[str, str]:
        """Say how each drifted column has changed, the most changed first."""
        names = [name for name in self.shares if name in features]
        rows, found = _effective_rows(features, self.entities), []
        bound = np.log(2 * sum(len(self.shares[name]) for name in names) / _FALSE_ALARMS)
        for name in names:
            conditions, shares = zip(*self.shares[name], strict=True)
            old, new = np.array(shares), np.array(_shares(features[name], list(conditions)))
            both = (self.rows * old + rows * new) / (self.rows + rows)
            evidence = self.rows * _divergence(old, both) + rows * _divergence(new, both)
            change = np.abs(new - old) * (evidence > bound)
            if change[worst := int(change.argmax())] >= _LEAST_CHANGE:
                # Gaps lower every other share, so they are the better account if they changed.
                worst = 0 if change[0] >= _LEAST_CHANGE else worst
                text = f"{_worded(*conditions[worst])} in {new[worst]:.0%} of these rows"
                found.append((-change[worst], name, f"{text}, and {old[worst]:.0%} in training"))
        return {name: text for _, name, text in sorted(found)}


def _conditions(values: pd.Series) -> list[Condition]:
    name, kind = words(str(values.name)), values.dtype.kind
    is_calendar = _MOVES_ON.search(name) and values.nunique() <= 53
    is_id = names_entities(values) or (_ID.search(name) and values.nunique() > 20)
    if kind == "M" or is_calendar or is_id or as_periods(values) is not None:
        return []
    if kind in "iuf":
        is_counter = values.is_monotonic_increasing and values.nunique() > 2
        deciles = values.quantile(np.linspace(0.1, 1, 10), interpolation="lower").dropna()
        return [] if is_counter else [("up to", float(edge)) for edge in deciles.unique()]
    shares = values.value_counts() / len(values)
    common = [str(value) for value in shares.index[shares >= _COMMON]]
    return [*(("is", value) for value in common), ("among", common)] if common else []


def _shares(values: pd.Series, conditions: list[Condition]) -> list[float]:
    is_worded = any(test == "is" for test, _ in conditions)
    counts = values.value_counts().to_dict() if is_worded else {}
    counts = {str(value): count for value, count in counts.items()}
    tests = {
        "empty": lambda _: values.isna().sum(),
        "up to": lambda edge: (values <= edge).sum(),
        "is": lambda value: counts.get(value, 0),
        "among": lambda common: sum(counts.get(value, 0) for value in common),
    }
    return [float(tests[test](operand) / len(values)) for test, operand in conditions]


def _effective_rows(features: pd.DataFrame, entities: list[str]) -> int:
    """One customer's rows are alike, and count as one."""
    columns = [features[name] for name in entities if name in features]
    return int(min([len(features), *(c.nunique() + c.isna().sum() for c in columns)]))


def _divergence(share: np.ndarray, expected: np.ndarray) -> np.ndarray:
    return rel_entr(share, expected) + rel_entr(1 - share, 1 - expected)


def _worded(test: str, operand: Any) -> str:
    if test == "up to":
        return f"is {operand:.12g} or less"
    if test == "is":
        return f"is {label(operand)!r}"
    return "is empty" if test == "empty" else "has one of its usual values"
