import os
from pathlib import Path

import pytest

# Tests run side by side, one to a core.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")


@pytest.fixture(scope="session", autouse=True)
def own_cache_folder(tmp_path_factory):
    """The commands note their outputs in the user's cache folder."""
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def shared():
    """The folder of public datasets and reference values, which is not part of the project."""
    folder = os.environ.get("HYPPER_SHARED")
    if not folder or not Path(folder).is_dir():
        pytest.skip("HYPPER_SHARED is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def make_orders():
    """A small mixed table in which `shop` and `amount` tell of a rare outcome, `returned`."""
    import numpy as np
    import pandas as pd

    def make(rows=400, seed=0):
        rng = np.random.default_rng(seed)
        table = pd.DataFrame(
            {
                "shop": rng.choice(["web", "mall", "kiosk", "phone"], rows),
                "tier": rng.choice(["gold", "silver", "bronze"], rows),
                "amount": rng.lognormal(4, 0.6, rows).round(2),
                "visits": rng.poisson(3, rows),
            }
        )
        log_odds = -3.2 + 2.6 * (table["shop"] == "web") + 1.5 * (table["amount"] > 80)
        returned = rng.random(rows) < 1 / (1 + np.exp(-log_odds))
        return table.assign(returned=np.where(returned, "yes", "no"))

    return make


@pytest.fixture(scope="session")
def small_study():
    """The config of a study of orders.csv that takes seconds, with some keys changed."""

    def config(**changes):
        return {
            "datasets": ["orders"],
            "dataset_catalogue": {"orders": {"path": "orders.csv", "target": "returned"}},
            "samplers": ["none", "random_under"],
            "selectors": [],
            "classifiers": ["lightgbm"],
            "folds": 2,
            "repeats": 1,
            "betas": [0.5],
            "sampler_catalogue": {"hypper": {"grid": {"alpha": [0, 5, 40]}}},
            "classifier_catalogue": {"catboost": {"params": {"iterations": 10}}},
        } | changes

    return config
