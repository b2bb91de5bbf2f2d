"""Which files a command may replace: only those that it wrote, and nobody has changed since.

Each output's checksum is noted in the user's cache folder, under a digest of its path. So a
command can be run again onto its own output, and no marker is left among the user's files.
"""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from hypper.errors import UserError
from hypper.files import file_digest, write_text
from hypper.tables.writing.writer import output_format


def check_destination(path: Path, source: Path, overwrite: bool) -> None:
    """Refuse an unknown format, a folder, the input and, unless told, another's file."""
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name the file to write.")
    if is_among(path, [source]):
        raise UserError(f"{path} is the input file. Choose another name, so that it is kept.")
    output_format(path)
    if path.resolve().exists() and not overwrite and not is_own(path):
        notes = _note(path).parent
        nearest = next(filter(os.path.exists, [notes, *notes.parents]))
        reason = (
            "is not as hypper wrote it"
            if os.access(nearest, os.W_OK) and nearest.is_dir()
            else f"hypper cannot tell whether it wrote it, since it cannot write to {notes}"
        )
        raise UserError(
            f"{path} exists, and {reason}. Choose another name, or give --overwrite to replace it."
        )


def is_among(path: Path, others: Iterable[Path]) -> bool:
    """Tell whether a path leads to one of the others, by any name or link."""
    # Resolving first also sees through `missing/../input.csv`.
    found = path.resolve()
    same = (
        found == x.resolve() or (found.exists() and x.exists() and found.samefile(x))
        for x in others
    )
    return any(same)


def is_own(path: Path) -> bool:
    """Tell whether a file is as a command last wrote it."""
    try:
        return _note(path).read_bytes() == file_digest(path.resolve()).encode()
    except OSError:
        return False


def record_own(path: Path) -> None:
    """Note a written file. Without a cache folder, the next run asks for --overwrite."""
    with suppress(OSError):
        write_text(_note(path), file_digest(path))


def _note(path: Path) -> Path:
    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()
    return user_cache_path("hypper") / "written" / name
