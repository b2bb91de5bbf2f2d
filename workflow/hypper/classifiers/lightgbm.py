"""LightGBM as a classifier of mixed tables."""

import re
from functools import cache
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from lightgbm.basic import _ConfigAliases

from hypper.boosting import scaled_limits, train_lightgbm
from hypper.classifiers.booster import Booster
from hypper.classifiers.rows import Rows
from hypper.errors import UserError, unknown

# These serve files, the command line, validation sets, prediction, ranking or regression.
_IGNORED = re.compile(
    r"task|config|data|valid|header|two_round|save_binary|snapshot_freq|categorical_feature|alpha"
    r"|\w+_column|(input|output|convert)_\w+|\w*parser\w*|\w*metric\w*|eval_at|multi_error_top_k"
    r"|auc_mu_weights|early_stopping\w+|pred\w+|\w+_predict|refit_decay_rate|lambdarank\w+"
    r"|label_gain|bagging_by_query|reg_sqrt|fair_c|poisson\w+|tweedie\w+"
)
# Parameters that work only beside another, and the value that it needs; None is any but zero.
_NEEDS: dict[str, list[tuple[str, Any]]] = {
    r"(pos_|neg_)?bagging_fraction": [("bagging_freq", None)],
    r"bagging_freq": [(f"{side}bagging_fraction", None) for side in ("", "pos_", "neg_")],
    r"drop_\w+|\w+_drop|xgboost_dart_mode": [("boosting", "dart")],
    r"top_rate|other_rate": [("data_sample_strategy", "goss"), ("boosting", "goss")],
    r"linear_lambda": [("linear_tree", True)],
}


class LightGBMClassifier(Booster):
    """LightGBM on a table as it comes: text, categories, dates, gaps and any column names.

    Parameters
    ----------
    params : dict, optional
        LightGBM's parameters, under any of their names. One that it would ignore is an error.
    scale_to_rows : bool, default=True
        Adapt the limits on leaves and categories to small tables and rare classes, on which
        LightGBM's own learn nothing or diverge. False gives the library's defaults.
    n_jobs : int, optional
        Threads; None is one and -1 is all. The result does not depend on it.
    random_state : int, RandomState or None, default=None
        Seeds LightGBM.

    Examples
    --------
    >>> X = pd.DataFrame({"shop": ["web", "mall", "kiosk"] * 20})
    >>> model = LightGBMClassifier().fit(X, X["shop"] == "web")
    >>> model.predict(pd.DataFrame({"shop": ["mall", "web"]})).tolist()
    [False, True]
    """

    file_name = "lightgbm.txt"

    def __init__(
        self,
        params: dict[str, Any] | None = None,
        *,
        scale_to_rows: bool = True,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.params = params
        self.scale_to_rows = scale_to_rows
        self.n_jobs = n_jobs
        self.random_state = random_state

    def checked_params(self) -> dict[str, Any]:
        """Return `params` under their main names, which LightGBM prefers to any alias."""
        params: dict[str, Any] = {}
        for name, value in (self.params or {}).items():
            if name == "class_weight":
                raise UserError(
                    "LightGBM would ignore class_weight. Use scale_pos_weight, or the sampler "
                    "class_weight, which keeps the probabilities true."
                )
            if (main := _main_names().get(name)) is None:
                raise UserError(unknown("LightGBM parameter", name, _main_names()))
            if main in params:
                raise UserError(f"LightGBM is given {main} twice, once as {name}.")
            if _IGNORED.fullmatch(main):
                raise UserError(f"LightGBM would ignore {name} here: leave it out.")
            params[main] = value
        _check_companions(params)
        return params

    @staticmethod
    def read_booster(data: bytes) -> lightgbm.Booster:
        """Read LightGBM's text format."""
        return lightgbm.Booster(model_str=data.decode())

    def _to_bytes(self) -> bytes:
        return self.booster_.model_to_string().encode()

    def _train(self, rows: Rows, params: dict[str, Any]) -> lightgbm.Booster:
        codes = rows.classes.codes
        idle = {"is_unbalance", "scale_pos_weight"} & set(params)
        if idle and len(self.classes_) > 2 and params.get("objective") != "multiclassova":
            raise UserError(f"LightGBM would ignore {min(idle)} with more than two classes.")
        limits = scaled_limits(codes, rows.weights) if self.scale_to_rows else {}
        params = limits | self._seed("seed") | {"num_threads": self._threads()} | params
        matrix = self.coder_.transform(rows.X)
        return train_lightgbm(matrix, codes, self.coder_.categorical, params, rows.weights)

    def _shap(self, table: pd.DataFrame) -> Any:
        matrix = self.coder_.transform(table)
        return self.booster_.predict(matrix, pred_contrib=True, num_threads=self._threads())

    def _proba(self, table: pd.DataFrame) -> np.ndarray:
        matrix = np.ascontiguousarray(self.coder_.transform(table))
        risk = np.asarray(self.booster_.predict(matrix, num_threads=self._threads()))
        return risk if risk.ndim == 2 else np.column_stack([1 - risk, risk])


@cache
def _main_names() -> dict[str, str]:
    aliases = _ConfigAliases._get_all_param_aliases()
    return {alias: main for main in sorted(aliases) for alias in aliases[main]}


def _check_companions(params: dict[str, Any]) -> None:
    for pattern, companions in _NEEDS.items():
        off = 1 if "fraction" in pattern else 0  # This value asks for nothing.
        asked = [name for name in params if re.fullmatch(pattern, name) and params[name] != off]
        if asked and not any(params.get(n) and v in (None, params[n]) for n, v in companions):
            name, value = companions[0]
            needed = name if value is None else f"{name}: {value}"
            raise UserError(f"LightGBM would ignore {asked[0]} without {needed}.")
