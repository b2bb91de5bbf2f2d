"""A new file's row is read alike in any company and format, or else the reading stops."""

import json
import random
from datetime import time

import numpy as np
import pandas as pd
import pytest

from hypper.errors import UserError
from hypper.tables.options import ReadOptions
from hypper.tables.reader import read_features, read_frame, read_table
from hypper.tables.schema import ColumnSchema, Schema

TRAINING = "shop,kg,price,rate,day,y\n" + "".join(
    f'{shop},{i / 7:.3f},"{1000 * i + 41:,}",{i}%,{i:02}/11/2024,{i % 2}\n'
    for i, shop in zip(range(1, 25), ["Café", "web", "007"] * 8, strict=True)
)
# Clear, ambiguous, contrary and broken cells for each column.
CELLS = {
    "shop": ["Café", "CAFÉ", "web", "007", "7", "Total", "#REF!", "", "mall", "MALL"],
    "kg": ["1.234", "1,234", "1.5", "1,5", "2", "1234 g", "n/a", "", "heavy"],
    "price": ["20,041", "20.041", "20041", "1.234,5", "$5", "45%", "", "05"],
    "rate": ["5%", "0.05", "15", "12,5 %", ""],
    "day": ["03/11/2024", "11/13/2024", "25/11/24", "2024-11-03", "2024-11", "45599", ""],
}
EXTRA = ["12/31/2024", "38,40", "1.5", "Total", "", "é"]


@pytest.fixture
def schema(read):
    return read(TRAINING, screen=False).schema


def comparable(value):
    return None if pd.isna(value) else value


@pytest.mark.parametrize("seed", range(2))
def test_other_rows_columns_and_formats_never_change_a_value(schema, tmp_path, seed):
    draw, found, read_files = random.Random(seed), {}, 0
    for trial in range(120):
        names = draw.sample(list(CELLS), draw.choice([1, 1, 2]))
        pools = {name: draw.sample(CELLS[name], draw.choice([1, 2, 3])) for name in names}
        pools |= {"other": draw.sample(EXTRA, 2)}
        rows = draw.choice([1, 2, 15])
        frame = pd.DataFrame({name: draw.choices(pool, k=rows) for name, pool in pools.items()})
        frame, path = frame[draw.sample(list(frame), len(pools))], tmp_path / f"{trial}"
        form = draw.choice([",", ";", "\t", "|", ".parquet", ".json"])
        if form == ".parquet":
            frame.to_parquet(path := path.with_suffix(form))
        elif form == ".json":
            frame.to_json(path := path.with_suffix(form), orient="records")
        else:
            frame.to_csv(path, sep=form, index=False, encoding=draw.choice(["utf-8", "cp1252"]))
        try:
            features = read_features(path, schema.only(names), allow_empty=True)
        except UserError as error:
            assert any(repr(name) in str(error) for name in names), error
            continue
        read_files += 1
        for name in names:
            for cell, value in zip(frame[name], map(comparable, features[name]), strict=True):
                assert found.setdefault((name, cell), value) == value, (cell, form)
    assert read_files > 40


@pytest.mark.parametrize(
    ("name", "lines", "flags", "expected"),
    [
        ("kg", ["kg,sizes", '1.234,"38,40"'], {}, [1.234]),
        ("kg", ["kg;x", "1.234;a"], {}, [1.234]),
        ("kg", ["kg;x", "1,5;a", "2;a"], {}, [1.5, 2]),
        ("kg", ["kg;x", "1,234;a"], {}, [1.234]),
        ("kg", ["kg;x", "1,234;a", "1,5;a"], {}, [1.234, 1.5]),
        ("kg", ["kg|x", "1,234|a"], {"decimal": ","}, [1.234]),
        ("kg", ["kg,x", "1,a", ",", "", "2,b"], {}, [1, None, 2]),
        ("kg", ["x,kg", "a,1", "Total,2"], {}, [1, 2]),
        ("kg", ["kg,x", "#REF!,a", ",b"], {"allow_empty": True}, [None, None]),
        ("kg", ["kg,x", ",a"], {}, [None]),
        ("kg", ["kg,x", "1,a", "-9,a"], {"missing": ["-9"]}, [1, None]),
        ("kg", ["web,2.5,1,1%,2024-01-01"], {"header": False}, [2.5]),
        ("price", ["price,x", '"20,041","1,2"'], {}, [20041]),
        ("day", ["day,exported", "03/11/2024,12/31/2024"], {}, [pd.Timestamp("2024-11-03")]),
        ("day", ["day", "11/03/2024"], {"day_first": False}, [pd.Timestamp("2024-11-03")]),
        ("day", ["day", "03/11/72"], {}, [pd.Timestamp("2072-11-03")]),
    ],
)
def test_values(schema, save, name, lines, flags, expected):
    features = read_features(save("\n".join(lines)), schema.only([name]), **flags)
    assert list(map(comparable, features[name])) == expected


