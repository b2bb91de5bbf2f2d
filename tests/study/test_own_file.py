from pathlib import Path

import pytest
import yaml

from hypper.study.config.own_file import CONFIG, dataset_name, default_study, write_config


def flags(**entry):
    dataset = {"path": "orders.csv", "target": "returned", "rows": 400, "features": 4} | entry
    return {"datasets": ["orders"], "dataset_catalogue": {"orders": dataset}}


@pytest.mark.usefixtures("plan_of")
def test_edits_outlive_the_next_command_line():
    write_config(flags(keep=["tier"]))
    edited = CONFIG.read_text().replace("folds: 4", "folds: 3  # mine")
    CONFIG.write_text(edited)
    write_config(flags(keep=["tier"]))
    assert CONFIG.read_text() == edited

    write_config(flags(drop=["shop"]))
    config = yaml.safe_load(CONFIG.read_text())
    assert config["folds"] == 3
    assert config["dataset_catalogue"] == flags(drop=["shop"])["dataset_catalogue"]
    assert Path("config.previous.yaml").read_text() == edited


@pytest.mark.usefixtures("plan_of")
def test_a_larger_table_gets_a_narrower_study():
    small, large = (default_study(flags(rows=rows, features=15)) for rows in (1000, 5_000_000))
    assert (small["repeats"], small["classifiers"]) == (3, ["lightgbm", "catboost"])
    assert (large["repeats"], large["classifiers"]) == (1, ["lightgbm"])
    assert "enn" in set(small["samplers"]) - set(large["samplers"])


@pytest.mark.parametrize(
    ("file", "name"), [("my data (2).csv.gz", "my_data_2"), ("$(x).csv", "x"), (".csv", "data")]
)
def test_dataset_names(file, name):
    assert dataset_name(Path(file)) == name
