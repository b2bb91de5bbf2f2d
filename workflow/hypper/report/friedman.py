"""Which rank tests a study calls for. The tables list them and the figures draw them."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from hypper.names import RANDOM
from hypper.report.results import Results
from hypper.report.wording import TROUBLED
from hypper.stats import RankTest, rank_test
from hypper.stats.scores import by_fold, in_order
from hypper.text import counted

EVERY_METHOD = "all"
EQUAL_SIZE = "hypper_vs_random"


@dataclass(frozen=True)
class FriedmanCase:
    """A rank test of some methods: over one dataset's folds, or (without one) over datasets."""

    dataset: str | None
    scenario: str
    classifier: str
    field: str
    title: str
    test: RankTest
    caveat: str

    @property
    def has_diagram(self) -> bool:
        """Whether there are methods and blocks enough to rank."""
        return len(self.test.mean_ranks) > 1 and self.test.n_blocks > 1

    @property
    def statement(self) -> str:
        """What the test found, and how far that holds."""
        test = self.test
        blocks = counted(test.n_blocks, "dataset" if self.dataset is None else "fold")
        parts = [f"Over {blocks}, {_finding(test)} (p = {test.p_value:.2g}, level {test.alpha:g})."]
        if self.dataset is not None:
            parts.append("Folds share training rows, so this holds for these folds only.")
        return " ".join(filter(None, [*parts, test.note, self.caveat]))


def friedman_cases(results: Results, dataset: str | None) -> Iterator[FriedmanCase]:
    """Run the rank tests of one dataset, or those across datasets."""
    scores = results.scores
    scores = in_order(scores if dataset is None else scores[scores["dataset"] == dataset])
    for (scenario, classifier), panel in scores.groupby(["scenario", "classifier"]):
        for field, title, entrants in _fields(scenario, panel):
            blocks, caveat = _blocks(entrants, across=dataset is None)
            test = rank_test(blocks, results.about["diagram_alpha"])
            yield FriedmanCase(dataset, scenario, classifier, field, title, test, caveat)


def hypper_and_random(panel: pd.DataFrame) -> pd.DataFrame:
    """The rows of Hypper and of random undersampling, at the sizes that both have."""
    sizes = [
        set(panel.loc[panel["family"] == name, "size"].dropna()) for name in ("hypper", RANDOM)
    ]
    rivals = panel["family"].isin(["hypper", RANDOM, "random_best"])
    return panel[rivals & panel["size"].isin(sizes[0] & sizes[1])]


def _finding(test: RankTest) -> str:
    if not test.significant:
        return "no difference is shown"
    parted = (test.pairwise < test.alpha).any(axis=None)
    return "the methods differ" + ("" if parted else ", though no one pair can be told apart")


def _fields(scenario: str, panel: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    yield EVERY_METHOD, "all methods", panel
    if scenario == "selection":
        for size, entrants in panel.groupby("size"):
            if entrants["method"].nunique() > 1:
                yield f"beta_{size:g}", f"selectors at β = {size:g}", entrants
    elif len(entrants := hypper_and_random(panel)):
        yield EQUAL_SIZE, "Hypper against random at equal size", entrants


def _blocks(entrants: pd.DataFrame, across: bool) -> tuple[pd.DataFrame, str]:
    tables = [by_fold(part) for _, part in entrants.groupby("dataset")]
    means = [table.mean(skipna=False) for table in tables if len(table)]
    blocks = pd.DataFrame(means) if across else tables[0]
    # Dropping a method costs the others nothing; dropping its missing blocks would.
    complete = blocks.dropna(axis=1)
    skipped = [name for name in entrants["method"].unique() if name not in complete]
    troubled = entrants.loc[entrants["problem"] != "", "method"].unique()
    constant = [name for name in troubled if name in complete]
    caveats = {"Left out, as skipped": skipped, f"{TROUBLED} Constant": constant}
    caveat = [f"{why} on some folds: {', '.join(who)}." for why, who in caveats.items() if who]
    return complete, " ".join(caveat)