@pytest.mark.parametrize(
    ("name", "lines", "message"),
    [
        ("kg", ["kg;x", "1,234;a", "1.5;a"], "'1,234' on line 2 .*--decimal"),
        ("kg", ["kg,x", '"1,234",a'], "'1,234' on line 2 .*--decimal"),
        ("kg", ["kg,x", "1.234,a", '"1,5",a'], "'1.234' on line 2 .*--decimal"),
        ("price", ["price;x", "20.041;a"], "--decimal"),
        ("kg", ["kg", *["1"] * 50, "1234 g"], "line 52 is in g, but the model learnt plain"),
        ("price", ["price", "45%"], "is in %"),
        ("rate", ["rate", *["0.5"] * 50, "15"], "'15' on line 52 has no unit"),
        ("day", ["day", *["03/11/2024"] * 30, "11/13/2024"], "line 32 .*--month-first"),
        ("kg", ["kg,x", *["#REF!,a"] * 50], "'kg' has no value.*--allow-empty"),
        ("shop", ["shop,x", ",a", ",b"], "'shop' has no value"),
        ("shop", ["shop,x", "#N/A,a", "NULL,a"], "'shop' has no value"),
    ],
)
def test_stops(schema, save, name, lines, message):
    with pytest.raises(UserError, match=message):
        read_features(save("\n".join(lines)), schema.only([name]))


def test_thousands_need_a_column_and_a_file_that_have_them(read, save):
    large, small = (read(f"a;y\n{first};0\n2,5;1\n").schema for first in ("1.234,5", "1"))
    assert read_features(save("a;b\n12.345;x\n"), large)["a"][0] == 12345
    assert read_frame(pd.DataFrame({"a": [12.345, "1,5"]}), large)["a"].tolist() == [12.345, 1.5]
    for text, schema in (("a,b\n12.345,x\n", large), ("a;b\n12.345;x\n", small)):
        with pytest.raises(UserError, match="--decimal"):
            read_features(save(text), schema)


def test_a_column_with_gaps_may_be_empty_by_chance(read, save):
    schema = read("a,y\n" + "1,0\n2,1\n3,0\n,1\n" * 5, screen=False).schema
    assert read_features(save("a,b\n,1\n"), schema)["a"].isna().all()
    with pytest.raises(UserError, match="75% filled"):
        read_features(save("a,b\n" + ",1\n" * 50), schema)


def test_order_of_day_and_month_that_training_did_not_show(read, save):
    schema = read("day,y\n2024-01-02,0\n2024-03-04,1\n").schema
    assert read_features(save("day\n25/11/2024\n"), schema)["day"][0].month == 11
    with pytest.raises(UserError, match=r"line 3 .*--day-first"):
        read_features(save("day\n25/11/2024\n03/11/2024\n"), schema)


def test_stored_numbers_are_exact(read, tmp_path):
    schema = read("kg;size;y\n1,5;1.50;0\n1.234,5;S;1\n").schema
    pd.DataFrame({"kg": [1.234, "1,5"], "size": [1.5, "S"]}).to_excel(tmp_path / "t.xlsx")
    features = read_features(tmp_path / "t.xlsx", schema)
    assert features.to_dict("list") == {"kg": [1.234, 1.5], "size": ["1.50", "S"]}


def test_a_stored_time_of_day_matches_its_text(read):
    schema = read("at,y\n10:30,0\n11:45:20,1\n").schema
    times = pd.DataFrame({"at": [time(10, 30), time(11, 45, 20)]})
    assert read_frame(times, schema)["at"].tolist() == ["10:30", "11:45:20"]


def test_the_sheet_is_named_or_asked_for(schema, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "t.xlsx") as book:
        pd.DataFrame({"kg": [1, 2, 2, 2], "price": 5}).to_excel(book, sheet_name="history")
        pd.DataFrame({"kg": [3]}).to_excel(book, sheet_name="to score")
    with pytest.raises(UserError, match=r"'history', 'to score'.*--sheet"):
        read_features(path, schema.only(["kg"]))
    assert read_features(path, schema.only(["kg"]), sheet="to score")["kg"].tolist() == [3]
    read_features(path, schema.only(["price"]), notes := [])
    assert "'history'" in notes[0].text


