import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import cross_val_score

from hypper import CatBoostClassifier, LightGBMClassifier
from hypper.errors import UserError
from hypper.study.config.building import check_method
from hypper.tables.options import ReadOptions
from hypper.tables.reader import read_table

DEFAULTS = [LightGBMClassifier(), CatBoostClassifier({"iterations": 199, "one_hot_max_size": 32})]


def parcels(rows, positives, seed):
    """Every positive is a heavy parcel from the web shop, as are a twentieth of all rows."""
    rng = np.random.default_rng(seed)
    shop = pd.Categorical.from_codes(rng.integers(4, size=rows), ["web", "mall", "kiosk", "phone"])
    X = pd.DataFrame({"shop": shop, "kg": rng.uniform(0, 5, rows), "noise": rng.random(rows)})
    risky = np.flatnonzero((X["shop"] == "web") & (X["kg"] > 4))
    return X, X.index.isin(rng.choice(risky, positives, replace=False))


@pytest.mark.parametrize(("rows", "positives"), [(300, 8), (10_000, 20), (500_000, 20)])
def test_lightgbm_learns_at_any_rarity(rows, positives):
    model = LightGBMClassifier().fit(*parcels(rows, positives, 0))
    X, y = parcels(20_000, 500, 1)
    risk = model.predict_proba(X)[:, 1]
    assert roc_auc_score(y, risk) > 0.85
    assert 0.3 < risk.mean() * rows / positives < 2


def test_an_ordinary_table_gets_lightgbms_own_defaults():
    X, y = parcels(2000, 60, 0)
    scaled, plain = (LightGBMClassifier(scale_to_rows=on).fit(X, y) for on in (True, False))
    np.testing.assert_array_equal(scaled.predict_proba(X), plain.predict_proba(X))


@pytest.mark.parametrize("name", ["small_noisy", "small_strong"])
def test_lightgbm_finds_a_strong_column_in_160_rows(shared, name):
    table = read_table(shared / f"inputs/{name}.csv", ReadOptions(target="returned"))
    y = table.labels == table.positive
    scores = cross_val_score(DEFAULTS[0], table.features, y, cv=4, scoring="average_precision")
    assert scores.mean() > 0.7


@pytest.mark.parametrize("model", DEFAULTS)
def test_any_column_counts_and_weights_decide(model):
    days = pd.Series(pd.date_range("2024-01-01", periods=200)).repeat(2)
    X = pd.DataFrame({"a b": ["web", "web", None, None] * 100, "a_b": True, 'day, "x"': days})
    truth = X["a b"].isna().to_numpy() & (days > "2024-04-01").to_numpy()
    # Each row stands twice, once with the wrong label and almost no weight.
    y, weights = truth ^ np.tile([False, True], 200), np.tile([1, 0.01], 200)
    risk = model.fit(X, y, sample_weight=weights).predict_proba(X)[:, 1]
    assert average_precision_score(truth, risk) > 0.99


@pytest.mark.parametrize(
    ("booster", "params", "message"),
    [
        ("lightgbm", {"class_weight": "balanced"}, "ignore class_weight"),
        ("lightgbm", {"num_leafs": 3}, "Did you mean 'num_leaf"),
        ("lightgbm", {"subsample": 0.5}, "without bagging_freq"),
        ("lightgbm", {"drop_rate": 0.5}, "without boosting: dart"),
        ("lightgbm", {"early_stopping_rounds": 5}, "ignore early_stopping_rounds"),
        ("lightgbm", {"eta": 0.5, "learning_rate": 0.1}, "twice"),
        ("catboost", {"deph": 3}, "Did you mean 'depth'"),
        ("catboost", {"scale_to_rows": True}, "unknown"),
        ("catboost", {"early_stopping_rounds": 5}, "ignore early_stopping_rounds"),
    ],
)
def test_a_parameter_that_would_be_ignored_is_found_before_any_fit(booster, params, message):
    with pytest.raises(UserError, match=message):
        check_method({"estimator": booster, "params": params}, "classifier")


@pytest.mark.parametrize(
    "change",
    [{"random_state": 5}, {"reg_lambda": 50}, {"min_child_samples": 60}, {"n_estimators": 3}],
)
def test_an_alias_beats_our_own_value(change):
    X, y = parcels(500, 12, 0)
    base = {"subsample": 0.5, "subsample_freq": 1}
    plain, changed = (
        LightGBMClassifier(p, random_state=0).fit(X, y) for p in (base, base | change)
    )
    assert np.abs(plain.predict_proba(X) - changed.predict_proba(X)).max() > 0.01
