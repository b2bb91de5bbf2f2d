import math

import numpy as np
import pandas as pd
import pytest

from hypper.stats import rank_test


def test_a_case_worked_on_paper():
    # Ranks (1, 2, 3) three times and (2, 1, 3) once: sums 5, 7, 12; chi-square 6.5 on 2 degrees.
    table = pd.DataFrame([[9, 5, 1]] * 3 + [[5, 9, 1]], columns=list("abc"))
    result = rank_test(table)
    assert result.mean_ranks.to_dict() == {"a": 1.25, "b": 1.75, "c": 3}
    assert result.p_value == pytest.approx(math.exp(-6.5 / 2))
    assert result.significant
    assert result.pairwise.loc["a", "c"] < 0.1 < result.pairwise.loc["a", "b"]


@pytest.mark.parametrize(
    ("methods", "alpha", "q"),
    [(2, 0.05, 1.960), (4, 0.05, 2.569), (4, 0.1, 2.291), (10, 0.1, 2.920)],
)
def test_critical_difference_agrees_with_demsars_table(methods, alpha, q):
    result = rank_test(np.random.default_rng(0).random((14, methods)), alpha)
    expected = q * math.sqrt(methods * (methods + 1) / (6 * 14))
    assert result.critical_difference == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_pairs_differ_exactly_beyond_the_critical_difference(seed):
    result = rank_test(np.random.default_rng(seed).normal(np.arange(6) / 2, size=(10, 6)))
    gaps = np.abs(np.subtract.outer(*[result.mean_ranks.to_numpy()] * 2))
    assert ((result.pairwise < 0.1) == (gaps > result.critical_difference)).all(axis=None)


def test_two_methods_get_the_exact_sign_test():
    result = rank_test(pd.DataFrame({"a": [2, 2, 2, 1], "b": [1, 1, 1, 1]}))
    assert result.p_value == result.pairwise.loc["a", "b"] == 2 / 2**3
    assert not result.significant


@pytest.mark.parametrize(
    ("table", "note"),
    [
        ([[1, 1, 1], [2, 2, 2]], "tie"),
        ([[1, 1], [2, 2]], "tie"),
        ([[1, 2, 3]], "two blocks"),
        ([[1], [2]], "two methods"),
        ([[1, np.nan], [np.nan, 2]], "2 of 2 blocks"),
        ([[np.nan, np.nan]], "no score"),
        ([], "two methods"),
    ],
)
def test_nothing_to_test_is_said_plainly(table, note):
    result = rank_test(pd.DataFrame(table))
    assert note in result.note
    assert result.p_value == 1
    assert result.critical_difference > 0
    assert result.mean_ranks.notna().all()


def test_missing_scores_are_left_out_and_named():
    whole = pd.DataFrame(np.random.default_rng(1).random((6, 3)), columns=list("abc"))
    holed = whole.assign(skipped=np.nan)
    holed.loc[0, "a"] = np.nan
    result = rank_test(holed)
    assert result.p_value == rank_test(whole[1:]).p_value
    assert "skipped" in result.note
    assert "1 of 6 blocks" in result.note


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="alpha"):
        rank_test(np.eye(3), alpha=5)
    with pytest.raises(ValueError, match="name of its own"):
        rank_test(pd.DataFrame(np.eye(2), columns=["a", "a"]))
