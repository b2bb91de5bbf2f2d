from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from hypper.graph.encoding import Classes, as_table, encode_column
from hypper.graph.incidence import Incidence


@pytest.mark.parametrize("bins", [4, 100])
@pytest.mark.parametrize("dtype", ["int64", "int16", "float32", "Int64", "object"])
def test_bins_match_pandas_quantiles(dtype, bins):
    numbers = pd.Series(np.random.default_rng(0).permutation(400) - 90)
    _, codes = encode_column(numbers.astype(dtype), bins)
    assert codes.tolist() == pd.qcut(numbers, bins, labels=False).tolist()


def test_a_common_value_gets_a_bin_to_itself():
    book, _ = encode_column(pd.Series([-3, -2, -1, *[0] * 20, 1, 2]), 4)
    assert book.labels.tolist() == ["-3 to -1", 0, "1 to 2"]


@pytest.mark.parametrize(
    "values",
    [
        pd.Series(["b", "a", None, "b"]),
        pd.Series(["b", "a", None, "b"], dtype=pd.CategoricalDtype(["z", "b", "a"])),
        pd.Series(["a", "b", None, "a"], dtype=pd.CategoricalDtype(["b", "a"], ordered=True)),
        pd.Series([True, False, None, True], dtype="boolean"),
        pd.Series([np.inf, -np.inf, np.nan, np.inf]),
        pd.Series([Decimal(2), Decimal(1), None, Decimal(2)]),
        pd.Series([date(2021, 1, 1), date(1900, 1, 1), None, date(2021, 1, 1)]),
        pd.Series(pd.to_datetime(["2021", "2020", None, "2021"], utc=True)),
        pd.Series(pd.to_timedelta(["2h", "1h", None, "2h"])),
        pd.Series([7, "7", None, 7]),
    ],
)
@pytest.mark.parametrize("bins", [None, 16])
def test_values_come_in_order_and_missing_last(values, bins):
    book, codes = encode_column(values, bins)
    assert codes.tolist() == book.encode(values).tolist() == [1, 0, 2, 1]
    assert (book.size, book.missing_code, codes.dtype) == (3, 2, np.uint8)


def test_new_rows():
    text, _ = encode_column(pd.Series(["a", "b"]), 16)
    assert text.encode(pd.Series(["b", "new", None])).tolist() == [1, 2, 2]
    numbers, _ = encode_column(pd.Series([1.0, 2.0]), 16)
    assert numbers.encode(pd.Series([-5, 9, np.nan])).tolist() == [0, 1, 2]
    empty, _ = encode_column(pd.Series([np.nan, np.nan]), 16)
    assert empty.encode(pd.Series([np.nan, 1])).tolist() == [0, 1]


def test_a_list_keeps_its_numbers():
    assert as_table([["a", 1], ["b", 2]])[1].tolist() == [1, 2]


def test_classes_are_sorted_and_ties_go_to_the_last():
    classes = Classes.of(pd.Series(["y", "n"], dtype=pd.CategoricalDtype(["y", "n"], True)))
    assert (classes.labels.tolist(), classes.codes.tolist()) == (["n", "y"], [1, 0])
    assert classes.minority == 1


@pytest.mark.parametrize("rows", [5, 70_000])
def test_packed_products_match_a_one_hot_matrix(rows):
    rng = np.random.default_rng(rows)
    sizes = [2, 300, 1, 7, 3, 40, 2]
    codes = [rng.integers(size, size=rows).astype(np.min_scalar_type(size)) for size in sizes]
    matrix = np.hstack([np.eye(n, dtype=bool)[c] for c, n in zip(codes, sizes, strict=True)])
    incidence = Incidence(codes, sizes)
    row_values, cell_values = rng.random((2, rows)), rng.random(sum(sizes))
    np.testing.assert_allclose(incidence.spread(row_values), row_values @ matrix)
    np.testing.assert_allclose(incidence.gather(cell_values), matrix @ cell_values)
    assert (incidence.to_sparse().astype(bool).toarray() == matrix).all()
