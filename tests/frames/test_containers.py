"""Frames of other libraries give the plain pandas table's results, in their own types."""

from datetime import date, time, timedelta
from decimal import Decimal

import narwhals as nw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.base import clone

import hypper
from hypper.frames.containers import as_table, in_frame_of

LIBRARIES = {
    "polars": pl.from_arrow,
    "pyarrow": lambda table: table,
    "backed": lambda table: table.to_pandas(types_mapper=pd.ArrowDtype),
}
every_library = pytest.mark.parametrize("convert", LIBRARIES.values(), ids=LIBRARIES)


@pytest.fixture
def both(orders):
    """One table in Arrow's types and in plain pandas, and its labels."""
    X, y = orders
    X = X.drop(columns="branch").assign(zip=X["zip"].astype("category"))
    n, gap = X["items"].tolist(), X["kg"].isna().to_numpy()
    ids = [None if missing else 2**60 + at for at, missing in enumerate(gap)]
    days = [date(2024, 1, 1) + timedelta(k) for k in n]
    extra = {
        "id": (pa.array(ids), pd.array(ids, dtype="Int64")),
        "price": (
            pa.array([Decimal(k) / 10 for k in n], pa.decimal128(20, 2)),
            [k / 10 for k in n],
        ),
        "tags": (pa.array([["a", "b"][: k % 3] for k in n]), [["a", "b"][: k % 3] for k in n]),
        "size": (pa.array([{"w": k % 2} for k in n]), [[k % 2] for k in n]),
        "day": (pa.array(days), pd.to_datetime(days)),
        "opens": (pa.array([time(k) for k in n]), [time(k) for k in n]),
        "gift": (pa.array(y, mask=gap), pd.Series(y, dtype="boolean").mask(gap)),
    }
    table = pa.table({name: pa.array(X[name]) for name in X} | {k: v[0] for k, v in extra.items()})
    return table, X.assign(**{name: forms[1] for name, forms in extra.items()}), y


def rows_of(frame):
    return nw.from_native(frame).to_arrow().select(list(nw.from_native(frame).columns)).to_pylist()


def types_of(frame):
    return list(frame.dtypes.items()) if isinstance(frame, pd.DataFrame) else frame.schema


@every_library
def test_samplers(sampler, both, convert):
    table, X, y = both
    frame = convert(table)
    labels = convert(pa.table({"y": pa.array(np.where(y, "yes", "no")).dictionary_encode()}))["y"]
    rows, classes = sampler.fit_resample(frame, labels)
    assert (type(rows), type(classes)) == (type(frame), type(labels))
    assert types_of(rows) == types_of(frame)
    assert sampler.feature_names_in_.tolist() == table.column_names
    taken = sampler.sample_indices_
    assert rows_of(rows)[: len(taken)] == table.take(taken).to_pylist()
    expected, expected_classes = clone(sampler).fit_resample(X, y)
    assert [str(label) == "yes" for label in classes] == expected_classes.tolist()
    for name in ("id", "zip", "ordered", "wait", "day", "opens", "gift"):
        assert as_table(rows)[name].astype(str).tolist() == pytest.approx(
            expected[name].astype(str).tolist(), nan_ok=True
        )
    np.testing.assert_allclose(as_table(rows)["price"], expected["price"], atol=0.005)


@every_library
def test_selectors(selector, both, convert):
    table, X, y = both
    frame = convert(table)
    kept = selector.fit(frame, convert(pa.table({"y": y}))["y"]).transform(frame)
    names = clone(selector).fit(X, y).get_feature_names_out().tolist()
    assert type(kept) is type(frame)
    assert types_of(kept) == types_of(convert(table.select(names)))
    assert rows_of(kept) == table.select(names).to_pylist()


def test_models_learn_the_same_from_polars(row_model, both):
    table, X, y = both
    method = "predict_proba" if hasattr(row_model, "predict_proba") else "transform"
    frame = pl.from_arrow(table)
    found = getattr(row_model.fit(frame, pl.Series(y)), method)(frame)
    assert row_model.feature_names_in_.tolist() == table.column_names
    np.testing.assert_allclose(found, getattr(clone(row_model).fit(X, y), method)(X))


@every_library
def test_hypergraph(both, convert):
    table, X, y = both
    graph = hypper.Hypergraph(convert(table), convert(pa.table({"y": y}))["y"])
    expected = hypper.Hypergraph(X, y)
    pd.testing.assert_series_equal(graph.rate_features(), expected.rate_features())
    assert graph.rate_values()["tags"].index.tolist() == [("a", "b"), ("a",), ()]


