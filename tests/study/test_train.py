import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from catboost import CatBoostClassifier
from lightgbm import LGBMClassifier
from sklearn import metrics
from sklearn.preprocessing import TargetEncoder

import hypper
from hypper.evaluation.metrics import METRICS, precision_among
from hypper.evaluation.splits import TEST, TRAIN
from hypper.study.cache import store
from hypper.study.config.building import resolve, seed_of

LIBRARY_DEFAULTS = {"lightgbm": {"params": {}}, "catboost": {"params": {"iterations": 10}}}


@pytest.mark.parametrize("classifier", ["lightgbm", "catboost"])
def test_doing_nothing_is_the_plain_booster(plan_of, execute, make_orders, classifier):
    orders = make_orders(2000)
    orders.to_csv("orders.csv", index=False)
    plan = plan_of(
        samplers=["none"], classifiers=[classifier], classifier_catalogue=LIBRARY_DEFAULTS
    )
    path = execute(plan, "train")[0]
    roles = store.load(execute(plan, "folds")[0])[0]
    X, y = orders.drop(columns="returned"), orders["returned"] == "yes"
    for name in ("shop", "tier"):
        X[name] = X[name].astype("category").cat.codes.astype(int).astype("category")
    seed = plan.jobs["train", f"orders/none/{classifier}/repeat0"].tasks[path].settings["seed"]
    quiet = {"verbose": False, "allow_writing_files": False, "cat_features": ["shop", "tier"]}
    peer = {
        "lightgbm": LGBMClassifier(verbose=-1, n_jobs=1),
        "catboost": CatBoostClassifier(10, random_seed=seed, thread_count=1, **quiet),
    }[classifier].fit(X[roles == TRAIN], y[roles == TRAIN].astype(int))
    expected = peer.predict_proba(X[roles == TEST])[:, 1:]
    assert store.load(path)["test"] == pytest.approx(expected, abs=1e-9)


TARGET_ENCODER = {"estimator": "sklearn.preprocessing:TargetEncoder"}


@pytest.mark.filterwarnings("ignore:`TargetEncoder.shuffle`")
@pytest.mark.parametrize("classifier", ["lightgbm", "catboost"])
@pytest.mark.parametrize(
    "entry",
    [
        {"estimator": "hypper:ImportanceUnderSampler", "bags": 2},
        {"estimator": "hypper:MixedSMOTE"},
        {"estimator": "imblearn.over_sampling:SMOTE"},
        {"estimator": "hypper:ImportanceUnderSampler", "encoder": TARGET_ENCODER},
    ],
)
def test_python_and_the_pipeline_give_the_same_probabilities(plan_of, execute, classifier, entry):
    plan = plan_of(samplers=["own"], sampler_catalogue={"own": entry}, classifiers=[classifier])
    path, roles = execute(plan, "train")[0], store.load(execute(plan, "folds")[0])[0]
    seed, own_seed = (seed_of(0, "orders", 0, 0, name) for name in ("own", classifier))
    X = pd.read_csv("orders.csv")
    y = X.pop("returned")
    booster = {
        "lightgbm": hypper.LightGBMClassifier(random_state=own_seed),
        "catboost": hypper.CatBoostClassifier({"iterations": 10}, random_state=own_seed),
    }[classifier]
    sampler, bags = resolve(entry["estimator"]), range(entry.get("bags", 1))
    encoder = TargetEncoder(random_state=seed)
    model = hypper.ResampledClassifier(
        booster,
        [sampler(random_state=seed_of(seed, {}, bag)) for bag in bags],
        encoder=encoder if "encoder" in entry else None,
        sampler_input="numbers" if "imblearn" in entry["estimator"] else "table",
        calibration="rate",
    ).fit(X[roles == TRAIN], y[roles == TRAIN])
    expected = model.predict_proba(X[roles == TEST])[:, 1:]
    assert store.load(path)["test"] == pytest.approx(expected, abs=1e-12)


