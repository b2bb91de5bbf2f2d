from datetime import date

import openpyxl
import pandas as pd
import pytest
from python_calamine import load_workbook

from hypper.errors import UserError
from hypper.tables.writing.writer import write_table

FRAME = pd.DataFrame(
    {"=name": pd.Categorical(["=1+1", "@home", "-1", None, "-2+3"]), "n": [-1.5, 2, 3, None, 5]}
)


@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.csv.gz", "t.csv.zip"])
def test_text_has_no_live_formulas(tmp_path, name):
    write_table(FRAME, tmp_path / name)
    back = pd.read_csv(tmp_path / name, sep="\t" if "tsv" in name else ",", keep_default_na=False)
    assert back["'=name"].tolist() == ["'=1+1", "@home", "-1", "", "'-2+3"]
    assert back["n"][0] == "-1.5"
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_workbook_stores_formulas_as_text(tmp_path):
    write_table(FRAME, tmp_path / "t.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx").active
    assert [(sheet[cell].value, sheet[cell].data_type) for cell in ("A1", "A2", "B2")] == [
        *(("=name", "s"), ("=1+1", "s"), (-1.5, "n"))
    ]


def test_parquet_is_unchanged(tmp_path):
    write_table(FRAME, tmp_path / "t.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "t.parquet"), FRAME)


FORMULAS = [
    "=A1",
    " =1",
    "\t=1",
    "+1+1",
    "@SUM(A1)",
    "-1+cmd|' /C x'!A0",
    '+HYPERLINK("a")',
    "a\r=1",
]
PLAIN = ["-5%", "-$5", "+4915112345678", "+44 20 7946", "+1-555-0100", "+1 (555) 0100", "-x9Qa"]
PLAIN += ["-1e+5", "@bob hi!", "- one (or two)", "-", "=", "12E3"]


def test_only_formulas_are_changed(tmp_path):
    write_table(pd.DataFrame({"x": FORMULAS + PLAIN}), tmp_path / "t.csv")
    escaped = [f"'{cell}" for cell in FORMULAS[:-1]] + FORMULAS[-1:]
    assert pd.read_csv(tmp_path / "t.csv", dtype=str)["x"].tolist() == escaped + PLAIN


def test_workbook_holds_as_text_what_it_cannot_hold_exactly(tmp_path):
    cells = [date(1850, 2, 3), date(2024, 2, 3), 2**60, 0.1 + 0.2, float("inf"), "a\x07_x0041_"]
    write_table(pd.DataFrame({"x": cells}), tmp_path / "t.xlsx")
    rows = (
        load_workbook(tmp_path / "t.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    expected = ["1850-02-03", cells[1], str(2**60), cells[3], "inf", cells[5]]
    assert [cell for (cell,) in rows[1:]] == expected
    with pytest.raises(UserError, match="column 'x' has 40,000 characters"):
        write_table(pd.DataFrame({"x": ["a" * 40_000]}), tmp_path / "long.xlsx")
    assert not (tmp_path / "long.xlsx").exists()


def test_unknown_ending(tmp_path):
    with pytest.raises(UserError, match="cannot tell the format"):
        write_table(FRAME, tmp_path / "t.json")
