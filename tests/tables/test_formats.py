"""The same table, saved in the ways that people, systems and spreadsheets save it."""

import bz2
import csv
import datetime
import gzip
import io
import lzma
import random
import tarfile
import unicodedata
import zipfile

import openpyxl
import pandas as pd
import pytest

from hypper.errors import UserError
from hypper.tables import limits
from hypper.tables.formats import delimited
from hypper.tables.options import ReadOptions
from hypper.tables.reader import check_columns, read_features, read_table

TEXT = """shop,amount,visits,y
café,1.5,3,no
web,-20.25,0,yes
Zürich,1300.0,12,no
web,7.0,1,no
"""
HEADER, *ROWS = TEXT.splitlines()
FEATURES = pd.DataFrame(
    {
        "shop": pd.Categorical(["café", "web", "Zürich", "web"]),
        "amount": [1.5, -20.25, 1300, 7],
        "visits": [3, 0, 12, 1],
    }
)
EUROPEAN = TEXT.replace(",", ";").replace(".", ",")


def lines(*parts):
    return "\n".join(parts) + "\n"


def zipped(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def assert_is_the_table(table):
    pd.testing.assert_frame_equal(table.features, FEATURES)
    assert table.labels.tolist() == ["no", "yes", "no", "no"]
    assert table.positive == "yes"


SAME = {
    "plain": TEXT,
    "windows line ends": TEXT.replace("\n", "\r\n"),
    "old mac line ends": TEXT.replace("\n", "\r"),
    "mixed line ends": TEXT.replace("\n", "\r\n", 2),
    "no last line end": TEXT.rstrip(),
    "byte order mark": TEXT.encode("utf-8-sig"),
    "cp1252": TEXT.encode("cp1252"),
    "utf-16 with tabs": TEXT.replace(",", "\t").encode("utf-16"),
    "decomposed accents": unicodedata.normalize("NFD", TEXT),
    "pipes": TEXT.replace(",", "|"),
    "decimal commas": EUROPEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "long title with commas": "Every y, by shop, by day, and by much else besides\n\n" + EUROPEAN,
    "export details": "Target:,y\nMade:,today\n\n" + TEXT,
    "group names": ",money,,y\n" + TEXT,
    "spaces after separators": TEXT.replace(",", ", "),
    "all quoted": lines(*('"' + row.replace(",", '","') + '"' for row in (HEADER, *ROWS))),
    "spaces before quotes": TEXT.replace(",no", ', "no"'),
    "target in capitals": TEXT.replace(",y\n", ",Y \n"),
    "blank rows": lines(HEADER, ROWS[0], "", "   ", ",,,", *ROWS[1:], ",,,", ""),
    "closing separators": TEXT.replace("\n", ",\n"),
    "closing separator on rows only": lines(HEADER, *(row + "," for row in ROWS)),
    "closing separator on header only": lines(HEADER + ",", *ROWS),
    "units row": lines(HEADER, ",EUR,count,", *ROWS),
    "totals row": TEXT + "Total,1288.25,16,1\n",
    "code fence": f"```csv\n{TEXT}```\n",
    "joined files": lines(HEADER, *ROWS[:2], HEADER, *ROWS[2:]),
    "dos end of file": TEXT + "\x1a",
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_table(read, form):
    assert_is_the_table(read(SAME[form]))


@pytest.mark.parametrize(
    ("name", "pack"),
    [("t.csv.gz", gzip.compress), ("t.CSV.BZ2", bz2.compress), ("t.csv.xz", lzma.compress)],
)
def test_compressed(read, name, pack):
    assert_is_the_table(read(pack(EUROPEAN.encode("cp1252")), name))


def test_archives(read):
    assert_is_the_table(read(zipped(**{"t.csv": TEXT, "__MACOSX/._t.csv": "x"}), "t.zip"))
    assert_is_the_table(read(zipped(a="x", b=TEXT), "t.zip", member="b"))
    with pytest.raises(UserError, match=r"'a', 'b'.*--member"):
        read(zipped(a="x", b=TEXT), "t.zip")
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        member = tarfile.TarInfo("data/t")
        member.size = len(TEXT.encode())
        archive.addfile(member, io.BytesIO(TEXT.encode()))
    assert_is_the_table(read(buffer.getvalue(), "t.tar.gz"))
    with pytest.raises(UserError, match="Did you mean 'data/t'"):
        read(buffer.getvalue(), "t.tar.gz", member="data/u")


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("café", "cp1252"),
        ("Crème €5", "cp1252"),
        ("£3", "cp1252"),
        ("東京の店です", "utf-16"),
        ("plain", "utf-16-le"),
        ("naïve 👍", "utf-8"),
    ],
)
def test_encodings(read, word, encoding):
    table = read(f"shop,y\n{word},0\n{word},1\nweb,0\n".encode(encoding))
    assert table.features["shop"].tolist() == [word, word, "web"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_first_accent_far_down(read, encoding):
    table = read(("shop,y\n" + "web,0\nweb,1\n" * 30_000 + "café,0\n").encode(encoding))
    assert table.features["shop"].iloc[-1] == "café"


def test_named_encoding(read, save):
    content = "shop,y\nŁódź,0\nweb,1\n".encode("cp1250")
    assert "--encoding" in read(content).notes[0].text
    table = read(content, encoding="cp1250")
    assert table.features["shop"][0] == "Łódź"
    for new in (content, "shop\nŁódź\n"):
        assert read_features(save(new), table.schema)["shop"][0] == "Łódź"
    with pytest.raises(UserError, match="--encoding"):
        read(content, encoding="utf-8")


def test_workbook_sheet_is_the_one_that_names_the_target(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this export"])
    sheet = book.create_sheet("Data")
    sheet.append(["Returns"])
    sheet.append([])
    sheet.append([None, "code", "rate", "day", "member", "y"])
    sheet.append([None, "007", 1.234, datetime.date(2024, 2, 1), True, 1])
    sheet.append([None, 7, 2.5e3, datetime.datetime(2024, 2, 3, 4, 5), False, 0])
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx", ReadOptions(target="y"))
    assert table.features.to_dict("list") == {
        "code": ["007", "7"],
        "rate": [1.234, 2500],
        "day": [pd.Timestamp("2024-02-01"), pd.Timestamp("2024-02-03 04:05")],
        "member": [True, False],
    }
    assert (table.positive, table.schema.layout.sheet) == ("1", "Data")
    with pytest.raises(UserError, match="Did you mean 'Data'"):
        read_table(tmp_path / "t.xlsx", ReadOptions(target="y", sheet="date"))


def test_parquet_keeps_its_types(tmp_path):
    frame = pd.DataFrame(
        {
            "code": pd.Categorical([1, 2, None]).rename_categories(str),
            "rate": [1.234, None, 0.1 + 0.2],
            "count": pd.array([1, None, 3], "Int8"),
            "member": pd.array([True, None, False], "boolean"),
            "moment": pd.to_datetime(["2024-01-01 12:00", None, "2024-07-01 12:00"]).tz_localize(
                "Europe/Paris"
            ),
            "tags": [["a"], ["a", "b"], None],
            "nothing": None,
            "y": [True, False, False],
        },
        index=[9, 4, 7],
    )
    frame.to_parquet(tmp_path / "t.parquet")
    table = read_table(tmp_path / "t.parquet", ReadOptions(target="y"))
    assert list(table.schema.kinds.values()) == [
        *("category", "number", "number", "boolean", "date", "tags")
    ]
    assert table.features["rate"].dropna().tolist() == [1.234, 0.1 + 0.2]
    assert table.features["moment"].dt.hour.dropna().tolist() == [11, 10]
    assert table.features.isna().sum().tolist() == [1] * 6
    assert table.positive == "true"


def test_files_without_a_header(read, tmp_path):
    assert_is_the_table(read(lines("@data", *ROWS), skip=1, columns=HEADER.split(",")))
    table = read(lines(*ROWS), header=False, target="column_4")
    assert list(table.features) == ["column_1", "column_2", "column_3"]
    (tmp_path / "labels").write_text("1\n-1\n-1\n")
    table = read("1 5 \n2 6 \n3 7 \n", header=False, separator="space", labels_file="labels")
    assert table.features.to_numpy().tolist() == [[1, 5], [2, 6], [3, 7]]
    assert table.labels.tolist() == ["1", "-1", "-1"]


def test_repeated_and_empty_names_are_made_distinct(read):
    table = read(",a,a,A,y\n1,2,3,4,0\n5,6,7,8,1\n")
    assert table.features.iloc[0].to_dict() == {"column_1": 1, "a": 2, "a (2)": 3, "A": 4}


def test_label_that_is_also_the_target_name(read):
    table = read(",a,churn\n0,x,churn\n1,z,stay\n2,x,stay\n", target="churn")
    assert (len(table.labels), table.positive) == (3, "churn")


def test_total_as_an_ordinary_value_stays(read):
    assert len(read("cover,y\ntotal,1\npartial,0\ntotal,0\n").labels) == 3


@pytest.mark.parametrize("seed", range(5))
def test_blocks_agree_with_the_csv_module(read, monkeypatch, seed):
    monkeypatch.setattr(delimited, "BLOCK", 50)
    draw = random.Random(seed)
    cells = ["a" + "".join(draw.choices('b,;"\n', k=draw.randrange(6))) + "z" for _ in range(300)]
    csv.writer(text := io.StringIO()).writerows([("x", "y"), *zip(cells, "01" * 150, strict=True)])
    table = read(text.getvalue(), screen=False, merge_spellings=False)
    assert table.features["x"].tolist() == cells


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        (HEADER, "no data rows"),
        (TEXT + "web,1,2,no,extra\n", "line 6 has 5 fields where the table has 4"),
        (lines(HEADER, ROWS[0], "web,1", *ROWS), "line 3 has 2 fields"),
        (lines(HEADER, ROWS[0], "web", *ROWS), "line 3 has 1 field "),
        (lines("Title", HEADER, '"two\nlines",1,2,no', "", "web,1", *ROWS), "line 6 has 2 fields"),
        (TEXT.replace("web,-", '"web,-'), "line 3 opens a quote"),
        (TEXT.replace("web", '"web'), "line 3 opens a quote"),
        (TEXT.replace("yes", '"yes'), "line 3 opens a quote"),
        (TEXT.replace("visits", "y"), "two columns are named 'y'"),
        (bytes(range(256)) * 9, "does not look like text"),
    ],
    ids=range(11),
)
def test_faults_are_named(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content)


