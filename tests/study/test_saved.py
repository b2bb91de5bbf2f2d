import json
from pathlib import Path

import numpy as np
import pytest

from hypper.errors import UserError
from hypper.evaluation.thresholds import choose_threshold
from hypper.study.saved import SavedModel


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
    model = SavedModel.load(Path(execute(plan, "refit")[0]))
    new = make_orders(5000, seed=1)
    risk = model.predict_proba(new)[:, 1]
    assert model.classes == ["no", "yes"]
    assert risk.mean() == pytest.approx((new["returned"] == "yes").mean(), rel=0.12)
    assert risk[new["shop"] == "web"].mean() > 2 * risk[new["shop"] != "web"].mean()
    assert set(model.decide(model.predict_proba(new))) == {"no", "yes"}


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "model.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(UserError, match="format version 2"):
        SavedModel.load(tmp_path)


# Flagging the first 1 to 6 rows gives F1 .5, .4, .67, .57, .5, .67 and precision 1, .5, .67, .5...
TRUTH, RISK = np.array([1, 0, 1, 0, 0, 1, 0]) == 1, np.array([0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1])


@pytest.mark.parametrize(
    ("precision", "miss_cost", "threshold"),
    [(None, None, 0.45), (0.9, None, 0.65), (0.5, None, 0.15), (None, 0.5, 0.65), (None, 3, 0.15)],
)
def test_thresholds_on_paper(precision, miss_cost, threshold):
    chosen = choose_threshold(TRUTH, RISK, precision, miss_cost)
    assert chosen["threshold"] == pytest.approx(threshold)


def test_a_precision_out_of_reach():
    with pytest.raises(UserError, match=r"the best is 0\.600"):
        choose_threshold(~TRUTH, RISK, 0.9, None)
