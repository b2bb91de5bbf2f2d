"""Opening a file that may be compressed or inside an archive, as a stream of bytes."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

from hypper.errors import UserError, unknown
from hypper.tables.schema import listed

COMPRESSIONS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}

_ENCRYPTED = 0x1
_TAR_ENDINGS = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")


def inner_ending(path: Path) -> str:
    """Return a file's ending in lower case, without that of a compression."""
    packed = path.suffix.lower() in (*COMPRESSIONS, ".zip")
    return (path.with_suffix("") if packed else path).suffix.lower()


@contextmanager
def open_bytes(path: Path, member: str | None) -> Iterator[IO[bytes]]:
    """Stream a file, or an archive's member, without unpacking it to disk."""
    if path.name.lower().endswith(_TAR_ENDINGS):
        with tarfile.open(path) as tar:
            yield _tar_member(tar, member)
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            files = [info.filename for info in archive.infolist() if not info.is_dir()]
            chosen = archive.getinfo(_choose(files, member))
            if chosen.flag_bits & _ENCRYPTED:
                raise UserError("the archive needs a password. Unpack it first.")
            with archive.open(chosen) as stream:
                yield stream
    else:
        with COMPRESSIONS.get(path.suffix.lower(), open)(path, "rb") as stream:
            yield stream


def _tar_member(tar: tarfile.TarFile, member: str | None) -> IO[bytes]:
    # Listing a compressed archive means unpacking all of it, so stop at the named member.
    found = next((info for info in tar if info.name == member and info.isfile()), None)
    stream = tar.extractfile(found or _choose([info.name for info in tar if info.isfile()], member))
    assert stream is not None
    return stream


def _choose(files: Sequence[str], member: str | None) -> str:
    files = [name for name in files if not PurePosixPath(name).name.startswith(".")]
    if member in files:
        return str(member)
    if member is not None:
        raise UserError(unknown("archive member", member, files))
    if len(files) != 1:
        raise UserError(f"the archive holds {listed(files) or 'no file'}. Name one with --member.")
    return files[0]
