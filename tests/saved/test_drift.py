import numpy as np
import pandas as pd
import pytest

from hypper.saved.drift import Reference


def claims(rows, seed):
    """Each seed is a later month, with customers of its own."""
    rng = np.random.default_rng(seed)
    customer = rng.integers(1 + rows // 20, size=rows)
    return pd.DataFrame(
        {
            "region": pd.Categorical(rng.choice(list("nesw"), rows, p=[0.6, 0.3, 0.09, 0.01])),
            "amount": np.where(rng.random(rows) < 0.05, np.nan, rng.lognormal(size=rows)),
            "urgent": rng.random(rows) < 0.1,
            "income": rng.normal(size=rows)[customer],
            "customer_id": pd.Categorical([f"C{seed}-{number}" for number in customer]),
            "shipment": pd.Categorical([f"S{seed}-{i}" for i in rng.integers(300, size=rows)]),
            "filed": pd.Timestamp("2024-01-01") + pd.to_timedelta(30 * seed + customer % 30, "D"),
            "Year": 2020 + seed + customer % 2,
            "Month": pd.Categorical([f"M{seed}"] * rows),
            "sequence": seed * 10**6 + np.arange(rows) // 2,
        }
    )


@pytest.mark.parametrize("training", [700, 20_000])
@pytest.mark.parametrize("rows", [1, 5, 40, 1000, 30_000])
def test_fresh_rows_of_one_source_raise_no_alarm(training, rows):
    reference = Reference.of(claims(training, 0))
    assert not any(reference.drifted(claims(rows, seed)) for seed in range(1, 4))


def test_each_changed_column_is_named_with_its_change():
    new = claims(4000, 1)
    new["amount"] *= 2
    new["region"] = pd.Categorical(np.resize(["n", "x", "e", "x"], 4000))
    new["income"] = new["income"].where(new.index % 2 == 0)
    drifted = Reference.of(claims(4000, 0)).drifted(new)
    assert set(drifted) == {"amount", "region", "income"}
    assert drifted["income"] == "is empty in 50% of these rows, and 0% in training"
