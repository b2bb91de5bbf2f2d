"""Runs inside AutoGluon's venv: `autogluon_worker.py medium|strongest|predict FOLDER`."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from autogluon.tabular import TabularPredictor
from autogluon.tabular.configs.hyperparameter_configs import get_hyperparameter_config


def strongest() -> dict[str, Any]:
    """The first three models of the CPU portfolio by priority, in five bags."""
    portfolio = get_hyperparameter_config("zeroshot_2025_12_18_cpu")
    first = {
        kind: [model for model in models if model["ag_args"]["priority"] >= -3]
        for kind, models in portfolio.items()
    }
    return {
        "hyperparameters": {kind: models for kind, models in first.items() if models},
        "num_bag_folds": 5,
        "ag_args_ensemble": {"fold_fitting_strategy": "sequential_local"},
    }


action, folder = sys.argv[1], Path(sys.argv[2])
table, saved = pd.read_parquet(folder / "table.parquet"), str(folder / "predictor")
if action == "predict":
    np.save(folder / "proba.npy", TabularPredictor.load(saved).predict_proba(table).to_numpy(float))
else:
    medium = {"presets": "medium", "excluded_model_types": ["NN_TORCH", "FASTAI"]}
    predictor = TabularPredictor("__label__", eval_metric="average_precision", path=saved)
    predictor.fit(table, num_cpus=1, **(medium if action == "medium" else strongest()))
    if failures := list(predictor.model_failures().get("model", [])):
        sys.exit(f"AutoGluon would be weakened, as these models failed: {failures}")
