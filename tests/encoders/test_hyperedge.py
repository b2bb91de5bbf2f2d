import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import cross_val_predict

import hypper
from hypper import HyperedgeEncoder


def codes(n, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({f"c{k}": rng.integers(k, size=n) for k in (3, 6, 30, 100, 400)})
    return X.astype("category").assign(amount=rng.normal(size=n)), rng


def encode(X, y, **more):
    encoder = HyperedgeEncoder(random_state=0).set_output(transform="pandas")
    return encoder, encoder.fit_transform(X, y, **more)


def test_shuffled_labels_leave_nothing_for_a_booster():
    lifts = []
    for seed in range(4):
        X, rng = codes(2000, seed)
        y = rng.random(2000) < 0.1
        encoded, booster = encode(X, y)[1], hypper.LightGBMClassifier({"n_estimators": 30})
        risk = cross_val_predict(booster, encoded, y, cv=3, method="predict_proba")[:, 1]
        lifts.append(
            [average_precision_score(y, x) / y.mean() for x in (risk, encoded["log-odds"])]
        )
    np.testing.assert_allclose(np.mean(lifts, axis=0), 1, atol=0.15)


@pytest.mark.parametrize("argument", ["groups", "times"])
def test_no_feature_knows_the_label_of_a_rows_own_group_or_time(argument):
    X, rng = codes(4000, 0)
    unit = X["c400"].astype(int)
    y = (rng.random(400) < 0.3)[unit]
    plain, blocked = (encode(X, y, **more)[1] for more in ({}, {argument: unit}))
    assert roc_auc_score(y, plain["rate of c400"]) > 0.99
    assert max(roc_auc_score(y, column.fillna(0)) for _, column in blocked.items()) < 0.6


def test_label_free_statistics_are_those_of_the_other_rows():
    X, rng = codes(1500, 0)
    y = rng.random(1500) < np.where(X["c100"].astype(int) < 20, 0.6, 0.1)
    encoder, training = encode(X, y)
    new = encoder.transform(X)
    by_one, by_two = X.groupby("c100")["amount"], X.groupby(["c100", "c3"])["amount"]
    size, both, total = by_one.transform("size"), by_two.transform("size"), by_one.transform("sum")
    for encoded, own in ((training, 1), (new, 0)):
        np.testing.assert_array_equal(encoded["size of c100"], size - own)
        share = encoded["share of c3 within c100"]
        np.testing.assert_allclose(share, (both - own) / (size - own), atol=0.02)
        mean = (total - own * X["amount"]) / (size - own)
        offset = encoded["offset of amount within c100"]
        np.testing.assert_allclose(offset, X["amount"] - mean, atol=1e-5)


def test_rates_are_shrunk_as_the_beta_prior_behind_them_asks():
    rng = np.random.default_rng(0)
    code = rng.integers(1000, size=20_000)
    y = pd.Series(rng.random(20_000) < rng.beta(2, 8, 1000)[code])
    X = pd.DataFrame({"code": pd.Categorical(code)})
    posterior = (y.groupby(code).transform("sum") + 2) / (y.groupby(code).transform("size") + 10)
    encoder, _ = encode(X, y)
    np.testing.assert_allclose(
        logit(encoder.transform(X)["rate of code"]), logit(posterior), atol=0.2
    )
    unseen = encoder.transform(pd.DataFrame({"code": [-1]}))
    assert unseen["rate of code"].item() == pytest.approx(y.mean())


def test_rows_keep_their_places_with_copies_and_zero_weights():
    X, rng = codes(300, 0)
    rows, y = rng.integers(300, size=500), rng.random(300) < 0.3
    encoded = encode(X.iloc[rows], y[rows], sample_weight=rng.integers(3, size=500))[1]
    np.testing.assert_allclose(encoded["amount"], X["amount"].iloc[rows], rtol=1e-6)


def test_rating_on_all_rows_and_training_on_few_beats_raw_rows(tmp_path):
    X, rng = codes(16_000, 0)
    effects = rng.normal(0, 1.5, (30, 6))[X["c30"].astype(int), X["c6"].astype(int)]
    y = rng.logistic(size=16_000) < effects + rng.normal(size=400)[X["c400"].astype(int)] - 4
    rated = hypper.ResampledClassifier(
        hypper.LightGBMClassifier(),
        hypper.ImportanceUnderSampler(),
        encoder=HyperedgeEncoder(),
        calibration="odds",
        random_state=0,
    )
    ours, raw = (
        model.fit(X[:10_000], y[:10_000]).predict_proba(X[10_000:])[:, 1]
        for model in (rated, hypper.LightGBMClassifier())
    )
    assert average_precision_score(y[10_000:], ours) > average_precision_score(y[10_000:], raw)
    rated.save(tmp_path / "model")
    np.testing.assert_array_equal(
        hypper.load(tmp_path / "model").predict_proba(X[10_000:])[:, 1], ours
    )
