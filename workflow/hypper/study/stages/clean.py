"""The `clean` target: remove the work that the config no longer names."""

from pathlib import Path

from hypper.files import remove
from hypper.study.cache.locations import LOCK, LOGS, WORK


def clean(keep: list[str]) -> int:
    """Delete every work file and log that is not listed, and return their number."""
    kept = {Path(path) for path in keep} | {Path(LOCK)}
    kept |= {path.with_suffix(".alias") for path in kept}
    parents = {parent for path in kept for parent in path.parents}
    folders, removed = [Path(WORK), Path(LOGS)], 0
    while folders:
        for path in folders.pop().glob("*"):
            if path in parents:
                folders.append(path)
            elif path not in kept:
                removed += sum(inner.is_file() for inner in (path, *path.rglob("*")))
                remove(path)
    return removed