def test_a_misread_encoding_stops(read, save, schema):
    with pytest.raises(UserError, match="--encoding"):
        read_features(
            save("shop\nCafé\n".encode() + b"\xe9t\xe9 \xe0\n" * 9), schema.only(["shop"])
        )
    text = "shop,y\nзапад,0\nюг,1\n"
    for trained, new in (("utf-8", "cp1251"), ("cp1251", "utf-8")):
        with pytest.raises(UserError, match="--encoding"):
            read_features(save(text.encode(new)), read(text.encode(trained)).schema)
    table = read(text.encode("cp1251"))
    assert read_features(save(text.encode("cp1251")), table.schema).equals(table.features)


def test_a_duration_is_seconds_in_any_stored_unit(tmp_path, save):
    frame = pd.DataFrame({"wait": pd.to_timedelta(["1h", "90.5h"]), "y": [0, 1]})
    for unit in ("ns", "s"):
        frame.astype({"wait": f"timedelta64[{unit}]"}).to_parquet(tmp_path / f"{unit}.parquet")
    table = read_table(tmp_path / "ns.parquet", ReadOptions(target="y"))
    assert table.features["wait"].tolist() == [3600, 325_800]
    assert read_features(tmp_path / "s.parquet", table.schema).equals(table.features)
    with pytest.raises(UserError, match="has no unit"):
        read_features(save("wait\n0.04\n"), table.schema)


def test_a_frame_is_read_like_its_file(read, schema):
    features = read(TRAINING, screen=False).features
    assert read_frame(features.iloc[:, ::-1].assign(other=object()), schema).equals(features)
    mixed = pd.DataFrame({"KG": [1.5, "2,5", None]})
    np.testing.assert_array_equal(read_frame(mixed, schema.only(["kg"]))["kg"], [1.5, 2.5, np.nan])


def test_a_schema_of_the_first_release(save, tmp_path):
    stored = """{"options": {"target": "y"},
      "layout": {"format": "text", "encoding": "utf-8", "separator": ",", "header_line": 1},
      "columns": [
        {"name": "kg", "kind": "number", "decimal": "."},
        {"name": "price", "kind": "number", "decimal": ".", "whole": true},
        {"name": "day", "kind": "date", "day_first": true},
        {"name": "gaps", "kind": "number"}]}"""
    schema = Schema(**json.loads(stored))
    row = read_features(save('kg,price,day,gaps\n1.234,"20,041",03/11/50,\n'), schema).iloc[0]
    assert list(map(comparable, row)) == [1.234, 20041, pd.Timestamp("2050-11-03"), None]
    pd.DataFrame({"gaps": np.array([2], "timedelta64[ms]")}).to_parquet(tmp_path / "t.parquet")
    assert read_features(tmp_path / "t.parquet", schema.only(["gaps"]))["gaps"][0] == 2
    schema.columns = [ColumnSchema(name="lists", kind="category", levels=["['a', 'b']", "[]"])]
    lists = read_frame(pd.DataFrame({"lists": [[], ["a", "b"]]}), schema)["lists"]
    assert lists.cat.codes.tolist() == [1, 0]


def test_a_usual_gap_in_a_lone_row_gets_no_warning(read, save):
    schema, notes = read("a,b,y\n1,,0\n2,x,1\n3,z,0\n").schema, []
    read_features(save("a,b,c\n,,1\n"), schema, notes)
    assert [note.column for note in notes if note.column] == ["a"]


def test_times_of_day_are_hours_in_any_form(read_column, save):
    table = read_column(f"{minutes // 60}:{minutes % 60:02}:00" for minutes in range(0, 1440, 15))
    assert table.features["x"].tolist() == [quarter / 4 for quarter in range(96)]
    new = save("x\n22:30\n10:30:00 PM\n12:15 am\n1 day, 0:45:00\n")
    assert read_features(new, table.schema)["x"].tolist() == [22.5, 22.5, 0.25, 24.75]
    with pytest.raises(UserError, match=r"'0\.9375' on line 2"):
        read_features(save("x\n0.9375\n"), table.schema)


@pytest.mark.parametrize(
    ("trained", "new", "expected"),
    [
        (["Yes", "No"], ["TRUE", "0", "y", "maybe"], ["Yes", "No", "Yes", "maybe"]),
        (["T", "F"], ["yes", "False", "N"], ["T", "F", "N"]),
        (["a", "None", ""], ["NULL", "NA", "None"], [None, None, "None"]),
        (["ZA", "BW"], ["NA", "ZA"], ["NA", "ZA"]),
        (["20", "800"], ["1,200", "3"], [1200, 3]),
    ],
)
def test_other_spellings_of_what_training_had(read_column, save, trained, new, expected):
    path = save("x,other\n" + "".join(f'"{cell}",1\n' for cell in new))
    features = read_features(path, read_column(trained).schema)
    assert list(map(comparable, features["x"])) == expected