# Of the first fold, as release 888c41c scored it: AP, Brier score and validation AP.
PAPER_ON_GERMAN = {
    ("resampling", "none"): (0.53279336, 0.19221385, 0.4990599),
    ("resampling", "enn"): (0.65311463, 0.15806497, 0.52587883),
    ("resampling", "tomek"): (0.53291864, 0.19498265, 0.49875681),
    ("resampling", "hypper"): (0.57281741, 0.18190135, 0.51682601),
    ("resampling", "random_under"): (0.65678245, 0.15379844, 0.50232507),
    ("selection", "none"): (0.53279336, 0.19221385, 0.4990599),
    ("selection", "hypper_0.5"): (0.50192187, 0.19614682, 0.50026798),
    ("selection", "random_0.5"): (0.53311249, 0.20327076, 0.47038144),
}


def test_the_papers_protocol_keeps_its_scores(scores_of, shared):
    paper = yaml.safe_load((Path(__file__).parents[2] / "config/paper.yaml").read_text("utf-8"))
    one_fold = {"repeats": 1, "folds_run": 1, "sizes": [0], "betas": [0.5]}
    part = {"datasets": ["german"], "classifiers": ["lightgbm"], "dataset_catalogue": {}}
    part |= {"selectors": ["none", "random", "hypper"], "mirror": str(shared / "datasets")}
    scores = scores_of(**paper | one_fold | part).set_index(["scenario", "method"])
    found = scores.loc[list(PAPER_ON_GERMAN), ["ap", "brier", "validation_ap"]]
    np.testing.assert_allclose(found, list(PAPER_ON_GERMAN.values()), atol=1e-7)


def test_a_classifier_is_offered_threads_types_and_groups(plan_of, execute, make_orders):
    Path("spy.py").write_text(
        "from sklearn.dummy import DummyClassifier\n"
        "seen = []\n"
        "class Spy(DummyClassifier):\n"
        "    def __init__(self, n_jobs=-1, types=None):\n"
        "        super().__init__()\n"
        "        self.n_jobs, self.types = n_jobs, types\n"
        "    def fit(self, X, y, groups=None):\n"
        "        seen.append((self.n_jobs, self.types, (groups == X['visits']).all()))\n"
        "        return super().fit(X, y)\n"
    )
    visits = np.arange(400) % 10
    make_orders().assign(visits=visits, customer=visits).to_csv("orders.csv", index=False)
    plan = plan_of(
        dataset_catalogue={
            "orders": {"path": "orders.csv", "target": "returned", "group": "customer"}
        },
        classifiers=["spy"],
        classifier_catalogue={"spy": {"estimator": "spy.py:Spy", "input": "table"}},
    )
    (path,) = execute(plan, "preprocess")
    table = store.load(path)
    table["schema"]["columns"][0]["kind"] = "tags"
    store.save(path, table)
    execute(plan, "train")
    assert resolve("spy.py:seen") == [(1, {"shop": "tags"}, True)] * 4


@pytest.mark.parametrize("classes", [2, 4])
def test_metrics_match_scikit_learn(classes):
    rng = np.random.default_rng(classes)
    labels = rng.integers(classes, size=300)
    odds = rng.integers(1, 6, (300, classes)) + np.eye(classes)[labels]
    proba = odds / odds.sum(axis=1, keepdims=True)
    risk = proba[:, 1] if classes == 2 else proba
    expected = {
        "ap": metrics.average_precision_score(labels, risk),
        "auroc": metrics.roc_auc_score(labels, risk, multi_class="ovr"),
        "brier": metrics.brier_score_loss(labels, risk),
        "log_loss": metrics.log_loss(labels, proba),
    }
    assert {name: METRICS[name](labels, proba) for name in expected} == pytest.approx(expected)


def test_further_metrics_on_paper():
    labels, risk = np.array([1, 0, 1] + [0] * 7), np.linspace(0.9, 0, 10)
    proba = np.column_stack([1 - risk, risk])
    assert METRICS["best_f1"](labels, proba) == pytest.approx(0.8)
    assert METRICS["top_decile_lift"](labels, proba) == pytest.approx(5)


def test_sizes_and_betas_are_the_papers(scores_of, make_orders):
    labels = ["yes"] * 40 + ["no"] * 360
    make_orders().assign(returned=labels).to_csv("orders.csv", index=False)
    scores = scores_of(sizes=[0, 0.25, 1], selectors=["hypper"], betas=[0.15, 0.3])
    first = scores[scores["fold"] == 0].set_index("method")
    sizes = {"random_under": 40, "random_under_0.25": 40 + 45, "random_under_1": 200, "none": 200}
    assert first["rows_kept"][list(sizes)].to_dict() == sizes
    assert first["features_kept"][["hypper_0.15", "hypper_0.3"]].tolist() == [1, 2]


