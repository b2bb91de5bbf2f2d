"""German Credit against the values that the paper's authors' library computes."""

from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from hypper import Hypergraph

PURPOSES = [
    "radio/TV",
    "car",
    "furniture/equipment",
    "business",
    "education",
    "repairs",
    "vacation/others",
    "domestic appliances",
]


@pytest.fixture(scope="module")
def german(shared):
    with ZipFile(shared / "datasets/german.zip") as archive:
        table = pd.read_csv(archive.open("german/german_credit_data.csv"), index_col=0)
    return table.drop(columns="Risk"), table["Risk"]


@pytest.fixture(scope="module")
def purpose_alone():
    """The paper's Table 2 holds all that this hypergraph needs."""
    good, bad = [218, 231, 123, 63, 36, 14, 7, 8], [62, 106, 58, 34, 23, 8, 5, 4]
    table = pd.DataFrame({"Purpose": np.repeat(PURPOSES * 2, good + bad)})
    return Hypergraph(table, ["good"] * 700 + ["bad"] * 300, bins=None)


def by_purpose(ratings):
    return ratings["Purpose"][PURPOSES].to_numpy()


def test_purpose_alone(purpose_alone):
    l2 = [0.5400, 0.2692, 0.1076, 0.0838, 0.0726, 0.0174, 0.0157, 0.0054]
    probability = [0.2022, 0.0341, 0.0477, 0.1148, 0.1970, 0.1429, 0.2500, 0.0769]
    assert by_purpose(purpose_alone.rate_values()) == pytest.approx(l2, abs=5e-5)
    one_step = purpose_alone.rate_values(k=1, walk="probability")
    assert by_purpose(one_step) == pytest.approx(probability, abs=5e-5)
    assert purpose_alone.conductance() == pytest.approx(0.4916907, abs=5e-8)


def test_purpose_among_all_features(german):
    graph = Hypergraph(*german, bins=None)
    expected = [0.0724, 0.0197, 0.0182, 0.0150, 0.0163, 0.0043, 0.0048, 0.0013]
    assert by_purpose(graph.rate_values()) == pytest.approx(expected, abs=5e-5)
    assert graph.conductance() == pytest.approx(0.4248300, abs=5e-8)


@pytest.mark.parametrize("cumulative", [False, True])
@pytest.mark.parametrize("k", [1, 2, 3])
@pytest.mark.parametrize(
    ("rating", "turn"), [("R0", abs), ("R1", np.positive), ("R2", np.negative)]
)
def test_every_rating(shared, german, rating, turn, k, cumulative):
    def expected(name):
        walk = pd.read_csv(shared / f"expected/german_{name}_walk.csv", dtype={"value": str})
        steps = range(1, k + 1) if cumulative else [k]
        return walk, sum(turn(walk[f"minority_{s}"] - walk[f"majority_{s}"]) for s in steps)

    graph = Hypergraph(*german, bins=None)
    rows = graph.rate_rows(rating, k, cumulative)
    assert rows.to_numpy() == pytest.approx(expected("row")[1].to_numpy(), abs=1e-9)

    walk, ratings = expected("value")
    names = zip(walk["feature"], walk["value"].fillna("nan"), strict=True)
    values = graph.rate_values(rating, k, cumulative)
    ours = {(feature, str(value)): number for (feature, value), number in values.items()}
    assert ours == pytest.approx(dict(zip(names, ratings, strict=True)), abs=1e-9)
