"""Building a method from its import path, parameters and seed."""

import hashlib
import inspect
import json
import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from hypper.errors import UserError
from hypper.names import BOOSTERS
from hypper.study.config.entries import EncoderEntry

# A `MethodSpec` as the plain data that plans digest.
Spec = dict[str, Any]
# One point of a grid.
Setting = dict[str, Any]
# Numbers a sampler's repeated draws among its settings; no estimator is given it.
DRAW = "#draw"
_NEEDED = {"sampler": "fit_resample", "selector": "get_support", "classifier": "predict_proba"}


class MethodSpec(BaseModel):
    """What a job needs to know of a method. The catalogues' entries describe the fields."""

    estimator: str
    params: dict[str, Any] = {}
    grid: list[dict[str, list[Any]]] = []
    input: str = "table"
    max_rows: int | None = None
    draws: int = 1
    bags: int = 1
    encoder: EncoderEntry | None = None

    def settings(self) -> list[Setting]:
        """List every point of the grid once."""
        return settings_of(dict(self))

    def too_many_rows(self, rows: int) -> str:
        """Give the reason to skip the method on this many training rows, if there is one."""
        if self.max_rows is None or rows <= self.max_rows:
            return ""
        return f"skipped: {rows:,} training rows are more than its max_rows of {self.max_rows:,}"

    def build(self, setting: Setting, seed: int | None, **offered: Any) -> Any:
        """Make the method at one setting, with each of `offered` that it takes and lacks."""
        params = {**self.params, **setting}
        params.pop(DRAW, None)
        if self.estimator not in BOOSTERS:
            return _call(self.estimator, params, seed, **offered)
        # Without this key, a config's booster has the library's own defaults.
        scaled = params.pop("scale_to_rows", False) if self.estimator == "lightgbm" else False
        offered |= {"params": params, "scale_to_rows": scaled}
        return _call(BOOSTERS[self.estimator], {}, seed, **offered)

    def build_encoder(self, seed: int, **offered: Any) -> Any:
        """Make the transformer that comes before the sampler, if there is one."""
        return self.encoder and _call(self.encoder.estimator, self.encoder.params, seed, **offered)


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


def code_paths(spec: Spec) -> tuple[str, ...]:
    """List the import paths of a method, of its encoder and of the objects among its parameters."""
    encoder = [spec["encoder"]["estimator"]] if spec.get("encoder") else []
    path: str = spec["estimator"]
    return BOOSTERS.get(path, path), *encoder, *import_paths(spec)


def import_paths(value: Any) -> Iterator[str]:
    """Find every `{import: path}` among some parameters."""
    if isinstance(value, dict):
        if "import" in value:
            yield value["import"]
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from import_paths(inner)


def check_method(spec: Spec, kind: str, sized: bool = False) -> None:
    """Build a "sampler", "selector" or "classifier" at each setting, to find mistakes early."""
    method = MethodSpec(**spec)
    for setting in method.settings():
        made = method.build(setting | ({"sampling_strategy": "auto"} if sized else {}), 0)
        if hasattr(made, "checked_params"):
            made.checked_params()
    if not hasattr(made, _NEEDED[kind]):
        raise UserError(f"{method.estimator} is no {kind}: it has no {_NEEDED[kind]}.")
    if method.encoder and not hasattr(method.build_encoder(0), "fit_transform"):
        raise UserError(f"{method.encoder.estimator} is no encoder: it has no fit_transform.")


def check_savable(classifiers: Iterable[Spec]) -> None:
    """Refuse to promise a saved model if no classifier can be saved."""
    from hypper.classifiers.saving import can_save  # Most plans need no scikit-learn.

    methods = (MethodSpec(**spec) for spec in classifiers)
    if not any(m.input == "table" and can_save(m.build(m.settings()[0], 0)) for m in methods):
        raise UserError(
            "config key save_model: needs a classifier that can be saved, such as lightgbm or "
            "catboost, among `classifiers`."
        )


def _call(path: str, given: dict[str, Any], seed: int | None, **offered: Any) -> Any:
    make = resolve(path)
    accepted = inspect.signature(make).parameters
    offered = {"random_state": seed, **offered}
    arguments = {key: value for key, value in offered.items() if key in accepted}
    arguments |= {key: _argument(value, seed) for key, value in given.items()}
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
