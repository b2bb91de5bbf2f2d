"""A row's result depends on that row and the model, and on nothing else."""

from io import StringIO

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

import hypper
from hypper.validation import check_weights


def text(column):
    return column.astype(object).map(str, na_action="ignore").astype("str")


def reread(column):
    return pd.read_csv(StringIO(column.to_frame().assign(row=0).to_csv(index=False)))[
        column.name
    ].set_axis(column.index)


ANY = [lambda c: c, text, reread, lambda c: c.astype(object), lambda c: c.astype("category")]
FORMS = {
    "member": [*ANY, lambda c: c.astype(int), lambda c: c.map({True: "Yes", False: "no"})],
    "branch": [*ANY, lambda c: c.astype(float), lambda c: text(c.astype(float))],
    "zip": ANY,
    "kg": [*ANY, lambda c: c.astype("Float64")],
    "items": [*ANY, lambda c: c.astype(float), lambda c: c.astype(pd.SparseDtype(int, 0))],
    "ordered": [*ANY, lambda c: c.dt.as_unit("ns"), lambda c: c.dt.tz_localize("UTC")],
    "wait": [*ANY, lambda c: c.dt.as_unit("ns"), lambda c: c.dt.as_unit("us")],
}


def result(model, X):
    method = model.predict_proba if hasattr(model, "predict_proba") else model.transform
    found = method(X)
    return np.asarray(found.toarray() if hasattr(found, "toarray") else found, dtype=float)


def disguises(X, count):
    """Yield some rows' positions, and those rows with each column in a random form."""
    rng = np.random.default_rng(1)
    for _ in range(count):
        rows = rng.permutation(len(X))[: rng.choice([1, 2, 5, 60])]
        part = X.iloc[rows]
        yield rows, part.assign(**{name: rng.choice(FORMS[name])(part[name]) for name in part})


def test_any_subset_in_any_form(row_model, orders):
    X, y = orders
    expected = result(row_model.fit(X, y), X)
    assert len(np.unique(expected, axis=0)) > 10
    for rows, part in disguises(X, 30):
        np.testing.assert_allclose(result(row_model, part), expected[rows], atol=1e-12)
    backed = pa.table(X).to_pandas(types_mapper=pd.ArrowDtype)
    for frame in (pl.from_pandas(X), pa.table(X), backed):
        np.testing.assert_allclose(result(row_model, frame), expected, atol=1e-12)
    with pytest.raises(ValueError, match="order"):
        result(row_model, pl.from_pandas(X.iloc[:, ::-1]))
    with pytest.raises(ValueError, match="'kg' holds '1,5'"):
        result(row_model, X.head(2).assign(kg=["1,5", "2"]))
    with pytest.raises(ValueError, match="'ordered' holds '01/03/2024'"):
        result(row_model, X.head(1).assign(ordered="01/03/2024"))
    with pytest.raises(ValueError, match="'wait' holds 1500"):
        result(row_model, X.head(1).assign(wait=1500))


def test_a_wrapped_model_from_another_library_keeps_the_rule(orders):
    X, y = orders
    ticks = FunctionTransformer(lambda t: t.fillna(pd.Timedelta(0)).astype("int64") / 1e7)
    columns = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), ["member", "branch", "zip"]), (ticks, ["wait"])
    )
    sampler = hypper.MixedRandomUnderSampler(random_state=0)
    model = hypper.ResampledClassifier(make_pipeline(columns, LogisticRegression()), sampler)
    expected = model.set_params(calibration="odds").fit(X, y).predict_proba(X)
    for rows, part in disguises(X, 20):
        np.testing.assert_allclose(model.predict_proba(part), expected[rows])


def test_selectors_hand_cells_on_untouched(selector, orders):
    X, y = orders
    kept = selector.fit(X, y).get_feature_names_out()
    for _, part in disguises(X, 5):
        pd.testing.assert_frame_equal(selector.transform(part), part[kept])


def test_reordered_columns_are_refused_when_their_names_are_numbers(orders):
    X, y = orders
    X = X.set_axis(range(X.shape[1]), axis=1)
    with pytest.raises(ValueError, match="order"):
        hypper.HypperClassifier().fit(X, y).predict(X.iloc[:, ::-1])


@pytest.mark.parametrize("given", [[1, 0, 2], pl.Series([1, 0, 2]), pa.array([1.0, 0, 2])])
def test_weights(given):
    assert check_weights(given, 3).tolist() == [1, 0, 2]


@pytest.mark.parametrize("given", [[1, 2], [1, -1, 1], pl.Series([1, None, 1]), [0, 0, 0]])
def test_bad_weights(given):
    with pytest.raises(ValueError, match="sample_weight"):
        check_weights(given, 3)
