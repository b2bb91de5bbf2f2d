"""Labels, rows and columns that are set aside, and reading a new file like the training file."""

import numpy as np
import pandas as pd
import pytest

from hypper.errors import UserError
from hypper.tables.options import ReadOptions
from hypper.tables.reader import read_features, read_table
from hypper.tables.schema import Schema


def labelled(labels):
    return "x,y\n" + "".join(f"a,{label}\n" for label in labels)


@pytest.mark.parametrize(
    ("labels", "options", "expected", "positive"),
    [
        ([1, 2, 1], {}, ["1", "2", "1"], "2"),
        ([0, 1, 1], {}, ["0", "1", "1"], "0"),
        (["yes", "no"], {}, ["yes", "no"], "yes"),
        (["1.0", "0", "0.0", "0", "0"], {"positive": 1}, ["1.0", "0", "0", "0", "0"], "1.0"),
        (["Y", "yes", "No ", "no", "no"], {"positive": True}, ["yes"] * 2 + ["no"] * 3, "yes"),
        (["a", "", "n/a", "b", "a"], {}, ["a", "b", "a"], "b"),
        (["+", "-", "-"], {}, ["+", "-", "-"], "+"),
        (["None", "mild", "bad"], {}, ["None", "mild", "bad"], None),
        (["a", "b", "c"], {"positive": "B"}, ["not b", "b", "not b"], "b"),
    ],
)
def test_labels(read, labels, options, expected, positive):
    table = read(labelled(labels), **options)
    assert (table.labels.tolist(), table.positive) == (expected, positive)
    assert list(table.labels.cat.categories) == sorted(set(expected))


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (["no", "NO"], {}, "only one class, 'no'"),
        (["", ""], {}, "label column 'y' is empty"),
        (np.linspace(0, 1, 12), {}, "continuous"),
        (range(50), {}, "continuous"),
        ([f"c{i}" for i in range(101)], {}, "limit is 100 classes"),
        (["bad", "good"], {"positive": "badd"}, "Did you mean 'bad'"),
    ],
)
def test_unusable_targets(read, labels, options, message):
    with pytest.raises(UserError, match=message):
        read(labelled(labels), **options)


def test_what_is_set_aside_is_reported(read):
    table = read("a,notes,y\n1,,no\nunit,,\n3,,yes\n")
    assert table.features.to_dict("list") == {"a": [1, 3]}
    assert [(note.column, note.text) for note in table.notes] == [
        ("y", "Set aside 1 row with no label (line 3)."),
        ("notes", "Set aside: it is empty."),
    ]


def test_group_and_time_are_not_features(read):
    text = "a,who,when,y\n1,7,2024-01-02,0\n2,007,2024-01-01,1\n3,,2024-01-03,0\n4,7,,0\n"
    table = read(text, group="Who", time="when")
    assert table.features.to_dict("list") == {"a": [1, 2]}
    assert table.groups.tolist() == ["7", "007"]
    assert table.times.dt.day.tolist() == [2, 1]
    assert [note.column for note in table.notes] == ["who", "when"]
    assert list(read(text, time="when", keep=["when"], drop=["who"]).features) == ["a", "when"]
    with pytest.raises(UserError, match="neither dates nor numbers"):
        read(text, time="who")


def test_head_and_stratified_sample(read):
    text = "x,y\n" + "".join(f"{row},{int(row % 10 == 0)}\n" for row in range(2000))
    table = read(text, head=1000, sample=0.1, screen=False)
    assert table.labels.value_counts().to_dict() == {"0": 90, "1": 10}
    assert 800 < table.features["x"].max() < 1000
    assert ((table.features["x"] % 10 == 0) == (table.labels == "1")).all()


