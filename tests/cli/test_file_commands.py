"""inspect, rank and resample, as a user runs them."""

import re
import subprocess
import sys
from collections import Counter
from datetime import date, time
from decimal import Decimal
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hypper.tables.options import ReadOptions
from hypper.tables.reader import read_table
from hypper.tables.writing.writer import write_table

read_excel = partial(pd.read_excel, engine="openpyxl")


@pytest.fixture
def hypper(command):
    def hypper(name, path, *flags, status=0):
        return command(name, path, "--target", "y", *flags, status=status)

    return hypper


@pytest.fixture
def orders(tmp_path):
    """A European spreadsheet's export, with an identifier and a column named Weight."""
    random, lines = np.random.default_rng(0), ["order;shop;branch;Weight;day;member;y"]
    for row in range(120):
        returned = row % 6 == 0
        shop = "=1+1" if random.random() < (0.8 if returned else 0.1) else "Café"
        branch, member = random.choice(["007", "7", ""]), random.choice(["TRUE", "FALSE"])
        weight = f"{random.uniform(1, 90):.2f} kg".replace(".", ",")
        day = f"{random.integers(1, 29):02}/{random.integers(1, 13):02}/2024"
        lines.append(
            f"A{row};{shop};{branch};{weight};{day};{member};{'yes' if returned else 'no'}"
        )
    path = tmp_path / "my orders.csv"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def test_inspect_shows_each_decision(hypper, orders):
    output = hypper("inspect", orders)
    for expected in (
        "120 rows, 5 features",
        "separated by ';', header on line 1",
        r"WARNING \[order\]: Left out.*identifier",
        "yes +20 +16.7% +positive",
        "branch +category",
        r"Weight +number.*\(unit kg, decimal comma\)",
        r"day +date.*\(day first\)",
        "member +boolean",
    ):
        assert re.search(expected, output), expected


def test_flags_override_decisions(hypper, orders):
    flags = ["--keep", "order", "--type", "branch=number", "--drop", "shop", "--time", "day"]
    output = hypper("inspect", orders, *flags, "--positive", "no", "--group", "member")
    for expected in ("order +category", "branch +number", "no .*positive", "time order: day"):
        assert re.search(expected, output), expected
    assert "member, 2 groups" in output
    assert "Dropped: shop" in output


def test_control_characters_do_not_reach_the_terminal(hypper, tmp_path):
    (tmp_path / "t.csv").write_text('x,y\n\x1b[31mred,0\n"a\nb",1\n')
    assert r"\x1b[31mred, a\nb" in hypper("inspect", tmp_path / "t.csv")


def test_rank(hypper, orders):
    output = hypper("rank", orders, "--top", 2)
    assert re.search(r"rating\nshop ", output)
    assert re.search(r"\nshop +=1\+1 +\+", output)
    assert "and 3 more" in output


