"""The `publish` stage: the fixed names under `results/`, copied from the digested files."""

import shutil
from pathlib import Path

from hypper.files import atomic, remove
from hypper.study.cache.locations import RESULTS

# What a study may or may not have. Anything else in `results/` is the user's, and is left alone.
FOLDERS = ("tables", "figures", "model")


def publish(sources: list[tuple[str, str]]) -> None:
    """Copy files and folders to their places, so that nothing of an earlier config remains."""
    files = {
        Path(place, file.relative_to(source)): file
        for source, place in sources
        for file in _visible_files(Path(source))
    }
    for folder in FOLDERS:
        inside = {p.relative_to(folder): file for p, file in files.items() if p.parts[0] == folder}
        _replace_folder(Path(RESULTS, folder), inside)
    for place, file in files.items():
        if place.parts[0] not in FOLDERS:
            with atomic(Path(RESULTS, place)) as partial:
                shutil.copyfile(file, partial)


def _visible_files(source: Path) -> list[Path]:
    if source.is_file():
        return [source]
    files = (file for file in source.rglob("*") if file.is_file())
    return [file for file in files if not file.relative_to(source).parts[0].startswith(".")]


def _replace_folder(folder: Path, files: dict[Path, Path]) -> None:
    if not files:
        return remove(folder)
    with atomic(folder) as partial:
        for place, file in files.items():
            (partial / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, partial / place)
    return None
