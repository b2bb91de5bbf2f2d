import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.metrics import log_loss
from sklearn.naive_bayes import CategoricalNB

from hypper import HypperClassifier
from hypper.graph import additive as module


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
    monkeypatch.setattr(module, "_MOST_CELLS", 6000)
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
    assert lines.loc["r", "reason"].tolist()[1:] == ["shop = 0", "tier is missing"]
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


def test_smoothing_follows_a_trend_better_than_separate_bins():
    rng = np.random.default_rng(0)
    X = rng.uniform(-2, 2, (600, 1))
    chance = expit(1.5 * X[:, 0] - 1)
    y = rng.random(600) < chance
    separate, smooth = (
        np.abs(HypperClassifier(order_weight=w).fit(X, y).predict_proba(X)[:, 1] - chance).mean()
        for w in (0, 1)
    )
    assert smooth < 0.04 < separate


@pytest.mark.parametrize("n_classes", [2, 3])
def test_an_intersection_without_main_effects_is_found_among_noise(n_classes):
    rng = np.random.default_rng(n_classes)
    X = pd.DataFrame(rng.integers(6, size=(3000, 20))).add_prefix("c").astype("category")
    y = (X["c3"].astype(int) + X["c11"].astype(int)) % n_classes
    y = y.where(rng.random(3000) < 0.8, rng.integers(n_classes, size=3000))
    model = HypperClassifier().fit(X[:2000], y[:2000])
    assert model.intersections_[0] == "c3 and c11"
    assert model.score(X[2000:], y[2000:]) > 0.83
    assert set(np.argsort(model.feature_weights_)[-2:]) == {3, 11}


def test_noise_seldom_yields_an_intersection():
    def noise(seed):
        rng = np.random.default_rng(seed)
        X = pd.DataFrame({f"c{k}": rng.integers(k, size=1000) for k in (2, 3, 5, 8, 20, 60, 200)})
        return X.astype("category"), rng.random(1000) < 0.15

    assert sum(bool(HypperClassifier().fit(*noise(seed)).intersections_) for seed in range(30)) <= 4


def test_hundreds_of_noise_columns_cost_little():
    X, y, _ = additive(1000, 0)
    new_X, new_y, chance = additive(3000, 1)
    noise = pd.DataFrame(np.random.default_rng(2).integers(3, size=(3000, 400)), dtype="category")
    noise = noise.add_prefix("noise")
    risk = HypperClassifier().fit(X.join(noise), y).predict_proba(new_X.join(noise))
    assert log_loss(new_y, risk) < log_loss(new_y, chance) + 0.015


def test_the_gap_between_two_prices_is_found():
    rng = np.random.default_rng(0)
    price = rng.uniform(1000, 9000, 3000)
    X = pd.DataFrame({"cost": price + rng.normal(0, 50, 3000), "price": price})
    model = HypperClassifier().fit(X[:2000], (X["cost"] > price + 50)[:2000])
    assert model.intersections_[0] == "cost minus price"
    assert model.score(X[2000:], (X["cost"] > price + 50)[2000:]) > 0.98


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        (lambda X: X["booked"].dt.day_of_week == 5, "weekday of booked = Saturday"),
        (lambda X: X["booked"].dt.hour == 3, "hour of booked = 3"),
        (lambda X: X["due"] - X["booked"] == pd.Timedelta(days=9), "days from booked to due = 9"),
    ],
)
def test_dates_give_their_weekday_hour_and_differences(rule, reason):
    rng = np.random.default_rng(0)
    booked = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(500_000, size=2000), "min")
    X = pd.DataFrame(
        {"booked": booked, "due": booked + pd.to_timedelta(rng.integers(10, size=2000), "D")}
    )
    model, new = HypperClassifier().fit(X[:1500], rule(X)[:1500]), X[1500:]
    assert model.score(new, rule(new)) > 0.99
    assert model.explain(new[rule(new)][:1]).nlargest(1, "log_odds")["reason"].item() == reason


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%Y-%m-%dT%H:%MZ", "%d/%m/%Y", "%m/%d/%Y", "%B %d, %Y"]
)
def test_dates_as_text_are_read_in_the_format_of_training(form):
    days = pd.Series(pd.date_range("2024-01-01", periods=500), name="day")
    X, y = days.dt.strftime(form).to_frame(), days.dt.day_of_week == 2
    model = HypperClassifier().fit(X[:400], y[:400], times=X["day"][:400])
    assert model.score(X[400:], y[400:]) == 1
    np.testing.assert_array_equal(
        model.predict_proba(X[430:431]), model.predict_proba(days[430:431].to_frame())
    )
    with pytest.raises(ValueError, match="'day' holds 'soon'"):
        model.predict(pd.DataFrame({"day": ["soon"]}))


def test_text_that_may_be_either_of_two_dates_stays_a_category():
    X = pd.DataFrame({"day": ["01/02/2024", "03/04/2024"] * 50})
    model = HypperClassifier().fit(X, X["day"] == "01/02/2024")
    assert model.explain(pd.DataFrame({"day": ["soon"]}))["log_odds"].iloc[1] == 0


@pytest.mark.parametrize("joined", [", ".join, "|".join, " ".join, list])
def test_one_tag_or_word_is_learned_from_cells_that_never_repeat(joined):
    rng = np.random.default_rng(0)
    lists = [rng.choice([f"Word{k}" for k in range(40)], 6, replace=False) for _ in range(900)]
    X = pd.DataFrame({"about": [joined(words.tolist()) for words in lists]})
    y = np.array(["Word7" in words for words in lists])
    model = HypperClassifier().fit(X[:600], y[:600])
    assert model.score(X[600:], y[600:]) > 0.97
    assert model.explain(X[y][-1:])["reason"].iloc[1].startswith("about has Word7")
    opaque = HypperClassifier(types={"about": "category"}).fit(X[:600], y[:600])
    assert np.ptp(opaque.predict_proba(X[600:])[:, 1]) == 0


def test_weights_set_the_rates():
    X = pd.DataFrame({"shop": ["web", "mall"] * 1000})
    y = np.arange(2000) % 8 < 2
    weights = np.where(y & (X["shop"] == "web"), 3, 1)
    model = HypperClassifier().fit(X, y, sample_weight=weights)
    np.testing.assert_allclose(model.predict_proba(X[:2])[:, 1], [0.5, 0.25], atol=0.01)


def test_mistakes_in_types_are_named():
    X, y, _ = additive(100, 0)
    with pytest.raises(ValueError, match="Did you mean 'shop'"):
        HypperClassifier(types={"shops": "tags"}).fit(X, y)
    with pytest.raises(ValueError, match="unknown type 'tag'"):
        HypperClassifier(types={"shop": "tag"}).fit(X, y)


def test_noise_gives_no_rules():
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame(rng.integers(300, size=(4000, 6)), dtype="category"), rng.random(4000) < 0.1
    assert HypperClassifier().fit(X, y).rules(X, y).empty
