"""Saved models: a folder of JSON, arrays and the boosters' own files, without pickle.

An object's state is a tree of JSON data that may hold arrays, pandas objects, bytes and more of
hypper's objects. `model.json` lists the folder's files with their checksums. Their names carry
those checksums too, so replacing `model.json` switches from an old model to a new one in one step.
"""

import datetime as dt
import hashlib
import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from decimal import Decimal
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from hypper.errors import UserError
from hypper.files import atomic, write_text

FORMAT_VERSION = 2
MANIFEST = "model.json"
_TAG = "$"
# Loading imports and builds nothing outside these.
_PACKAGES = tuple(
    f"hypper.{p}." for p in ("classifiers", "encoders", "frames", "graph", "samplers", "saved")
)
_FROM_TEXT: dict[str, Callable[[str], Any]] = {
    "Timestamp": pd.Timestamp,
    "Timedelta": pd.Timedelta,
    "datetime": dt.datetime.fromisoformat,
    "date": dt.date.fromisoformat,
    "time": dt.time.fromisoformat,
    "timedelta": lambda text: pd.Timedelta(text).to_pytimedelta(),
    "Decimal": Decimal,
    "NaTType": lambda _: pd.NaT,
    "NAType": lambda _: pd.NA,
}


class Savable:
    """Gives an estimator `save`. By default its state is all its attributes."""

    def save(self, folder: str | Path) -> None:
        """Write the fitted model into a folder, which `hypper.load` reads."""
        check_is_fitted(self)
        save(self, folder)

    def to_state(self) -> Any:
        """Return all that `from_state` needs. Bytes become a file, named after their key."""
        return dict(vars(self))

    @classmethod
    def from_state(cls, state: Any) -> Self:
        """Rebuild the object."""
        return _with_attributes(cls, state)


def can_save(estimator: Any) -> bool:
    """Tell whether an estimator, fitted or not, offers to be saved and has savable parts only."""
    return hasattr(estimator, "to_state") and is_storable(estimator)


def is_storable(thing: Any) -> bool:
    """Tell whether the format can hold something."""
    try:
        _Writer().pack(thing)
    except UserError:
        return False
    return True


def save(model: Any, folder: str | Path, about: dict[str, Any] | None = None) -> None:
    """Write a model, with `about` for people to read. Only an earlier model is ever replaced."""
    folder, writer = Path(folder), _Writer()
    state = writer.add("state.json", json.dumps(writer.pack(model)).encode())
    arrays = BytesIO()
    np.savez_compressed(arrays, *writer.arrays)
    manifest = {"format_version": FORMAT_VERSION, "about": about or {}, "state": state}
    manifest["arrays"] = writer.add("arrays.npz", arrays.getvalue())
    manifest["checksums"] = {name: _checksum(data) for name, data in writer.files.items()}
    outdated = _replaceable(folder) - set(writer.files)
    for name, data in writer.files.items():
        with atomic(folder / name) as partial:
            partial.write_bytes(data)
    write_text(folder / MANIFEST, json.dumps(manifest, indent=1, ensure_ascii=False))
    for file in folder.iterdir():
        if file.name in outdated:
            file.unlink()


def read_manifest(folder: Path) -> dict[str, Any]:
    """Read a model's `model.json`, of this format or an earlier one."""
    path = folder / MANIFEST
    try:
        manifest = json.loads(read_file(path))
        is_later = manifest["format_version"] > FORMAT_VERSION
    except (json.JSONDecodeError, UnicodeError, KeyError, TypeError) as error:
        raise UserError(f"{path} is damaged, or not hypper's: {error}") from None
    if is_later:
        raise UserError(
            f"{path} has format version {manifest['format_version']}, and this hypper reads up to "
            f"{FORMAT_VERSION}. Upgrade hypper."
        )
    return manifest


def read_file(path: Path, checksum: str | None = None) -> bytes:
    """Return the bytes of one of a model's files."""
    if not path.is_file():
        raise UserError(f"{path} is missing: copy the model's folder as a whole.")
    data = path.read_bytes()
    if checksum not in (None, _checksum(data)):
        raise UserError(f"{path} is damaged: its checksum differs. Copy or fit the model again.")
    return data


def restore(folder: str | Path) -> Any:
    """Read what `save` wrote."""
    folder = Path(folder)
    manifest = read_manifest(folder)
    try:
        files = {name: read_file(folder / name, sha) for name, sha in manifest["checksums"].items()}
        state, arrays = files[manifest["state"]], files[manifest["arrays"]]
    except (KeyError, TypeError, AttributeError) as error:
        raise UserError(f"{folder / MANIFEST} is damaged: it lacks {error}.") from None
    with np.load(BytesIO(arrays)) as stored:
        return json.loads(state, object_hook=_Reader(files, stored).unpack)


