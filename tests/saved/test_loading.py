import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import hypper
from hypper.errors import UserError
from hypper.saved.loading import load_study_model
from hypper.saved.model import StudyModel
from hypper.tables.options import ReadOptions
from hypper.tables.reader import read_features, read_table

OLD = Path(__file__).with_name("format1")


@pytest.mark.parametrize("name", sorted(path.parent.name for path in OLD.glob("*/model.json")))
def test_a_model_of_format_1_predicts_as_it_did(tmp_path, name):
    shutil.copytree(OLD / name, tmp_path / "study/results/model/orders")
    model, expected = hypper.load(tmp_path / "study"), pd.read_csv(OLD / f"{name}.csv")
    model.save(tmp_path / "format2")
    risks, new = expected.drop(columns="prediction"), pd.read_csv(OLD / "new.csv")
    for proba in (
        model.predict_typed(read_features(OLD / "new.csv", model.schema)),
        model.predict_proba(new),
        hypper.load(tmp_path / "format2").predict_proba(new),
    ):
        np.testing.assert_allclose(proba[:, -risks.shape[1] :], risks, rtol=1e-9)
    assert model.predict(new).tolist() == expected["prediction"].tolist()


@pytest.mark.parametrize("share", [0, 0.3, 0.9])
@pytest.mark.parametrize(
    "file",
    ["lightgbm_bags/lightgbm-1.txt", "catboost_bags/catboost-0.cbm", "lightgbm_bags/model.json"],
)
def test_a_cut_file_of_format_1_is_named(tmp_path, file, share):
    shutil.copytree((OLD / file).parent, tmp_path / "model")
    path = tmp_path / "model" / Path(file).name
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(UserError, match=f"{path.name} is damaged"):
        hypper.load(tmp_path / "model")


@pytest.mark.parametrize(
    "booster", [hypper.LightGBMClassifier(), hypper.CatBoostClassifier({"iterations": 9})]
)
@pytest.mark.parametrize("bagged", [False, True])
def test_a_model_from_python_comes_back_and_scores_a_file(tmp_path, make_orders, booster, bagged):
    orders = make_orders().assign(
        day=pd.date_range("2024-01-01", periods=400), big=lambda table: table["amount"] > 80
    )
    X, y = orders.assign(band=pd.cut(orders["visits"], 3)), orders["returned"]
    del X["returned"]
    if bagged:
        booster = hypper.ResampledClassifier(booster, hypper.ImportanceUnderSampler(), 2)
    booster.fit(X, y).save(tmp_path / "model")
    loaded = hypper.load(tmp_path / "model")
    assert type(loaded) is type(booster)
    np.testing.assert_array_equal(loaded.predict_proba(X), booster.predict_proba(X))
    X.to_csv(tmp_path / "new.csv", index=False)
    model = load_study_model(tmp_path / "model")
    proba = model.predict_typed(read_features(tmp_path / "new.csv", model.schema))
    np.testing.assert_array_equal(proba, booster.predict_proba(X))


def test_a_file_is_scored_for_the_models_own_positive_class(tmp_path, make_orders):
    X = make_orders()
    booster = hypper.LightGBMClassifier().fit(
        X.iloc[:, :4], np.where(X["returned"] == "yes", "a", "b")
    )
    booster.threshold_, booster.positive_class_ = 0.3, "a"
    booster.save(tmp_path)
    model, risk = load_study_model(tmp_path), booster.predict_proba(X.iloc[:, :4])[:, 0]
    np.testing.assert_array_equal(model.predict_proba(X)[:, 1], risk)
    np.testing.assert_array_equal(model.predict(X) == "a", risk >= 0.3)


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_a_model_from_python_reads_cells_by_todays_rules(tmp_path, make_orders, ending):
    X = make_orders()
    y = X.pop("returned")
    X["wait"] = pd.to_timedelta(X.pop("amount") * 1000, "ms").astype("timedelta64[ms]")
    X["tags"] = [["new", shop] for shop in X["shop"]]
    X["tier"] = X["tier"].replace({"gold": "a", "silver": "A", "bronze": "NA"})
    fitted = hypper.HypperClassifier().fit(X, y)
    fitted.save(tmp_path / "model")
    model, new = load_study_model(tmp_path / "model"), X.assign(shop=X["shop"].str.upper())
    getattr(new, f"to_{ending}")(path := tmp_path / f"new.{ending}", index=False)
    proba = model.predict_typed(read_features(path, model.schema))
    np.testing.assert_allclose(proba, fitted.predict_proba(X))
    getattr(new.assign(visits=None), f"to_{ending}")(path, index=False)
    with pytest.raises(UserError, match="'visits' has no value"):
        read_features(path, model.schema)


@pytest.fixture
def with_none(tmp_path, make_orders):
    """A file with gaps, and with a level that pandas reads as one."""
    X = make_orders()[["shop", "amount", "returned"]]
    cover = np.where(X["returned"] == "yes", "None", np.resize(["Full", "Basic"], len(X)))
    cover[::5], cover[1::50] = "Full", ""
    X.assign(cover=cover).to_csv(path := tmp_path / "orders.csv", index=False)
    return path


def test_text_that_pandas_read_as_missing_scores_alike_from_a_file(tmp_path, with_none):
    X = pd.read_csv(with_none)
    y = X.pop("returned")
    (fitted := hypper.HypperClassifier().fit(X, y)).save(tmp_path / "model")
    model, notes, expected = load_study_model(tmp_path / "model"), [], fitted.predict_proba(X)
    proba = model.predict_typed(read_features(with_none, model.schema, notes))
    np.testing.assert_array_equal(proba, expected)
    assert not notes
    np.testing.assert_array_equal(fitted.predict_proba(pl.read_csv(with_none)[list(X)]), expected)


def test_a_gap_is_in_doubt_only_where_pandas_read_it(with_none):
    table = read_table(with_none, ReadOptions(target="returned", screen=False))
    fitted = hypper.HypperClassifier().fit(table.features, table.labels)
    model = StudyModel(fitted, table.schema, ["no", "yes"])
    proba = model.predict_proba(pl.read_csv(with_none))
    np.testing.assert_array_equal(proba, fitted.predict_proba(table.features))
    with pytest.raises(UserError, match="keep_default_na"):
        model.predict_proba(pd.read_csv(with_none))
