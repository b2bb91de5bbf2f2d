from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from imblearn.under_sampling import EditedNearestNeighbours, TomekLinks

from hypper import MixedENN, MixedTomekLinks
from hypper.samplers import cleaning
from hypper.samplers.base import Training
from hypper.samplers.neighbours.space import Space

CLEANERS = [MixedTomekLinks, MixedENN]


def kept(sampler, X, y):
    sampler.fit_resample(X, y)
    return sorted(sampler.sample_indices_)


def multiset(X, y):
    return sorted(map(repr, zip(X.itertuples(index=False), y, strict=True)))


def tied_table(seed, levels, n=300):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.integers(levels, size=(n, len(levels))).astype(str))
    return X, rng.choice(3, n, p=[0.6, 0.25, 0.15])


@pytest.mark.parametrize("n_columns", [2, 15])
@pytest.mark.parametrize("strategy", ["auto", "all"])
@pytest.mark.parametrize("sizes", [(1200, 150), (300, 200, 80)])
def test_tomek_matches_imbalanced_learn(numeric, n_columns, strategy, sizes):
    X, y = numeric(n_columns, sizes)
    expected = kept(TomekLinks(sampling_strategy=strategy), X, y)
    assert len(expected) < len(y)
    assert kept(MixedTomekLinks(sampling_strategy=strategy), X, y) == expected


@pytest.mark.parametrize("n_columns", [2, 15])
@pytest.mark.parametrize(("k", "strategy"), [(1, "auto"), (3, "auto"), (3, "all"), (7, "auto")])
def test_enn_matches_imbalanced_learn(numeric, n_columns, k, strategy):
    X, y = numeric(n_columns, (1100, 300))
    settings = {"n_neighbors": k, "sampling_strategy": strategy}
    expected = kept(EditedNearestNeighbours(kind_sel="mode", **settings), X, y)
    assert len(expected) < len(y)
    assert kept(MixedENN(**settings), X, y) == expected


@pytest.mark.parametrize("levels", [[3, 3, 3], [2, 5, 20], [4, 4, 4, 4, 4]])
@pytest.mark.parametrize(("k", "metric"), [(2, "euclidean"), (3, "euclidean"), (4, "jaccard")])
def test_enn_matches_a_vote_row_by_row(levels, k, metric):
    X, y = tied_table(k, levels)
    space = Space.of(Training.of(X, y), metric)
    expected = []
    for row, point in enumerate(space.point_of):
        others = np.delete(np.arange(len(y)), row)
        pair = np.full(len(others), point), space.point_of[others]
        voters = pd.Series(list(zip(space.distances(*pair), space.tie_break(*pair), strict=True)))
        first, last = voters.rank(method="min") - 1, voters.rank(method="max")
        votes = np.bincount(y[others], ((k - first) / (last - first)).clip(0, 1))
        if y[row] == 2 or votes[y[row]] >= votes.max() - 1e-9:
            expected.append(row)
    # A class that would vanish is left whole.
    expected = np.union1d(expected, np.flatnonzero(~np.isin(y, y[expected]))).tolist()
    assert len(expected) < len(y)
    assert kept(MixedENN(n_neighbors=k, metric=metric), X, y) == expected


@pytest.mark.parametrize("levels", [[4, 4, 4, 4, 4], [3, 9, 30]])
def test_tomek_matches_a_search_row_by_row(levels):
    X, y = tied_table(0, levels)
    unique = ~X.duplicated(keep=False)
    X, y = X[unique], y[unique]
    space = Space.of(Training.of(X, y), "euclidean")
    nearest = np.empty(len(y), dtype=int)
    for row, point in enumerate(space.point_of):
        pair = np.full(len(y), point), space.point_of
        nearest[row] = np.lexsort([space.tie_break(*pair), space.distances(*pair)])[1]
    linked = (nearest[nearest] == np.arange(len(y))) & (y[nearest] != y) & (y != 2)
    assert linked.any()
    assert kept(MixedTomekLinks(), X, y) == np.flatnonzero(~linked).tolist()


def test_copies_with_opposite_labels():
    groups = {"a": (5, 1), "b": (1, 1), "c": (2, 3), "d": (6, 0)}
    rows = [(name, c) for name, sizes in groups.items() for c in (0, 1) for _ in range(sizes[c])]
    X, y = pd.DataFrame({"group": [name for name, _ in rows]}), np.array([c for _, c in rows])
    new_X, new_y = MixedTomekLinks().fit_resample(X, y)
    assert new_X["group"][new_y == 0].value_counts().to_dict() == {"a": 4, "d": 6}
    new_X, new_y = MixedENN().fit_resample(X, y)
    left = new_X["group"][new_y == 0].value_counts()
    assert (left["a"], left.get("c", 0), left["d"], new_y.sum()) == (5, 0, 6, 5)


@pytest.mark.parametrize("kind", CLEANERS)
@pytest.mark.parametrize("levels", [[3, 3, 3], [4, 4, 5, 20]])
def test_row_order_does_not_matter(kind, levels):
    X, y = tied_table(1, levels)
    X[len(levels)] = np.random.default_rng(0).choice([0.1, 0.2, 0.3, np.nan], len(y))
    orders = [np.argsort(y), np.argsort(-y), np.random.default_rng(0).permutation(len(y))]
    results = [multiset(*kind().fit_resample(X.iloc[order], y[order])) for order in orders]
    assert results[0] == results[1] == results[2]
    assert len(results[0]) < len(y)


@pytest.mark.parametrize("kind", CLEANERS)
def test_row_order_does_not_matter_in_the_sorted_file(kind, shared):
    X = pd.read_csv(shared / "inputs" / "duplicates_sorted.csv")
    y = X.pop("returned")
    assert multiset(*kind().fit_resample(X, y)) == multiset(*kind().fit_resample(X[::-1], y[::-1]))


@pytest.mark.parametrize("kind", CLEANERS)
def test_units_and_constant_columns_do_not_matter(kind, numeric):
    X, y = numeric(3)
    changed = np.column_stack([X * [1e6, 1, 1e-6] + [5, 1e4, 0], np.ones(len(y))])
    assert kept(kind(), changed, y) == kept(kind(), X, y)


@pytest.mark.parametrize("kind", CLEANERS)
def test_a_class_is_never_emptied(kind):
    assert kept(kind(), [["same"]] * 4, [0, 0, 1, 1]) == [0, 1, 2, 3]


def test_both_rules_share_one_search(mixed):
    training = Training.of(*mixed)
    with patch.object(cleaning, "_Border", wraps=cleaning._Border) as built:
        for kind in CLEANERS:
            kind().draw(training)
    assert built.call_count == 1
