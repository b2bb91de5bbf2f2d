import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def mixed():
    """A table of every column type, with gaps and a repeating index, and three classes."""
    rng = np.random.default_rng(0)
    n = 240
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(400, size=n), "D")
    moments = days + pd.to_timedelta(rng.integers(86_400, size=n), "s")
    gap = rng.random(n) < 0.15
    table = pd.DataFrame(
        {
            "text": pd.Series(rng.choice(list("abc"), n)).mask(gap),
            "category": pd.Categorical(rng.choice(["x", "y"], n), categories=["y", "unused", "x"]),
            "wide": rng.integers(60, size=n).astype(str),
            "flag": rng.random(n) < 0.3,
            "maybe": pd.Series(rng.random(n) < 0.5, dtype="boolean").mask(gap),
            "binary": rng.integers(2, size=n).astype(float),
            "tiny": rng.integers(-128, 128, size=n).astype("int8"),
            "huge": np.uint64(2**63) + rng.integers(10**6, size=n).astype("uint64"),
            "count": pd.Series(rng.integers(9, size=n), dtype="Int32").mask(gap),
            "single": pd.Series(rng.normal(size=n), dtype="float32").mask(gap[::-1]),
            "endless": np.where(gap, np.inf, rng.normal(size=n)),
            "arrow": pd.Series(rng.integers(50, size=n), dtype="int64[pyarrow]"),
            "boxed": pd.Series(rng.integers(50, size=n), dtype=object),
            "day": pd.Series(days).mask(gap),
            "date": days.date,
            "moment": moments.tz_localize("UTC").tz_convert("Europe/Warsaw"),
            "wait": moments - days,
            "constant": 7,
            "empty": np.nan,
        }
    )
    table.index = pd.Index(rng.integers(100, size=n), name="id")
    labels = rng.permutation(np.repeat(["common", "middle", "rare"], [150, 60, 30]))
    return table, pd.Series(labels, table.index, name="label")


@pytest.fixture
def numeric():
    """Make standardised numbers without ties, on which imbalanced-learn is right."""

    def make(n_columns, sizes=(500, 100), seed=0):
        y = np.repeat(np.arange(len(sizes)), sizes)
        X = np.random.default_rng(seed).normal(size=(len(y), n_columns)) + 0.5 * y[:, None]
        return (X - X.mean(axis=0)) / X.std(axis=0), y

    return make
