"""Workbooks, Parquet, JSON, ARFF and the formats of statistics packages."""

import gzip
import io
import json
import zipfile
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from hypper.errors import UserError
from hypper.tables.options import ReadOptions
from hypper.tables.reader import read_table

FRAME = pd.DataFrame(
    {"shop": ["web", "mall", "web"], "amount": [1.234, None, 0], "y": ["no", "yes", "no"]}
)
OPTIONS = ReadOptions(target="y")


def assert_is_the_frame(table):
    assert table.features.equals(FRAME.drop(columns="y").astype({"shop": "category"}))
    assert table.labels.tolist() == FRAME["y"].tolist()


def readstat(writer, **options):
    return lambda path: getattr(pytest.importorskip("pyreadstat"), writer)(FRAME, path, **options)


WRITERS = {
    "records.json": lambda path: FRAME.to_json(path, orient="records"),
    "columns.json": FRAME.to_json,
    "split.json": lambda path: FRAME.to_json(path, orient="split"),
    "table.json": lambda path: FRAME.to_json(path, orient="table", index=False),
    "lists.json": lambda path: path.write_text(json.dumps(FRAME.to_dict("list")), "utf-16"),
    "lines.jsonl.gz": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "t.feather": FRAME.to_feather,
    "t.dta": lambda path: FRAME.to_stata(path, write_index=False),
    "t.sav": readstat("write_sav"),
    "t.xpt": readstat("write_xport", file_format_version=5),
}


