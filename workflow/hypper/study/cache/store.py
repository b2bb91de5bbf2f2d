"""The files that stages hand on: a zip of JSON with its arrays and tables, and no pickle."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

import numpy as np
import pandas as pd

from hypper.errors import UserError
from hypper.files import atomic

_TREE, _PART = "tree.json", "$part"


def save(path: str | Path, tree: Any) -> None:
    """Write plain data that may hold arrays and DataFrames at any depth."""
    with atomic(path) as partial, ZipFile(partial, "w") as archive:

        def stash(value: Any) -> Any:
            if isinstance(value, np.generic):
                return value.item()
            is_table = isinstance(value, pd.DataFrame)
            name = f"{len(archive.filelist)}.{'arrow' if is_table else 'npy'}"
            with archive.open(ZipInfo(name), "w", force_zip64=True) as part:
                if is_table:
                    value.to_feather(part)
                else:
                    np.save(part, value, allow_pickle=False)
            return {_PART: name}

        archive.writestr(ZipInfo(_TREE), json.dumps(tree, default=stash))


def load(path: str | Path, *keys: str) -> Any:
    """Read what `save` wrote, or only some of its top-level keys."""
    with _opened(path) as archive:

        def fetch(node: Any) -> Any:
            if isinstance(node, list):
                return [fetch(inner) for inner in node]
            if not isinstance(node, dict):
                return node
            if set(node) != {_PART}:
                return {key: fetch(inner) for key, inner in node.items()}
            part = BytesIO(archive.read(node[_PART]))
            return np.load(part) if node[_PART].endswith("npy") else pd.read_feather(part)

        tree = json.loads(archive.read(_TREE))
        return fetch({key: tree[key] for key in keys} if keys else tree)


def content_digest(path: str | Path, without: str) -> str:
    """Digest what `save` wrote, less one top-level key."""
    with _opened(path) as archive:
        tree = json.loads(archive.read(_TREE)) | {without: None}
        content = hashlib.sha256(json.dumps(tree).encode())
        for name in sorted(set(archive.namelist()) - {_TREE}):
            content.update(archive.read(name))
    return content.hexdigest()


@contextmanager
def _opened(path: str | Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(path) as archive:
            yield archive
    except (BadZipFile, EOFError, NotImplementedError) as error:
        Path(path).unlink(missing_ok=True)
        raise UserError(f"{path} was damaged, and is removed. Run again to remake it.") from error
