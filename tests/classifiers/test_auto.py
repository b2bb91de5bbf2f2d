import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.metrics import average_precision_score, f1_score

import hypper
from hypper import AutoClassifier
from hypper.classifiers.auto import members
from hypper.classifiers.auto.expectation import expected_precision
from hypper.classifiers.auto.validation import _splits
from hypper.graph.examples import Examples


def claims(n, seed):
    """Return a table, labels, and the true chances behind them."""
    rng = np.random.default_rng(seed)
    agent = rng.integers(80, size=n)
    X = pd.DataFrame(
        {
            "region": rng.choice(["north", "south", "east"], n),
            "age": rng.integers(18, 80, n),
            "agent": pd.Series(agent).map("A{}".format),
            "amount": pd.Series(rng.lognormal(5, 1, n)).mask(rng.random(n) < 0.1),
            "extras": [", ".join(rng.choice(list("abcdefgh"), 2, replace=False)) for _ in agent],
        }
    )
    young_north = (X["region"] == "north") & (X["age"] < 34)
    chance = expit(-3.5 + 3.5 * young_north + np.sin(agent) + X["extras"].str.contains("a"))
    return X, np.where(rng.random(n) < chance, "fraud", "honest"), chance.to_numpy()


@pytest.fixture(scope="module")
def model():
    return AutoClassifier().fit(*claims(4000, 0)[:2])


@pytest.fixture(scope="module")
def fresh():
    return claims(10_000, 1)


def test_probabilities_and_ranking_are_near_the_true_ones(model, fresh):
    X, y, chance = fresh
    risk = model.predict_proba(X)[:, 0]
    assert np.abs(risk - chance).mean() < 0.035
    assert risk.mean() == pytest.approx(chance.mean(), abs=0.01)
    reached, best = (average_precision_score(y == "fraud", x) for x in (risk, chance))
    assert reached > 0.88 * best
    low, high = model.expected_ap_interval_
    assert low < model.expected_ap_ < high < low + 0.25
    assert model.expected_ap_ == pytest.approx(reached, abs=0.12)


def test_the_interval_of_fixed_predictions_holds_for_as_many_fresh_rows():
    rng, inside = np.random.default_rng(0), 0
    for _ in range(60):
        risk = expit(rng.normal(-2.5, 1.5, (2, 800)))
        y = rng.random((2, 800)) < risk
        proba = np.column_stack([1 - risk[0], risk[0]])
        score, (low, high) = expected_precision(y[0].astype(int), proba, 1)
        assert score == pytest.approx(average_precision_score(y[0], risk[0]))
        inside += low < average_precision_score(y[1], risk[1]) < high
        assert high - low < 0.45
    assert inside >= 52


def test_predict_flags_the_rare_class_from_the_threshold_up(model, fresh):
    X, y, _ = fresh
    risk = model.predict_proba(X)[:, 0]
    assert model.positive_class_ == "fraud"
    np.testing.assert_array_equal(model.predict(X) == "fraud", risk >= model.threshold_)
    best = max(f1_score(y == "fraud", risk >= cut) for cut in np.linspace(0.1, 0.6, 6))
    assert f1_score(y, model.predict(X), pos_label="fraud") > best - 0.02


def test_reasons_add_up_and_name_the_users_values(model, fresh):
    X = fresh[0][:200]
    lines = model.explain(X)
    totals = lines["log_odds"].groupby(level=0).sum()
    np.testing.assert_allclose(totals, logit(model.predict_proba(X)[:, 0]), atol=1e-6)
    row = X.query("region == 'north' and age < 30").index[0]
    best = lines.loc[row].nlargest(1, "log_odds").iloc[0]
    assert best["feature"] == "region and age"
    assert best["reason"].startswith("region = north and age ")


def test_unseen_and_missing_values_get_a_probability(model):
    row = {"region": "west", "age": 300, "agent": None, "amount": np.inf, "extras": "y, z"}
    X = pd.DataFrame([row, dict.fromkeys(row)])
    risk = model.predict_proba(X)[:, 0]
    assert ((risk > 0) & (risk < 0.3)).all()
    np.testing.assert_allclose(model.explain(X)["log_odds"].groupby(level=0).sum(), logit(risk))


def test_a_saved_model_scores_and_explains_the_same(model, fresh, tmp_path):
    model.save(tmp_path / "model")
    loaded, X = hypper.load(tmp_path / "model"), fresh[0][:100]
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    pd.testing.assert_frame_equal(loaded.explain(X), model.explain(X))
    assert loaded.expected_ap_interval_ == model.expected_ap_interval_


def test_threads_and_row_order_change_nothing():
    X, y, _ = claims(600, 0)
    one, two = AutoClassifier(n_jobs=1).fit(X, y), AutoClassifier(n_jobs=2).fit(X[::-1], y[::-1])
    np.testing.assert_array_equal(one.predict_proba(X), two.predict_proba(X))


def test_with_shuffled_labels_the_expected_score_is_the_base_rate():
    scores = []
    for seed in range(4):
        X, y, _ = claims(1200, seed)
        y = np.random.default_rng(seed).permutation(y)
        scores.append(AutoClassifier().fit(X, y).expected_ap_ / np.mean(y == "fraud"))
    assert np.mean(scores) == pytest.approx(1, abs=0.15)


def test_copied_rows_do_not_pass_for_skill():
    rng = np.random.default_rng(0)
    X, y = claims(600, 0)[0], rng.random(600) < 0.15
    twice = np.r_[:600, :600]
    assert AutoClassifier().fit(X.iloc[twice], y[twice]).expected_ap_ < 0.22