@pytest.mark.parametrize("name", WRITERS)
def test_formats(tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert_is_the_frame(read_table(tmp_path / name, OPTIONS))


@pytest.mark.parametrize("name", ["t.json", "t.feather", "t.dta", "t.sav", "t.xpt", "t.sas7bdat"])
def test_wrong_ending(read, name):
    with pytest.raises(UserError, match=r"damaged|not valid JSON|need an extra"):
        read("a,y\n1,0\n" * 200, name)


def test_nested_json(read):
    rows = [{"to": {"town": "A"}, "big": 2**53 + 1, "y": True}, {"y": False, "to": {"town": "B"}}]
    table = read(json.dumps({"count": 2, "rows": rows}), "t.json", types={"big": "category"})
    assert table.features["to.town"].tolist() == ["A", "B"]
    assert table.features["big"][0] == str(2**53 + 1)


ARFF = """% A comment
@RELATION orders
@ATTRIBUTE 'shop' {web,'mall'}
@attribute amount NUMERIC
@attribute y {no,yes}
@data
web,1.234,no
% Another
'mall',?,yes
{2 no}
"""
KEEL = """@relation orders
@attribute shop{web, mall}
@attribute amount real[0.0, 9.0]
@attribute y {no, yes}
@inputs shop, amount
@outputs y
@data
web, 1.234, no
mall, <null>, yes
web, 0, no
"""


def test_arff_and_keel(read):
    assert_is_the_frame(read(KEEL, "t.dat"))
    assert_is_the_frame(read(gzip.compress(("%\n" * 200 + ARFF).encode()), "t.arff.gz"))
    codes = "@relation r\n@attribute a {1,2}\n@attribute d date\n@attribute y {0,1}\n@data\n"
    table = read(codes + "1,2024-01-02,0\n2,2024-01-03,1\n", "t.arff")
    assert table.schema.kinds == {"a": "category", "d": "date"}
    with pytest.raises(UserError, match=r"not valid ARFF.*line 10"):
        read(KEEL.replace("web, 0,", "web,"), "t.dat")


def test_parquet_types(tmp_path):
    columns = {
        "code": pa.array([1, 20]).dictionary_encode(),
        "bytes": pa.array([b"a", b"\xff"]),
        "price": pa.array([Decimal("1.234"), Decimal(2)], pa.decimal32(6, 3)),
        "long": [1_700_000_000_000_001, 1_700_000_000_000_002],
        "half": pa.array([0.5, 2], pa.float32()).cast(pa.float16()),
        "y": [0, 1],
    }
    pyarrow.parquet.write_table(pa.table(columns), tmp_path / "t.parquet")
    assert read_table(tmp_path / "t.parquet", OPTIONS).features.to_dict("list") == {
        "code": ["1", "20"],
        "bytes": ["a", r"\xff"],
        "price": [1.234, 2],
        "long": columns["long"],
        "half": [0.5, 2],
    }


def workbook(hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
    book.active = len(sheets) - 1
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


ORDERS = [["a", "y"], *([i, i % 2] for i in range(8))]


@pytest.mark.parametrize(
    "first",
    [
        [["column", "meaning"], ["y", "came back"], ["a", "amount"], ["b", "unused"]],
        [["a", "y"], ["amount", "came back"]],
        [["y", "count"], [0, 4], [1, 4]],
    ],
)
def test_a_dictionary_or_summary_is_not_the_table(read, first):
    assert read(workbook(About=first, Orders=ORDERS), "t.xlsx").schema.layout.sheet == "Orders"


def test_hidden_and_rival_sheets(read):
    assert not read(workbook(["Old"], Old=ORDERS, New=ORDERS[:3]), "t.xlsx").features["a"][2:].size
    table = read(workbook(Old=ORDERS, New=ORDERS), "t.xlsx")
    assert (table.schema.layout.sheet, table.notes[0].level) == ("Old", "warning")


def test_workbook_cells_keep_their_own_types(read):
    rows = [["kg", "shop", "y"], [1.234, "#REF!", 0], ["1,5", "web", 1]]
    features = read(workbook(Orders=rows), "t.xlsx").features
    assert features["kg"].tolist() == [1.234, 1.5]
    assert features["shop"].isna().tolist() == [True, False]


def with_parts(content, parts):
    with zipfile.ZipFile(io.BytesIO(content)) as old:
        parts = {name: old.read(name) for name in old.namelist()} | parts
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new:
        for name, part in parts.items():
            new.writestr(name, part)
    return buffer.getvalue()


def test_a_far_cell_is_refused_unless_it_is_only_formatted(read):
    def ending_in(cell):
        with zipfile.ZipFile(io.BytesIO(content := workbook(Orders=ORDERS))) as archive:
            xml = archive.read(part := "xl/worksheets/sheet1.xml").decode()
        row = f'<row r="1048576">{cell}</row></sheetData>'
        return with_parts(content, {part: xml.replace("</sheetData>", row)})

    with pytest.raises(UserError, match="'Orders' reaches row 1,048,576 and column 27"):
        read(ending_in('<c r="AA1048576"><v>1</v></c>'), "t.xlsx")
    assert len(read(ending_in('<c r="AA1048576" s="0"/>'), "t.xlsx").labels) == 8


def test_a_long_text_in_every_row_is_refused(read):
    rows = "".join(f'<row><c r="A{i}" t="s"><v>0</v></c></row>' for i in range(1, 8000))
    parts = {
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst><si><t>{'x' * 30_000}</t></si></sst>",
    }
    with pytest.raises(UserError, match="repeats long texts"):
        read(with_parts(workbook(Orders=ORDERS), parts), "t.xlsx")


def test_open_document(read):
    def spreadsheet(end):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        rows = [
            f"<table:table-row>{''.join(map(cell.format, r))}</table:table-row>" for r in ORDERS
        ]
        rows.append('<table:table-row table:number-rows-repeated="1000000">')
        rows.append('<table:table-cell table:number-columns-repeated="20"/></table:table-row>')
        rows.append(f"<table:table-row>{cell.format(1) * end}</table:table-row>")
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr(
                "content.xml", f'<table:table table:name="S">{"".join(rows)}</table:table>'
            )
        return buffer.getvalue()

    assert len(read(spreadsheet(0), "t.ods").labels) == 8
    with pytest.raises(UserError, match="reaches row 1,000,010 and column 12"):
        read(spreadsheet(12), "t.ods")


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    shops, path = ["mall"] * 3 + ["web"] * 2, tmp_path / "merged.xlsx"
    frame = pd.DataFrame({"shop": shops, "kg": range(5), "y": [0, 1, 0, 1, 0]})
    frame.set_index(["shop", "kg"]).to_excel(path, startrow=2, startcol=1)
    assert read_table(path, ReadOptions(target="y")).features["shop"].tolist() == shops
    pd.DataFrame({"a": "x" * 999, "b": range(999), "y": 0}).set_index(["a", "b"]).to_excel(path)
    with pytest.raises(UserError, match="merged down from row 2"):
        read_table(path, ReadOptions(target="y"))
