from itertools import product
from unittest.mock import patch

import numpy as np
import pytest

from hypper import Hypergraph, HypperUnderSampler
from hypper.samplers.base import Training

Y = np.repeat([0, 1], [20, 5])
X = np.zeros((25, 1))


def kept(seed, **settings):
    return set(HypperUnderSampler(random_state=seed, **settings).fit(X, Y).sample_indices_)


@pytest.mark.parametrize(
    ("rating", "walk", "order_weight"),
    [("R0", "l2", 0), ("R1", "probability", 0), ("R2", "l2", 0.5)],
)
def test_without_chance_each_class_keeps_its_best_rated_rows(mixed, rating, walk, order_weight):
    X, y = mixed
    graph = Hypergraph(X, y, bins=4, order_weight=order_weight)
    ratings = graph.rate_rows(rating, 2, True, walk).reset_index(drop=True)
    best = ratings.groupby(y.to_numpy()).nlargest(30).index.get_level_values(1)
    sampler = HypperUnderSampler(
        rating=rating, k=2, cumulative=True, alpha=0, walk=walk, bins=4, order_weight=order_weight
    )
    assert sampler.fit(X, y).sample_indices_.tolist() == sorted(best)


def test_the_chance_of_an_upset_is_the_papers():
    # Scores 1 + 2·2·U and 0 + 2·2·U: the lower wins when U - U' > 1/4, with chance (3/4)² / 2.
    training = Training.of(np.zeros((3, 1)), [0, 0, 1])
    draws = [
        HypperUnderSampler(rating=[0, 1, 2], alpha=2, random_state=seed).draw(training).rows[0]
        for seed in range(1500)
    ]
    assert 1 - np.mean(draws) == pytest.approx(9 / 32, abs=0.035)


@pytest.mark.parametrize("top", [0, -1])
def test_alpha_randomises_when_no_rating_is_positive(top):
    scores = top - np.arange(25.0)
    assert kept(0, rating=scores, alpha=0) == {*range(5), *range(20, 25)}
    assert set.union(*(kept(seed, rating=scores, alpha=500) for seed in range(30))) == set(
        range(25)
    )


def test_ties_at_the_cut_are_drawn_at_random():
    scores = np.append([2, 0], np.ones(23))
    draws = [kept(seed, rating=scores, alpha=0) for seed in range(40)]
    assert set.intersection(*draws) == {0, *range(20, 25)}
    assert set.union(*draws) == set(range(25)) - {1}


def test_a_function_of_the_table_can_be_the_rating(mixed):
    X, y = mixed
    sampler = HypperUnderSampler(rating=lambda table, labels: table["tiny"], alpha=0)
    new_X, new_y = sampler.fit_resample(X, y)
    largest = X["tiny"][y == "common"].nlargest(30)
    assert sorted(new_X["tiny"][new_y == "common"]) == sorted(largest)


def test_one_hypergraph_serves_the_grid(mixed):
    training = Training.of(*mixed)
    with patch("hypper.samplers.hypper.Hypergraph", wraps=Hypergraph) as built:
        for rating, k, alpha in product(["R0", "R1"], [1, 3], [0, 5]):
            HypperUnderSampler(rating=rating, k=k, alpha=alpha).draw(training)
        assert built.call_count == 1
        HypperUnderSampler(bins=None).draw(training)
        assert built.call_count == 2