def test_groups_keep_a_customers_label_from_its_own_rows():
    rng = np.random.default_rng(0)
    customer = rng.integers(150, size=1200)
    X = claims(1200, 0)[0].assign(income=rng.normal(size=150)[customer])
    y = (np.arange(150) % 5 == 0)[customer]
    assert AutoClassifier().fit(X, y).expected_ap_ > 0.9
    assert AutoClassifier().fit(X, y, groups=customer).expected_ap_ < 0.35


def test_times_keep_bursts_from_passing_for_skill():
    rng = np.random.default_rng(0)
    week = rng.integers(100, size=1500)
    day = pd.Timestamp("2023-01-02") + pd.to_timedelta(7 * week, "D")
    y = rng.random(1500) < np.where(rng.permutation(100)[week] < 20, 0.8, 0.03)
    X = claims(1500, 0)[0].assign(day=day)
    assert AutoClassifier().fit(X, y).expected_ap_ > 0.6
    assert AutoClassifier().fit(X, y, times=day).expected_ap_ < 0.35


@pytest.mark.parametrize("periods", [2, 5, 300])
def test_held_out_rows_come_after_all_their_training_rows(periods):
    times = np.random.default_rng(0).integers(periods, size=500).astype(float)
    table, labels = pd.DataFrame(index=range(500)), np.arange(500) % 2
    splits = list(_splits(Examples(table, labels, 2, np.ones(500), None, times, 0)))
    assert splits
    assert all(times[training].max() < times[held_out].min() for training, held_out in splits)


def test_many_classes_with_one_that_has_a_single_row():
    rng = np.random.default_rng(0)
    X = claims(900, 0)[0]
    y = (X["region"] + np.where(X["age"] < 49, " young", " old")).where(X.index > 0, "lone")
    model = AutoClassifier().fit(X[:600], y[:600], sample_weight=rng.uniform(1, 2, 600))
    assert model.score(X[600:], y[600:]) > 0.95
    assert model.threshold_ is None
    logs = np.log(model.predict_proba(X[:20]))
    totals = model.explain(X[:20], "east old")["log_odds"].groupby(level=0).sum()
    np.testing.assert_allclose(totals, logs[:, 0] - logs[:, 1:].mean(axis=1), atol=1e-6)


def test_150_rows_suffice_for_a_strong_column():
    rng = np.random.default_rng(0)
    X = claims(1150, 0)[0]
    y = (X["region"] == "north") & (rng.random(1150) < 0.7)
    risk = AutoClassifier().fit(X[:150], y[:150]).predict_proba(X[150:])[:, 1]
    assert average_precision_score(y[150:], risk) > 0.65


def test_learning_from_a_sample_keeps_the_true_scale(monkeypatch, fresh):
    monkeypatch.setattr(members, "_MOST_ROWS", 1200)
    risk = AutoClassifier().fit(*claims(4000, 0)[:2]).predict_proba(fresh[0])[:, 0]
    assert np.abs(risk - fresh[2]).mean() < 0.04


def test_columns_of_every_type_train_save_and_explain(tmp_path):
    rng, n = np.random.default_rng(0), 300
    number = rng.normal(size=n)
    X = pd.DataFrame(
        {
            "endless": np.where(rng.random(n) < 0.1, np.inf, number),
            "huge": number * 1e300,
            "wait": pd.to_timedelta(rng.integers(99, size=n), "h"),
            "seen": pd.date_range("2020", periods=n, freq="77h", tz="Europe/Oslo"),
            "band": pd.cut(number, 4),
            "member": pd.array(rng.choice([True, False, None], n), "boolean"),
            "lists": [rng.choice(list("uvw"), rng.integers(3)).tolist() for _ in range(n)],
            "month": pd.period_range("2020-01", periods=n, freq="M"),
            "mixed": rng.choice(np.array([1, "a", 2.5], object), n),
        }
    )
    AutoClassifier().fit(X, number > 1).save(tmp_path)
    model = hypper.load(tmp_path)
    risk = model.predict_proba(X)[:, 1]
    assert average_precision_score(number > 1, risk) > 0.9
    totals = model.explain(X)["log_odds"].groupby(level=0).sum()
    np.testing.assert_allclose(totals, logit(risk), atol=1e-5)


def test_a_table_with_nothing_to_learn_gives_the_base_rate():
    X = pd.DataFrame({"id": [f"R{k}" for k in range(200)], "same": 1, "empty": np.nan})
    model = AutoClassifier().fit(X, np.arange(200) % 10 == 0)
    np.testing.assert_allclose(model.predict_proba(X)[:, 1], 0.1, atol=0.01)
    assert model.explain(X[:1])["log_odds"].sum() == pytest.approx(logit(0.1), abs=0.1)


def test_rules_are_counted_in_the_rows_given(model, fresh):
    X, y, _ = fresh
    rules = model.rules(X, y, n=2)
    assert len(rules) == 2
    rule, rows, rate = rules.iloc[0]
    low, high = map(int, re.fullmatch(r"region = north and age (\d+) to (\d+)", rule).groups())
    inside = (X["region"] == "north") & X["age"].between(low, high)
    assert (rows, rate) == (inside.sum(), np.mean(y[inside] == "fraud"))


def test_held_out_rows_are_positions_in_the_table_given():
    X, y, _ = claims(800, 0)
    weights = np.arange(800) % 4
    model = AutoClassifier().fit(X, y, sample_weight=weights)
    rows, risk = model.held_out_.rows, model.held_out_.proba[:, 0]
    assert sorted(rows) == np.flatnonzero(weights).tolist()
    score = average_precision_score(y[rows] == "fraud", risk, sample_weight=weights[rows])
    assert model.expected_ap_ == pytest.approx(score)
