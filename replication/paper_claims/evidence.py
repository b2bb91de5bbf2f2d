"""From paired differences, fold by fold, to a verdict on a claim."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from hypper.report.sheets import MISSING, Sheet
from hypper.report.wording import MARKS
from hypper.stats import PairedTest, corrected_test, holm
from hypper.stats.paired import BETTER, WORSE
from hypper.stats.scores import FOLD

HOLDS, FAILS, UNCLEAR, NOT_RUN = "holds", "does not hold", "cannot be told apart", "not run"
FOR, AGAINST = MARKS[BETTER], MARKS[WORSE]
CELL = ["classifier", "dataset"]
PAIRING = [*CELL, *FOLD]


@dataclass(frozen=True)
class Finding:
    """One part of a claim: its figure with the interval, and the comparisons behind it."""

    text: str
    verdict: str
    figure: str = ""
    cells: pd.DataFrame = field(default_factory=pd.DataFrame)


@dataclass(frozen=True)
class Claim:
    """A statement of the paper. Its `controls` are shown beside it, and do not decide it."""

    text: str
    parts: list[Finding]
    controls: list[Finding] = field(default_factory=list)

    @property
    def verdict(self) -> str:
        """One part that fails refutes the claim, and it takes them all to uphold it."""
        verdicts = {part.verdict for part in self.parts}
        return FAILS if FAILS in verdicts else verdicts.pop() if len(verdicts) == 1 else UNCLEAR


@dataclass(frozen=True)
class Judge:
    """Weighs differences that are positive where they bear a claim out.

    Each is a Series by `PAIRING`. A comparison is one of them on one dataset and classifier.
    """

    test_ratio: float
    alpha: float

    def on_average(self, text: str, differences: Mapping[str, pd.Series]) -> Finding:
        """Judge a claim by its mean over the datasets."""
        cells = self._cells(differences)
        if cells.empty:
            return Finding(text, NOT_RUN)
        mean, margin = _pool(cells)
        return Finding(text, _side(mean, margin), _figure(mean, margin, cells), cells)

    def everywhere(self, text: str, differences: Mapping[str, pd.Series]) -> Finding:
        """Judge a claim that allows no exception."""
        found = self.on_average(text, differences)
        if found.verdict in (NOT_RUN, FAILS):
            return found
        # To say that all of them hold takes no adjustment; to pick out one that fails does.
        verdict = HOLDS if (found.cells["low"] > 0).all() else UNCLEAR
        refuted = (found.cells["mark"] == AGAINST).any()
        return Finding(text, FAILS if refuted else verdict, found.figure, found.cells)

    def more_on(self, text: str, differences: Mapping[str, pd.Series], some: list[str]) -> Finding:
        """Judge the claim that the differences are larger on some datasets than on the rest."""
        cells = self._cells(differences)
        chosen = cells["dataset"].isin(some)
        if chosen.all() or not chosen.any():
            return Finding(text, NOT_RUN)
        (first, first_margin), (rest, rest_margin) = _pool(cells[chosen]), _pool(cells[~chosen])
        gap = first - rest, math.hypot(first_margin, rest_margin)
        return Finding(text, _side(*gap), _interval(*gap), cells)

    def _cells(self, differences: Mapping[str, pd.Series]) -> pd.DataFrame:
        rows = [
            (name, *keys, *corrected_test(folds, self.test_ratio, self.alpha))
            for name, values in differences.items()
            for keys, folds in values.dropna().groupby(CELL)
            if len(folds) > 1
        ]
        cells = pd.DataFrame(rows, columns=["comparison", *CELL, *PairedTest._fields])
        clear = holm(cells["p_value"]) < self.alpha
        return cells.assign(
            mark=np.where(clear, np.where(cells["difference"] > 0, FOR, AGAINST), "")
        )


def comparisons_sheet(findings: Iterable[Finding]) -> Sheet | None:
    """Lay out the comparisons behind some findings, with a column for each dataset."""
    tables = [finding.cells for finding in findings if len(finding.cells)]
    if not tables:
        return None
    cells = pd.concat(tables, ignore_index=True)
    cells["shown"] = [
        f"{row.difference:+z.3f} ± {row.high - row.difference:.3f} {row.mark}".strip()
        for row in cells.itertuples()
    ]
    keys = ["comparison", "classifier"]
    order = pd.MultiIndex.from_frame(cells[keys].drop_duplicates())
    table = cells.pivot(index=keys, columns="dataset", values="shown").reindex(order).reset_index()
    unnamed = ["classifier"] if (table["classifier"] == MISSING).all() else []
    return Sheet(table.drop(columns=unnamed))


def _pool(cells: pd.DataFrame) -> tuple[float, float]:
    """Return the mean over datasets and its margin.

    One dataset's comparisons share rows, so their margins are averaged, which errs on the wide
    side. Datasets are independent, so theirs add in squares.
    """
    margins = cells.assign(margin=cells["high"] - cells["difference"])
    means = margins.groupby("dataset")[["difference", "margin"]].mean()
    return means["difference"].mean(), math.hypot(*means["margin"]) / len(means)


def _side(mean: float, margin: float) -> str:
    return UNCLEAR if abs(mean) <= margin else HOLDS if mean > 0 else FAILS


def _interval(mean: float, margin: float) -> str:
    return f"{mean:+z.3f} ({mean - margin:+z.3f} to {mean + margin:+z.3f})"


def _figure(mean: float, margin: float, cells: pd.DataFrame) -> str:
    marks = cells["mark"].tolist()
    tally = f"{marks.count(FOR)}{FOR} {marks.count(AGAINST)}{AGAINST} of {len(marks)}"
    return f"{_interval(mean, margin)}, {tally}"
