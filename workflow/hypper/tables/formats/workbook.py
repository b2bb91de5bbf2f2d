"""Reading one sheet of an Excel or OpenDocument workbook."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hypper.errors import UserError, unknown
from hypper.tables.column import cell_text
from hypper.tables.formats.workbook_size import check_sheets
from hypper.tables.grid import Grid, Request
from hypper.tables.header import HEAD_ROWS, count_named, find_header
from hypper.tables.schema import Layout, Note, listed
from hypper.tables.spelling import fold_name

# A text this long, merged over this many rows, would take far more memory than the file.
_LONGEST_MERGED = 200


@dataclass(frozen=True, order=True)
class _Fit:
    """How well a sheet suits a request; the greatest wins."""

    named: int  # wanted columns that its header names
    repeats: bool  # whether values recur below the target, as in no data dictionary or summary
    on_top: bool  # whether no row above the header is as full


def read_workbook(path: Path, request: Request) -> Grid:
    """Read the named sheet, or else the visible one that holds the wanted columns."""
    from python_calamine import CalamineError, CalamineWorkbook

    check_sheets(path, request.options.sheet)
    has_merges = path.suffix.lower() != ".ods"  # calamine cannot list them there
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            sheet, notes = _choose_sheet(workbook, request, has_merges)
            rows = _rows(sheet)
    except CalamineError as error:
        raise UserError(
            f"this is not a workbook that can be opened ({error}). If it is text, end it in .csv."
        ) from error
    top = rows[request.options.skip :][:HEAD_ROWS]
    header = find_header(_as_text(top), request.wanted, request.options)
    if others := [name for name in workbook.sheet_names if name != sheet.name]:
        advice = f" This is sheet {sheet.name!r}; --sheet names another: {listed(others)}."
        header = replace(header, advice=header.advice + advice)
    above = request.options.skip + header.rows_above
    layout = Layout(format="workbook", sheet=sheet.name, header_line=above or None)
    if has_merges:
        _fill_merged(rows, sheet.merged_cell_ranges, above)
    return replace(Grid.of_objects(header, rows[above:], request, layout), notes=notes)


def _fill_merged(rows: list[list[Any]], ranges: list[Any], first_row: int) -> None:
    """Give each row the value of a cell that is merged down over it, which only the top one has."""
    for (top, left), (bottom, right) in ranges:
        if left == right and first_row <= top < len(rows) and left < len(rows[top]):
            value = rows[top][left]
            if len(str(value)) > _LONGEST_MERGED and bottom - top > _LONGEST_MERGED:
                raise UserError(f"a long text is merged down from row {top + 1}. Unmerge it.")
            for row in rows[top + 1 : bottom + 1]:
                # A row with nothing of its own is only the lower part of a tall one.
                if any(cell != "" for cell in row):
                    row[left] = value


def _choose_sheet(workbook: Any, request: Request, has_merges: bool) -> tuple[Any, list[Note]]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    def load(name: str) -> Any:
        return workbook.get_sheet_by_name(name, load_merged_cells=has_merges)

    if (named := request.options.sheet) is not None:
        if named not in workbook.sheet_names:
            raise UserError(unknown("sheet", named, workbook.sheet_names))
        return load(named), []
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    names = visible or workbook.sheet_names
    if len(names) == 1:
        return load(names[0]), []
    fits = {name: _fit(load(name), request) for name in names}
    best = max(fits, key=fits.__getitem__)
    rivals = [name for name, fit in fits.items() if fit == fits[best] and name != best]
    if request.like and rivals and fits[best].named == len(request.wanted):
        raise UserError(
            f"the sheets {listed([best, *rivals])} all have the model's columns. "
            "Name the one to score with --sheet."
        )
    text = f"Read the sheet {best!r}. --sheet names another, such as {listed(rivals)}."
    if rivals:
        return load(best), [Note(level="warning", text=text)]
    return load(best), [Note(level="info", text=f"Read the sheet {best!r}.")]


def _fit(sheet: Any, request: Request) -> _Fit:
    rows = _as_text(sheet.to_python(nrows=HEAD_ROWS))
    named = [count_named(row, request.wanted) for row in rows]
    if not any(named):
        return _Fit(0 if rows else -1, False, False)
    filled = [sum(map(bool, row)) for row in rows]
    at = max(range(len(rows)), key=lambda i: (named[i], filled[i]))
    on_top = max(filled[:at], default=0) < filled[at]
    if request.like:
        return _Fit(named[at], False, on_top or named[at] > 1)
    column = [fold_name(cell) for cell in rows[at]].index(fold_name(request.wanted[0]))
    below = [row[column] for row in rows[at + 1 :] if row[column]]
    return _Fit(named[at], 0 < 2 * len(set(below)) <= len(below), on_top)


def _rows(sheet: Any) -> list[list[Any]]:
    """Return a sheet's cells, with an error such as #REF! as an `ErrorCell`."""
    from python_calamine import CellError

    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for row in rows:
        if CellError in map(type, row):
            row[:] = [ErrorCell(cell.value) if type(cell) is CellError else cell for cell in row]
    return rows


@dataclass(frozen=True)
class ErrorCell:
    """A cell whose formula failed."""

    text: str

    def __str__(self) -> str:
        return self.text


def _as_text(rows: list[list[Any]]) -> list[list[str]]:
    return [[cell_text(cell) for cell in row] for row in rows]
