import openpyxl
import pandas as pd
import pytest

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


def test_unknown_ending(tmp_path):
    with pytest.raises(UserError, match="cannot tell the format"):
        write_table(FRAME, tmp_path / "t.json")
