import lightgbm
import numpy as np
import pandas as pd
import pytest

from hypper.selectors.boosted import GainSelector, WrapperSelector


def table_with_copy(n):
    rng = np.random.default_rng(0)
    strong, shop = rng.integers(8, size=n), rng.integers(4, size=n)
    table = pd.DataFrame(
        {"noise": rng.random(n), "strong": strong, "copy": strong, "shop": pd.Categorical(shop)}
    )
    return table, strong / 2 + 1.5 * (shop % 2) + rng.normal(size=n) > 4


def test_gains_are_those_of_default_lightgbm():
    table, y = table_with_copy(1500)
    model = lightgbm.LGBMClassifier(importance_type="gain", verbosity=-1, n_jobs=1).fit(table, y)
    assert GainSelector().fit(table, y).scores_ == pytest.approx(model.feature_importances_)


@pytest.mark.parametrize(("n", "holdouts"), [(1500, 3), (5000, 1)])
def test_wrapper_skips_a_copy_and_searches_only_as_far_as_asked(n, holdouts, monkeypatch):
    fits, train = [], lightgbm.train
    monkeypatch.setattr(lightgbm, "train", lambda *args: fits.append(1) or train(*args))
    selector = WrapperSelector(2, random_state=0).fit(*table_with_copy(n))
    assert list(selector.ranking_) == [4, 1, 3, 2]
    assert len(fits) == holdouts * (4 + 3)
