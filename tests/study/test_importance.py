import numpy as np
import pandas as pd
import pytest

from hypper.selectors.overview import rank_features, rank_values


def test_values_worked_on_paper():
    features = pd.DataFrame({"colour": pd.Categorical(["red"] * 4 + ["blue"] * 4 + [None] * 2)})
    labels = pd.Series(list("yyyn" + "nnnn" + "yn"))
    ranked = rank_values(features, labels, "y").set_index("value")
    assert ranked["rows"].to_dict() == {"red": 4, "blue": 4, "(missing)": 2}
    assert ranked["rate"].to_dict() == {"red": 0.75, "blue": 0, "(missing)": 0.5}
    assert np.sign(ranked["rating"]).to_dict() == {"red": 1, "blue": -1, "(missing)": 1}
    assert ranked["rating"].abs().is_monotonic_decreasing
    other = rank_values(features, labels, "n").set_index("value")
    assert other["rating"].to_dict() == pytest.approx((-ranked["rating"]).to_dict())


def test_booleans_and_numbers_keep_their_own_names():
    features = pd.DataFrame({"visits": [0, 1, 0, 1], "member": [True, True, False, False]})
    ranked = rank_values(features, pd.Series(list("ynnn")), "y")
    assert set(ranked["value"]) == {"0", "1", "True", "False"}


def test_many_classes_are_rated_for_the_smallest():
    labels = pd.Series(list("aaaabbbcc"))
    ranked = rank_values(pd.DataFrame({"x": [0] * 7 + [1] * 2}), labels, None)
    assert ranked.set_index("value")["rate"].to_dict() == {"0": 0, "1": 1}


@pytest.mark.parametrize("positive", ["True", None])
def test_a_copy_gains_nothing_but_is_rated_the_same(positive):
    random = np.random.default_rng(0)
    signal = random.integers(4, size=2000)
    labels = pd.Series(random.random(2000) < 0.02 + 0.15 * signal).astype(str)
    features = pd.DataFrame({"noise": random.normal(size=2000), "signal": signal, "copy": signal})
    ranked = rank_features(features, labels, positive).set_index("feature")
    assert ranked.index[0] in ("signal", "copy")
    assert ranked["gain"].iloc[0] > 10 * ranked["gain"].iloc[1:].max()
    assert ranked["rating"]["copy"] == pytest.approx(ranked["rating"]["signal"])
