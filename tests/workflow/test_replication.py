import re
from xml.etree import ElementTree

from hypper.study.cache.locations import WORKFLOW
from hypper.study.config.schema import read_yaml


def test_the_replication_target_writes_its_page_and_then_rests(new_folder, make_orders):
    folder = new_folder()
    orders = make_orders().rename(columns={"shop": "Purpose", "tier": "Housing"})
    orders.to_csv(folder.path / "orders.csv", index=False)
    config = read_yaml(WORKFLOW / "config/replication.yaml") | {
        "datasets": ["german"],
        "dataset_catalogue": {"german": {"path": "orders.csv", "target": "returned"}},
        "samplers": ["none", "random_under", "hypper"],
        "selectors": ["random", "hypper"],
        "folds": 2,
        "repeats": 2,
        "repeats_for": [{"classifiers": ["catboost"], "repeats": 1}],
        "sizes": [0],
        "betas": [0.5],
        "sampler_catalogue": {"hypper": {"grid": {"rating": ["R1", "R2"], "alpha": [0, 40]}}},
        "classifier_catalogue": {"catboost": {"params": {"iterations": 10}}},
    }
    assert "plot" not in folder.run(config, "replication")
    page = folder.read("replication/replication.md").decode()
    assert "| german | 2 | 4 | 2 | 4 |" in page
    assert len(re.findall(r"^\| \d \| .* \| \*\*[a-z ]+\*\* \|", page, re.M)) == 8
    figures = re.findall(r"!\[Figure (\d+)\]\((.*)\)", page)
    assert [int(number) for number, _ in figures] == list(range(3, 11))
    panels = [len(ElementTree.fromstring(folder.read(f"replication/{f}"))) - 1 for _, f in figures]
    assert panels == [1, 1, 2, 1, 2, 1, 1, 1]
    assert folder.run(config, "replication") == {"replication": 1}
