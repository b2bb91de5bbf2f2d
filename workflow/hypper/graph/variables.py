"""Which families of hyperedges a table's columns give, before any label is seen."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import Self

import numpy as np

from hypper.frames.quantities import DATES, NUMBER, kind_of
from hypper.graph.families import (
    CALENDAR,
    DAYS_BETWEEN,
    DIFFERENCE,
    Factor,
    Family,
    Rows,
    Variable,
)
from hypper.graph.tokens import TAGS, TEXT, token_kind

CATEGORY = "category"
KINDS = (CATEGORY, TAGS, TEXT)
# The bins of a quantity by itself, and in intersections: first the coarse ones, then the fine.
BINS, _COARSE, _FINE = 48, 4, 24
# Smoothing takes time with the cube of the bins. Exact values serve beyond this.
_MOST_BINS = 128
_MOST_DATES, _MOST_DIFFERENCES, _ROWS_CORRELATED = 6, 40, 5000
_TWO_YEARS = 2 * 365 * 86_400


@dataclass
class Variables:
    """A table's variables, and the ways to cut them into hyperedges.

    Attributes
    ----------
    families : list
        The families of one factor each, which the additive model starts from.
    resolutions : dict
        For each variable that intersections may use, its factors from coarse to fine.
    quantities : list
        The variables that are numbers, dates or durations.
    """

    families: list[Family] = field(default_factory=list)
    resolutions: dict[Variable, list[Factor]] = field(default_factory=dict)
    quantities: list[Variable] = field(default_factory=list)

    @classmethod
    def of(cls, rows: Rows, kinds: dict[int, str], bins: int | None) -> Self:
        """List the variables of training rows. `kinds` overrides the type of some columns."""
        found, dates = cls(), []
        for place in range(rows.table.shape[1]):
            variable = Variable((place,))
            kind = kinds.get(place) or kind_of(rows.values(variable))
            if kind is None or kind in KINDS:
                found._add_labels(rows, variable, kind)
            elif found._add_quantity(rows, variable, bins) and kind in DATES:
                dates.append(place)
        for variable in _from_dates(rows, dates):
            if variable.operation in ("weekday", "month"):
                found._add_labels(rows, variable, CATEGORY)
            else:
                found._add_quantity(rows, variable, bins)
        return found

    def _add_labels(self, rows: Rows, variable: Variable, kind: str | None) -> None:
        family = (Factor(variable),)
        counts = np.bincount(rows.codes(family))
        if len(counts) < 2:
            return
        if _repeats(counts):
            self.families.append(family)
            self.resolutions[variable] = [*family]
        values = rows.books[family].values
        kind = kind or token_kind(values, counts[: len(values)])
        if kind in (TAGS, TEXT):
            self.families.append((Factor(Variable(variable.columns, kind)),))

    def _add_quantity(self, rows: Rows, variable: Variable, bins: int | None) -> bool:
        counts = rows.distinct(variable)[1]
        if len(counts) + (counts.sum() < len(rows)) < 2:
            return False
        binned, exact = Factor(variable, min(bins or BINS, _MOST_BINS)), Factor(variable)
        # Codes and round amounts say more by their exact value than by their size.
        recurs = 10 < len(counts) <= len(rows) / 2
        self.quantities.append(variable)
        self.families += [(binned,), (exact,)] if recurs or bins is None else [(binned,)]
        if len(counts) <= _COARSE + 2:
            self.resolutions[variable] = [binned]
        else:
            finest = [exact] * (recurs and len(counts) > _FINE)
            self.resolutions[variable] = [Factor(variable, b) for b in (_COARSE, _FINE)] + finest
        return True


def differences(rows: Rows, variables: list[Variable]) -> list[Family]:
    """Pair the numbers that move together on one scale, such as a cost and a price.

    Bins and trees cannot see the small gap between two such columns.
    """
    numbers = [
        variable
        for variable in sorted(variables)
        if variable == Variable(variable.columns) and kind_of(rows.values(variable)) == NUMBER
    ]
    if len(numbers) < 2:
        return []
    sample = np.array([rows.numbers(variable)[:_ROWS_CORRELATED] for variable in numbers])
    with np.errstate(all="ignore"):
        known = np.isfinite(sample)
        means = np.where(known, sample, 0).sum(axis=1) / known.sum(axis=1)
        centred = np.where(known, sample - means[:, None], 0)
        spreads = np.linalg.norm(centred, axis=1)
        correlation = centred @ centred.T / np.outer(spreads, spreads)
        alike = (correlation > 0.6) & (np.abs(np.log2(spreads / spreads[:, None])) < 1)
    pairs = sorted(zip(*np.triu(alike, 1).nonzero(), strict=True), key=lambda p: -correlation[p])
    return [
        (Factor(Variable(numbers[i].columns + numbers[j].columns, DIFFERENCE), BINS),)
        for i, j in pairs[:_MOST_DIFFERENCES]
    ]


def _repeats(counts: np.ndarray) -> bool:
    """An identifier says nothing of other rows, so it is no family."""
    return bool(counts[counts > 1].sum() > 0.02 * counts.sum())


def _from_dates(rows: Rows, dates: list[int]) -> Iterator[Variable]:
    for place in dates:
        span = np.ptp(rows.distinct(Variable((place,)))[0])
        # Within one year, the month only repeats what the date says.
        parts = [part for part in CALENDAR if part != "month" or span >= _TWO_YEARS]
        variables = (Variable((place,), part) for part in parts)
        yield from (variable for variable in variables if len(rows.distinct(variable)[0]) > 1)
    for earlier, later in combinations(dates[:_MOST_DATES], 2):
        yield Variable((later, earlier), DAYS_BETWEEN)
