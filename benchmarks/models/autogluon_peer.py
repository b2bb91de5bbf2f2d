"""AutoGluon as a classifier of the pipeline. It needs pandas 2, so it runs in a venv of its own."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import pandas as pd

PYTHON = os.environ.get("AUTOGLUON_PYTHON", ".venv-autogluon/bin/python")
WORKER = Path(__file__).with_name("autogluon_worker.py")


class AutoGluon:
    """`models` is "medium", the preset, or "strongest", the first three of its CPU portfolio."""

    def __init__(self, models: str = "medium") -> None:
        self.models = models

    def fit(self, X: pd.DataFrame, y: np.ndarray) -> Self:
        self.classes_ = np.unique(y)
        self._folder = TemporaryDirectory()
        self._call(self.models, X.assign(__label__=y))
        return self

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        self._call("predict", X)
        return np.load(Path(self._folder.name, "proba.npy"))

    def _call(self, action: str, table: pd.DataFrame) -> Any:
        table.to_parquet(Path(self._folder.name, "table.parquet"))
        threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
        environment = os.environ | threads | {"PYTHONPATH": ""}
        subprocess.run([PYTHON, WORKER, action, self._folder.name], check=True, env=environment)
