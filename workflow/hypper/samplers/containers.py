"""Hand a sample back in the containers and dtypes that the caller used."""

from typing import TYPE_CHECKING, Any

import narwhals as nw
import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from hypper.frames.arrow import take, without_view
from hypper.frames.containers import append, as_column, foreign, is_frame

if TYPE_CHECKING:
    from hypper.samplers.base import Draw


def flat_labels(y: Any) -> Any:
    """Turn a column of labels, or one indicator column per class, into one label per row."""
    if is_frame(y) and y.shape[1] == 1:
        return as_column(y)
    if y is None or isinstance(y, pd.Series) or isinstance(foreign(y), nw.Series):
        return y
    if np.asarray(y).ndim != 2:
        return y
    columns = np.asarray(y)
    if columns.shape[1] == 1:
        return columns[:, 0]
    if not np.isin(columns, (0, 1)).all() or (columns.sum(axis=1) != 1).any():
        raise ValueError("Multilabel and multioutput targets are not supported.")
    return columns.argmax(axis=1)


def rebuild(X: Any, y: Any, codes: np.ndarray, draw: "Draw") -> tuple[Any, Any]:
    """Return the sample as a table and labels of the same kinds as `X` and `y`."""
    table, label_rows = _take(X, draw.rows), draw.rows
    if draw.synthetic is not None and draw.synthetic_classes is not None:
        table = _append(table, draw.synthetic)
        # A new row borrows its label from the first row of its class, whatever form labels take.
        first = np.unique(codes, return_index=True)[1]
        label_rows = np.concatenate([draw.rows, first[draw.synthetic_classes]])
    labels = _take(y, label_rows)
    if draw.synthetic is not None or np.bincount(draw.rows).max(initial=0) > 1:
        return _renumber(table), _renumber(labels)
    if isinstance(table, pd.DataFrame) and isinstance(labels, pd.DataFrame | pd.Series):
        # Rows are paired by position, so labels under another index would misalign later.
        labels = labels.set_axis(table.index)
    return table, labels


def _take(data: Any, rows: np.ndarray) -> Any:
    if isinstance(data, pd.DataFrame) and any(map(_is_view, data.dtypes)):
        columns = [_take(column, rows) for _, column in data.items()]
        return pd.concat(columns, axis=1).set_axis(data.columns, axis=1)
    if isinstance(data, pd.Series) and _is_view(data.dtype):
        cells = pd.arrays.ArrowExtensionArray(take(pa.array(data.array), rows))
        return pd.Series(cells, data.index.take(rows), name=data.name)
    if isinstance(data, pd.DataFrame | pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return data.take(rows)
    if isinstance(data, pa.Array | pa.ChunkedArray | pa.RecordBatch | pa.Table):
        return take(data, rows)
    if (view := foreign(data)) is not None:
        return view[rows].to_native()
    if sparse.issparse(data):
        return data.tocsr()[rows].asformat(data.format)
    if isinstance(data, list | tuple):
        return [data[row] for row in rows]
    return np.asarray(data)[rows]


def _is_view(dtype: Any) -> bool:
    return isinstance(dtype, pd.ArrowDtype) and without_view(kind := dtype.pyarrow_dtype) != kind


def _append(table: Any, new: pd.DataFrame) -> Any:
    if is_frame(table):
        return append(table, new)
    if isinstance(table, list):
        return table + new.to_numpy(dtype=object).tolist()
    values = new.to_numpy(dtype=table.dtype)
    if sparse.issparse(table):
        return sparse.vstack([table, type(table)(values)], format=table.format)
    return np.concatenate([table, values])


def _renumber(data: Any) -> Any:
    return data.reset_index(drop=True) if isinstance(data, pd.DataFrame | pd.Series) else data
