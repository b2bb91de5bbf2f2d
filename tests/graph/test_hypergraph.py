import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from hypper import Hypergraph

# u = 1, 1/3, 1/3, 1/3. Masses (minority, majority): red 1, 1/3; blue 0, 2/3; S 1, 2/3; L 0, 1/3.
TOY = pd.DataFrame(
    {"colour": ["red", "red", "blue", "blue"], "size": ["S", "S", "S", "L"]}, index=list("wxyz")
)
TOY_LABELS = [1, 0, 0, 0]


def random_table(seed, rows=60, classes=2):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "text": rng.choice(["a", "b", "c", None], rows),
            "flag": rng.random(rows) < 0.3,
            "count": rng.integers(0, 5, rows),
            "amount": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(size=rows)),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 90, rows), "D"),
        }
    )
    shares = np.arange(classes, 0, -1) ** 2
    return table, rng.choice(classes, rows, p=shares / shares.sum())


def test_cut_on_paper():
    graph = Hypergraph(TOY, TOY_LABELS)
    assert graph.boundary_volume() == pytest.approx(1 / 4 + 2 / 5)
    assert graph.conductance() == pytest.approx((1 / 4 + 2 / 5) / 2)


def test_weighted_cut_on_paper():
    weights = {("size", "S"): 3, "size": 5}
    graph = Hypergraph(TOY, TOY_LABELS, edge_weights=weights, vertex_weights=[2, 1, 1, 1])
    assert graph.boundary_volume() == pytest.approx(2 / 3 + 3 * 1)
    assert graph.conductance() == pytest.approx((2 / 3 + 3) / min(2 + 6, 1 + 2 + 6 + 5))


def test_probability_walk_on_paper():
    graph = Hypergraph(TOY, TOY_LABELS)
    values = graph.rate_values("R1", k=1, walk="probability")
    assert values.to_dict() == pytest.approx(
        {("colour", "blue"): -1, ("colour", "red"): 0.5, ("size", "L"): -1, ("size", "S"): 0.2}
    )
    rows = graph.rate_rows("R1", k=1, walk="probability")
    assert rows.to_dict() == pytest.approx({"w": 0.35, "x": 0.35, "y": -0.4, "z": -1})


def test_l2_walk_on_paper():
    minority, majority = np.array([2, 2, 1, 0]) / 3, np.array([3, 3, 4, 3]) / np.sqrt(43)
    rows = Hypergraph(TOY, TOY_LABELS).rate_rows("R1", k=1)
    assert rows.to_numpy() == pytest.approx(minority - majority)


def test_probability_walk_matches_simulated_walkers():
    table, labels = random_table(0, rows=14)
    graph = Hypergraph(table, labels, bins=3, edge_weights={"text": 3}, order_weight=0.5)
    incidence, rng = graph.to_sparse().toarray(), np.random.default_rng(0)

    def move(places, odds):
        ladder = np.cumsum(odds / odds.sum(axis=1, keepdims=True), axis=1)
        return (ladder[places] < rng.random((len(places), 1))).sum(axis=1)

    u = np.where(labels == 1, 1, labels.sum() / (labels == 0).sum())
    walkers, endings = np.repeat(np.arange(14), 20_000), []
    for k in (1, 2, 3):
        edges = move(walkers, incidence * graph.structure.edge_weights)
        walkers = move(edges, incidence.T * u)
        endings.append(2 * labels[walkers].reshape(14, -1).mean(axis=1) - 1)
        ours = graph.rate_rows("R1", k, walk="probability")
        assert ours.to_numpy() == pytest.approx(endings[-1], abs=0.025)
    cumulative = graph.rate_rows("R0", 3, cumulative=True, walk="probability")
    assert cumulative.to_numpy() == pytest.approx(abs(np.mean(endings, axis=0)), abs=0.02)


@pytest.mark.parametrize("walk", ["l2", "probability"])
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_row_order_and_names_do_not_matter(seed, classes, walk):
    table, labels = random_table(seed, rows=400, classes=classes)
    order = np.random.default_rng(seed).permutation(len(table))
    renamed = table.assign(text=table["text"].map({"a": "z", "b": "y", "c": "x"}))
    one = Hypergraph(table, labels)
    other = Hypergraph(renamed.iloc[order, ::-1], np.array(["c", "a", "b"])[labels[order]])
    for rating in ("R0", "R1"):
        expected = one.rate_rows(rating, 3, True, walk)
        pd.testing.assert_series_equal(
            other.rate_rows(rating, 3, True, walk).sort_index(), expected
        )
    pd.testing.assert_series_equal(other.rate_features(3, walk)[::-1], one.rate_features(3, walk))
    assert other.conductance() == pytest.approx(one.conductance())


