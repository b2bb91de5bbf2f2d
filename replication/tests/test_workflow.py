"""The replication's rules, on a small table in the place of German Credit."""

import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import yaml

import hypper
from hypper.study.cache import store
from hypper.study.config.schema import read_yaml

pytestmark = pytest.mark.xdist_group("replication")
ROOT = Path(__file__).parents[2]
GRID = {"rating": ["R1", "R2"], "alpha": [0, 40], "k": [2], "cumulative": [True]}
SMALL = {
    "datasets": ["german"],
    "dataset_catalogue": {"german": {"path": "loans.csv", "target": "bad"}},
    "samplers": ["none", "random_under", "hypper"],
    "selectors": ["random", "hypper"],
    "folds": 2,
    "repeats": 2,
    "repeats_for": [{"classifiers": ["catboost"], "repeats": 1}],
    "sizes": [0],
    "betas": [0.5],
    "sampler_catalogue": {"hypper": {"grid": GRID, "params": {"bins": None}}},
    "classifier_catalogue": {"catboost": {"params": {"iterations": 10}}},
}


def replicate(folder):
    """Run the target, and return the rules that ran."""
    command = [sys.executable, "-m", "snakemake", "--cores", "2"]
    command += ["--snakefile", ROOT / "replication/Snakefile", "--configfile", "small.yaml"]
    command += ["--workflow-profile", ROOT / "profiles/default"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr[-3000:]
    return set(re.findall(r"^(?:local)?rule (\w+):", done.stderr, re.M))


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("replication"), np.random.default_rng(0)
    levels = {"Purpose": 4, "Housing": 3, "Job": 12, "Savings": 20}
    loans = pd.DataFrame({name: rng.integers(n, size=400) for name, n in levels.items()})
    bad = rng.random(400) < np.where(loans["Purpose"] == 0, 0.5, 0.08)
    loans.map("v{}".format).assign(bad=bad).to_csv(folder / "loans.csv", index=False)
    config = read_yaml(ROOT / "replication/config.yaml") | SMALL
    (folder / "small.yaml").write_text(yaml.safe_dump(config))
    assert "plot" not in replicate(folder)
    return folder / "results"


def test_the_target_writes_its_page_and_then_rests(results):
    folder = results / "replication"
    page = (folder / "replication.md").read_text("utf-8")
    assert "| german | 2 | 4 | 2 | 4 |" in page
    assert len(re.findall(r"^\| \d \| .* \| \*\*[a-z ]+\*\* \|", page, re.M)) == 8
    figures = re.findall(r"!\[Figure (\d+)\]\((.*)\)", page)
    assert [int(number) for number, _ in figures] == list(range(3, 11))
    panels = [len(ElementTree.parse(folder / name).getroot()) - 1 for _, name in figures]
    assert panels == [1, 1, 2, 1, 2, 1, 1, 1]
    (folder / "notes.md").touch()
    assert replicate(results.parent) == {"replication"}
    assert (folder / "notes.md").exists()


def by_the_definition(features, labels):
    weights = pd.Series(np.where(labels == 1, 1, labels.sum() / (labels == 0).sum()))
    boundary = 0
    for _, column in features.reset_index(drop=True).items():
        for _, members in weights.groupby(column, observed=True):
            a = members[labels[members.index] == 1].sum()
            boundary += a * (members.sum() - a) / members.sum()
    return boundary / (labels.sum() * features.shape[1])


def test_conductance_of_the_samples_that_ratings_alone_choose(results):
    cuts, table, roles = (
        store.load(*results.glob(f"work/{pattern}.zip"))
        for pattern in ("conductance/*", "preprocess/*/*", "folds/*/repeat0*")
    )
    cuts = cuts.query("repeat == 0 and fold == 1")
    assert cuts["rating"].tolist() == ["R1+, k = 2", "R2+, k = 2"]
    features, labels = table["features"][roles[1] == 0], table["labels"][roles[1] == 0]
    assert cuts["whole"].tolist() == pytest.approx([by_the_definition(features, labels)] * 2)
    for rating, found in zip(["R1", "R2"], cuts["conductance"], strict=True):
        sampler = hypper.HypperUnderSampler(rating=rating, k=2, cumulative=True, alpha=0, bins=None)
        # Rows that tie at the cut are drawn at random.
        expected = by_the_definition(*sampler.fit_resample(features, labels))
        assert found == pytest.approx(expected, abs=0.005)
    assert cuts["conductance"].iloc[1] < cuts["random"].iloc[1] - 0.03
