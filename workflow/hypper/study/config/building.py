"""Building a method from its import path, parameters and seed."""

import hashlib
import inspect
import json
import sys
from collections.abc import Iterator
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import Any

from hypper.errors import UserError
from hypper.names import BOOSTERS

# A method as plain data: estimator, params, grid, input, max_rows; for samplers draws and bags.
Spec = dict[str, Any]
Setting = dict[str, Any]
# Numbers a sampler's repeated draws among its settings; no estimator is given it.
DRAW = "#draw"


def canonical(value: Any) -> str:
    """Return JSON that is the same for equal values."""
    return json.dumps(value, sort_keys=True, ensure_ascii=False)


def seed_of(*names: Any) -> int:
    """Derive a seed from names, so that it never depends on the order of a list."""
    return int.from_bytes(hashlib.sha256(canonical(names).encode()).digest()[:4]) >> 1


def settings_of(spec: Spec) -> list[Setting]:
    """List every point of a method's grid once."""
    draws = {DRAW: range(spec["draws"])} if spec.get("draws", 1) > 1 else {}
    grids = [{**grid, **draws} for grid in spec.get("grid") or [{}]]
    points = (dict(zip(g, values, strict=True)) for g in grids for values in product(*g.values()))
    return [point for _, point in sorted({canonical(p): p for p in points}.items())]


def too_many_rows(spec: Spec, rows: int) -> str:
    """Give the reason to skip a method on this many training rows, if there is one."""
    limit = spec["max_rows"]
    if limit is None or rows <= limit:
        return ""
    return f"skipped: {rows:,} training rows are more than its max_rows of {limit:,}"


def split_path(path: str) -> tuple[Path, str, str]:
    """Return the folder to search, the module and the name that an import path means."""
    module, _, name = path.rpartition(":" if ":" in path else ".")
    if not module:
        raise UserError(f"{path!r} should read package.module:Name or folder/file.py:Name.")
    if module.endswith(".py"):
        return Path(module).parent, Path(module).stem, name
    return Path(), module, name


def resolve(path: str) -> Any:
    """Import the object that a path names."""
    folder, module, name = split_path(path)
    if str(folder.resolve()) not in sys.path:
        sys.path.append(str(folder.resolve()))
    try:
        return getattr(import_module(module), name)
    except (ImportError, AttributeError, SyntaxError) as error:
        raise UserError(f"cannot import {path}: {error}") from error


def import_paths(value: Any) -> Iterator[str]:
    """Find every `{import: path}` among some parameters."""
    if isinstance(value, dict):
        if "import" in value:
            yield value["import"]
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from import_paths(inner)


def build(spec: Spec, setting: Setting, seed: int | None, **fixed: Any) -> Any:
    """Make a method at one point of its grid."""
    params = {**spec["params"], **setting}
    params.pop(DRAW, None)
    return _call(spec["estimator"], params, seed, **fixed)


def _call(path: str, params: dict[str, Any], seed: int | None, **fixed: Any) -> Any:
    make = resolve(path)
    arguments = {key: _argument(value, seed) for key, value in params.items()} | fixed
    accepted = inspect.signature(make).parameters
    if "random_state" in accepted:
        arguments.setdefault("random_state", seed)
    try:
        return make(**arguments)
    except TypeError as error:
        raise UserError(f"{path}: {error}. Its parameters: {', '.join(accepted)}.") from error


def _argument(value: Any, seed: int | None) -> Any:
    if isinstance(value, list):
        return [_argument(inner, seed) for inner in value]
    if not isinstance(value, dict) or "import" not in value:
        return value
    if "params" in value:
        return _call(value["import"], value["params"] or {}, seed)
    return resolve(value["import"])


def model_module(spec: Spec) -> str:
    """Name the module that fits a classifier."""
    booster = spec["estimator"] if spec["estimator"] in BOOSTERS else "outside"
    return f"hypper.study.models.{booster}"
