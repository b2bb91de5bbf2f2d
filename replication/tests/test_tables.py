import os
from pathlib import Path

import pandas as pd
import pytest

from paper_claims import tables


@pytest.fixture(scope="module")
def german():
    if not (shared := Path(os.environ.get("HYPPER_SHARED", "nowhere"))).is_dir():
        pytest.skip("HYPPER_SHARED is not set")
    from hypper.study.config.schema import load_config
    from hypper.tables.options import ReadOptions
    from hypper.tables.reader import read_table

    entry = load_config({}).dataset_catalogue["german"]
    table = read_table(shared / "datasets/german.zip", ReadOptions(**entry.reading()))
    return table.features, table.labels


def test_table_2_has_the_papers_counts(german):
    sheet = tables.purpose_counts(*german)
    assert sheet.header == ["Purpose", "good", "bad", "rows", "ratio"]
    assert sheet.rows[:2] == [
        ["car", "231", "106", "337", "0.459"],
        ["radio/TV", "218", "62", "280", "0.284"],
    ]


def test_table_3_has_the_authors_ratings(german):
    assert [row[:3] for row in tables.purpose_ratings(*german).rows[:2]] == [
        ["radio/TV", "0.5400", "0.0724"],
        ["car", "0.2692", "0.0197"],
    ]


def test_doing_nothing_is_timed_once():
    scores = pd.DataFrame({"method": ["none", "hypper"] * 2, "search_seconds": 60})
    scores = scores.assign(classifier="c", dataset="d", repeat=0, fold=0)
    assert tables.cpu_minutes(scores) == {"c": 3}