@pytest.mark.parametrize("method", ["random_under", "random_over", "hypper", "tomek"])
def test_resample_writes_rows_as_given(hypper, orders, tmp_path, method):
    hypper("resample", orders, "--method", method, "--out", tmp_path / "out.csv")
    header, *given = orders.read_text(encoding="utf-8").replace("=", "'=").splitlines()
    names, *written = (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()
    rows = [line.rpartition(";")[0] for line in written]
    assert names == f"{header};weight_2"
    assert {row for row in given if row.endswith("yes")} <= set(rows) <= set(given)
    counts = Counter(row.rpartition(";")[2] for row in rows)
    assert method == "tomek" or counts["yes"] == counts["no"]


def test_weights_stay_with_their_rows(hypper, orders, tmp_path):
    from hypper.study.config.registry import default_sampler

    hypper("resample", orders, "--method", "importance", "--out", tmp_path / "o.csv", "--seed", 3)
    table = read_table(orders, ReadOptions(target="y"))
    sampler = default_sampler("importance", 3).fit(table.features, table.labels)
    expected = zip(sampler.sample_indices_, sampler.sample_weight_, strict=True)
    written = pd.read_csv(tmp_path / "o.csv", sep=";", decimal=",", index_col="order")
    assert written["weight_2"].to_dict() == pytest.approx({f"A{i}": w for i, w in expected})


def test_synthetic_rows_are_spelt_like_the_file(hypper, orders, tmp_path):
    hypper("resample", orders, "--method", "smote", "--ratio", 0.5, "--out", tmp_path / "out.csv")
    new = (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()[121:]
    form = r";('=1\+1|Café);(007|7|);\d+,\d\d kg;\d\d/\d\d/2024;(TRUE|FALSE);yes;1,0"
    assert len(new) == 30
    assert all(re.fullmatch(form, line) for line in new), new


@pytest.mark.parametrize("name", ["out.parquet", "out.xlsx", "out.tsv.gz"])
def test_other_formats_hold_the_same_rows(hypper, orders, tmp_path, name):
    tables = []
    for path in (tmp_path / "out.csv", tmp_path / name):
        hypper("resample", orders, "--method", "smote", "--out", path)
        tables.append(read_table(path, ReadOptions(target="y", screen=False)))
    pd.testing.assert_frame_equal(tables[0].features, tables[1].features)


@pytest.mark.parametrize("method", ["random_under", "smote"])
def test_parquet_keeps_its_column_types(hypper, tmp_path, method):
    frame = pd.DataFrame(
        {
            "small": np.arange(12, dtype=np.int8),
            "real": np.linspace(0, 1, 12, dtype=np.float32),
            "code": pd.Categorical(["1", "2"] * 6),
            "digits": ["10", "20"] * 6,
            "moment": pd.date_range("2024-01-01", periods=12, freq="7h", tz="Europe/Paris"),
            "y": [True, False, False] * 4,
        }
    )
    frame.to_parquet(tmp_path / "t.parquet")
    hypper("resample", tmp_path / "t.parquet", "--method", method, "--out", tmp_path / "o.parquet")
    written = pd.read_parquet(tmp_path / "o.parquet").drop(columns="weight")[:8]
    pd.testing.assert_frame_equal(written, frame.iloc[written["small"]].reset_index(drop=True))


@pytest.mark.parametrize("method", ["random_over", "smote"])
def test_parquet_keeps_its_rarer_types(hypper, tmp_path, method):
    given = pa.table(
        {
            "price": pa.array([Decimal(i) / 4 for i in range(12)], pa.decimal128(6, 2)),
            "wait": pa.array(range(0, 12_000, 1000), pa.duration("ms")),
            "clock": [time(i % 2, 30) for i in range(12)],
            "day": [date(1850, 1, 1 + i) for i in range(12)],
            "lists": [[i % 2, 5] for i in range(12)],
            "code": pa.array([1, 2] * 6).dictionary_encode(),
            "note": ["", None, "=1+1"] * 4,
            "y": [1, 0, 0] * 4,
        }
    )
    pq.write_table(given, path := tmp_path / "t.parquet")
    hypper("resample", path, "--method", method, "--out", tmp_path / "o.parquet")
    given, written = pq.read_table(path), pq.read_table(tmp_path / "o.parquet").drop(["weight"])
    assert written.schema == given.schema
    assert all(row in written.to_pylist() for row in given.to_pylist())
    assert written["wait"].null_count == 0
    assert (
        read_table(tmp_path / "o.parquet", ReadOptions(target="y")).schema.kinds["code"]
        == "category"
    )


@pytest.mark.parametrize("name", ["o.csv", "o.parquet", "o.xlsx"])
def test_unused_cells_come_out_as_given(hypper, tmp_path, name):
    unused = {
        "lot": ["12E3", "45E1"],
        "v": ["1.10", "1.1"],
        "phone": ["+491", "+492"],
        "d": ["-5%", "-$5"],
    }
    pd.DataFrame(unused | {"a": [1, 2], "y": [0, 1]}).to_csv(tmp_path / "t.csv", index=False)
    drop = [f"--drop={column}" for column in unused]
    hypper(
        "resample", tmp_path / "t.csv", "--method", "random_over", "--out", tmp_path / name, *drop
    )
    read = {"o.csv": pd.read_csv, "o.xlsx": read_excel}.get(name)
    written = read(tmp_path / name, dtype=object) if read else pd.read_parquet(tmp_path / name)
    assert written[list(unused)].to_dict("list") == unused


def test_a_workbook_keeps_each_cell_s_type(hypper, tmp_path):
    frame = pd.DataFrame(
        {
            "code": ["12", 12.5, True] * 4,
            "kg": np.arange(12) / 8,
            "day": pd.date_range("2024-01-01", periods=12),
            "y": [1, 0, 0] * 4,
        }
    )
    frame.to_excel(path := tmp_path / "t.xlsx", index=False)
    for name in ("o.xlsx", "o.parquet"):
        hypper("resample", path, "--method", "smote", "--out", tmp_path / name)
    written = read_excel(tmp_path / "o.xlsx", dtype={"code": object})
    pd.testing.assert_frame_equal(written[:12].drop(columns="weight"), frame)
    types = pq.read_schema(tmp_path / "o.parquet").types[:4]
    assert types == [pa.large_string(), pa.float64(), pa.date32(), pa.int64()]


@pytest.mark.parametrize("pattern", ["%d-%b-%y", "%m/%d/%y", "%d%b%Y", "%b-%Y", "%Y年%-m月%-d日"])
def test_synthetic_dates_have_the_column_s_format(hypper, tmp_path, pattern):
    days = pd.date_range("1950-03-04", periods=18, freq="400D")
    frame = pd.DataFrame({"born": days.strftime(pattern).str.upper(), "y": [1, 0, 0] * 6})
    frame.to_csv(tmp_path / "t.csv", index=False)
    hypper("resample", tmp_path / "t.csv", "--method", "smote", "--out", tmp_path / "o.csv")
    new = pd.read_csv(tmp_path / "o.csv")["born"][18:]
    assert not new.isin(frame["born"]).all()
    again = pd.to_datetime(new, format=pattern.replace("%-", "%")).dt.strftime(pattern)
    assert again.str.upper().tolist() == new.tolist()


def test_cells_keep_their_bytes_under_a_wrong_guess(hypper, tmp_path):
    given = "имя,y\nЃорѓе,0\nюг,1\n".encode("cp1251")
    (path := tmp_path / "t.csv").write_bytes(given)
    hypper("resample", path, "--method", "random_over", "--out", tmp_path / "o.csv")
    written = (tmp_path / "o.csv").read_bytes().splitlines()
    assert [line.rpartition(b",")[0] for line in written] == given.splitlines()
    flags = ["--method", "random_over", "--out", tmp_path / "o.xlsx"]
    assert "--encoding" in hypper("resample", path, *flags, status=1)


def test_only_its_own_unchanged_output_is_replaced(hypper, orders, tmp_path):
    flags = ["--method", "random_under", "--out", out := tmp_path / "out.csv"]
    for seed in (1, 2):
        hypper("resample", orders, *flags, "--seed", seed)
    out.write_bytes(edited := out.read_bytes() + b"my note\n")
    assert "--overwrite" in hypper("resample", orders, *flags, status=1)
    assert out.read_bytes() == edited
    hypper("resample", orders, *flags, "--overwrite")
    assert b"my note" not in out.read_bytes()


def test_rare_rates_are_not_shown_as_zero(hypper, tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n" + "a,0\nb,0\n" * 4997 + "a,1\n" * 2 + "b,1\nb,0\n" * 2)
    assert "0.040% overall" in hypper("rank", tmp_path / "t.csv")
    assert re.search(r"0 +9,996 +99.960%", hypper("inspect", tmp_path / "t.csv"))


@pytest.mark.parametrize("alias", ["same", "symlink", "hardlink", "detour"])
def test_the_input_is_never_overwritten(hypper, orders, tmp_path, alias):
    before, link = orders.read_bytes(), tmp_path / "link.csv"
    if alias.endswith("link"):
        getattr(link, f"{alias}_to")(orders)
    out = {"same": orders, "detour": tmp_path / "new" / ".." / orders.name}.get(alias, link)
    assert "input" in hypper("resample", orders, "--method", "smote", "--out", out, status=1)
    assert orders.read_bytes() == before


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--method", "smot"], "Did you mean 'smote'"),
        (["--method", "tomek", "--ratio", "0.5"], "drop --ratio"),
        (["--method", "smote", "--type", "shop"], "NAME=TYPE"),
        (["--method", "smote", "--type", "shop=numbr"], "Did you mean 'number'"),
        (["--method", "smote", "--encoding", "klingon"], "--encoding: unknown encoding"),
        (["--method", "smote", "--drop", "shp"], "Did you mean 'shop'"),
    ],
)
def test_mistakes_get_one_message(hypper, orders, tmp_path, flags, message):
    error = hypper("resample", orders, "--out", tmp_path / "out.csv", *flags, status=1)
    assert message in error
    assert error.count("\n") == 1
    assert not (tmp_path / "out.csv").exists()


def test_system_errors_get_one_message(hypper, orders, tmp_path):
    assert "no such file" in hypper("inspect", tmp_path / "absent.csv", status=1)
    error = hypper("resample", orders, "--method", "tomek", "--out", orders / "o.csv", status=1)
    assert error.startswith("Error: ")


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "hypper.cli", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "resample" in done.stdout
    assert not re.findall(r"\| +(pandas|numpy|sklearn|snakemake)$", done.stderr, re.MULTILINE)


def test_synthetic_times_are_times_and_a_lost_cache_is_named(command, tmp_path, monkeypatch):
    rows = [f"{row // 6 + 8}:{row % 6}7,{int(row % 4 == 0)}" for row in range(60)]
    (file := tmp_path / "calls.csv").write_text("\n".join(["at,y", *rows]))
    monkeypatch.setattr("hypper.tables.writing.destination.user_cache_path", lambda _: file / "no")
    out = tmp_path / "out.csv"
    arguments = ["resample", file, "--target", "y", "--method", "smote", "--out", out]
    command(*arguments)
    times = pd.to_datetime(pd.read_csv(out)["at"], format="%H:%M")
    assert times.nunique() > 60
    assert times.dt.hour.between(8, 17).all()
    assert f"cannot write to {file / 'no'}" in command(*arguments, status=1)


@pytest.mark.parametrize("ending", ["parquet", "xlsx"])
def test_synthetic_times_keep_their_stored_type(command, tmp_path, ending):
    rows = [{"at": time(row // 6 + 8, row % 6 * 10), "y": int(row % 4 == 0)} for row in range(60)]
    file, out = tmp_path / f"calls.{ending}", tmp_path / f"out.{ending}"
    write_table(pd.DataFrame(rows), file)
    command("resample", file, "--target", "y", "--method", "smote", "--out", out)
    written = pd.read_excel(out, engine="openpyxl") if ending == "xlsx" else pd.read_parquet(out)
    assert written["at"].between(time(8), time(17, 50)).sum() == 90