@pytest.mark.parametrize("name", ["t.csv.gz", "t.xz", "t.zip", "t.tgz", "t.parquet", "t.xlsx"])
def test_wrong_ending(read, name):
    with pytest.raises(UserError, match=rf"{name}: .*(damaged|not a workbook)"):
        read(TEXT, name)


def test_truncated_download(read):
    with pytest.raises(UserError, match="damaged"):
        read(gzip.compress(TEXT.encode() * 50)[:-20], "t.csv.gz")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "vists"}, "Did you mean 'visits'"),
        ({"target": "no"}, "unknown column 'no'.*shop, amount"),
        ({"drop": ["shp"]}, "Did you mean 'shop'"),
        ({"types": {"amout": "number"}}, "Did you mean 'amount'"),
        ({"group": "Y"}, "is the target"),
        ({"drop": ["shop"], "keep": ["SHOP"]}, "both dropped and kept"),
    ],
)
def test_columns_are_checked_from_the_top_of_the_file(save, options, message):
    path = save(TEXT + lines(*ROWS * 100, "a,ragged row"))
    check_columns(path, ReadOptions(target="y"))
    with pytest.raises(UserError, match=message):
        check_columns(path, ReadOptions(**{"target": "y"} | options))


@pytest.mark.parametrize(
    ("what", "limit"),
    [("rows", 3), ("columns", 3), ("characters in a cell", 5), ("characters in a line", 15)],
)
def test_limits(read, monkeypatch, what, limit):
    monkeypatch.setitem(limits.LIMITS, what, limit)
    with pytest.raises(UserError, match=f"more than {limit} {what}"):
        read(TEXT)