class _Writer:
    """Turns a state into JSON data, and collects the arrays and files that it refers to."""

    def __init__(self) -> None:
        self.arrays: list[np.ndarray] = []
        self.files: dict[str, bytes] = {}

    def add(self, name: str, data: bytes) -> str:
        name = Path(name).with_stem(f"{Path(name).stem}-{_checksum(data)[:12]}").name
        self.files[name] = data
        return name

    def pack(self, value: Any, key: str = "part") -> Any:
        if value is None or type(value) in (bool, int, float, str):
            return value
        if isinstance(value, list):
            return [self.pack(inner, key) for inner in value]
        if isinstance(value, bytes):
            return {_TAG: ["file", self.add(key, value)]}
        if isinstance(value, dict) and all(type(k) is str and k != _TAG for k in value):
            return {name: self.pack(inner, name) for name, inner in value.items()}
        kind, *parts = self._pandas(value) or self._numpy(value) or self._python(value)
        return {_TAG: [kind, *self.pack(parts, key)]}

    def _pandas(self, value: Any) -> list[Any] | None:
        if isinstance(value, pd.DataFrame):
            columns = [column.reset_index(drop=True) for _, column in value.items()]
            return ["frame", columns, value.index, value.columns]
        if isinstance(value, pd.RangeIndex):
            return ["range", value.start, value.stop, value.step]
        if isinstance(value, pd.Index | pd.Series):
            values = value.to_numpy() if isinstance(value.dtype, np.dtype) else value.array
            if isinstance(value, pd.Index):
                return ["index", values, value.name]
            return ["series", values, value.index, value.name]
        if isinstance(value, pd.Categorical):
            return ["categorical", value.codes, value.categories, value.ordered]
        if isinstance(value, pd.api.extensions.ExtensionArray):
            pd.DataFrame({"values": value}).to_feather(arrow := BytesIO())
            return ["arrow", np.frombuffer(arrow.getvalue(), np.uint8)]
        return None

    def _numpy(self, value: Any) -> list[Any] | None:
        if isinstance(value, np.generic):
            return ["scalar", np.asarray(value)]
        if isinstance(value, np.random.RandomState):
            return ["random", value.get_state()]
        if sparse.issparse(value):
            rows = value.tocsr()
            return ["sparse", (rows.data, rows.indices, rows.indptr), rows.shape, value.format]
        if not isinstance(value, np.ndarray):
            return None
        if value.dtype == object:
            return ["objects", value.ravel().tolist(), value.shape]
        self.arrays.append(value)
        return ["array", len(self.arrays) - 1]

    def _python(self, value: Any) -> list[Any]:
        kind = type(value)
        if kind.__module__.startswith(_PACKAGES):
            return ["object", kind.__module__, kind.__qualname__, _state(value)]
        if isinstance(value, dict):
            return ["dict", [list(pair) for pair in value.items()]]
        if kind in (tuple, set, frozenset):
            return [kind.__name__, list(value)]
        if kind is pd.Interval:
            return ["interval", value.left, value.right, value.closed]
        if kind is pd.Period:
            return ["period", str(value), value.freqstr]
        if kind.__name__ in _FROM_TEXT:
            return ["text", kind.__name__, str(value)]
        raise UserError(
            f"{kind.__module__}.{kind.__name__} cannot be saved without pickle. "
            "Use hypper's own estimators, or pickle the model yourself."
        )


class _Reader:
    """Rebuilds each tagged node from its parts, which JSON's parser has rebuilt before it."""

    def __init__(self, files: dict[str, bytes], arrays: Any) -> None:
        self.builders: dict[str, Callable[..., Any]] = {
            "file": files.__getitem__,
            "frame": lambda columns, index, names: (
                pd.DataFrame(dict(enumerate(columns)), range(len(index)))
                .set_axis(index)
                .set_axis(names, axis=1)
            ),
            "range": pd.RangeIndex,
            "interval": pd.Interval,
            "period": pd.Period,
            "index": lambda v, name: pd.Index(v, v.dtype, name=name, tupleize_cols=False),
            "series": lambda v, index, name: pd.Series(v, index, v.dtype, name),
            "categorical": pd.Categorical.from_codes,
            "arrow": lambda data: pd.read_feather(BytesIO(data))["values"].array,
            "scalar": lambda array: array[()],
            "random": _random_state,
            "sparse": lambda parts, shape, form: sparse.csr_array(parts, shape).asformat(form),
            "objects": lambda values, shape: np.fromiter(values, object).reshape(shape),
            "array": lambda place: arrays[f"arr_{place}"],
            "object": _build,
            "text": lambda kind, text: _FROM_TEXT[kind](text),
            **{kind.__name__: kind for kind in (dict, tuple, set, frozenset)},
        }

    def unpack(self, node: dict[str, Any]) -> Any:
        return self.builders[node[_TAG][0]](*node[_TAG][1:]) if _TAG in node else node


def _state(value: Any) -> Any:
    if hasattr(value, "to_state"):
        return value.to_state()
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return list(value) if isinstance(value, tuple) else dict(vars(value))


def _build(module: str, name: str, state: Any) -> Any:
    try:
        kind = getattr(import_module(module), name) if module.startswith(_PACKAGES) else None
    except (ModuleNotFoundError, AttributeError):
        kind = None
    if not isinstance(kind, type) or kind.__module__ != module:
        raise UserError(f"the saved model holds a {module}.{name}, which this hypper lacks.")
    if hasattr(kind, "from_state"):
        return kind.from_state(state)
    return kind(*state) if issubclass(kind, tuple) else _with_attributes(kind, state)


def _with_attributes(kind: type, attributes: dict[str, Any]) -> Any:
    made: Any = object.__new__(kind)
    for name, value in attributes.items():
        object.__setattr__(made, name, value)  # Frozen dataclasses refuse `setattr`.
    return made


def _random_state(state: tuple[Any, ...]) -> np.random.RandomState:
    random = np.random.RandomState()
    random.set_state(state)
    return random


def _replaceable(folder: Path) -> set[str]:
    """Return the files of the model that a folder holds. A folder of other things is refused."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return set()
    try:
        manifest = read_manifest(folder)
    except UserError:
        manifest = {}
    if not {"checksums", "bag_masses"} & set(manifest):
        raise UserError(f"{folder} exists and is not a saved model. Name a new folder.")
    return set(manifest.get("checksums", []))


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
