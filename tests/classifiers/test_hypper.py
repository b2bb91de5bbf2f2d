import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.metrics import log_loss
from sklearn.naive_bayes import CategoricalNB

from hypper import HypperClassifier
from hypper.classifiers import hypper as module


def additive(n, seed):
    """Return a table, labels, and the true chances behind them."""
    rng = np.random.default_rng(seed)
    shop, tier = rng.integers(4, size=n), rng.integers(3, size=n)
    chance = expit(np.array([-3, -2, -1, 0.5])[shop] + np.array([-1, 0, 0.5])[tier])
    X = pd.DataFrame({"shop": shop, "tier": tier}).astype("category")
    return X, (rng.random(n) < chance).astype(int), chance


def test_probabilities_approach_the_true_ones():
    X, y, chance = additive(20_000, 0)
    assert np.abs(HypperClassifier().fit(X, y).predict_proba(X)[:, 1] - chance).mean() < 0.01


def test_weights_fitted_on_a_thinned_table_keep_the_base_rate(monkeypatch):
    monkeypatch.setattr(module, "_RATINGS_FITTED", 1)
    X, y, chance = additive(20_000, 0)
    assert np.abs(HypperClassifier().fit(X, y).predict_proba(X)[:, 1] - chance).mean() < 0.025


def test_repeated_features_are_not_counted_twice_as_in_naive_bayes():
    (X, y, _), (new_X, new_y, chance) = additive(3_000, 0), additive(3_000, 1)
    X, new_X = (table.assign(b=table.shop, c=table.shop, d=table.shop) for table in (X, new_X))
    ours, bayes = (
        log_loss(new_y, model.fit(X, y).predict_proba(new_X))
        for model in (HypperClassifier(), CategoricalNB())
    )
    assert ours < log_loss(new_y, chance) + 0.01 < bayes - 0.1


def test_an_identifier_changes_nothing():
    X, y, _ = additive(1_000, 0)
    with_id = X.assign(id=X.index.astype(str))
    np.testing.assert_allclose(
        HypperClassifier().fit(with_id, y).predict_proba(with_id),
        HypperClassifier().fit(X, y).predict_proba(X),
        atol=2e-3,
    )


def test_the_breakdown_adds_up_and_an_unseen_value_adds_nothing():
    X, y, _ = additive(1_000, 0)
    model = HypperClassifier().fit(X, y)
    rows = pd.DataFrame({"shop": [3, 99, 0], "tier": [2, 0, None]}, index=list("pqr"))
    lines = model.explain(rows)
    totals = lines["log_odds"].groupby(level=0).sum()
    np.testing.assert_allclose(totals, logit(model.predict_proba(rows)[:, 1]))
    assert lines.loc["q", "feature"].tolist() == ["(base)", "shop", "tier"]
    assert lines.loc["q", "value"].tolist()[1:] == [99, 0]
    assert lines["log_odds"].iloc[[4, 8]].tolist() == [0, 0]
    assert lines["log_odds"].iloc[1] > 0 > lines["log_odds"].iloc[7]
    np.testing.assert_allclose(model.explain(rows, label=0)["log_odds"], -lines["log_odds"])
    with pytest.raises(ValueError, match="label must be one of"):
        model.explain(rows, label="yes")


def test_three_classes_from_a_date_and_a_missing_value():
    day = pd.Series(pd.date_range("2024-01-01", periods=300))
    y = np.repeat(["early", "late", "unknown"], 100)
    X = pd.DataFrame({"day": day.mask(y == "unknown")})
    model = HypperClassifier().fit(X, y)
    rows = pd.DataFrame({"day": pd.to_datetime(["2020-01-01", "2030-01-01", None])})
    assert model.predict(rows).tolist() == ["early", "late", "unknown"]
    logs = np.log(model.predict_proba(rows))
    totals = model.explain(rows, "late")["log_odds"].groupby(level=0).sum()
    np.testing.assert_allclose(totals, logs[:, 1] - logs[:, [0, 2]].mean(axis=1))


def test_neighbouring_bins_speak_for_a_value_seen_once():
    X = np.arange(200.0)[:, None]
    y = X[:, 0] >= 150
    plain, ordered = (
        HypperClassifier(bins=None, order_weight=weight).fit(X, y).predict_proba([[175.0]])[0, 1]
        for weight in (0, 1)
    )
    assert plain == pytest.approx(0.25, abs=0.01)
    assert ordered > 0.9