def test_huge_cell_at_the_top(read):
    with pytest.raises(UserError, match="characters in a cell"):
        read(f"x,y\n{'a' * 200_000},0\nb,1\n")


@pytest.mark.parametrize(
    "content",
    [
        lines(*("".join(cell.rjust(9) for cell in row.split(",")) for row in (HEADER, *ROWS))),
        TEXT.replace(",", " "),
        lines('"shop" "amount" "visits" "y"', *(row.replace(",", "  ") for row in ROWS)),
    ],
)
def test_aligned_columns(read, content):
    assert_is_the_table(read(content))


@pytest.mark.parametrize("mark", ["\t", " ", ";"])
def test_row_names_without_a_header_cell(read, save, mark):
    text = lines(HEADER, *(f'"r {i}",{row}' for i, row in enumerate(ROWS))).replace(",", mark)
    table = read(text, drop=["column_1"])
    assert_is_the_table(table)
    assert read_features(save(text), table.schema).equals(FEATURES)


def test_decimal_commas_between_commas_are_not_row_names(read):
    with pytest.raises(UserError, match="line 2 has 4 fields"):
        read("id,amount,y\n1,2,5,no\n2,3,5,yes\n")


@pytest.mark.parametrize("mark", ["\t", ","])
def test_bare_quotes_swallow_no_rows(read, mark):
    text = 'n,part,y\n1,"Big,0\n2,a,1\n3,pipe 5",0\n4,b,1\n'.replace(",", mark)
    with pytest.raises(UserError, match=r"line 2 opens a quote.*--no-quotes"):
        read(text)
    assert read(text, quotes=False).features["part"].tolist() == ['"Big', "a", 'pipe 5"', "b"]
    assert len(read(text, quotes=True).labels) == 2


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["何", "侯", "李", "栗", "丂", "儬"], "gbk"),
        (["ア", "チ", "、"], "shift_jis"),
        (["ба", "б"], "cp866"),
    ],
)
def test_a_wrong_guess_of_the_encoding_merges_nothing(read, names, encoding):
    rows = [f"{name},{label}" for name in names for label in "01"]
    content = lines("имя,y", *rows).encode(encoding)
    assert read(content).features.iloc[:, 0].nunique() == len(names)
    with pytest.raises(UserError, match=r"unknown column 'имя'.*--encoding"):
        read(content, target="имя")


def test_western_spellings_merge_under_a_guessed_encoding(read):
    table = read("shop,y\ncafé,0\nCAFÉ\xa0,1\ncafé,0\n".encode("cp1252"))
    assert table.features["shop"].tolist() == ["café"] * 3


def test_a_missing_header_is_suspected(read):
    with pytest.raises(UserError, match="--no-header"):
        read(lines(*ROWS))


@pytest.mark.parametrize("extra", [["Shop,Amount (EUR),Visits,Came back?"], ["S,,,Q1", "T,,,Q2"]])
def test_rows_of_descriptions_are_set_aside(read, extra):
    table = read(lines(HEADER, *extra, *ROWS * 4), screen=False)
    assert table.labels.value_counts().to_dict() == {"no": 12, "yes": 4}
    assert "Line 2 describes the columns" in table.notes[0].text
    assert read(lines(HEADER, "mall,2,4,maybe", *ROWS * 4)).labels[0] == "maybe"