def screening_table(seed, rows=400):
    random = np.random.default_rng(seed)
    y = random.random(rows) < 0.15
    honest = {
        "continuous": random.normal(size=rows),
        "income": random.integers(20_000, 9_000_000, rows),
        "paid": random.integers(10**6, 10**7, rows),
        "per_annum": random.integers(10**6, 10**7, rows),
        "age": random.integers(18, 500, rows),
        "strong_number": random.normal(size=rows) + 2.5 * y,
        "strong_category": np.where(y ^ (np.arange(rows) % 40 == 0), "a", "b"),
        "many_values": [f"c{value}" for value in random.integers(rows // 2, size=rows)],
        "moment": pd.to_datetime(random.integers(10**9, 2 * 10**9, rows), unit="s"),
    }
    identifiers = {
        "row": np.arange(rows),
        "number": 10_000 + random.permutation(2 * rows)[:rows],
        "customer_id": random.integers(10**9, size=rows),
        "policy_number": random.integers(10**6, size=rows),
        "CLIENTNUM": random.integers(7 * 10**8, 8 * 10**8, rows),
        "key": [f"K{min(row, rows - 5)}" for row in range(rows)],
    }
    leaks = {
        "copy": np.where(y, "closed", "open"),
        "refund": y * random.uniform(1, 99, rows),
        "score": random.random(rows) + y,
        "refunded_on": honest["moment"].where(y),
        "reason": [f"note {row}" if y[row] else "none" for row in range(rows)],
    }
    return pd.DataFrame(honest | identifiers | leaks | {"y": y}), honest, identifiers, leaks


@pytest.mark.parametrize("seed", range(5))
def test_identifiers_and_leaks_are_left_out_and_honest_columns_stay(read, seed):
    frame, honest, identifiers, leaks = screening_table(seed)
    table = read(frame.to_csv(index=False))
    assert list(table.features) == list(honest)
    assert [note.column for note in table.notes if "identifier" in note.text] == list(identifiers)
    assert [note.column for note in table.notes if "label away" in note.text] == list(leaks)


def test_screening_can_be_overridden(read):
    frame, honest, *_ = screening_table(0)
    text = frame.to_csv(index=False)
    assert list(read(text, keep=["refund", "row"]).features) == [*honest, "row", "refund"]
    assert read(text, screen=False).features.shape[1] == frame.shape[1] - 1
    with pytest.raises(UserError, match=r"no column is left.*'copy'.*--keep"):
        read(frame[["copy", "y"]].to_csv(index=False))


TRAINING = """branch;zip;shop;amount;visits;day;member;y
007;01234;Café;1,5;1;31/01/2024;true;no
7;99999;web;2,25;2;01/02/2024;false;yes
A1;01234;web;3;3;02/02/2024;true;no
"""
NAMES = "branch;zip;shop;amount;visits;day;member\n"


@pytest.fixture
def training(read):
    return read(TRAINING)


@pytest.mark.parametrize(
    "text",
    [
        NAMES + "7;99999;web;2,25;2;01/02/2024;false",
        NAMES.upper() + "7.0;99999; WEB;2,250;2,0;2024-02-01;0",
        "extra,member,day,visits,amount,shop,zip,branch\nx,No,45323,2,2.25,Web,99999,7\n",
        "New orders\n\n" + NAMES.replace(";", "\t") + "7\t99999\tweb\t2,250\t2\t1 Feb 2024\tFALSE",
    ],
)
def test_a_single_new_row_is_read_like_the_training_file(save, training, text):
    schema = Schema.model_validate_json(training.schema.model_dump_json())
    expected = training.features.iloc[[1]].reset_index(drop=True)
    pd.testing.assert_frame_equal(read_features(save(text), schema), expected)


def test_new_file_in_other_formats(save, training, tmp_path):
    training.features.to_parquet(tmp_path / "t.parquet")
    training.features.to_excel(tmp_path / "t.xlsx")
    for path in (tmp_path / "t.parquet", tmp_path / "t.xlsx", save(TRAINING.encode("cp1252"))):
        pd.testing.assert_frame_equal(read_features(path, training.schema), training.features)


def test_unseen_and_missing_values_keep_their_rows(save, training):
    notes = []
    path = save("shop,zip,visits,y\nmall,1234,,\n,,,no\nCAFÉ,,4,\n")
    new = read_features(path, training.schema.only(["visits", "shop", "zip"]), notes)
    assert list(new["shop"].cat.categories) == ["Café", "web", "mall"]
    assert new["shop"].cat.codes.tolist() == [2, -1, 0]
    assert new["zip"][0] == "01234"
    np.testing.assert_array_equal(new["visits"], [np.nan, np.nan, 4])
    assert [note.column for note in notes] == ["shop", None]
    assert "has a value on line 3" in notes[1].text


def test_new_file_of_one_column(save, training):
    new = read_features(save("amount\n1,5\n\n2,5\n"), training.schema.only(["amount"]))
    np.testing.assert_array_equal(new["amount"], [1.5, np.nan, 2.5])


def test_new_file_without_a_header(read, save):
    table = read("no,a,1\nyes,b,2\n", header=False, target="column_1")
    for text in ("no,b,2\n", "b,2\n", "column_3,column_2\n2,b\n"):
        assert read_features(save(text), table.schema).iloc[0].tolist() == ["b", 2]


def test_faults_in_a_new_file_are_named(read, save, training):
    with pytest.raises(UserError, match=r"missing column 'amount'\."):
        read_features(save(TRAINING.replace("amount", "total")), training.schema)
    with pytest.raises(UserError, match="'visits', 'many' on line 2 is not a number"):
        read_features(save(NAMES + "7;1;web;2;many;;"), training.schema)
    with pytest.raises(UserError, match="in lb, but the model learnt kg"):
        read_features(save("x\n3 lb\n"), read("x,y\n1 kg,0\n2 kg,1\n").schema)


def test_shared_inputs(shared):
    def read(name):
        return read_table(shared / "inputs" / f"{name}.csv", ReadOptions(target="returned"))

    clean = read("clean")
    assert clean.labels.value_counts().to_dict() == {"no": 340, "yes": 60}
    for name in ("spreadsheet_export", "typed_by_hand"):
        pd.testing.assert_frame_equal(read(name).features, clean.features)
        assert read(name).labels.tolist() == clean.labels.tolist()
    assert (read("gaps").schema.kinds, len(read("gaps").labels)) == (clean.schema.kinds, 398)
    assert read("only_categories").features["member"].dtype == bool
    assert read("codes").schema.columns[0].levels == ["007", "012", "7"]
    assert read("codes").positive == "2"
    assert list(read("small_strong").features) == ["grade"]
    assert [note.column for note in read("id_and_leak").notes] == ["order_id", "refund"]
    assert list(read("numeric_id").features) == ["shop", "amount"]
    assert set(read("date_forms").schema.kinds.values()) == {"date"}
    assert read("gbk_merge").features["agent"].nunique() == 4
    for name in ("units", "singular_unit", "second_header", "two_digit_years"):
        assert read(name).features.notna().sum().min() == len(read(name).labels) == 120
    assert list(read("odd_names").features)[:4] == ["<i>offer</i>", "a b", "a_b", 'rate [%]: "net"']
