import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import hypper
from hypper.errors import UserError
from hypper.study.config.building import check_savable


@pytest.mark.parametrize(
    ("classifier", "methods"),
    [
        ("lightgbm", {"samplers": ["hypper"]}),
        ("lightgbm", {"samplers": ["smote_enn"]}),
        ("lightgbm", {"samplers": [], "selectors": ["forward"]}),
        ("catboost", {"samplers": ["importance_bagged"]}),
    ],
)
def test_a_saved_model_gives_true_risks(plan_of, execute, make_orders, classifier, methods):
    make_orders(2400).to_csv("orders.csv", index=False)
    plan = plan_of(classifiers=[classifier], save_model=True, folds=4, **methods)
    model = hypper.load(execute(plan, "refit")[0])
    new = make_orders(5000, seed=1)
    risk = model.predict_proba(new)[:, 1]
    assert model.classes_.tolist() == ["no", "yes"]
    assert risk.mean() == pytest.approx((new["returned"] == "yes").mean(), rel=0.12)
    assert risk[new["shop"] == "web"].mean() > 2 * risk[new["shop"] != "web"].mean()
    assert set(model.predict(new)) == {"no", "yes"}


@pytest.mark.parametrize(
    "entry",
    [
        {"estimator": "hypper:ImportanceUnderSampler", "bags": 2},
        {"estimator": "hypper:MixedSMOTE"},
        {
            "estimator": "hypper:ImportanceUnderSampler",
            "encoder": {"estimator": "hypper.encoders.one_hot:OneHot"},
        },
    ],
)
def test_the_saved_recipe_fits_again_to_the_same_model(plan_of, execute, tmp_path, entry):
    plan = plan_of(samplers=["own"], sampler_catalogue={"own": entry}, save_model=True)
    hypper.load(execute(plan, "refit")[0]).save(tmp_path / "copy")
    model, table = hypper.load(tmp_path / "copy"), pd.read_csv("orders.csv")
    again = clone(model).fit(table, table["returned"])
    assert isinstance(model.estimator, hypper.ResampledClassifier)
    np.testing.assert_array_equal(again.predict_proba(table), model.predict_proba(table))


def test_a_sampler_of_another_library_does_not_stop_the_saving(plan_of, execute):
    model = hypper.load(execute(plan_of(samplers=["near_miss"], save_model=True), "refit")[0])
    table = pd.read_csv("orders.csv")
    assert np.ptp(model.predict_proba(table)[:, 1]) > 0
    with pytest.raises(UserError, match="NearMiss"):
        model.fit(table, table["returned"])


def test_the_best_savable_classifier_is_saved_whatever_its_name(plan_of, execute):
    catalogue = {
        "lightgbm": {"params": {"min_data_in_leaf": 500}},
        "deep": {"estimator": "lightgbm", "params": {"num_leaves": 2}},
        "bayes": {"estimator": "sklearn.linear_model:LogisticRegression"},
    }
    plan = plan_of(
        samplers=["none"],
        classifiers=list(catalogue),
        classifier_catalogue=catalogue,
        save_model=True,
    )
    assert hypper.load(execute(plan, "refit")[0]).about["classifier"] == "deep"
    with pytest.raises(UserError, match="save_model"):
        check_savable([catalogue["bayes"]])


def test_a_frame_is_read_as_the_training_file_was(plan_of, execute, make_orders):
    orders = make_orders()
    tiers = orders["tier"].map({"gold": "None", "silver": "Full", "bronze": "Part"})
    codes = orders["shop"].map({"web": "007", "mall": "012", "kiosk": "120", "phone": "045"})
    returned = (orders["returned"] == "no").astype(int)
    orders.assign(shop=codes, tier=tiers, returned=returned).to_csv("orders.csv", index=False)
    model = hypper.load(execute(plan_of(samplers=["none"], save_model=True), "refit")[0])
    expected = model.predict_proba(pd.read_csv("orders.csv", dtype=str, keep_default_na=False))
    table = pd.read_csv("orders.csv", keep_default_na=False)
    respelt = table.assign(tier=table["tier"].str.upper(), shop=table["shop"] * 1.0).iloc[:, ::-1]
    np.testing.assert_array_equal(model.predict_proba(respelt), expected)
    assert model.classes_.tolist() == [1, 0]
    np.testing.assert_array_equal(model.predict(table) == 0, expected[:, 1] >= model.threshold_)
    with pytest.raises(UserError, match="keep_default_na"):
        model.predict(pd.read_csv("orders.csv"))
