"""Write the models beside this file. Run it in an empty folder, with hypper 888c41c installed."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from hypper.study.estimators import resolve

from hypper.study.config import load_config
from hypper.study.plan import STAGES, Plan

HERE = Path(__file__).parent
STUDIES = {
    "lightgbm_bags": {"classifiers": ["lightgbm"], "samplers": ["two_bags"]},
    "lightgbm_selection": {"classifiers": ["lightgbm"], "selectors": ["mutual_information"]},
    "lightgbm_classes": {"classifiers": ["lightgbm"], "samplers": ["smote"]},
    "catboost_bags": {"classifiers": ["catboost"], "samplers": ["two_bags"]},
    "catboost_classes": {"classifiers": ["catboost"], "samplers": ["none"]},
}


def orders(rows, seed):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "shop, name": rng.choice(["web", "mall", "Café", None], rows),
            "branch": rng.choice(["007", "012", "120"], rows),
            "member": rng.choice([True, False], rows),
            "kg": pd.Series(rng.uniform(0, 5, rows).round(1)).mask(rng.random(rows) < 0.1),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 360, rows), "D"),
        }
    )
    signs = [table["shop, name"] == "web", table["branch"] == "007", table["member"]]
    signs += [table["kg"] > 3, table["day"].dt.month > 6]
    bad = sum(signs) + rng.normal(0, 0.5, rows) > 2.7
    return table, np.where(bad, "bad", "good")


def run(job):
    for needed in job.needs:
        run(needed)
    for task in job.tasks.values():
        resolve(STAGES[job.rule])(task)
    return job.output


table, outcome = orders(600, 0)
new = orders(12, 1)[0]
new.loc[:1, "shop, name"] = ["WEB ", "kiosk"]
new.to_csv(HERE / "new.csv", index=False)
for name, changes in STUDIES.items():
    labels = np.where(table["kg"] < 1, "void", outcome) if "classes" in name else outcome
    table.assign(outcome=labels).to_csv("orders.csv", index=False)
    sampler = "hypper.samplers.random:MixedRandomUnderSampler"
    config = {
        "datasets": ["orders"],
        "dataset_catalogue": {"orders": {"path": "orders.csv", "target": "outcome"}},
        "sampler_catalogue": {"two_bags": {"estimator": sampler, "sized": True, "bags": 2}},
        "classifier_catalogue": {
            "lightgbm": {"params": {"scale_to_rows": True, "n_estimators": 2, "num_leaves": 12}},
            "catboost": {"params": {"iterations": 4, "depth": 4}},
        },
        **{"samplers": [], "selectors": [], "betas": [0.5], "folds": 2, "repeats": 1},
        **{"save_model": True, **changes},
    }
    shutil.copytree(run(Plan(load_config(config)).jobs["refit", "orders"]), HERE / name)
    predict = ["predict", HERE / name, HERE / "new.csv", "--out", f"{name}.csv"]
    subprocess.run([sys.executable, "-m", "hypper.cli", *predict], check=True)
    pd.read_csv(f"{name}.csv").drop(columns=list(new)).to_csv(HERE / f"{name}.csv", index=False)
