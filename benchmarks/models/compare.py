"""Tabulate the comparison of models: `compare.py RESULTS_FOLDER...`, later folders taking over.

No classifier here is tuned, so both held-out halves of a split are test rows. They are disjoint,
and the standard errors come from how the paired differences vary between halves.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

NAMES = ["dataset", "classifier", "method"]
# The design of our models never saw these.
HELD_ASIDE = ["diabetes_survivors", "hr", "travel"]
PAIRS = [
    ("auto", "autogluon"),
    ("auto", "catboost_default"),
    ("auto", "autogluon_strongest"),
    ("hypper", "catboost_default"),
    ("lightgbm_default rated_importance", "lightgbm_default"),
    ("lightgbm_default random_under", "lightgbm_default"),
    ("catboost_default rated_importance", "catboost_default"),
]


def read(folders: list[Path], file: str, keys: list[str]) -> pd.DataFrame:
    rows = pd.concat([pd.read_csv(folder / file) for folder in folders])
    rows = rows.drop_duplicates(keys, keep="last")
    return rows.assign(model=(rows["classifier"] + " " + rows["method"]).str.removesuffix(" none"))


def lead(differences: pd.Series) -> str:
    by_table = differences.groupby("dataset")
    error = np.sqrt((by_table.sem() ** 2).sum()) / by_table.ngroups
    return f"{by_table.mean().mean():+.4f} ± {error:.4f}"


def summary(ap: pd.DataFrame, cpu: pd.DataFrame, model: str, peer: str) -> dict[str, object]:
    differences = (ap[model] - ap[peer]).dropna()
    by_table = differences.groupby("dataset").mean()
    aside = differences[differences.index.isin(HELD_ASIDE, level="dataset")]
    return {
        "Model": model,
        "Against": peer,
        "Tables": len(by_table),
        "Lead": lead(differences),
        "Held aside": lead(aside) if len(aside) else "",
        "Least": f"{by_table.min():+.3f} ({by_table.idxmin()})",
        "CPU": f"1/{cpu[peer][by_table.index].sum() / cpu[model][by_table.index].sum():.3g}",
    }


if __name__ == "__main__":
    folders = list(map(Path, sys.argv[1:]))
    scores, costs = (
        read(folders, "scores.csv", [*NAMES, "repeat"]),
        read(folders, "costs.csv", NAMES),
    )
    halves = scores.melt(["dataset", "repeat", "model"], ["ap", "validation_ap"], "half")
    ap = halves.pivot(index=["dataset", "repeat", "half"], columns="model", values="value")
    costs["cpu"] = costs["prepare_seconds"] + costs["fit_seconds"]
    cpu = costs.pivot(index="dataset", columns="model", values="cpu")
    whole = ap.loc[:, ap.groupby("dataset").count().all()].dropna()
    means = whole.groupby("dataset").mean()
    means.loc["Mean"], means.loc["Mean CPU s"] = means.mean(), cpu.mean()
    print(
        means.assign(splits=whole.groupby("dataset").size() // 2).to_markdown(floatfmt=".3f"),
        end="\n\n",
    )
    lines = [summary(ap, cpu, *pair) for pair in PAIRS if set(pair) <= set(ap)]
    print(pd.DataFrame(lines).to_markdown(index=False))
