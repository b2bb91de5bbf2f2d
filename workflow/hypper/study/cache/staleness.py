"""Whether a study's published results still follow from its config and data."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

import yaml

from hypper.files import file_digest
from hypper.study.cache.publishing import STUDY, read_manifest

_REMEDY = "Run the study again to bring the model up to date."
_NOT_IN_THE_MODEL = {"metrics", "diagram_alpha", "mirror", "repeats_per_job"}


def why_stale(study_folder: Path) -> str | None:
    """Say why a study's model is out of date, given the study's folder or the model's in it.

    A config or data file that is gone says nothing of the model, which may have been moved.
    """
    folder = Path(study_folder).absolute()
    if folder.parent.parts[-2:] == ("results", "model"):
        folder = folder.parents[2]
    if (origin := read_manifest(folder, STUDY).get("origin", {})) is None:
        return f"The last run in {folder} did not publish its results. {_REMEDY}"
    for kind, checksum_of in (("configs", _config_digest), ("data", file_digest)):
        for name, checksum in origin.get(kind, {}).items():
            if (path := folder / name).is_file() and checksum_of(path) != checksum:
                return f"{path} has changed since this model was made. {_REMEDY}"
    return None


def config_digests(files: Iterable[str | Path]) -> dict[str, str]:
    """Digest config files, by names that survive a move of the current folder."""
    paths, here = (Path(file).absolute() for file in files), Path.cwd()
    return {
        str(path.relative_to(here) if here in path.parents else path): _config_digest(path)
        for path in paths
    }


def _config_digest(path: Path) -> str:
    try:
        config = yaml.safe_load(path.read_bytes()) or {}
        kept = {key: value for key, value in config.items() if key not in _NOT_IN_THE_MODEL}
        return hashlib.sha256(json.dumps(kept, sort_keys=True, default=str).encode()).hexdigest()
    except (yaml.YAMLError, AttributeError, TypeError):
        return file_digest(path)
