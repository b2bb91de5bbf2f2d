"""inspect, rank and resample, as a user runs them."""

import re
import subprocess
import sys
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from hypper.tables.options import ReadOptions
from hypper.tables.reader import read_table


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
