import datetime as dt
import json
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.dummy import DummyClassifier

from hypper.classifiers.saving import restore, save
from hypper.errors import UserError
from hypper.graph.encoding import encode_column

COLUMNS = {
    "text": pd.Series(["é", None, "007"], dtype="str"),
    "mixed": pd.Series([1, "1", None], dtype=object),
    "objects": pd.Series(["a", "b", "c"], dtype=object),
    "days": pd.Series([dt.date(2020, 1, 2), dt.time(3, 4), Decimal("1.10")]),
    "flags": pd.Series([True, None, False], dtype="boolean"),
    "long": pd.Series([2**63 - 1, 0, 1]),
    "grades": pd.Series(pd.Categorical(["b", "a", None], ["b", "a"], ordered=True)),
    "zoned": pd.Series(pd.date_range("2020-03-28", periods=3, tz="Europe/Warsaw")),
    "spans": pd.Series(pd.to_timedelta([1, 2, None], unit="D")),
}


def test_a_state_comes_back_as_it_was(tmp_path):
    plain = {"$": (1, {2: [None, np.inf]}), "np": np.float32(0.1), "a.txt": b"\x00\xff", "s": {3}}
    table = pd.DataFrame(COLUMNS).set_axis(["x", "y", "z"])
    matrix = sparse.random_array((4, 3), density=0.5, format="csc")
    save([plain, table, matrix, np.eye(2, dtype=np.uint8)], tmp_path)
    found = restore(tmp_path)
    assert found[0] == plain
    pd.testing.assert_frame_equal(found[1], table)
    np.testing.assert_array_equal(found[2].toarray(), matrix.toarray())
    np.testing.assert_array_equal(found[3], np.eye(2, dtype=np.uint8), strict=True)


@pytest.mark.parametrize("name", COLUMNS)
def test_a_codebook_gives_the_same_codes(tmp_path, name):
    book, codes = encode_column(COLUMNS[name], 2)
    save(book, tmp_path)
    np.testing.assert_array_equal(restore(tmp_path).encode(COLUMNS[name]), codes)


def test_a_cut_or_missing_file_is_named(tmp_path):
    save({"trees.txt": b"tree" * 99, "array": np.arange(99)}, tmp_path)
    for file in list(tmp_path.iterdir()):
        whole = file.read_bytes()
        file.write_bytes(whole[: len(whole) // 2])
        with pytest.raises(UserError, match=f"{file.name} is damaged"):
            restore(tmp_path)
        file.unlink()
        with pytest.raises(UserError, match=f"{file.name} is missing"):
            restore(tmp_path)
        file.write_bytes(whole)


def test_only_an_earlier_model_is_replaced(tmp_path):
    save({"old.txt": b"old"}, tmp_path / "model")
    (tmp_path / "model/notes.txt").write_text("mine")
    save("new", tmp_path / "model")
    assert restore(tmp_path / "model") == "new"
    assert [file.name for file in tmp_path.glob("model/*.txt")] == ["notes.txt"]
    (tmp_path / "model.json").write_text('{"format_version": 1, "of": "another program"}')
    for taken in (tmp_path, tmp_path / "model/notes.txt"):
        with pytest.raises(UserError, match="not a saved model"):
            save("new", taken)


def test_classes_of_other_libraries_are_not_saved(tmp_path):
    with pytest.raises(UserError, match="DummyClassifier cannot be saved"):
        save(DummyClassifier(), tmp_path / "model")
    assert not any(tmp_path.iterdir())


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "model.json").write_text(json.dumps({"format_version": 3}))
    with pytest.raises(UserError, match="format version 3"):
        restore(tmp_path)
