import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator

import hypper

ROWS = 240
PUBLIC = [
    name
    for name in hypper.__all__
    if isinstance(kind := getattr(hypper, name), type) and issubclass(kind, BaseEstimator)
]


def pytest_generate_tests(metafunc):
    """Give tests every public estimator that has the method which they need."""
    methods = {
        "sampler": ["fit_resample"],
        "selector": ["get_support"],
        "row_model": ["predict_proba", "transform"],
    }
    for argument, wanted in methods.items():
        if argument in metafunc.fixturenames:
            names = [n for n in PUBLIC if any(hasattr(build(n), method) for method in wanted)]
            if argument == "row_model":
                names = [n for n in names if not hasattr(build(n), "get_support")]
            metafunc.parametrize(argument, [build(name) for name in names], ids=names)


def build(name):
    kind = getattr(hypper, name)
    if name == "ResampledClassifier":
        return kind(hypper.HypperClassifier(), hypper.MixedRandomUnderSampler(random_state=0))
    made = kind()
    quick = {"random_state": 0, "n_jobs": 1, "iterations": 20}
    return made.set_params(**{key: quick[key] for key in made.get_params() if key in quick})


@pytest.fixture
def orders():
    """A table in which every column tells of the label."""
    rng = np.random.default_rng(0)
    y = rng.random(ROWS) < 0.3

    def level(count):
        return np.where(rng.random(ROWS) < 0.4, y * (count - 1), rng.integers(count, size=ROWS))

    X = pd.DataFrame(
        {
            "member": level(2) == 1,
            "branch": pd.Categorical(level(4) + 10),
            "zip": np.array(["00501", "1010", "SW1", "2020"])[level(4)],
            "kg": (level(9) / 7 + 0.1),
            "items": level(6),
            "ordered": pd.Timestamp("2024-03-01") + pd.to_timedelta(level(9) * 31_000_123, "ms"),
            "wait": pd.to_timedelta(level(7) * 1500, "ms"),
        }
    )
    for name in ("branch", "zip", "kg", "ordered", "wait"):
        X[name] = X[name].mask(rng.random(ROWS) < 0.05)
    return X, y
