"""The CPU of `hypper fit` against one default CatBoost fit: `answer.py [MIRROR] [DATASET...]`.

`hypper fit` is a process of its own, so its time includes starting Python, reading the file and
writing the page. CatBoost's is the call of `fit` alone, on the same rows and columns.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import catboost
import pandas as pd

from hypper.study.cache.locations import DOWNLOADS
from hypper.study.config.schema import load_config
from hypper.tables.options import ReadOptions
from hypper.tables.reader import read_table
from hypper.tables.sources import fetch

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")


def hypper_seconds(features: pd.DataFrame, labels: pd.Series) -> float:
    with tempfile.TemporaryDirectory() as folder:
        features.assign(outcome=labels).to_csv(Path(folder, "table.csv"), index=False)
        command = [sys.executable, "-m", "hypper.cli", "fit", "table.csv", "--target", "outcome"]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.check_output(
            [*command, "--out", "study"], cwd=folder, env=os.environ | ONE_THREAD
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def catboost_seconds(features: pd.DataFrame, labels: pd.Series) -> float:
    categories = list(features.select_dtypes(["category", "str"]))
    table = features.assign(**{name: features[name].factorize()[0] for name in categories})
    model = catboost.CatBoostClassifier(thread_count=1, verbose=False, allow_writing_files=False)
    started = time.process_time()
    model.fit(table, labels.astype(str), cat_features=categories)
    return time.process_time() - started


def measure(name: str, mirror: str | None) -> dict[str, object]:
    entry = load_config({}).dataset_catalogue[name]
    table = read_table(fetch(entry, mirror, DOWNLOADS), ReadOptions(**entry.reading()))
    own, peer = (cpu(table.features, table.labels) for cpu in (hypper_seconds, catboost_seconds))
    return {
        "table": name,
        "rows": len(table.labels),
        "hypper fit": own,
        "CatBoost": peer,
        "ratio": own / peer,
    }


if __name__ == "__main__":
    mirror = sys.argv[1] if sys.argv[1:] else None
    rows = [measure(name, mirror) for name in sys.argv[2:] or ["churn", "hr", "banking"]]
    print(pd.DataFrame(rows).to_markdown(index=False, floatfmt=".2f"))
