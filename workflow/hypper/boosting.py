"""Training LightGBM on a matrix, and the limits that let it learn at any size and rarity."""

from typing import Any

import lightgbm
import numpy as np

# With this many rows, and no class rarer than this, the limits are LightGBM's own.
FULL_ROWS, RARE = 1000, 0.025
MOST_PENALTY = 10


def train_lightgbm(
    matrix: np.ndarray,
    codes: np.ndarray,
    categorical: list[int],
    params: dict[str, Any],
    weights: np.ndarray | None = None,
) -> lightgbm.Booster:
    """Fit class codes quietly and reproducibly, on one thread unless `params` say otherwise."""
    n_classes = int(codes.max()) + 1
    many = {"objective": "multiclass", "num_class": n_classes} if n_classes > 2 else {}
    fixed = {"objective": "binary", "num_threads": 1, "deterministic": True, "verbosity": -1}
    params = fixed | many | params
    # Left alone, LightGBM picks its histogram layout by a stopwatch, which changes the rounding.
    # By row is a fifth faster, and adds up in the same order as by column only on one thread.
    if not (params.get("force_row_wise") or params.get("force_col_wise")):
        params["force_row_wise" if params["num_threads"] == 1 else "force_col_wise"] = True
    data = lightgbm.Dataset(matrix, codes, weight=weights, categorical_feature=categorical)
    return lightgbm.train(params, data)


def scaled_limits(codes: np.ndarray, weights: np.ndarray | None = None) -> dict[str, float]:
    """Return LightGBM's limits on leaves and categories, adapted to few rows and to a rare class.

    Its own leave a few hundred rows no split to make. And a leaf's value is a Newton step, whose
    divisor shrinks with the rate: unless a penalty pads it, the first trees overshoot for good.
    """
    share, mass = min(1, len(codes) / FULL_ROWS), np.bincount(codes, weights)
    rate = mass[mass > 0].min() / mass.sum()
    penalty = np.clip((RARE / rate - 1) / 2, 0, MOST_PENALTY)
    return {
        "min_data_in_leaf": max(3, round(20 * share)),
        "min_data_per_group": max(3, round(100 * share)),
        "cat_smooth": 10 * share,
        "max_cat_to_onehot": 4 if share == 1 else 32,
        "lambda_l2": float(penalty * mass.sum() / len(codes)),
    }
