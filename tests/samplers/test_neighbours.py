import numpy as np
import pandas as pd
import pytest
from imblearn.metrics.pairwise import ValueDifferenceMetric
from scipy.spatial.distance import cdist

from hypper.samplers.base import Training
from hypper.samplers.neighbours import search as neighbours
from hypper.samplers.neighbours.search import Search
from hypper.samplers.neighbours.space import Space


def training_of(X):
    return Training.of(X, np.random.default_rng(0).permutation(len(X)) % 3 == 0)


def all_distances(space, points):
    a, b = np.meshgrid(points, points, indexing="ij")
    return space.distances(a.ravel(), b.ravel()).reshape(a.shape)


def row_distances(training, metric):
    space = Space.of(training, metric)
    return all_distances(space, space.point_of)


def test_distance_on_paper():
    # The sizes have mean 2 and variance 2/3.
    X = pd.DataFrame(
        {
            "size": [1, 2, 3, np.nan],
            "colour": ["red", "red", None, "blue"],
            "day": pd.to_datetime(["2024-01-01"] * 2 + ["2024-01-02", "2024-01-03"]),
        }
    )
    day = 1 / np.var([0, 0, 1, 2])
    expected = [0, 1.5, 6 + 2 + day, (1.5 + 2) + 2 + 4 * day]
    np.testing.assert_allclose(row_distances(training_of(X), "euclidean")[0], expected, rtol=1e-6)


def test_distance_is_that_of_standardised_numbers_and_one_hot_categories(mixed):
    X = mixed[0][["wide", "category", "flag", "tiny", "arrow"]]
    numbers = X[["tiny", "arrow"]].to_numpy(dtype=float)
    levels = pd.get_dummies(X[["wide", "category", "flag"]].astype(str))
    encoded = np.hstack([numbers / numbers.std(axis=0), levels])
    expected = cdist(encoded, encoded, "sqeuclidean")
    np.testing.assert_allclose(row_distances(training_of(X), "euclidean"), expected, rtol=1e-6)


def test_jaccard_is_scipys():
    X = np.random.default_rng(0).random((80, 6)) < 0.25
    X[:2] = False
    expected = cdist(X, X, "jaccard")
    for table in (X, X.astype(int)):
        np.testing.assert_allclose(row_distances(training_of(table), "jaccard"), expected, 1e-6)


def test_value_difference_is_imbalanced_learns_up_to_scale():
    X = np.random.default_rng(0).integers(5, size=(90, 3))
    training = training_of(X.astype(str))
    expected = ValueDifferenceMetric().fit(X, training.classes.codes).pairwise(X)
    np.testing.assert_allclose(4 * row_distances(training, "vdm"), expected, rtol=1e-6, atol=1e-12)


def tables():
    rng, n = np.random.default_rng(1), 330
    far = rng.normal(size=(n, 12)) * 1e-3
    far[: n // 2] += 1e3
    return {
        "few numbers": (rng.normal(size=(n, 3)), "euclidean"),
        "many numbers": (rng.normal(size=(n, 20)), "euclidean"),
        "a grid, full of ties": (rng.integers(6, size=(n, 4)), "euclidean"),
        "categories": (rng.integers([3, 4, 5, 6, 40], size=(n, 5)).astype(str), "euclidean"),
        "identifiers": (np.arange(n).astype(str)[:, None], "euclidean"),
        "finer than single precision": (far, "euclidean"),
        "few and finer than single precision": (far[:, :2], "euclidean"),
        "sets": (rng.random((n, 14)) < 0.2, "jaccard"),
        "sets of categories": (rng.integers([3, 4, 40], size=(n, 3)).astype(str), "jaccard"),
    }


@pytest.fixture(params=tables())
def search(request, monkeypatch):
    # Small tiles, so that small tables cross every boundary between tiles.
    for name, size in {"_TARGETS": 140, "_QUERIES": 50, "_PENDING": 200}.items():
        monkeypatch.setattr(neighbours, name, size)
    X, metric = tables()[request.param]
    return Search.of(training_of(X), metric)


@pytest.mark.parametrize(("k", "step"), [(1, 2), (4, 1), (25, 3), (9, 100)])
def test_nearest_is_brute_force(search, k, step):
    points = np.arange(len(search.space))
    among = points[::step]
    distances = all_distances(search.space, points)[:, among]
    order = np.lexsort([search.space.tie_break(points[:, None], among), distances])[:, :k]
    found = search.nearest(points, among, k)
    np.testing.assert_array_equal(found.points, among[order])
    np.testing.assert_array_equal(found.distances, np.take_along_axis(distances, order, axis=1))


def test_crowded_never_claims_too_much(search):
    points = np.arange(len(search.space))
    third = np.sort(all_distances(search.space, points))[:, 2]
    # At most two points are strictly nearer than the third.
    assert not search.crowded(points, third[None], np.array([3])).any()
    assert search.crowded(points, third[None] + 100, np.array([3])).all()
