"""Our versions of the paper's tables, and those that say what ran."""

from typing import Any

import pandas as pd

from hypper.graph.hypergraph import Hypergraph
from hypper.names import CONTROL
from hypper.report.friedman import FriedmanCase
from hypper.report.results import Results
from hypper.report.sheets import Sheet
from hypper.report.tables import datasets_sheet
from hypper.report.wording import SCENARIOS
from paper_claims.evidence import PAIRING

PURPOSE = "Purpose"
# The columns of German Credit that Tables 2 and 3 and Figure 3 show.
EXAMPLE = {"Housing", PURPOSE}


def purpose_counts(features: pd.DataFrame, labels: pd.Series) -> Sheet:
    """Table 2: the rows of each class with each purpose."""
    counts = pd.crosstab(features[PURPOSE].astype("str"), labels.astype("str"))
    counts = counts[counts.sum().sort_values(ascending=False).index]
    table = counts.assign(rows=counts.sum(axis=1), ratio=counts.iloc[:, -1] / counts.iloc[:, 0])
    return Sheet(table.sort_values("rows", ascending=False, kind="stable").reset_index())


def purpose_ratings(features: pd.DataFrame, labels: pd.Series) -> Sheet:
    """Table 3: each purpose's cumulative R0 at k = 3, as the authors ran it and in other ways."""

    def rate(table: pd.DataFrame, bins: int | None = None, walk: str = "l2") -> pd.Series:
        return Hypergraph(table, labels, bins).rate_values("R0", 3, True, walk)[PURPOSE]

    ratings = pd.DataFrame(
        {
            "Purpose alone": rate(features[[PURPOSE]]),
            "all features": rate(features),
            "all features, 16 bins": rate(features, bins=16),
            "all features, probability walk": rate(features, walk="probability"),
        }
    ).sort_values("Purpose alone", ascending=False)
    shown = ratings.map("{:.4f}".format)
    return Sheet(shown.rename_axis(PURPOSE).reset_index())


def datasets(results: Results) -> Sheet:
    """Table 4: the columns of the report's table that the paper has."""
    return Sheet(datasets_sheet(results).data.drop(columns=["classes", "split"]))


def scenarios_run(results: Results) -> Sheet:
    """Table 5: the folds that each classifier ran, for each dataset and scenario."""
    folds = results.summary.replace({"scenario": SCENARIOS}).pivot_table(
        "folds", "dataset", ["scenario", "classifier"], aggfunc="max"
    )
    folds.columns = [", ".join(names) for names in folds.columns]
    return Sheet(folds.astype("Int64").astype(object).reset_index())


def cpu_minutes(scores: pd.DataFrame) -> dict[str, float]:
    """Sum each classifier's fitting. Doing nothing is one fit that serves both scenarios."""
    repeated = (scores["method"] == CONTROL) & scores.duplicated([*PAIRING, "method"])
    return (scores[~repeated].groupby("classifier")["search_seconds"].sum() / 60).to_dict()


def pick_shares(picks: pd.DataFrame) -> Sheet:
    """The share of folds and sizes in which tuning chose each α and each rating."""
    datasets = picks.index.get_level_values("dataset")
    names = {"α = {:g}": picks["alpha"], "{}": picks["rating"]}
    shares = [
        pd.crosstab(datasets, values.to_numpy(), normalize="index").rename(columns=name.format)
        for name, values in names.items()
    ]
    table = pd.concat(shares, axis=1).map("{:.0%}".format)
    return Sheet(table.rename_axis("dataset").reset_index())


def friedman_p_values(tests: list[FriedmanCase]) -> Sheet:
    """The p-value of each case, in bold where it does not reject."""
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for case in sorted(tests, key=lambda each: (each.scenario, each.field, each.classifier)):
        name = f"{SCENARIOS[case.scenario]}, {case.title}"
        rows.setdefault((name, case.classifier), {})[str(case.dataset)] = case.test
    table = pd.DataFrame.from_dict(rows, orient="index").sort_index(axis=1)
    kept = table.map(lambda test: not test.significant, na_action="ignore").eq(True)
    shown = table.map(lambda test: f"{test.p_value:.2g}", na_action="ignore")
    bold = {(row, column + 2) for row, column in zip(*kept.to_numpy().nonzero(), strict=True)}
    return Sheet(shown.rename_axis(["case", "classifier"]).reset_index(), bold=bold)


def conductances(cuts: pd.DataFrame) -> Sheet:
    """The mean conductance of all training rows, and of a random sample of them."""
    means = cuts.groupby("dataset", as_index=False)[["whole", "random"]].mean()
    return Sheet(means.rename(columns={"whole": "all training rows", "random": "random sample"}))
