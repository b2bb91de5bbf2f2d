import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from hypper.selectors.baselines import ForestSelector, LogisticSelector, RandomSelector


def test_logistic_scores_are_standardised_coefficients():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 3)) * [1, 100, 0.01]
    y = scale(X) @ [1, -2, 0.5] + rng.normal(size=400) > 1
    expected = np.abs(LogisticRegression().fit(scale(X), y).coef_[0])
    assert LogisticSelector().fit(X, y).scores_ == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("kind", [ForestSelector, LogisticSelector])
def test_a_category_counts_whatever_the_order_of_its_names(kind):
    rng = np.random.default_rng(0)
    shop, number = rng.integers(10, 60, size=1500), rng.normal(size=1500)
    y = 2 * (shop % 2) + 0.5 * number + rng.normal(size=1500) > 2
    table = pd.DataFrame({"number": number, "shop": shop.astype(str)})
    assert list(kind(random_state=0).fit(table, y).ranking_) == [2, 1]


def test_random_order_follows_the_seed():
    X, y = np.eye(4), [0, 0, 1, 1]
    winners = {RandomSelector(random_state=s).fit(X, y).ranking_.argmin() for s in range(30)}
    assert winners == {0, 1, 2, 3}
