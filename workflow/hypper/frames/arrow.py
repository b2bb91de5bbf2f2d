"""Arrow columns as plain pandas ones, with every digit of their integers, and back."""

from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import types


def plain(column: pd.Series) -> pd.Series:
    """Return an Arrow-backed or sparse column in pandas' default types, and any other as it is."""
    if isinstance(column.dtype, pd.SparseDtype):
        return column.sparse.to_dense()
    if isinstance(column.dtype, pd.ArrowDtype):
        return from_arrow(pa.array(column.array)).set_axis(column.index).rename(column.name)
    return column


def from_arrow(array: pa.Array | pa.ChunkedArray) -> pd.Series:
    """Dictionaries become categoricals, decimals numbers, and lists and structs tuples."""
    kind = array.type
    if types.is_dictionary(kind):
        return _categorical(array)
    if types.is_nested(kind):
        return pd.Series([hashable(cell) for cell in array.to_pylist()], dtype=object)
    if types.is_decimal(kind):
        return _decimals(array)
    if array.null_count and (types.is_integer(kind) or types.is_boolean(kind)):
        return pd.Series(pd.arrays.ArrowExtensionArray(array)).convert_dtypes()
    return array.to_pandas(date_as_object=False).rename(None)


def to_arrow(column: pd.Series, kind: pa.DataType) -> pa.Array | pa.ChunkedArray:
    """Undo `from_arrow`."""
    if types.is_dictionary(kind):
        levels = to_arrow(column.cat.categories.to_series(), kind.value_type)
        codes = column.cat.codes.to_numpy()
        indices = pa.array(codes, kind.index_type, mask=codes < 0)
        return pa.DictionaryArray.from_arrays(indices, _whole(levels), ordered=kind.ordered)
    if types.is_decimal(kind):
        cells = column.astype(object)
        exact = [None if pd.isna(cell) else Decimal(str(round(cell, kind.scale))) for cell in cells]
        return pa.array(exact, kind)
    if types.is_nested(kind):
        return pa.array(column.tolist(), kind)
    return pa.array(column, from_pandas=True).cast(kind, safe=False)


def without_view(kind: pa.DataType) -> pa.DataType:
    """Return the type to copy a view type to, since Arrow cannot take rows from a view."""
    if types.is_string_view(kind):
        return pa.large_string()
    return pa.large_binary() if types.is_binary_view(kind) else kind


def take(data: Any, rows: np.ndarray) -> Any:
    """Return some rows of an array or a table."""
    if isinstance(data, pa.Table | pa.RecordBatch):
        return data.from_arrays([take(column, rows) for column in data.columns], schema=data.schema)
    return data.cast(without_view(data.type)).take(rows).cast(data.type)


def hashable(cell: Any) -> Any:
    """Return a list, an array or a struct's fields as a tuple, which can be a category."""
    if isinstance(cell, np.ndarray):
        cell = cell.tolist()
    if isinstance(cell, dict):
        cell = list(cell.values())
    if isinstance(cell, set):
        return frozenset(cell)
    return tuple(map(hashable, cell)) if isinstance(cell, list | tuple) else cell


def _whole(array: pa.Array | pa.ChunkedArray) -> pa.Array:
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _categorical(array: pa.Array | pa.ChunkedArray) -> pd.Series:
    array = _whole(array)
    # Unlike pandas' categories, a dictionary may repeat a value or hold a null.
    level_of, levels = from_arrow(array.dictionary).factorize()
    indices = array.indices.cast(pa.int64()).fill_null(-1).to_numpy()
    codes = np.append(level_of, -1)[indices]
    return pd.Series(pd.Categorical.from_codes(codes, levels, array.type.ordered))


def _decimals(array: pa.Array | pa.ChunkedArray) -> pd.Series:
    # Arrow's direct cast to float can miss the nearest float; its parser does not.
    text = array.cast(pa.string())
    try:
        return from_arrow(text.cast(pa.float64() if array.type.scale else pa.int64()))
    except pa.ArrowInvalid:
        return pd.Series(array.to_pylist(), dtype=object)