LEVELS = [None if at == 5 else at % 3 for at in range(40)]


@pytest.mark.parametrize(
    "frame",
    [
        pl.DataFrame({"c": LEVELS}, schema={"c": pl.Int128}),
        pl.DataFrame({"c": LEVELS}, schema={"c": pl.Object}),
        pl.DataFrame({"c": LEVELS}).cast(pl.String).cast(pl.Enum(["2", "9", "1", "0"])),
        pa.table({"c": pa.array(LEVELS).cast(pa.string()).cast(pa.string_view())}),
    ],
    ids=["int128", "object", "enum", "string_view"],
)
def test_new_rows_in_rarer_types(frame):
    rows, _ = hypper.MixedSMOTE(random_state=0).fit_resample(frame, np.arange(40) < 10)
    assert (rows.schema, len(rows)) == (frame.schema, 60)
    assert set(nw.from_native(rows)["c"].to_list()) == set(nw.from_native(frame)["c"].to_list())


def test_a_selector_asked_for_pandas_keeps_the_types(orders):
    X, y = orders
    selector = hypper.HypperSelector(1.0).set_output(transform="pandas")
    assert selector.fit_transform(pa.table(X), y).dtypes.equals(X.dtypes)


def test_sparse_dummies(orders):
    X, y = orders
    dense, sparse = (pd.get_dummies(X[["zip", "kg"]], sparse=flag) for flag in (False, True))
    found, expected = (
        hypper.HypperClassifier().fit(t, y).predict_proba(t) for t in (sparse, dense)
    )
    np.testing.assert_array_equal(found, expected)


def test_samplers_keep_sparse_dummies(sampler, orders):
    X, y = orders
    dense, sparse = (pd.get_dummies(X[["zip", "kg"]], sparse=flag) for flag in (False, True))
    found, expected = (clone(sampler).fit_resample(table, y)[0] for table in (sparse, dense))
    assert found.dtypes.equals(sparse.dtypes)
    np.testing.assert_array_equal(found.to_numpy(float), expected.to_numpy(float))


def test_rows_and_labels_come_back_on_one_index(sampler, orders):
    X, y = orders
    rows, labels = sampler.fit_resample(X.set_axis(X.index[::-1]), pd.Series(y))
    assert rows.index.equals(labels.index)


@pytest.mark.parametrize(
    ("zone", "day"), [("America/Santiago", "2024-09-08"), ("America/Havana", "2024-11-03")]
)
def test_new_days_where_midnight_is_skipped_or_repeated(zone, day):
    days = pd.Timestamp(day) + pd.to_timedelta(np.resize([-3, -1, 1, 3], 60), "D")
    X = pd.DataFrame({"day": days.tz_localize(zone)})
    made = hypper.MixedSMOTE(random_state=0).fit_resample(X, np.arange(60) < 4)[0]["day"][60:]
    assert day in set(made.dt.strftime("%Y-%m-%d"))
    assert ((made - pd.Timedelta(seconds=1)).dt.day != made.dt.day).all()


def test_a_result_in_the_callers_library():
    result = pd.DataFrame({"value": [None, "web", 2.5], "odds": [1.0, 2, 3]}, index=[0, 0, 1])
    found = in_frame_of(result, pl.DataFrame({"a": [1]}), index="row")
    assert found.rows() == [(0, None, 1), (0, "web", 2), (1, "2.5", 3)]
    assert in_frame_of(result, pa.table({"a": [1]})).column_names == ["value", "odds"]
    assert in_frame_of(result, np.eye(2)) is result


def test_a_lazy_frame_is_refused():
    with pytest.raises(TypeError, match="collect"):
        as_table(pl.LazyFrame({"a": [1]}))


@pytest.mark.parametrize("convert", [LIBRARIES["backed"], lambda table: table.to_batches()[0]])
def test_samplers_keep_views_and_batches(sampler, convert):
    shops = np.resize(["web", "mall", "kiosk"], 60)
    frame = convert(pa.table({"shop": pa.array(shops.tolist(), pa.string_view()), "kg": range(60)}))
    rows = sampler.fit_resample(frame, np.arange(60) < 15)[0]
    assert (type(rows), types_of(rows)) == (type(frame), types_of(frame))
    taken = sampler.sample_indices_
    assert as_table(rows)["shop"].tolist()[: len(taken)] == shops[taken].tolist()
