"""Tables and columns of any library as plain pandas, and results in the caller's library."""

from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from hypper.frames.arrow import from_arrow, plain, to_arrow

_NOT_IN_ARROW = (nw.Object, nw.Int128, nw.UInt128)


def foreign(data: Any) -> Any:
    """Return narwhals' view of a frame or series that is not pandas', and otherwise None."""
    if isinstance(data, pd.DataFrame | pd.Series | np.ndarray):
        return None
    if isinstance(data, pa.RecordBatch):
        data = pa.table(data)
    elif isinstance(data, pa.Array):
        data = pa.chunked_array([data])
    view = nw.from_native(data, allow_series=True, pass_through=True)
    if isinstance(view, nw.LazyFrame):
        raise TypeError("A lazy frame has no rows yet: collect it first.")
    return view if isinstance(view, nw.DataFrame | nw.Series) else None


def is_frame(X: Any) -> bool:
    """Tell a data frame of any library from an array or a list."""
    return isinstance(X, pd.DataFrame) or isinstance(foreign(X), nw.DataFrame)


def as_table(X: Any) -> pd.DataFrame:
    """Return any frame, array, list of rows or sparse matrix as a DataFrame of plain types."""
    if isinstance(X, pd.DataFrame):
        backed = [at for at, dtype in enumerate(X.dtypes) if isinstance(dtype, pd.ArrowDtype)]
        return with_columns(X, {at: plain(X.iloc[:, at]) for at in backed})
    if isinstance(frame := foreign(X), nw.DataFrame):
        columns = {column.name: _from_series(column) for column in frame.iter_columns()}
        return pd.DataFrame(columns, copy=False)
    if sparse.issparse(X):
        X = X.toarray()
    # Without `object`, one text cell in a list would turn every number into text.
    array = np.array(X, dtype=object) if isinstance(X, list | tuple) else np.asarray(X)
    if array.ndim != 2:
        raise ValueError(
            f"Expected a table of rows and columns, got {array.ndim}D data. "
            "Reshape your data, with array.reshape(-1, 1) for a single feature."
        )
    return pd.DataFrame(array, copy=False).infer_objects()


def as_column(values: Any) -> pd.Series:
    """Return a series of any library, a frame of one column, an array or a list as a Series."""
    if isinstance(values, pd.Series):
        return plain(values)
    if isinstance(series := foreign(values), nw.Series):
        return _from_series(series)
    if is_frame(values) and values.shape[1] == 1:
        return plain(as_table(values).iloc[:, 0])
    return pd.Series(np.asarray(values))


def with_columns(table: pd.DataFrame, columns: dict[int, pd.Series]) -> pd.DataFrame:
    """Return the table with the columns at some positions replaced, and leave it unchanged."""
    if columns:
        table = table.copy(deep=False)
        for at, column in columns.items():
            table.isetitem(at, column.set_axis(table.index))
    return table


def in_frame_of(result: pd.DataFrame, X: Any, index: str | None = None) -> Any:
    """Return a result as a frame of the library that `X` is from; for arrays it stays pandas.

    Other libraries have no index, so it becomes a first column if `index` names one. Nor do they
    have columns of mixed types, which become text.
    """
    if (frame := foreign(X)) is None:
        return result
    if index is not None:
        result = result.reset_index(names=index)
    table = pa.table({str(name): _typed(column) for name, column in result.items()})
    return nw.from_arrow(table, backend=frame.implementation).to_native()


def append(table: Any, new: pd.DataFrame) -> Any:
    """Add rows that have the types of `as_table(table)` to a frame, in its library and types."""
    if isinstance(table, pd.DataFrame):
        columns = {
            at: pd.Series(to_arrow(new.iloc[:, at], dtype.pyarrow_dtype), dtype=dtype)
            for at, dtype in enumerate(table.dtypes)
            if isinstance(dtype, pd.ArrowDtype)
        }
        return pd.concat([table, with_columns(new, columns)])
    frame = foreign(table)
    if isinstance(native := frame.to_native(), pa.Table):
        arrays = [to_arrow(new[field.name], field.type) for field in native.schema]
        joined = pa.concat_tables([native, pa.table(arrays, schema=native.schema)])
        return joined if isinstance(table, pa.Table) else joined.combine_chunks().to_batches()[0]
    made = [_made_like(series, new[series.name]) for series in frame.iter_columns()]
    return nw.concat([frame, nw.concat(made, how="horizontal")]).to_native()


def _made_like(series: nw.Series, column: pd.Series) -> nw.DataFrame:
    backend = series.implementation
    if series.dtype in _NOT_IN_ARROW:
        cells = [None if pd.isna(cell) else cell for cell in column]
        if series.dtype.is_integer():
            cells = [cell if cell is None else round(cell) for cell in cells]
        return nw.new_series(series.name, cells, series.dtype, backend=backend).to_frame()
    schema = series.head(0).to_frame().to_arrow().schema
    table = pa.table([to_arrow(column, schema.types[0])], schema=schema)
    return nw.from_arrow(table, backend=backend)


def _from_series(series: nw.Series) -> pd.Series:
    if series.dtype in _NOT_IN_ARROW:
        return pd.Series(series.to_list(), dtype=object)
    native = series.to_native()
    return from_arrow(native if isinstance(native, pa.ChunkedArray) else series.to_arrow())


def _typed(column: pd.Series) -> pa.Array:
    if column.dtype == object and len(set(map(type, column.dropna()))) > 1:
        column = column.astype("str")
    return pa.array(column, from_pandas=True)
