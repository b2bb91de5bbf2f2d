from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import hypper
from hypper.classifiers.calibration import Calibration
from hypper.saved.model import StudyModel
from hypper.saved.reasons import break_down, contrast, strongest
from hypper.tables.options import ReadOptions
from hypper.tables.reader import read_table

OLD = Path(__file__).with_name("format1")


@pytest.mark.parametrize("target", ["returned", "tier"])
@pytest.mark.parametrize(
    "estimator",
    [
        hypper.HypperClassifier(),
        hypper.LightGBMClassifier({"num_iterations": 9}),
        hypper.CatBoostClassifier({"iterations": 9}),
    ],
)
def test_lines_add_up_to_the_log_odds_of_the_users_label(tmp_path, make_orders, estimator, target):
    (orders := make_orders()).to_csv(tmp_path / "orders.csv", index=False)
    table = read_table(tmp_path / "orders.csv", ReadOptions(target=target))
    classes, new = list(table.labels.cat.categories), orders[:5].set_axis(list("edcba"))
    estimator.fit(table.features, table.labels.cat.codes)
    weights, calibration = contrast(len(classes), 0), Calibration(0.7, [0.2, 0, -1][: len(classes)])
    raw = break_down(estimator, table.features[:5], 0)["log_odds"].groupby(level=0).sum()
    expected = np.log(estimator.predict_proba(table.features[:5])) @ weights
    np.testing.assert_allclose(raw, expected, atol=1e-5)
    model = StudyModel(estimator, table.schema, classes, calibration)
    lines = model.explain(new, label=classes[0])
    sums = lines["log_odds"].groupby(level=0, sort=False).sum()
    np.testing.assert_allclose(sums[new.index], np.log(model.predict_proba(new)) @ weights)
    assert np.ptp(lines["log_odds"][lines["feature"] == "(base)"]) < 1e-5


@pytest.mark.parametrize("name", ["lightgbm_bags", "catboost_bags"])
def test_a_bagged_model_of_format_1_explains_itself(name):
    model, new = hypper.load(OLD / name), pd.read_csv(OLD / "new.csv")
    risk = pd.read_csv(OLD / f"{name}.csv")["probability"]
    sums = model.explain(new)["log_odds"].groupby(level=0).sum()
    np.testing.assert_allclose(sums, np.log(risk / (1 - risk)), atol=1e-8)
    assert model.expected_ap_ == model.about["test_ap"]
    assert np.isnan(model.expected_ap_interval_).all()


def test_the_strongest_reasons_on_paper():
    names = ["(base)", "region", "age", "age band", "region and age"]
    log_odds = [[9, 1.0, 0.2, 0.3, 0.5], [9, 1.0, 0.2, 0.3, 0.1], [9, -1, 0.4, -0.3, 0.5]]
    lines = pd.DataFrame(
        {"feature": names * 3, "reason": names * 3, "log_odds": np.ravel(log_odds)},
        index=np.repeat(range(3), 5),
    )
    assert strongest(lines, names[1:4], 3).tolist() == [
        ["region and age", "age band", ""],
        ["region", "age band", "age"],
        ["age", "", ""],
    ]
