"""Time the pipeline itself, and print Markdown tables.

Usage: python benchmarks/pipeline.py SECTION FOLDER [--mirror FOLDER]

Sections: shortlist-cpu, shortlist-ap, sizes, one-core, two-cores. The studies run in FOLDER.
The first two resume there; the others need a new one.
"""

import argparse
import re
import resource
import subprocess
import sys
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from speed_common import skewed
from tabulate import tabulate

from hypper.study.cache.locations import WORKFLOW
from hypper.study.config.schema import read_yaml
from hypper.study.plan.planner import STAGES

Config = dict[str, Any]
Line = dict[str, Any]
COMMANDS = {
    "inspect": "data.csv --target y",
    "rank": "data.csv --target y",
    "resample": "data.csv --target y --method importance --out sample.csv",
    "run": "data.csv --target y --out study",
    "predict": "study data.csv --out scored.csv",
}


def run(config: Config, folder: Path, cores: int = 1) -> tuple[float, float]:
    """Run a study, and return its wall and CPU seconds."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "study.yaml").write_text(yaml.safe_dump(config))
    workflow = ["--snakefile", str(WORKFLOW / "Snakefile"), "--configfile", "study.yaml"]
    command = [sys.executable, "-m", "snakemake", *workflow, "--cores", str(cores)]
    return timed(command, folder)


def timed(command: list[str], folder: Path) -> tuple[float, float]:
    """Run a command with its output in a log, and return its wall and CPU seconds."""
    wall, cpu = time.monotonic(), _children_seconds()
    with (folder / "benchmark.log").open("w") as log:
        subprocess.run(command, cwd=folder, stdout=log, stderr=log, check=True)
    return time.monotonic() - wall, _children_seconds() - cpu


def shortlist_cpu(paper: Config, folder: Path) -> list[Line]:
    """CPU of the paper's undersampling study on German, with the boosters' defaults."""
    lines = []
    for shortlist in (2, None):
        study = {"datasets": ["german"], "folds": 2, "repeats": 1, "shortlist": shortlist}
        run(paper | study | {"selectors": []}, folder)
        costs = pd.read_csv(folder / "results/costs.csv")
        sampling = costs.drop_duplicates("method")["prepare_seconds"].sum()
        seconds = sampling + costs["search_seconds"].sum()
        lines.append({"Shortlist": shortlist or "all", "CPU per fold, s": seconds})
    return [line | {"Ratio": seconds / line["CPU per fold, s"]} for line in lines]


def shortlist_ap(paper: Config, folder: Path) -> list[Line]:
    """Test AP of CatBoost (199 iterations) at equal classes, with and without the shortlist."""
    study = paper | {
        "datasets": ["german", "hr"],
        "samplers": ["hypper"],
        "selectors": [],
        "classifiers": ["catboost"],
        "sizes": [0],
        "repeats": 1,
        "repeats_for": [{"datasets": ["german"], "repeats": 6}],
        "repeats_per_job": 8,
        "classifier_catalogue": {
            "lightgbm": {"params": {}},
            "catboost": {"params": {"iterations": 199}},
        },
    }
    ap = {}
    for name, shortlist in (("shortlist", 2), ("all", None)):
        run(study | {"shortlist": shortlist}, folder)
        scores = pd.read_csv(folder / "results/scores.csv")
        ap[name] = scores.set_index(["dataset", "repeat", "fold"])["ap"]
    both = pd.DataFrame(ap).eval("difference = shortlist - all")
    return [
        {"Dataset": name, "Folds": len(rows), **rows.mean(), "SE": rows["difference"].sem()}
        for name, rows in both.groupby("dataset")
    ]


def cores(paper: Config, folder: Path, count: int) -> list[Line]:
    """One repeat of the paper's study with LightGBM, on its five small datasets."""
    datasets = [name for name in paper["datasets"] if name != "criteo"]
    study = paper | {"datasets": datasets, "classifiers": ["lightgbm"], "repeats": 1}
    wall, cpu = run(study, folder, count)
    costs = pd.read_csv(folder / "results/costs.csv")
    # Both scenarios list the one fit on all rows and columns.
    once = costs[(costs["method"] != "none") | ~costs.duplicated(["dataset", "method"])]
    fitting = study["folds"] * once["search_seconds"].sum()
    line = {"Cores": count, "Wall, s": wall, "CPU, s": cpu, "Not LightGBM": 1 - fitting / cpu}
    return [line | {"No-op, s": run(study, folder, count)[0]}]


def sizes(_: Config, folder: Path) -> list[Line]:
    """CPU seconds of each command and rule on a million synthetic rows, and on a tenth of them."""
    seconds: dict[str, dict[str, float]] = defaultdict(dict)
    study: Config = {}
    for rows in (1_000_000, 100_000):
        (place := folder / str(rows) / "study").mkdir(parents=True)
        table, labels = skewed(rows, [2, 3, 5, 8, 12, 20, 50, 100, 300, 1000], numbers=5)
        text = {
            name: table[name].cat.rename_categories("v{}".format) for name in table.iloc[:, :10]
        }
        table.round(3).assign(**text, y=labels).to_csv(place.parent / "data.csv", index=False)
        if study:  # The study that `hypper run` chose for the larger table.
            (place / "config.yaml").write_text(yaml.safe_dump(study))
        for name, arguments in COMMANDS.items():
            command = [sys.executable, "-m", "hypper.cli", name, *arguments.split()]
            seconds[f"hypper {name}"][f"{rows:,} rows"] = timed(command, place.parent)[1]
        study = read_yaml(place / "config.yaml") | {"dataset_catalogue": {}}
        for rule in STAGES:
            logs = "".join(log.read_text() for log in place.glob(f"results/logs/{rule}/**/*.log"))
            if spent := re.findall(r"in ([\d.]+) CPU s", logs):
                seconds[f"rule {rule}"][f"{rows:,} rows"] = sum(map(float, spent))
    return [{"Work": name, **by_size} for name, by_size in seconds.items()]


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    """Run the section named on the command line."""
    sections = {
        "shortlist-cpu": shortlist_cpu,
        "shortlist-ap": shortlist_ap,
        "sizes": sizes,
        "one-core": partial(cores, count=1),
        "two-cores": partial(cores, count=2),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("section", choices=sections)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--mirror", type=lambda path: str(Path(path).resolve()))
    given = parser.parse_args()
    paper = read_yaml(WORKFLOW / "config/paper.yaml") | {"mirror": given.mirror}
    print(tabulate(sections[given.section](paper, given.folder), "keys", "github", floatfmt=".4g"))


if __name__ == "__main__":
    main()
