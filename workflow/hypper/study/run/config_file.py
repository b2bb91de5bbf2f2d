"""The config that `hypper run` writes for a user's file."""

import re
import shutil
from contextlib import suppress
from copy import deepcopy
from itertools import count
from math import inf
from pathlib import Path
from typing import Any

import yaml

from hypper.files import write_text
from hypper.names import AUTO
from hypper.study.config.schema import load_config, read_yaml

Tree = dict[str, Any]
CONFIG = Path("config.yaml")
# What the last command line said, to tell a changed flag from an edit of the config.
LAST_FLAGS = Path(".flags.yaml")
_HEADING = "# Edit this file and run `hypper run --out FOLDER` again: only new work is done.\n"

_FULL = {
    "samplers": [
        *("none", "class_weight", "random_under", "hypper", "importance", "importance_bagged"),
        *("rated_importance", "tomek", "enn", "smote"),
    ],
    "selectors": ["none", "forward_auto", "forward", "hypper", "lightgbm_gain"],
    "classifiers": [AUTO, "lightgbm", "catboost"],
    "betas": [0.5],
}
_LEAN = {
    "samplers": ["none", "class_weight", "random_under", "hypper", "importance"],
    "selectors": ["none", "forward_auto"],
    "classifiers": [AUTO, "lightgbm"],
    "betas": [0.5],
    "sampler_catalogue": {"hypper": {"grid": {"rating": ["R0", "R1"], "alpha": [40]}}},
}
# The most cells of a table that gets each study, and its repeats.
_STUDIES: list[tuple[float, Tree, int]] = [
    (400_000, _FULL, 3),
    (1_000_000, _FULL, 1),
    (2_000_000, _FULL | {"classifiers": [AUTO, "lightgbm"]}, 1),
    (inf, _LEAN, 1),
]


def dataset_name(file: Path) -> str:
    """Make a name for the catalogue out of a file's."""
    return "_".join(re.findall(r"\w+", file.name.partition(".")[0]))[:40] or "data"


def write_config(flags: Tree, rarest: float = inf, needs_auto: bool = False) -> None:
    """Start a config from the command line's settings, or carry their changes into the old one."""
    if not CONFIG.exists():
        write_text(CONFIG, _HEADING + _dump(default_study(flags, rarest)))
    else:
        current = read_yaml(CONFIG)
        before = read_yaml(LAST_FLAGS) if LAST_FLAGS.exists() else {}
        updated = _carry_over(before, flags, current)
        if needs_auto:
            classifiers = load_config(updated := updated | {"save_model": True}).classifiers
            updated |= {} if AUTO in classifiers else {"classifiers": [AUTO, *classifiers]}
        load_config(updated)
        if updated != current:
            names = (Path(f"config.previous{n if n > 1 else ''}.yaml") for n in count(1))
            shutil.copyfile(CONFIG, backup := next(name for name in names if not name.exists()))
            text = CONFIG.read_text("utf-8-sig", "replace")
            write_text(CONFIG, _rewritten(text, current, updated))
            print(f"Updated {CONFIG} from the command line; {backup} is the one before.")
    write_text(LAST_FLAGS, _dump(flags))


def default_study(flags: Tree, rarest: float = inf) -> Tree:
    """Return a study that suits the table's size, and the rows of its rarest class."""
    (entry,) = flags["dataset_catalogue"].values()
    cells = entry["rows"] * entry["features"]
    study, repeats = next((study, n) for most, study, n in _STUDIES if cells <= most)
    folds = max(2, int(min(8, rarest)) // 2)
    protocol = {"folds": folds, "repeats": repeats, "repeats_per_job": repeats, "save_model": True}
    return flags | study | protocol


def _carry_over(before: Tree, flags: Tree, edited: Tree) -> Tree:
    """Apply a command line to a config. A new file inherits the edits made for the one before."""
    (name,) = flags["datasets"]
    target = flags["dataset_catalogue"][name].get("target")
    catalogue = edited.get("dataset_catalogue") or {}
    entries = {key: catalogue.get(key) or {} for key in edited.get("datasets") or []}
    earlier = [key for key in before.get("datasets", []) if key in catalogue] or [
        key for key, entry in entries.items() if "path" in entry and entry.get("target") == target
    ]
    if len(earlier) == 1 and name not in catalogue:
        edited = _renamed(edited, earlier[0], name)
        before = before and _renamed(before, before["datasets"][0], name)
    return _merge({"datasets": edited.get("datasets")} | before, flags, edited)


def _renamed(config: Tree, old: str, new: str) -> Tree:
    config = deepcopy(config)
    config["dataset_catalogue"][new] = config["dataset_catalogue"].pop(old)
    for part in (config, *(config.get("repeats_for") or [])):
        if part.get("datasets"):
            part["datasets"] = [new if name == old else name for name in part["datasets"]]
    return config


def _merge(before: Any, now: Any, edited: Any) -> Any:
    """Three-way merge of two command lines and the user's edits. None stands for not given."""
    if now == before or edited == before:
        return edited if now == before else now
    if isinstance(edited, dict):
        before, now = before or {}, now or {}
        given = {k: _merge(before.get(k), now.get(k), edited.get(k)) for k in now | before}
        return {k: v for k, v in (edited | given).items() if v is not None or k not in given}
    if isinstance(edited, list):
        before, now = before or [], now or []
        kept = [item for item in edited if item in now or item not in before]
        return kept + [item for item in now if item not in before + edited]
    return edited if now is None else now


def _rewritten(text: str, current: Tree, updated: Tree) -> str:
    """Write the top-level keys that changed, and leave the others' lines and comments alone."""
    changed = {k: v for k, v in updated.items() if k not in current or current[k] != v}
    stale = "|".join(map(re.escape, changed.keys() | (current.keys() - updated.keys())))
    kept = re.sub(rf"^({stale}) *:.*\n([ -].*\n)*", _comments, f"{text.rstrip()}\n", flags=re.M)
    with suppress(yaml.YAMLError):
        if yaml.safe_load(text := kept + (_dump(changed) if changed else "")) == updated:
            return text
    return _HEADING + _dump(updated)


def _comments(block: re.Match[str]) -> str:
    return "".join(f"{comment}\n" for comment in re.findall(r"(?<=\s)#.*", block[0]))


def _dump(config: Tree) -> str:
    return yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None)
