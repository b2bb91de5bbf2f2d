from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE

from hypper import MixedSMOTE
from hypper.samplers.base import Training
from hypper.samplers.synthesis import elect, interpolate


def synthetic(X, y, **settings):
    return MixedSMOTE(random_state=0, **settings).fit_resample(X, y)[0][len(y) :]


@pytest.mark.parametrize("k", [1, 2, 5])
@pytest.mark.parametrize("n_columns", [2, 12])
def test_new_rows_cover_the_segments_that_imbalanced_learn_uses(numeric, k, n_columns):
    X, y = numeric(n_columns, (240, 40))
    peer = SMOTE(k_neighbors=k)
    peer.fit_resample(X, y)
    near = 240 + peer.nn_k_.kneighbors(return_distance=False, n_neighbors=k)
    plan = MixedSMOTE(k_neighbors=k, random_state=0).segments(Training.of(X, y))[1]
    expected = {(240 + row, end) for row, ends in enumerate(near) for end in ends}
    assert set(zip(plan.start, plan.end, strict=True)) == expected
    between = X[plan.start] + plan.gap[:, None] * (X[plan.end] - X[plan.start])
    np.testing.assert_allclose(synthetic(X, y, k_neighbors=k), between)
    assert np.histogram(plan.gap, 4, (0, 1))[0].min() > 30


def test_copies_are_each_others_neighbours():
    X = np.array([0, 0, 0, 1, 9, *range(20, 35)], dtype=float)[:, None]
    circles = MixedSMOTE(k_neighbors=3).segments(Training.of(X, X[:, 0] < 10))[1].circles
    near = {row: set(others) for row, *others in circles}
    assert [near[row] for row in range(4)] == [{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}]
    assert 3 in near[4]
    assert len(near[4]) == 3


def test_new_cells_are_valid(mixed):
    X, y = mixed
    new = synthetic(X, y, sampling_strategy="minority")
    rare = X[y == "rare"]
    for name in ["text", "category", "wide", "flag", "maybe", "binary", "constant"]:
        assert set(new[name].dropna()) <= set(rare[name].dropna())
    for name in [
        "tiny",
        "huge",
        "count",
        "single",
        "arrow",
        "boxed",
        "day",
        "date",
        "moment",
        "wait",
    ]:
        known = rare[name].dropna()
        assert new[name].dropna().between(known.min(), known.max()).all()
        assert name == "count" or not set(new[name].dropna()) <= set(known)
    assert new["day"].equals(new["day"].dt.normalize())
    assert 0 < new["single"].isna().mean() < 0.4
    assert not new["endless"].isna().any()


@pytest.mark.parametrize(
    ("values", "dtype", "expected"),
    [
        ([-128, 127], "int8", -64),
        ([200, 0], "uint8", 150),
        ([2**62, 2**62 + 4], "int64", 2**62 + 1),
        ([-(2**63), 2**63 - 1], "int64", -(2**62)),
        ([0, 7, np.nan], "float64", 2),
        ([0, 7], "float64", 1.75),
        ([np.nan, 7], "float64", np.nan),
        ([0, 2**70], object, 2**68),
        ([0, 8], "timedelta64[s]", 2),
        ([Decimal(0), Decimal(1)], object, 0.25),
        (["2024-01-01", "2024-01-08"], "datetime64[s]", "2024-01-03"),
        (["2024-01-01 01:00", "2024-01-01 02:00"], "datetime64[s]", "2024-01-01 01:15"),
    ],
)
def test_a_quarter_of_the_way(values, dtype, expected):
    made = interpolate(
        pd.Series(values, dtype=dtype), np.array([0]), np.array([1]), np.array([0.25])
    )
    pd.testing.assert_series_equal(made, pd.Series([expected], dtype=dtype))


def elected(*columns):
    codes = [np.array(list(column)) for column in columns]
    donors = elect(codes, np.arange(len(codes[0]))[None])
    return "".join(line[donor[0]] for line, donor in zip(codes, donors, strict=True))


def test_votes_on_paper():
    assert elected("aab", "xyy", "pqp") == "ayp"
    assert elected("abbcc") == "b"
    # The commonest town, a, is not in the commonest country, Y.
    assert elected("aabcd", "XXYYY") == "aX"


@pytest.mark.parametrize("numbers", [True, False])
def test_a_town_stays_in_its_country(numbers):
    rng = np.random.default_rng(0)
    town = rng.integers(40, size=400)
    X = pd.DataFrame({"town": town, "country": town // 10, "noise": rng.integers(3, size=400)})
    X = X.astype("category").assign(**({"calls": rng.integers(4, size=400)} if numbers else {}))
    new = synthetic(X, np.arange(400) < 40)
    assert (new["town"].astype(int) // 10 == new["country"].astype(int)).all()


def test_small_integers_file(shared):
    X = pd.read_csv(shared / "inputs" / "small_integers.csv")
    new = synthetic(X, X.pop("returned"))
    assert "east" not in set(new["region"])
    assert (new["depot"] == new["region"] + "_depot").all()


def test_tiny_classes_lower_k():
    X = np.array([100, 0, 1, *range(10, 20)], dtype=float)[:, None]
    new = synthetic(X, [0, 1, 1, *[2] * 10])[:, 0]
    assert new[:9].tolist() == [100] * 9
    assert ((new[9:] > 0) & (new[9:] < 1)).all()


def test_nothing_is_made_when_the_ratio_is_met(mixed):
    assert synthetic(*mixed, sampling_strategy=0.1).empty
