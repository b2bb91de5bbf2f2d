"""Writing a workbook in which no cell changes its value or becomes a formula."""

import math
import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import pandas as pd

from hypper.errors import UserError
from hypper.tables.column import cell_text
from hypper.tables.formats.workbook import ErrorCell

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_575, 16_384, 32_767
_DIGITS = 15
# Excel has no dates before 1900, and takes that year for a leap year.
_FIRST_MONTH = (1900, 3)
# XML cannot hold control characters, so they are spelt _x0007_, and so is an underscore like that.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_INSTEAD = "Write .csv or .parquet instead."


def write_workbook(frame: pd.DataFrame, path: Path) -> None:
    """Write one sheet. A value that Excel cannot hold exactly is written as text."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    if len(frame) > _SHEET_ROWS or frame.shape[1] > _SHEET_COLUMNS:
        raise UserError(f"the table is too large for a workbook. {_INSTEAD}")
    columns = [
        [_storable(x, name) for x in (name, *cells.tolist())] for name, cells in frame.items()
    ]
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("table")

    def as_cell(value: Any) -> Any:
        if isinstance(value, ErrorCell):
            return value.text
        if not isinstance(value, str | float):
            return value
        # Left alone, openpyxl makes a formula of =1+1 and rounds a float to 16 digits.
        cell = WriteOnlyCell(sheet, str(value))
        cell.data_type = "s" if isinstance(value, str) else "n"
        return cell

    for row in zip(*columns, strict=True):
        sheet.append([as_cell(value) for value in row])
    workbook.save(path)


def _storable(value: Any, column: object) -> Any:
    if not isinstance(value, str | list | dict) and pd.isna(value):
        return None
    if _fits(value):
        return value
    text = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", cell_text(value))
    if len(text) > _CELL_CHARACTERS:
        raise UserError(
            f"a cell of column {column!r} has {len(text):,} characters, and a workbook holds "
            f"{_CELL_CHARACTERS:,}. {_INSTEAD}"
        )
    return text or None


def _fits(value: Any) -> bool:
    match value:
        case float():
            return math.isfinite(value)
        case int():
            return abs(value) < 10**_DIGITS
        case Decimal():
            return len(value.normalize().as_tuple().digits) <= _DIGITS
        case datetime() | time() if value.tzinfo or value.microsecond % 1000:
            return False
        case date():
            return (value.year, value.month) >= _FIRST_MONTH
    return isinstance(value, time | timedelta | ErrorCell)
