"""Lists and prose are features of their own types, and no identifiers."""

import random

import pandas as pd
import pytest

from hypper.tables.options import ReadOptions
from hypper.tables.reader import read_features, read_table

GENRES = ["Dramas", "Comedies", "Kids' TV", "Horror", "Anime", "Sport", "Music", "Crime"]
WORDS = ["a", "the", "young", "old", "spy", "family", "finds", "loses", "secret", "city", "war"]


@pytest.fixture(scope="module")
def titles():
    draw = random.Random(0)
    return pd.DataFrame(
        {
            "key": [f"s{row}" for row in range(200)],
            "kind": draw.choices(["Feature film", "TV show"], k=200),
            "genres": [draw.sample(GENRES, draw.randint(1, 3)) for _ in range(200)],
            "plot": [" ".join(draw.choices(WORDS, k=12)) for _ in range(199)] + [None],
            "y": draw.choices([0, 1], k=200),
        }
    )


def joined(titles):
    return titles.assign(genres=titles["genres"].str.join(", "))


@pytest.mark.parametrize("name", ["t.csv", "t.parquet", "t.json"])
def test_types_are_inferred(titles, tmp_path, name):
    joined(titles).to_csv(tmp_path / "t.csv", index=False)
    titles.to_parquet(tmp_path / "t.parquet")
    titles.to_json(tmp_path / "t.json", orient="records")
    table = read_table(tmp_path / name, ReadOptions(target="y"))
    assert table.schema.kinds == {"kind": "category", "genres": "tags", "plot": "text"}
    worded = joined(titles)[["genres", "plot"]].astype("str")
    pd.testing.assert_frame_equal(table.features[["genres", "plot"]], worded)
    for other in tmp_path.iterdir():
        assert read_features(other, table.schema).equals(table.features)


def test_types_can_be_set(read, titles):
    types = {"key": "text", "kind": "tags", "genres": "category"}
    table = read(joined(titles).to_csv(index=False), types=types)
    assert table.schema.kinds == types | {"plot": "text"}


def test_new_cells_are_no_surprise(read, save, titles):
    schema, notes = read(joined(titles).to_csv(index=False)).schema.only(["genres", "plot"]), []
    new = read_features(save('genres,plot\nDRAMAS,new words\n"Opera, Sport",\n'), schema, notes)
    assert (new["genres"].tolist(), notes) == (["Dramas", "Opera, Sport"], [])


def test_text_that_only_one_class_has_is_a_leak(read, titles):
    leaky = joined(titles).assign(plot=titles["plot"].where(titles["y"] == 1))
    assert "plot" not in read(leaky.to_csv(index=False)).features


def test_netflix(shared):
    table = read_table(shared / "datasets/netflix_titles.csv", ReadOptions(target="type"))
    expected = {"cast": "tags", "country": "tags", "description": "text", "date_added": "date"}
    assert expected.items() <= table.schema.kinds.items()
