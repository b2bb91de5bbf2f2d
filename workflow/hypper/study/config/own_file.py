"""The config that `hypper run` writes for a user's file."""

import re
import shutil
from pathlib import Path
from typing import Any

import yaml

from hypper.files import write_text
from hypper.study.config.schema import load_config, read_yaml
from hypper.study.plan.estimate import Estimate
from hypper.study.plan.planner import Plan

CONFIG = Path("config.yaml")
# What the last command line said, to tell a changed flag from an edit of the config.
_LAST_FLAGS = Path(".flags.yaml")
_HEADING = "# Edit this file and run `hypper run --out FOLDER` again: only new work is done.\n"
# Five minutes on two cores. It is fixed, so that a study does not depend on the machine.
BUDGET_SECONDS = 560
MOST_REPEATS = 3

_FULL = {
    "samplers": [
        *("none", "class_weight", "random_under", "hypper", "importance", "importance_bagged"),
        *("tomek", "enn", "smote"),
    ],
    "selectors": ["none", "forward_auto", "forward", "hypper", "lightgbm_gain"],
    "classifiers": ["lightgbm", "catboost"],
    "betas": [0.5],
}
_LEAN = {
    "samplers": ["none", "class_weight", "random_under", "hypper", "importance"],
    "selectors": ["none", "forward_auto"],
    "classifiers": ["lightgbm"],
    "betas": [0.5],
    "sampler_catalogue": {"hypper": {"grid": {"rating": ["R0", "R1"], "alpha": [40]}}},
}
# From the widest study to the narrowest.
_STUDIES: list[dict[str, Any]] = [_FULL, _FULL | {"classifiers": ["lightgbm"]}, _LEAN]


def dataset_name(file: Path) -> str:
    """Make a name for the catalogue out of a file's."""
    return "_".join(re.findall(r"\w+", file.name.partition(".")[0]))[:40] or "data"


def write_config(flags: dict[str, Any]) -> None:
    """Start a config from the command line's settings, or carry their changes into the old one."""
    if not CONFIG.exists():
        _write(CONFIG, default_study(flags))
    else:
        current = read_yaml(CONFIG)
        updated = _merge(read_yaml(_LAST_FLAGS) if _LAST_FLAGS.exists() else {}, flags, current)
        load_config(updated)
        if updated != current:
            shutil.copyfile(CONFIG, backup := CONFIG.with_suffix(".previous.yaml"))
            _write(CONFIG, updated)
            print(f"Updated {CONFIG} from the command line; {backup} is the one before.")
    _write(_LAST_FLAGS, flags)


def default_study(flags: dict[str, Any]) -> dict[str, Any]:
    """Return the widest study that fits the budget, with as many repeats as fit too."""
    configs = [
        flags
        | study
        | {"folds": 4, "repeats": repeats, "repeats_per_job": repeats, "save_model": True}
        for study in _STUDIES
        for repeats in range(MOST_REPEATS, 0, -1)
    ]
    return next(filter(_fits_budget, configs), configs[-1])


def _fits_budget(config: dict[str, Any]) -> bool:
    return Estimate.of(Plan(load_config(config)).needed()).seconds <= BUDGET_SECONDS


def _merge(before: dict[str, Any], now: dict[str, Any], edited: dict[str, Any]) -> dict[str, Any]:
    """Apply what changed between two command lines to a config, keeping the user's edits."""
    merged = {key: value for key, value in edited.items() if key in now or key not in before}
    for key, value in now.items():
        if isinstance(value, dict) and isinstance(edited.get(key), dict):
            merged[key] = _merge(before.get(key, {}), value, edited[key])
        elif before.get(key) != value:
            merged[key] = value
    return merged


def _write(path: Path, config: dict[str, Any]) -> None:
    text = yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None)
    write_text(path, _HEADING + text)
