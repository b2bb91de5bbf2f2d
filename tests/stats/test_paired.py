import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hypper.stats import compare, corrected_test, holm


def test_without_the_correction_it_is_students_test():
    differences = np.random.default_rng(0).normal(0.3, size=9)
    expected = stats.ttest_1samp(differences, 0)
    result = corrected_test(differences, test_ratio=0)
    assert result.p_value == pytest.approx(expected.pvalue)
    assert (result.low, result.high) == pytest.approx(expected.confidence_interval())


def test_the_interval_uses_the_real_ratio_of_test_to_training_rows(scores):
    # Differences 1, 2, 3 have variance 1; (1/3 + 100/600) * 1 = 1/2; t(2 degrees) = 4.3027.
    (row,) = compare(scores({"none": [0, 1, 0], "enn": [1, 3, 3]})).itertuples()
    assert row.difference == 2
    assert row.high == pytest.approx(2 + 4.3027 * 0.5**0.5, abs=1e-4)


def test_holm_on_paper():
    adjusted = holm([0.04, np.nan, 0.01, 0.03, 0.6, 0.7])
    np.testing.assert_allclose(adjusted, [0.12, np.nan, 0.05, 0.12, 1, 1])


def test_one_family_spans_a_datasets_scenarios_and_classifiers(scores):
    ap = {"none": [0, 0, 0, 0], "x": [1, 1.1, 1.2, 1.3]}
    others = [{}, {"classifier": "catboost"}, {"scenario": "selection"}, {"dataset": "b"}]
    table = compare(pd.concat(scores(ap, **other) for other in others))
    factors = (table["p_holm"] / table["p_value"]).groupby(table["dataset"]).mean()
    assert factors.to_dict() == pytest.approx({"a": 3, "b": 1})


def test_verdicts(scores):
    control = np.array([0.3, 0.5, 0.4, 0.6])
    ap = {
        "none": control,
        "up": control + 0.1,
        "down": control - 0.1,
        "same": control,
        "rounded": np.nextafter(control, 1),
        "skipped": [0.9, np.nan, np.nan, np.nan],
    }
    assert compare(scores(ap)).set_index("method")["verdict"].to_dict() == {
        "up": "better",
        "down": "worse",
        "same": "no clear difference",
        "rounded": "no clear difference",
        "skipped": "not tested",
    }


def test_without_a_control_nothing_is_compared(scores):
    assert compare(scores({"a": [1, 2], "b": [2, 3]})).empty


@pytest.mark.parametrize("seed", range(20))
def test_an_adjusted_interval_misses_zero_just_where_there_is_a_verdict(scores, seed):
    rng = np.random.default_rng(seed)
    ap = {f"m{i}": rng.normal(rng.normal(0, 2), 1, 8) for i in range(10)}
    table = compare(scores(ap | {"none": np.zeros(8)}))
    assert ((table["low_holm"] > 0) == (table["verdict"] == "better")).all()
    assert ((table["high_holm"] < 0) == (table["verdict"] == "worse")).all()


def resampled_differences(rng, n_methods, scored, repeats=8, n_rows=400):
    """No method is better in truth, but each has its luck on each row, which repeats reuse."""
    luck = rng.normal(size=(n_rows, 1 + n_methods))
    folds = np.concatenate([rng.permutation(n_rows).reshape(4, -1) for _ in range(repeats)])
    ap = luck[folds[:, :scored]].mean(axis=1)
    return (ap[:, 1:] - ap[:, :1]).T


def winner_rate(test_ratio, n_methods, scored, n_studies=600):
    rng, winners = np.random.default_rng(0), 0
    for _ in range(n_studies):
        differences = resampled_differences(rng, n_methods, scored)
        tests = [corrected_test(row, test_ratio) for row in differences]
        clear = holm([test.p_value for test in tests]) < 0.05
        winners += any(clear & [test.difference > 0 for test in tests])
    return winners / n_studies


@pytest.mark.parametrize("scored", [50, 100], ids=["test half", "both halves"])
@pytest.mark.parametrize("n_methods", [1, 10])
def test_few_studies_without_a_difference_name_a_winner(n_methods, scored):
    assert winner_rate(scored / 300, n_methods, scored) <= 0.05
    # The folds really are correlated: the plain t-test is fooled.
    assert winner_rate(0, n_methods, scored) > 0.1
