"""The fixed names under `results/`, copied from the cache.

A manifest lists each copy with its checksum. Only a file that matches it is replaced or removed.
Any other file at one of those names moves to `results/edited/`, and the rest are left alone.
"""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from hypper.files import atomic, file_digest, write_text
from hypper.study.cache.locations import EDITED, MANIFESTS, RESULTS, WORK

STUDY = "study"
# Pairs of a folder in the cache and its place under `results/`.
Sources = Iterable[tuple[str | Path, str]]
# Release 0.1 kept no manifest, but its cache holds the originals of what it published.
_ORIGINALS = {
    STUDY: {
        "aggregate/*": ".",
        "report/*.html": "report.html",
        "plot/across-*": "figures",
        "plot/dataset/*": "figures",
        "refit/*": "model/{}",
    }
}


def publish(target: str, sources: Sources, origin: Any = None) -> Path | None:
    """Replace a target's earlier copies by these. Return where edited files went, if any did."""
    files = dict(_files(sources))
    new = {(place, file_digest(file)) for place, file in files.items()}
    ours = new | _published(target)
    # A run that is killed halfway leaves copies of both generations.
    _write_manifest(target, ours, None)
    edited = Path(EDITED, f"{datetime.now():%Y-%m-%d-%H%M%S.%f}")
    for place in sorted({place for place, _ in ours}):
        path = Path(RESULTS, place)
        found = place, _checksum(path)
        if os.path.lexists(path) and found not in ours:
            (edited / place).parent.mkdir(parents=True, exist_ok=True)
            path.rename(edited / place)
        if place not in files:
            path.unlink(missing_ok=True)
            with suppress(OSError):
                os.removedirs(path.parent)
        elif found not in new:
            with atomic(path) as partial:
                shutil.copyfile(files[place], partial)
    _write_manifest(target, new, origin)
    return edited if edited.exists() else None


def ensure_manifest(target: str) -> None:
    """List what was published without a manifest, while the cache still holds the originals."""
    if not read_manifest(Path(), target):
        _write_manifest(target, _published(target), None)


def is_published(target: str, origin: Any) -> bool:
    """Whether the copies were made from this origin, and are as they were made."""
    manifest = read_manifest(Path(), target)
    return manifest.get("origin") == origin and all(
        _checksum(Path(RESULTS, place)) == checksum for place, checksum in manifest["files"]
    )


def read_manifest(folder: Path, target: str) -> dict[str, Any]:
    """Return a target's `files` and their `origin`, or nothing if the manifest is lost."""
    try:
        return json.loads((folder / MANIFESTS / f"{target}.json").read_bytes())
    except (OSError, ValueError):
        return {}


def _write_manifest(target: str, files: set[tuple[str, str]], origin: Any) -> None:
    write_text(f"{MANIFESTS}/{target}.json", json.dumps({"origin": origin, "files": sorted(files)}))


def _published(target: str) -> set[tuple[str, str]]:
    if manifest := read_manifest(Path(), target):
        return {(place, checksum) for place, checksum in manifest["files"]}
    originals = (
        (source, place.format(source.name.rpartition("-")[0]))
        for pattern, place in _ORIGINALS.get(target, {}).items()
        for source in Path(WORK).glob(pattern)
    )
    return {(place, file_digest(file)) for place, file in _files(originals)}


def _files(sources: Sources) -> Iterator[tuple[str, Path]]:
    for source, place in sources:
        for file in (Path(source), *Path(source).rglob("*")):
            inside = file.relative_to(source)
            if file.is_file() and not any(part.startswith(".") for part in inside.parts):
                yield Path(place, inside).as_posix(), file


def _checksum(path: Path) -> str | None:
    return file_digest(path) if path.is_file() and not path.is_symlink() else None
