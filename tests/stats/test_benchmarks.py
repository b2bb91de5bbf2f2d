import numpy as np
import pandas as pd
import pytest

from hypper import stats


def test_each_method_is_set_against_random_of_its_own_size(scores):
    ap = {"none": [0.8, 0.6], "random_under_0": [0.4, 0.2], "random_under_0.5": [0.7, 0.5]}
    ap |= {"x_0": [0.5, 0.3], "x_0.5": [0.75, 0.55], "x_0.25": [1, 1], "tomek": [1, 1]}
    shares = stats.won_back(scores(ap)).set_index("method")["share"]
    assert shares.to_dict() == pytest.approx({"x_0": 0.25, "x_0.5": 0.5})


def test_the_shares_error_agrees_with_the_bootstrap(scores):
    rng = np.random.default_rng(0)
    full, random, method = rng.normal([[0.6], [0.5], [0.57]], 0.03, (3, 200)) + rng.random(200)
    (row,) = stats.won_back(
        scores({"none": full, "random_under_0": random, "x_0": method})
    ).itertuples()
    draws = rng.integers(200, size=(2000, 200))
    shares = (method - random)[draws].mean(axis=1) / (full - random)[draws].mean(axis=1)
    assert row.se == pytest.approx(shares.std(), rel=0.06)


def test_the_mean_names_a_dataset_with_no_loss_to_win_back(scores):
    cases = {"a": (1, [0.1, 0.3]), "b": (2, [1.0, 1.4]), "c": (-1, [0.5, 0.5])}
    table = pd.concat(
        scores({"none": [full] * 2, "random_under_0": [0, 0], "x_0": method}, dataset=name)
        for name, (full, method) in cases.items()
    )
    (row,) = stats.mean_won_back(stats.won_back(table)).itertuples()
    assert (row.share, row.datasets) == (pytest.approx(0.4), 2)
    assert (row.se, row.se_datasets) == pytest.approx((0.02**0.5 / 2, 0.2))
    assert row.note.startswith("c: no share")


@pytest.fixture
def selections(scores):
    first = {"f_0.1": [0.2, 0.4], "f_0.5": [0.4, 0.6], "r_0.1": [0.1, 0.3], "r_0.5": [0.1, 0.3]}
    second = {"f_0.1": [0.7] * 4, "f_0.5": [0.7] * 4, "r_0.1": [0.8] * 4, "r_0.5": [0.8] * 4}
    tables = {"a": first | {"f": [0.9, 0.9]}, "b": second}
    return pd.concat(
        [scores(ap, dataset=name, scenario="selection") for name, ap in tables.items()],
        ignore_index=True,
    )


def test_datasets_weigh_alike_whatever_their_folds(selections):
    means = stats.selection_means(stats.selection_by_dataset(selections)).set_index("selector")
    assert means["ap"].to_dict() == pytest.approx({"f (own size)": 0.9, "f": 0.55, "r": 0.5})
    assert means.loc["f", ["se", "cpu_seconds"]].tolist() == pytest.approx([0.05, 2])


def test_leads_are_paired_by_fold(selections):
    lead = stats.selection_pairs(selections).set_index(["selector", "against"]).loc["f", "r"]
    assert lead[["lead", "se", "least_lead"]].tolist() == pytest.approx([0.05, 0, -0.1])
    assert lead["least_on"] == "b"


def test_a_fold_that_lacks_a_size_is_left_out_and_noted(selections):
    selections.loc[0, ["ap", "problem"]] = np.nan, "skipped"
    row = stats.selection_by_dataset(selections).iloc[0]
    assert (row["folds"], row["ap"]) == (1, 0.5)
    assert "skipped" in row["note"]
