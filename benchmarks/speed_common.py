"""Data, clocks and tables for the speed benchmarks."""

import multiprocessing
import os
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

Data = tuple[pd.DataFrame, pd.Series]


class Skipped(Exception):
    """A section cannot run on this machine. The message says why."""


def datasets() -> Path:
    """Return the folder of public datasets."""
    if not os.environ.get("HYPPER_SHARED"):
        raise Skipped("HYPPER_SHARED is not set")
    return Path(os.environ["HYPPER_SHARED"]) / "datasets"


def banking(times: int = 1) -> Data:
    """Return the Banking table, stacked some number of times."""
    table = _unzip("banking_dataset.zip", "banking_dataset/train.csv", sep=";")
    table = pd.concat([table] * times, ignore_index=True)
    return table, table.pop("y")


def hr() -> Data:
    """Return the HR Analytics table."""
    table = _unzip("hr_analytics.zip", "hr_analytics/aug_train.csv").drop(columns="enrollee_id")
    return table, table.pop("target")


def skewed(n_rows: int, levels: list[int], numbers: int = 0, rare: float = 0.11) -> Data:
    """Make a table of long-tailed categories and normal numbers, which bear on a rare label."""
    rng = np.random.default_rng(0)
    columns, risk = {}, rng.logistic(size=n_rows).astype(np.float32)
    for at, size in enumerate(levels):
        codes = ((size + 1) ** rng.random(n_rows) - 1).astype(np.int32)
        columns[f"c{at}"] = pd.Categorical.from_codes(codes, pd.RangeIndex(size))
        risk += rng.normal(0, 0.4, size).astype(np.float32)[codes]
    for at in range(numbers):
        columns[f"x{at}"] = rng.normal(size=n_rows)
        risk += 0.4 * columns[f"x{at}"]
    labels = pd.Series(risk > np.quantile(risk, 1 - rare), dtype=np.int8)
    return pd.DataFrame(columns, copy=False), labels


def seconds(work: Callable[..., Any], *arguments: Any, budget: float = 1.0) -> float:
    """Return the least CPU time of as many runs as fit the budget, and of one at least."""
    runs: list[float] = []
    while sum(runs) < budget and len(runs) < 30:
        start = time.process_time()
        work(*arguments)
        runs.append(time.process_time() - start)
    return min(runs)


def in_fresh_process(work: Callable[..., float], *arguments: Any) -> tuple[float, float]:
    """Return what `work` returns in a new process, and that process's peak memory in GB."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, work, *arguments).result()


def race(work: str, peer: float, ours: float, target: float) -> dict[str, Any]:
    """Return one line of a comparison with a peer."""
    return {
        "Work": work,
        "Peer, s": f"{peer:.3g}",
        "hypper, s": f"{ours:.3g}",
        "Ratio": f"{peer / ours:.1f}×",
        "Target": f"{target:g}×",
        "Met": verdict(peer / ours >= target),
    }


def verdict(met: bool) -> str:
    """Word whether a target was met."""
    return "yes" if met else "NO"


def _with_peak(work: Callable[..., float], *arguments: Any) -> tuple[float, float]:
    result = work(*arguments)
    # Linux counts in KiB. Unlike getrusage, this leaves out what the parent held at the fork.
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return result, int(status["VmHWM"].split()[0]) * 1024 / 1e9


def _unzip(file: str, member: str, **options: Any) -> pd.DataFrame:
    with zipfile.ZipFile(datasets() / file) as archive, archive.open(member) as text:
        return pd.read_csv(text, **options)
