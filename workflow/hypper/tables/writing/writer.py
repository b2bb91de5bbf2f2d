"""Writing a table in the format that its file name asks for."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from hypper.errors import UserError
from hypper.files import atomic
from hypper.tables.formats.cells import PARQUET_ENDINGS
from hypper.tables.formats.streams import COMPRESSIONS

_SEPARATORS = {".csv": ",", ".txt": ",", ".tsv": "\t", ".tab": "\t"}
_SHEET_ROWS, _SHEET_COLUMNS = 1_048_575, 16_384
# What a spreadsheet would run: these openings, unless the cell is just a number.
_FORMULA = re.compile(r"^(?![-+]?[\d.,]*(?:[eE][-+]?\d+)?$)(?=\s*[-+=@]|[\t\r])")


def check_destination(path: str | Path, *inputs: str | Path) -> None:
    """Refuse an unknown format, a folder, and any name or link for one of the inputs."""
    path = Path(path)
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name the file to write.")
    # Resolving first also sees through `missing/../input.csv`.
    resolved = path.resolve()
    if resolved.exists() and any(Path(x).exists() and resolved.samefile(x) for x in inputs):
        raise UserError(f"{path} is the input file. Choose another name, so that it is kept.")
    if path.suffix.lower() not in (".xlsx", *PARQUET_ENDINGS) and text_ending(path) is None:
        raise UserError(
            f"cannot tell the format of {path}. End it in .csv, .tsv, .csv.gz, .parquet or .xlsx."
        )


def text_ending(path: Path) -> str | None:
    """Return .csv, .tsv or the like if the name is that of a text table, compressed or not."""
    inner = path.with_suffix("") if path.suffix.lower() in (*COMPRESSIONS, ".zip") else path
    return inner.suffix.lower() if inner.suffix.lower() in _SEPARATORS else None


def write_table(
    frame: pd.DataFrame,
    path: str | Path,
    *,
    verbatim: bool = False,
    separator: str | None = None,
    encoding: str = "utf-8",
) -> None:
    """Write a table atomically, without its index, as CSV, TSV, Parquet or xlsx.

    Parameters
    ----------
    frame : DataFrame
    path : path
        Its ending decides the format; text may end in .gz, .bz2, .xz or .zip as well.
    verbatim : bool, default False
        By default, text that a spreadsheet would run as a formula gets an apostrophe in front
        in CSV and TSV. Set this to write it unchanged. A workbook stores it as text either way.
    separator : str, optional
        For CSV, in place of the comma.
    encoding : str, default "utf-8"
        For CSV and TSV.
    """
    path = Path(path)
    check_destination(path)
    with atomic(path) as partial:
        if ending := text_ending(path):
            mark = separator if separator and ending in (".csv", ".txt") else _SEPARATORS[ending]
            packing = {"method": "zip", "archive_name": path.stem}
            (frame if verbatim else _defused(frame)).to_csv(
                partial,
                sep=mark,
                index=False,
                encoding=encoding,
                lineterminator="\n",
                compression=packing if path.suffix.lower() == ".zip" else "infer",
            )
        elif path.suffix.lower() == ".xlsx":
            _write_workbook(frame, partial)
        else:
            frame.to_parquet(partial, index=False)


def _defused(frame: pd.DataFrame) -> pd.DataFrame:
    def defuse(cells: pd.Series) -> pd.Series:
        if cells.dtype.kind != "O":
            return cells
        # Each distinct text is searched once, and most columns have nothing to change.
        risky = [text for text in cells.unique() if isinstance(text, str) and _FORMULA.match(text)]
        if not risky:
            return cells
        cells = cells.astype(object)
        return cells.mask(cells.isin(risky), cells.map({text: f"'{text}" for text in risky}))

    columns = [defuse(cells) for _, cells in frame.items()]
    return pd.concat(columns, axis=1).set_axis(defuse(frame.columns.to_series()), axis=1)


def _write_workbook(frame: pd.DataFrame, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if len(frame) > _SHEET_ROWS or frame.shape[1] > _SHEET_COLUMNS:
        raise UserError("the table is too large for a workbook. Write .csv or .parquet instead.")
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("table")

    def as_cell(value: Any) -> Any:
        if not isinstance(value, str):
            return None if pd.isna(value) else value
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", value))
        cell.data_type = "s"  # or else =1+1 would be a formula, and #N/A an error
        return cell

    sheet.append([as_cell(name) for name in frame.columns])
    for row in frame.astype(object).itertuples(index=False, name=None):
        sheet.append([as_cell(value) for value in row])
    workbook.save(path)
