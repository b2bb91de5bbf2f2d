import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from hypper import ForwardSelector
from hypper.graph.encoding import Classes
from hypper.selectors.forward.selector import sample_rows


def ranked(table, y, **settings):
    selector = ForwardSelector(random_state=0, **settings).fit(table, y)
    return selector, list(table.columns[np.argsort(selector.ranking_)])


def noise(rng, n, width):
    return pd.DataFrame(rng.normal(size=(n, width))).add_prefix("noise")


@pytest.mark.parametrize("seed", range(4))
def test_decoys_never_pass_a_feature_that_helps(seed):
    rng, n = np.random.default_rng(seed), 8000
    best, shop, weak = rng.normal(size=n), rng.integers(30, size=n), rng.random(n) < 0.5
    y = rng.random(n) < expit(-2.5 + 1.5 * best + np.sin(shop) + 0.5 * weak)
    table = pd.DataFrame(
        {
            "id": np.arange(n).astype(str),
            "row": np.arange(n),
            "many": rng.integers(n // 10, size=n).astype(str),
            "number": rng.random(n),
            "best": best,
            "copy": best,
            "negated": -best,
            "near": best + 0.05 * rng.normal(size=n),
            "shop": shop.astype(str),
            "weak": weak,
        }
    )
    selector, order = ranked(table, y)
    assert order[0] in {"best", "copy", "negated", "near"}
    assert order[1:3] == ["shop", "weak"]
    assert set(order[:3]) <= set(selector.get_feature_names_out()) <= {*order[:3], "near", "best"}


@pytest.mark.parametrize("width", [5, 300])
@pytest.mark.parametrize("kind", ["flags", "numbers", "categories"])
def test_pure_interaction_comes_before_a_weak_feature(kind, width):
    rng, n = np.random.default_rng(1), 2000
    table = noise(rng, n, width).assign(weak=rng.random(n) < 0.5)
    a, b = rng.integers(4, size=(2, n))
    u, v = rng.normal(size=(2, n))
    table["a"], table["b"], odd = {
        "flags": (a > 1, b > 1, (a > 1) ^ (b > 1)),
        "numbers": (u, v, u * v > 0),
        "categories": (a.astype(str), b.astype(str), a == b),
    }[kind]
    selector, order = ranked(table, rng.random(n) < expit(-3 + 3 * odd + table["weak"]))
    assert set(order[:2]) == {"a", "b"}
    assert order[2] == "weak"
    # About one table in ten keeps a feature by luck.
    assert selector.n_features_ in (3, 4)


def test_a_feature_that_matters_only_beside_a_chosen_one_is_found():
    rng, n = np.random.default_rng(2), 4000
    table = noise(rng, n, 10).assign(main=rng.random(n) < 0.5, switch=rng.normal(size=n))
    odds = 3 * table["main"] - 1.5 + 0.6 * table["switch"] * (2 * table["main"] - 1)
    assert ranked(table, rng.random(n) < expit(odds))[1][:2] == ["main", "switch"]


def test_each_class_gets_its_feature():
    rng, n = np.random.default_rng(3), 4000
    table = noise(rng, n, 6).assign(common=rng.normal(size=n), rare=rng.random(n) < 0.03)
    y = np.where(table["rare"], "c", np.where(table["common"] + rng.normal(size=n) > 0, "a", "b"))
    assert set(ranked(table, y)[0].get_feature_names_out()) == {"common", "rare"}


def test_gain_is_the_share_of_entropy_removed():
    # A fair coin seen through 10% of errors: 1 - H(0.1) / H(0.5) = 0.531.
    x = np.arange(20_000) % 2
    y = x ^ (np.arange(20_000) % 20 < 2)
    selector, _ = ranked(pd.DataFrame({"constant": 1, "x": x}), y)
    assert selector.gains_ == pytest.approx([0, 0.531], abs=0.002)


@pytest.mark.parametrize("seed", range(4))
def test_pure_noise_keeps_the_minimum_of_one(seed):
    rng = np.random.default_rng(seed)
    assert ranked(noise(rng, 1000, 20), rng.random(1000) < 0.2)[0].n_features_ == 1


def test_size_cuts_the_same_ranking():
    rng = np.random.default_rng(4)
    table = noise(rng, 500, 10)
    y = table["noise3"] + rng.normal(size=500) > 1
    selector, order = ranked(table, y, n_features_to_select=0.3)
    assert order == ranked(table, y)[1]
    assert set(selector.get_feature_names_out()) == set(order[:3])


def test_sampling_keeps_the_rare_class():
    rng, n = np.random.default_rng(5), 200_000
    y = np.arange(n) >= n - 100
    table = noise(rng, n, 3).assign(signal=rng.normal(size=n) + 2 * y)
    assert ranked(table, y, max_rows=400)[1][0] == "signal"


@pytest.mark.parametrize("max_rows", [0, 1, 0.5, "all"])
def test_bad_max_rows_is_refused(max_rows):
    with pytest.raises(ValueError, match="max_rows"):
        ForwardSelector(max_rows=max_rows).fit([[0], [1]], [0, 1])


def test_sample_takes_from_the_largest_classes():
    y = np.repeat([0, 1, 2], [500, 10, 60])
    rows = sample_rows(Classes.of(y), 100, np.random.RandomState(0))
    assert len(set(rows)) == 100
    assert list(np.bincount(y[rows])) == [45, 10, 45]


def test_a_copy_under_other_names_comes_last():
    rng = np.random.default_rng(6)
    shop = rng.integers(5, size=1000)
    table = noise(rng, 1000, 3).assign(shop=shop.astype(str), alias=np.array(list("edabc"))[shop])
    order = ranked(table, shop + rng.normal(size=1000) > 3)[1]
    assert {order[0], order[-1]} == {"shop", "alias"}


def test_two_many_valued_features_are_crossed():
    rng, n = np.random.default_rng(7), 8000
    manager, seat = rng.integers(400, size=n), rng.integers(2, size=n)
    job = rng.integers(50, size=(400, 2))[manager, seat]
    odds = -2 + rng.normal(size=400)[manager] + (2 * seat - 1) * rng.choice([-2, 2], 400)[manager]
    table = noise(rng, n, 3).assign(manager=manager.astype(str), job=job.astype(str))
    assert set(ranked(table, rng.random(n) < expit(odds))[1][:2]) == {"manager", "job"}


def test_a_small_table_keeps_a_feature_that_it_cannot_rule_out():
    rng, n = np.random.default_rng(8), 200
    hidden = rng.normal(size=n)
    table = noise(rng, n, 4).assign(a=hidden + rng.normal(size=n) / 3, b=hidden)
    selector, _ = ranked(table, hidden + rng.normal(size=n) > 0.5)
    assert set(selector.get_feature_names_out()) == {"a", "b"}