def test_catboost_tries_the_settings_that_lightgbm_liked(plan_of, execute):
    paths = execute(plan_of(samplers=["hypper"], classifiers=["catboost"]), "train")
    scout, booster = (
        store.load(next(path for path in paths if f"{name}/repeat0-fold1" in path))
        for name in ("lightgbm", "catboost")
    )
    assert [len(half) for half in scout["tried"]] == [3, 3]
    for liked, tried in zip(scout["tried"], booster["tried"], strict=True):
        assert set(tried) == set(sorted(liked, key=liked.get)[1:])
    on_validation = booster["tried"][0]
    assert json.dumps(booster["setting"]) == max(on_validation, key=on_validation.get)


def test_copies_become_weights(plan_of, execute):
    (bag,) = store.load(execute(plan_of(samplers=["random_over"]), "resample")[0])["candidates"][0][
        "bags"
    ]
    assert len(bag["weights"]) == np.unpackbits(bag["kept"]).sum() == 200
    assert bag["weights"].max() > 1
    assert bag["synthetic"] is None


def test_probabilities_return_to_the_true_scale(plan_of, execute, make_orders):
    orders = make_orders(6000)
    orders.to_csv("orders.csv", index=False)
    gentle = {"lightgbm": {"params": {"num_leaves": 4}}}
    plan = plan_of(
        samplers=["random_under", "class_weight", "hypper", "smote_enn"],
        sampler_catalogue={"hypper": {"grid": {"alpha": [0]}}},
        classifier_catalogue=gentle,
    )
    risks = [store.load(path)["test"].mean() for path in execute(plan, "train")]
    assert risks == pytest.approx([(orders["returned"] == "yes").mean()] * 8, rel=0.12)


def test_the_default_lightgbm_learns_from_a_small_table(scores_of):
    grade = np.resize(list("abcdef"), 120)
    returned = (grade == "b") ^ (np.arange(120) % 41 == 0)
    table = pd.DataFrame({"grade": grade, "returned": returned.astype(int)})
    table.to_csv("orders.csv", index=False)
    assert scores_of(folds=4).groupby("method")["ap"].mean().min() > 0.7
    stock = scores_of(folds=4, classifier_catalogue=LIBRARY_DEFAULTS)
    assert stock["problem"].str.contains("same risk").all()


def test_the_default_catboost_tells_low_rates_apart(scores_of):
    """Car Evaluation has no noise, but no single value of it is more than about 12% good."""
    scores = scores_of(
        datasets=["car_good"], samplers=["none"], classifiers=["catboost"], classifier_catalogue={}
    )
    assert scores["ap"].mean() > 0.6


def test_a_skipped_method_has_a_reason_and_no_score(scores_of):
    scores = scores_of(samplers=["tomek"], sampler_catalogue={"tomek": {"max_rows": 100}})
    assert scores["ap"].isna().all()
    assert set(scores["problem"]) == {
        "skipped: 200 training rows are more than its max_rows of 100"
    }


def test_several_classes(scores_of, make_orders):
    orders = make_orders(600)
    kind = np.where(orders["returned"] == "yes", orders["tier"], "none")
    orders.assign(returned=kind).to_csv("orders.csv", index=False)
    scores = scores_of(
        samplers=["none", "scut", "hypper", "importance"],
        selectors=["forward"],
        classifiers=["lightgbm", "catboost", "hypper"],
    )
    assert scores.groupby("method")["ap"].mean().min() > 0.3  # Chance is 0.25.


def test_jaccard_samplers_on_categories(scores_of, make_orders):
    make_orders().drop(columns=["amount", "visits"]).to_csv("orders.csv", index=False)
    scores = scores_of(samplers=["tomek_jaccard", "enn_jaccard", "smote_jaccard"])
    assert scores.groupby("method")["ap"].mean().min() > 0.25


