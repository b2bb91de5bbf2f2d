"""The result tables of a study."""

import json
import math
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from hypper import stats
from hypper.files import write_text
from hypper.names import CONTROL
from hypper.report.friedman import FriedmanCase, friedman_cases
from hypper.report.results import Results
from hypper.report.sheets import MISSING, Sheet
from hypper.report.summary import summary_text
from hypper.report.wording import MARKS_KEY, SCENARIOS, level, marks
from hypper.stats.scores import METHOD, in_order
from hypper.tables.writing.writer import write_table

ERRORS = (
    "se is the standard error over folds, for these datasets split afresh; "
    "se_datasets is the one between datasets."
)


def write_tables(results: Results, folder: str | Path) -> None:
    """Write scores.csv, summary.csv, costs.csv, summary.txt and tables/ into a folder.

    Parameters
    ----------
    results : Results
    folder : str or Path
        It is made if need be. A table that would have no rows is not written.
    """
    folder = Path(folder)
    # CPU seconds differ from run to run; without them, equal studies give equal bytes.
    untimed = [name for name in results.scores if not name.endswith("_seconds")]
    write_table(in_order(results.scores[untimed]), folder / "scores.csv")
    write_table(results.summary, folder / "summary.csv")
    write_table(results.costs, folder / "costs.csv")
    write_text(folder / "summary.txt", summary_text(results))
    for name, sheet in _sheets(results).items():
        if len(sheet.data):
            sheet.write(folder / "tables", name)


def _sheets(results: Results) -> dict[str, Sheet]:
    return {
        "datasets": datasets_sheet(results),
        **{scenario: scenario_sheet(results, scenario) for scenario in SCENARIOS},
        "comparisons": _comparisons(results),
        "settings": _settings(results.scores),
        "selected_features": _selected_features(results.scores),
        "friedman": _friedman(results),
        **benchmark_sheets(results.scores),
        "selection_pairs": Sheet(
            stats.selection_pairs(results.scores),
            f"Each selector's lead in AP over each other one, paired by fold. {ERRORS}",
        ),
    }


def datasets_sheet(results: Results) -> Sheet:
    """The size, columns and class balance of each dataset."""
    rows = [_describe(name, results.datasets[name]) for name in sorted(results.datasets)]
    caption = "The datasets. The imbalance ratio is the smallest class over the largest."
    return Sheet(pd.DataFrame(rows), caption)


def scenario_sheet(results: Results, scenario: str) -> Sheet:
    """Mean AP with a row for each classifier and method, and a column for each dataset."""
    rows = results.summary[results.summary["scenario"] == scenario]
    rows = rows.assign(cell=[_score(row) for row in rows.itertuples()])
    keys = ["classifier", "method"]
    order = pd.MultiIndex.from_frame(in_order(rows.assign(dataset=""))[keys].drop_duplicates())
    ap, folds, cells, problems = (
        rows.pivot(index=keys, columns="dataset", values=name).reindex(order)
        for name in ("ap", "folds", "cell", "problem")
    )
    # A mean over fewer folds may be a mean over easier ones.
    best = _is_highest(ap.where(_is_highest(folds))).to_numpy().nonzero()
    notes = [_join_problems(row) for _, row in problems.iterrows()]
    data = ap.reset_index(allow_duplicates=True)
    data.insert(data.shape[1], "problem", notes, allow_duplicates=True)
    caption = (
        f"{SCENARIOS[scenario]}: test AP, mean ± standard deviation over folds; "
        f"each classifier's highest is bold. {MARKS_KEY}"
    )
    bold = {(row, column + len(keys)) for row, column in zip(*best, strict=True)}
    return Sheet(data, caption, cells.reset_index(allow_duplicates=True), bold)


