"""Writing a table in the format that its file name asks for."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from hypper.errors import UserError
from hypper.files import atomic
from hypper.tables.column import TEXT
from hypper.tables.formats.cells import PARQUET_ENDINGS
from hypper.tables.formats.encoding import KEEP_BYTES
from hypper.tables.formats.streams import inner_ending
from hypper.tables.spelling import FORMULA, matches
from hypper.tables.writing.workbook import write_workbook

_SEPARATORS = {".csv": ",", ".txt": ",", ".tsv": "\t", ".tab": "\t"}


def output_format(path: Path) -> str:
    """Return text, workbook or parquet, by the file's ending."""
    if inner_ending(path) in _SEPARATORS:
        return "text"
    if path.suffix.lower() not in (".xlsx", *PARQUET_ENDINGS):
        raise UserError(
            f"cannot tell the format of {path}. End it in .csv, .tsv, .csv.gz, .parquet or .xlsx."
        )
    return "workbook" if path.suffix.lower() == ".xlsx" else "parquet"


def write_table(
    table: pd.DataFrame | pa.Table,
    path: str | Path,
    *,
    separator: str | None = None,
    encoding: str = "utf-8",
) -> None:
    """Write a table atomically, without its index, as CSV, TSV, Parquet or xlsx.

    In CSV and TSV, text that a spreadsheet would run as a formula gets an apostrophe in front,
    which the reader takes off again. A workbook stores it as text.

    Parameters
    ----------
    table : DataFrame, or an Arrow table for Parquet
    path : path
        Its ending decides the format; text may end in .gz, .bz2, .xz or .zip as well.
    separator : str, optional
        For CSV, in place of the comma.
    encoding : str, default "utf-8"
        For CSV and TSV.
    """
    path = Path(path)
    kind = output_format(path)
    with atomic(path) as partial:
        if kind == "text":
            _write_text(table, partial, path, separator, encoding)
        elif kind == "workbook":
            write_workbook(table, partial)
        elif isinstance(table, pa.Table):
            from pyarrow import parquet

            parquet.write_table(table, partial)
        else:
            table.to_parquet(partial, index=False)


def _write_text(
    frame: pd.DataFrame, partial: Path, path: Path, separator: str | None, encoding: str
) -> None:
    usual = _SEPARATORS[inner_ending(path)]
    header, columns = _defused(frame.columns.to_series()), [_defused(c) for _, c in frame.items()]
    # Python quotes a carriage return only if the lines end in one.
    returns = any(matches(_distinct_texts(cells), "\r").any() for cells in (header, *columns))
    packing = {"method": "zip", "archive_name": path.stem}
    try:
        pd.concat(columns, axis=1).set_axis(header, axis=1).to_csv(
            partial,
            sep=separator if separator and usual == "," else usual,
            index=False,
            encoding=encoding,
            errors=KEEP_BYTES,
            lineterminator="\r\n" if returns else "\n",
            compression=packing if path.suffix.lower() == ".zip" else "infer",
        )
    except UnicodeEncodeError as error:
        raise UserError(
            f"{error.object!r} cannot be written as {encoding}, which the input was taken to be. "
            "Name the input's encoding with --encoding."
        ) from error


def _distinct_texts(cells: pd.Series) -> pa.Array:
    distinct = cells.unique() if cells.dtype.kind == "O" else []
    return pa.array([text for text in distinct if isinstance(text, str)], TEXT)


def _defused(cells: pd.Series) -> pd.Series:
    texts = _distinct_texts(cells)
    if not (risky := texts.filter(matches(texts, f"(?s)^{FORMULA}")).to_pylist()):
        return cells
    cells = cells.astype(object)
    return cells.mask(cells.isin(risky), cells.map({text: f"'{text}" for text in risky}))