@pytest.mark.parametrize("classifier", ["lightgbm", "catboost"])
def test_an_identifier_or_a_constant_alone_is_reported(scores_of, make_orders, classifier):
    labels, entry = make_orders()[["returned"]], {"path": "orders.csv", "target": "returned"}
    for column in ([f"A{i}" for i in range(400)], "same"):
        labels.assign(only=column).to_csv("orders.csv", index=False)
        catalogue = {"orders": entry | {"keep": ["only"]}}
        scores = scores_of(classifiers=[classifier], dataset_catalogue=catalogue)
        assert scores["problem"].str.contains("same risk|no feature that varies").all()


def test_tomek_and_enn_run_in_one_process(plan_of):
    jobs = plan_of(samplers=["tomek", "enn"]).jobs
    assert [name for rule, name in jobs if rule == "resample"] == ["orders/neighbours/repeat0"]


def test_methods_from_other_libraries(scores_of):
    Path("own_samplers.py").write_text(
        "class EveryOther:\n    def fit_resample(self, X, y):\n        return X[::2], y[::2]\n"
    )
    forest = {"import": "sklearn.ensemble:ExtraTreesClassifier", "params": {"n_estimators": 5}}
    scores = scores_of(
        samplers=["borderline", "numbers", "table"],
        selectors=["from_model"],
        classifiers=["lightgbm", "knn"],
        sampler_catalogue={
            "borderline": {
                "estimator": "imblearn.over_sampling.BorderlineSMOTE",
                "grid": {"k_neighbors": [2, 3]},
            },
            "numbers": {"estimator": "own_samplers.py:EveryOther"},
            "table": {"estimator": "own_samplers:EveryOther", "input": "table"},
        },
        selector_catalogue={
            "from_model": {
                "estimator": "sklearn.feature_selection:SelectFromModel",
                "params": {"estimator": forest},
            }
        },
    ).set_index("method")
    assert scores["ap"].notna().all()
    assert scores.loc["borderline", "rows_kept"].min() > 250
    assert set(scores.loc["numbers", "rows_kept"]) == {100}
    assert scores.loc["numbers", "ap"].tolist() == scores.loc["table", "ap"].tolist()
    assert all("amount" in kept for kept in scores.loc["from_model_0.5", "features"])


def test_the_manuals_added_methods(scores_of):
    page = (Path(__file__).parents[2] / "docs/adding-a-method.md").read_text("utf-8")
    config, code = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    Path("newest.py").write_text(code)
    scores = scores_of(**yaml.safe_load(config))
    assert set(scores["method"]) == {"none", "borderline", "newest", "l1_0.5"}
    assert scores.groupby(["classifier", "method"])["ap"].mean().min() > 0.2


def test_both_halves_are_scored_unless_the_config_says_no(scores_of):
    both, one = (scores_of(samplers=["hypper"], both_halves=each) for each in (True, False))
    assert (set(both["n_test"]), set(one["n_test"])) == ({200}, {100})
    assert both["test_half_ap"].tolist() == one["ap"].tolist() != both["ap"].tolist()


def test_a_lone_positive_is_ranked_among_all_of_its_repeat():
    def fold(codes, risk):
        return np.array(codes), np.column_stack([1 - np.array(risk), risk])

    lucky, other = fold([1, 0], [0.5, 0.1]), fold([0, 0, 1], [0.9, 0.8, 0.7])
    assert precision_among(lucky, [lucky, other]) == 2 / 4
    assert precision_among(other, [lucky, other]) == 1 / 3


def test_a_half_with_one_positive_does_not_score_one(scores_of, make_orders):
    orders = make_orders(48, seed=3)
    orders.assign(returned=np.arange(48) < 8).to_csv("orders.csv", index=False)
    entry = {"orders": {"path": "orders.csv", "target": "returned", "screen": False}}
    protocol = {"folds": 4, "repeats": 3, "both_halves": False}
    scores = scores_of(samplers=["none"], dataset_catalogue=entry, **protocol)
    assert (scores["test_half_ap"] == 1).sum() > (scores["ap"] == 1).sum()


def test_auto_is_not_crossed_with_the_methods(plan_of):
    plan = plan_of(samplers=["random_under"], selectors=["forward"], classifiers=["auto"])
    assert [name for rule, name in plan.jobs if rule in ("train", "resample", "select")] == [
        "orders/none/auto/repeat0"
    ]