def test_ignored_missing_cells_are_in_no_hyperedge():
    graph = Hypergraph(pd.DataFrame({"a": ["x", "x", None, None]}), [1, 0, 0, 0], missing="ignore")
    assert graph.values.tolist() == [("a", "x")]
    assert graph.rate_rows(k=1, walk="probability").tolist() == pytest.approx([0.5, 0.5, 0, 0])


def test_ordered_hyperedges_join_neighbours_only():
    table = pd.DataFrame({"n": [1, 2, 3, np.nan], "text": list("abab")})
    graph = Hypergraph(table, [1, 0, 0, 0], order_weight=0.25)
    joined = graph.to_sparse().toarray()[:, len(graph.values) :]
    assert joined.T.tolist() == [[1, 1, 0, 0], [0, 1, 1, 0]]
    assert graph.structure.edge_weights[-2:].tolist() == [0.25, 0.25]


def test_three_classes_on_paper():
    # Masses of (rare, mid, big): p holds 1, 1/2, 1/4 and q holds 0, 1/2, 3/4.
    labels = ["rare", "mid", "big", "mid", "big", "big", "big"]
    graph = Hypergraph([["p"]] * 3 + [["q"]] * 4, labels)
    settings = {"k": 1, "walk": "probability"}
    assert graph.rate_values("R1", **settings).tolist() == pytest.approx([2 / 7, -3 / 5])
    assert graph.rate_values("R0", **settings).tolist() == pytest.approx([3 / 7, 3 / 5])
    rows = [2 / 7, 2 / 7, 3 / 7, 1 / 5, -1 / 5, -1 / 5, -1 / 5]
    assert graph.rate_rows("R1", **settings).tolist() == pytest.approx(rows)


def test_modularity_is_that_of_the_walks_graph():
    table, labels = random_table(1, classes=3)
    graph = Hypergraph(table, labels, bins=4)
    weighted = graph.to_sparse().toarray() / np.bincount(labels)[labels, None]
    flow = nx.DiGraph(weighted / weighted.sum(axis=0) @ weighted.T)
    parts = [set(np.flatnonzero(labels == label)) for label in range(3)]
    assert graph.modularity() == pytest.approx(nx.community.modularity(flow, parts))


def test_booleans_and_numbers_keep_their_own_names():
    table = pd.DataFrame({"flag": [True, False], "count": [1, 0]})
    assert [str(value) for _, value in Hypergraph(table, [0, 1]).values] == [
        "False",
        "True",
        "0",
        "1",
    ]
    assert Hypergraph(table[["flag"]], [0, 1]).values.tolist() == [("flag", False), ("flag", True)]


def test_pickles_after_a_walk():
    graph = Hypergraph(TOY, TOY_LABELS)
    ratings = graph.rate_rows()
    pd.testing.assert_series_equal(pickle.loads(pickle.dumps(graph)).rate_rows(), ratings)


@pytest.mark.parametrize(
    ("build", "rate", "message"),
    [
        ({"y": [0, 0, 0, 0]}, {}, "two classes"),
        ({"y": [0, 1]}, {}, "4 rows"),
        ({"y": [0, 1, None, 1]}, {}, "needs a label"),
        ({"bins": 1}, {}, "bins"),
        ({"missing": "drop"}, {}, "edge, ignore"),
        ({"edge_weights": {"color": 2}}, {}, "'color'"),
        ({"vertex_weights": [1, 1, -1, 1]}, {}, "negative"),
        ({}, {"rating": "R3"}, "R0, R1, R2"),
        ({}, {"k": 0}, "at least 1"),
        ({}, {"walk": "lazy"}, "l2, probability"),
    ],
)
def test_mistakes_are_named(build, rate, message):
    with pytest.raises(ValueError, match=message):
        Hypergraph(**{"X": TOY, "y": TOY_LABELS, **build}).rate_rows(**rate)
