"""`hypper fit`, in this process: the saved model, its one score and its page."""

import html
import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.metrics import average_precision_score, precision_score

import hypper
from hypper.cli.app import run_app
from hypper.study.cache.staleness import why_stale

OUT = "Jo's <b>study"
pytestmark = pytest.mark.usefixtures("plan_of")


@pytest.fixture
def fit(capsys):
    def call(*flags, status=0):
        with pytest.raises(SystemExit, match=str(status)):
            run_app(["fit", "orders.csv", "--target", "returned", "--out", OUT, *flags])
        return " ".join(" ".join(capsys.readouterr()).split())

    return call


def about():
    return json.loads(Path(OUT, "results/model/orders/model.json").read_bytes())["about"]


def fits():
    return {path: path.stat().st_mtime_ns for path in Path(OUT).glob("results/work/fit/*")}


def test_one_score_everywhere_and_it_holds(fit, make_orders):
    odd = {"shop": "<script>shop", "visits": "<i>visits"}
    make_orders(2000).rename(columns=odd).to_csv("orders.csv", index=False)
    printed, page = fit("--drop", "<i>visits"), Path(OUT, "results/report.html").read_text()
    facts, model = about(), hypper.load(OUT)
    (low, high), gains = facts["ap_interval"], facts["gains"]
    quote = f"{facts['ap']:.3f} (likely {low:.3f} to {high:.3f})"
    assert quote in printed
    assert quote in page
    assert isinstance(model.estimator, hypper.AutoClassifier)
    assert facts["ap"] == pytest.approx(model.estimator.expected_ap_)

    new = make_orders(20_000, seed=1).rename(columns=odd)
    truth, risk = (new["returned"] == "yes").to_numpy(), model.predict_proba(new)[:, 1]
    assert low < average_precision_score(truth, risk) < high
    found = truth[np.argsort(-risk)[: 20_000 * gains["top"] // gains["batch"]]].mean()
    promised = gains["found"][gains["checked"].index(gains["top"])]
    assert promised / gains["top"] == pytest.approx(found, abs=0.07)
    assert f"Check the top {gains['top']} and find about {promised:.0f}." in page

    assert not any(tag in page for tag in ("<script>", "<i>", "<b>"))
    assert "&lt;script&gt;shop = web" in page
    assert "visits: Left out, as you asked" in page
    command = shlex.split(html.unescape(page.partition("<pre>")[2].partition("</pre>")[0]))
    new[:500].to_csv("new.csv", index=False)
    with pytest.raises(SystemExit, match="0"):
        run_app(command[1:])
    assert len(pd.read_csv("scored.csv")) == gains["top"]


def test_a_test_file_is_scored_and_decides_nothing(fit, make_orders):
    fit()
    new, before, threshold = make_orders(1000, seed=1), fits(), about()["threshold"]
    new.to_csv("later.csv", index=False)
    assert "1,000 rows of later.csv" in fit("--test", "later.csv")
    assert (fits(), about()["threshold"]) == (before, threshold)
    model, truth = hypper.load(OUT), new["returned"] == "yes"
    expected = average_precision_score(truth, model.predict_proba(new)[:, 1])
    assert about()["ap"] == pytest.approx(expected)
    precision = precision_score(truth, model.predict(new) == "yes")
    assert about()["at_threshold"]["precision"] == pytest.approx(precision)
    old = pd.read_csv("orders.csv")
    booster = hypper.LightGBMClassifier().fit(old.drop(columns="returned"), old["returned"])
    plain = booster.predict_proba(new.drop(columns="returned"))[:, 1]
    assert about()["booster_ap"] == pytest.approx(average_precision_score(truth, plain))

    assert why_stale(Path(OUT)) is None
    new.drop(columns="returned").to_csv("later.csv", index=False)
    assert "later.csv has changed" in why_stale(Path(OUT))
    assert "no column 'returned'" in fit("--test", "later.csv", status=1)
    assert "the training file again" in fit("--test", "orders.csv", status=1)


def test_training_rows_in_a_test_file_are_not_scored(fit, make_orders):
    old, new = make_orders(), make_orders(300, seed=1)
    pd.concat([old[:100], new.assign(visits=new["visits"].mask(new.index == 0))]).to_csv(
        "later.csv"
    )
    assert "100 rows also stood in the training file" in fit("--test", "later.csv")
    assert about()["rows"] == 300
    old[:100].to_csv("later.csv", index=False)
    assert "can test nothing" in fit("--test", "later.csv", status=1)
    # With so few values, every new row has a twin by chance.
    fit("--test", "later.csv", "--drop", "amount", "--drop", "visits")
    assert about()["rows"] == 100


def test_a_precision_out_of_reach_is_refused_and_loses_no_fit(fit):
    assert "The most that they support is 0." in fit("--precision", "0.95", status=1)
    before = fits()
    assert "at least 25% of the flags" in fit("--precision", "0.25")
    assert fits() == before != {}


def customers(make_orders):
    """The label mostly belongs to the customer, and nothing else tells of it."""
    rng = np.random.default_rng(0)
    customer = rng.integers(120, size=1200)
    returned = (customer % 6 == 0) ^ (rng.random(1200) < 0.03)
    names = [f"C{number:04}" for number in customer]
    make_orders(1200).assign(customer_id=names, returned=returned).to_csv("orders.csv", index=False)


def test_new_customers_lead_and_known_ones_follow(fit, make_orders):
    customers(make_orders)
    printed = fit()
    assert "not clearly better than guessing" in printed
    assert "whose customer_id was new" in printed
    assert about()["ap"] < 0.3 < 0.6 < about()["other_rows"][0]["ap"]


def test_a_study_without_auto_scores_them_apart_too(plan_of, execute, make_orders):
    customers(make_orders)
    facts = hypper.load(execute(plan_of(samplers=["none"], save_model=True), "refit")[0]).about
    assert (facts["classifier"], facts["measured_on"]) == ("lightgbm", "new")
    assert facts["ap"] < 0.3 < 0.6 < facts["other_rows"][0]["ap"]


def test_bursts_in_the_past_do_not_pass_for_skill(fit, make_orders):
    rng = np.random.default_rng(0)
    week = rng.integers(100, size=1500)
    returned = rng.random(1500) < np.where(week % 5 == 0, 0.8, 0.03)
    ordered = pd.Timestamp("2023-01-02") + pd.to_timedelta(7 * week, "D")
    make_orders(1500).assign(ordered=ordered, returned=returned).to_csv("orders.csv", index=False)
    assert "later by ordered" in fit()
    assert about()["ap"] < 0.4


def test_several_classes(fit, make_orders):
    orders = make_orders(600)
    kind = np.where(orders["returned"] == "yes", orders["tier"], "none")
    orders.assign(returned=kind).to_csv("orders.csv", index=False)
    assert "likeliest" in fit()
    assert about()["base_rate"] == pytest.approx(1 / 4)
    assert "--positive" in fit("--precision", "0.2", status=1)


def test_a_config_of_the_users_gains_auto_and_keeps_its_edits(fit):
    fit()
    path = Path(OUT, "config.yaml")
    config = yaml.safe_load(path.read_text()) | {"classifiers": ["knn"], "save_model": False}
    config["dataset_catalogue"]["orders"]["drop"] = ["shop"]
    path.write_text(yaml.safe_dump(config))
    fit()
    assert "shop" not in about()["columns"]
    assert yaml.safe_load(path.read_text())["classifiers"] == ["auto", "knn"]


def test_a_clear_winner_replaces_auto(plan_of, execute):
    """Here auto is kept from the one column that tells: it takes each amount for a category."""
    amount = np.random.default_rng(0).random(800)
    pd.DataFrame({"amount": amount, "returned": amount * 7 % 1 > 0.8}).to_csv(
        "orders.csv", index=False
    )
    catalogue = {"auto": {"params": {"types": {"amount": "category"}}}}
    study = {"samplers": ["none"], "classifiers": ["auto", "lightgbm"], "folds": 4}
    plan = plan_of(**study, classifier_catalogue=catalogue, save_model=True)
    first, final = (hypper.load(path).about for path in execute(plan, "refit"))
    assert (first["classifier"], final["classifier"]) == ("auto", "lightgbm")
    assert final["ap"] > first["ap_interval"][1]