def benchmark_sheets(scores: pd.DataFrame) -> dict[str, Sheet]:
    """What undersamplers win back, and selectors' mean AP: by dataset, and over datasets."""
    shares, selectors = stats.won_back(scores), stats.selection_by_dataset(scores)
    share = "Share of random undersampling's loss won back: (method − random) / (none − random)"
    return {
        "won_back": Sheet(shares, f"{share}, at equal size, with standard errors over folds."),
        "won_back_mean": Sheet(
            stats.mean_won_back(shares), f"{share}, at equal size, mean over datasets. {ERRORS}"
        ),
        "selection_by_dataset": Sheet(
            selectors, "Selectors' test AP, mean over β, and the CPU seconds of one selection."
        ),
        "selection_means": Sheet(
            stats.selection_means(selectors),
            "Selectors' test AP, mean over β and datasets, and the CPU seconds of selecting on "
            f"one fold of each dataset. {ERRORS}",
        ),
    }


def _describe(name: str, dataset: dict[str, Any]) -> dict[str, Any]:
    counts = dataset["classes"].values()
    kinds = sorted(Counter(dataset["columns"].values()).items())
    return {
        "dataset": name,
        "rows": dataset["rows"],
        "features": len(dataset["columns"]),
        "kinds": ", ".join(f"{number} {kind}" for kind, number in kinds),
        "classes": len(counts),
        "positive": dataset["positive"],
        "minority": min(counts),
        "majority": max(counts),
        "imbalance_ratio": min(counts) / max(counts),
        "missing_share": dataset["missing_share"],
        "split": dataset["split"],
    }


def _is_highest(table: pd.DataFrame) -> pd.DataFrame:
    return table.eq(table.groupby("classifier").transform("max"))


def _score(row: Any) -> str:
    mean = MISSING if pd.isna(row.ap) else f"{row.ap:.3f}"
    spread = "" if pd.isna(row.ap_sd) else f" ± {row.ap_sd:.3f}"
    return f"{mean}{spread} {marks(row)}".strip()


def _join_problems(by_dataset: pd.Series) -> str:
    return "; ".join(f"{name}: {why}" for name, why in by_dataset.dropna().items() if why)


def _comparisons(results: Results) -> Sheet:
    table = results.comparisons.merge(results.summary[[*METHOD, "problem"]], on=METHOD)
    caption = (
        "Test AP of each method less that of doing nothing, with the corrected "
        f"{level(1 - results.about['alpha'])} interval. The verdict follows p_holm, "
        "which is adjusted over all comparisons on the dataset."
    )
    return Sheet(table, caption)


def _settings(scores: pd.DataFrame) -> Sheet:
    tuned = scores[scores["ap"].notna() & (scores["setting"] != "{}")]
    return Sheet(_tally(tuned, "setting"), "The settings that tuning chose, and on how many folds.")


def _selected_features(scores: pd.DataFrame) -> Sheet:
    listed = scores[(scores["method"] != CONTROL) & (scores["features"].fillna("") != "")]
    features = listed.assign(feature=listed["features"].map(json.loads)).explode("feature")
    caption = "The features that each selector kept, and on how many folds."
    return Sheet(_tally(features, "feature"), caption)


def _tally(scores: pd.DataFrame, column: str) -> pd.DataFrame:
    counts = scores.groupby([*METHOD, column]).size().reset_index(name="folds")
    return counts.sort_values([*METHOD, "folds"], ascending=[True] * len(METHOD) + [False])


def _friedman(results: Results) -> Sheet:
    scopes = [None, *sorted(results.datasets)]
    rows = [_test_row(case) for scope in scopes for case in friedman_cases(results, scope)]
    caption = (
        "Friedman tests and Nemenyi's critical difference at level "
        f"{results.about['diagram_alpha']}. Tests with folds as blocks hold for these folds only."
    )
    return Sheet(pd.DataFrame(rows), caption)


def _test_row(case: FriedmanCase) -> dict[str, Any]:
    test = case.test
    ranks = test.mean_ranks.sort_values(kind="stable")
    gap = test.critical_difference
    return {
        "scenario": case.scenario,
        "dataset": case.dataset or "",
        "classifier": case.classifier,
        "field": case.field,
        "blocks": "datasets" if case.dataset is None else "folds",
        "n_blocks": test.n_blocks,
        "n_methods": len(ranks),
        "p_value": test.p_value,
        "critical_difference": gap if math.isfinite(gap) else None,
        "mean_ranks": "; ".join(f"{name} {rank:.2f}" for name, rank in ranks.items()),
        "note": f"{test.note} {case.caveat}".strip(),
    }
