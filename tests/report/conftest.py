import json
from itertools import product

import numpy as np
import pandas as pd
import pytest

from hypper.report.figures import draw_figures
from hypper.report.page import write_page
from hypper.report.results import Results

# Method: family, size and its true effect on AP.
SAMPLERS = {
    "none": ("none", np.nan, 0),
    "random_under": ("random_under", 0, -0.1),
    "hypper": ("hypper", 0, -0.05),
}
SELECTORS = {
    "none": ("none", np.nan, 0),
    "hypper_0.5": ("hypper", 0.5, -0.02),
    "random_0.5": ("random", 0.5, -0.2),
}
ODD = [
    "<b>bold</b>",
    "$5_{a}$",
    "=1+1",
    "顧客 ранг",
    'rate [%]: "net"',
    "<img src=x onerror=alert(1)>",
]


def score_rows(scenario, methods, datasets, classifiers, n_folds, rng):
    for dataset, classifier, fold in product(datasets, classifiers, range(n_folds)):
        base = rng.normal(0.5, 0.03)
        for method, (family, size, effect) in methods.items():
            ap, validation_ap = base + effect + rng.normal(0, 0.005, 2)
            share = 1 if np.isnan(size) else 0.3 + size
            yield {
                "scenario": scenario,
                "dataset": dataset,
                "classifier": classifier,
                "method": method,
                "family": family,
                "size": float(size),
                "repeat": fold // 4,
                "fold": fold % 4,
                "ap": ap,
                "auroc": ap + 0.2,
                "validation_ap": validation_ap,
                "setting": json.dumps({"k": 2 + (fold == 0)} if family == "hypper" else {}),
                "n_train": 750,
                "n_test": 125,
                "rows_kept": round(750 * share),
                "features_kept": round(10 * share),
                "features": json.dumps(ODD[:2]) if scenario == "selection" else "",
                "prepare_seconds": rng.random(),
                "fit_seconds": rng.random(),
                "search_seconds": 1 + rng.random(),
                "problem": "",
            }


def curves_of(scores):
    methods = scores[["scenario", "dataset", "classifier", "method"]].drop_duplicates()
    x = np.linspace(0, 1, 11)
    shapes = {"precision_recall": 1 - 0.7 * x, "calibration": x**2}
    points = [pd.DataFrame({"curve": name, "x": x, "y": y}) for name, y in shapes.items()]
    return methods.merge(pd.concat(points), how="cross")


def facts():
    return {
        "title": ODD[0],
        "credit": ODD[5],
        "licence": "CC0",
        "rows": 1000,
        "classes": {"007": 700, ODD[0]: 300},
        "positive": ODD[0],
        "split": "stratified",
        "columns": dict.fromkeys(ODD, "category"),
        "missing_share": 0.01,
        "notes": [{"level": "warning", "column": ODD[5], "text": "Left out."}],
        "features": [{"feature": name, "gain": 0.1, "rating": 0.2} for name in ODD],
        "values": [
            {"feature": "NA", "value": name, "rating": 0.1, "rows": 40, "rate": 0.5} for name in ODD
        ],
    }


def simulate(datasets=("a",), classifiers=("lightgbm",), n_folds=8, seed=0, **scenarios):
    rng = np.random.default_rng(seed)
    scenarios = scenarios or {"resampling": SAMPLERS, "selection": SELECTORS}
    scores = pd.DataFrame(
        row
        for scenario, methods in scenarios.items()
        for row in score_rows(scenario, methods, datasets, classifiers, n_folds, rng)
    )
    about = {
        "config": {"target": ODD[5], "datasets": list(datasets)},
        "versions": {"numpy": "2"},
        "alpha": 0.05,
        "diagram_alpha": 0.1,
        "metrics": ["ap", "auroc"],
    }
    return Results(scores, curves_of(scores), {name: facts() for name in datasets}, about)


@pytest.fixture(scope="session")
def study():
    """Make up a study's results; keywords name the scenarios and give their methods."""
    return simulate


@pytest.fixture(scope="session")
def odd_names():
    return ODD


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """A folder with the page and figures of a study in which every name is awkward."""
    methods = SAMPLERS | {name: (name, np.nan, -0.01) for name in [*ODD, "_" + "long" * 40]}
    results = simulate([ODD[5], "NA"], [ODD[0]], resampling=methods, selection=SELECTORS)
    folder = tmp_path_factory.mktemp("published")
    for dataset in (None, ODD[5]):
        draw_figures(results, folder / "figures", dataset)
    write_page(results, [folder / "figures"], folder / "report.html")
    return folder
