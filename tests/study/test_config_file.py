from pathlib import Path

import pytest
import yaml

from hypper.errors import UserError
from hypper.study.run.config_file import (
    CONFIG,
    LAST_FLAGS,
    dataset_name,
    default_study,
    write_config,
)


def flags(name="orders", **entry):
    dataset = {"path": f"{name}.csv", "target": "returned", "rows": 400, "features": 4} | entry
    return {"datasets": [name], "dataset_catalogue": {name: dataset}}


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
    assert "folds: 3  # mine" in CONFIG.read_text()


@pytest.mark.usefixtures("plan_of")
@pytest.mark.parametrize("knows_last_flags", [True, False])
def test_the_next_file_inherits_the_edits(knows_last_flags):
    write_config(flags(drop=["shop"]))
    edited = CONFIG.read_text().replace("drop: [shop]", "drop: [shop, refund]  # a leak")
    CONFIG.write_text(f"{edited}repeats_for: [{{datasets: [orders], repeats: 1}}]\n")
    if not knows_last_flags:
        LAST_FLAGS.unlink()
    write_config(flags("feb", drop=["shop", "tier"], rows=500))
    config = yaml.safe_load(CONFIG.read_text())
    assert flags("feb", drop=["shop", "refund", "tier"], rows=500).items() <= config.items()
    assert config["repeats_for"] == [{"datasets": ["feb"], "repeats": 1}]

    write_config(flags("mar"))
    assert flags("mar", drop=["refund"]).items() <= yaml.safe_load(CONFIG.read_text()).items()
    assert "# a leak" in CONFIG.read_text()


@pytest.mark.usefixtures("plan_of")
def test_no_config_of_the_users_is_lost():
    CONFIG.write_text(other := "port: 8080\n")
    with pytest.raises(UserError, match="port"):
        write_config(flags())
    assert CONFIG.read_text() == other

    CONFIG.write_bytes(b"\xef\xbb\xbfdatasets: [flare_f]\r\n# Mine.\r\nfolds: 3")
    write_config(flags())
    assert CONFIG.read_text().startswith("# Mine.\nfolds: 3\ndatasets: [orders]\n")
    for path in (LAST_FLAGS, Path("config.previous.yaml")):
        path.unlink()

    CONFIG.write_text(mine := "{datasets: [flare_f], folds: 3}  # mine\n")
    write_config(flags())
    assert yaml.safe_load(CONFIG.read_text()) == flags() | {"folds": 3}
    write_config(flags("feb"))
    assert Path("config.previous.yaml").read_text() == mine
    assert "orders" in Path("config.previous2.yaml").read_text()


@pytest.mark.usefixtures("plan_of")
def test_a_larger_table_gets_a_narrower_study():
    small, large = (default_study(flags(rows=rows, features=15)) for rows in (1000, 5_000_000))
    assert (small["repeats"], small["classifiers"]) == (3, ["auto", "lightgbm", "catboost"])
    assert (large["repeats"], large["classifiers"]) == (1, ["auto", "lightgbm"])
    assert [default_study(flags(), rarest)["folds"] for rarest in (5, 7, 99)] == [2, 3, 4]
    assert "enn" in set(small["samplers"]) - set(large["samplers"])


@pytest.mark.parametrize(
    ("file", "name"), [("my data (2).csv.gz", "my_data_2"), ("$(x).csv", "x"), (".csv", "data")]
)
def test_dataset_names(file, name):
    assert dataset_name(Path(file)) == name
