"""Where a dataset's raw file comes from: a path, an installed package, a mirror or a URL."""

import sys
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from shlex import quote
from typing import Any, Literal, Self
from urllib.parse import unquote, urlsplit

from pydantic import Field, model_validator

from hypper.errors import UserError
from hypper.files import file_digest
from hypper.tables.options import ReadOptions

RETRIES = 2
TIMEOUT_SECONDS = 60
# Mirrors may hold these two under the names that they had before they could be downloaded.
_GZIPPED = {"adult-train.csv": "adult.csv.gz", "amazon_access.csv": "amazon_access.csv.gz"}

Folder = str | Path


class Dataset(ReadOptions):
    """A catalogue entry: a source, its credit, and how to read it."""

    path: str | None = Field(None, description="A local file.")
    url: str | None = Field(None, pattern=r"^https?://", description="An address to download.")
    package: str | None = Field(
        None, description="A file inside an installed package, as `import_name/folder/file`."
    )
    file: str | None = Field(
        None,
        pattern=r"^[^/\\]+$",
        description="The file's name in the mirror and downloads folders; by default the URL's "
        "last part. Without a URL, the file has to be put there by hand.",
    )
    sha256: str | None = Field(
        None, pattern=r"^[0-9a-fA-F]{64}$", description="The checksum that the file must have."
    )
    title: str = Field("", description="The name shown in reports.")
    credit: str = Field("", description="Who made or published the data.")
    licence: str = Field("not stated", description="The terms of use.")
    scenarios: list[Literal["resampling", "selection"]] = Field(
        ["resampling", "selection"], description="The scenarios that this dataset takes part in."
    )
    rows: int | None = Field(None, gt=0, description="Rows after reading, for cost estimates.")
    features: int | None = Field(None, gt=0, description="Feature columns, for cost estimates.")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if sum(map(bool, (self.path, self.package, self.url or self.file))) != 1:
            raise ValueError("give exactly one source: path, url, package or file")
        if self.url and not self._file_name():
            raise ValueError("the url does not end in a file name, so give `file` too")
        return self

    def reading(self) -> dict[str, Any]:
        """Return the fields that decide the table, as arguments for `ReadOptions`."""
        return self.model_dump(include=set(ReadOptions.model_fields))

    def locate(self, mirror: Folder | None, downloads: Folder) -> Path:
        """Say where the raw file is, or will be once fetched, without using the network."""
        if self.path:
            return Path(self.path).expanduser()
        if self.package:
            return _packaged(self.package)
        folders = [Path(mirror).expanduser()] if mirror else []
        places = [folder / self._file_name() for folder in (*folders, Path(downloads))]
        if found := next(filter(Path.is_file, places), None):
            return found
        for place in places:
            _refuse_gzipped(place)
        return places[-1]

    def _file_name(self) -> str:
        return self.file or PurePosixPath(unquote(urlsplit(self.url or "").path)).name


def fetch(dataset: Dataset, mirror: Folder | None, downloads: Folder) -> Path:
    """Return a dataset's raw file with its checksum verified, downloading it if need be.

    Parameters
    ----------
    dataset : Dataset
    mirror : path or None
        A folder searched by file name first. It is never written to.
    downloads : path
        The folder that downloads go to.

    Raises
    ------
    UserError
        If the file cannot be had, or is not the expected one.
    """
    path = dataset.locate(mirror, downloads)
    if dataset.url and path.parent == Path(downloads) and not _is_mirrored(path, mirror):
        _download(dataset, path)
    elif not path.is_file():
        by_hand = " Put it there, or in the mirror folder." if dataset.file else ""
        raise UserError(f"{path} does not exist.{by_hand}")
    elif dataset.sha256 and (found := file_digest(path)) != dataset.sha256.lower():
        origin = f" Replace it with {dataset.url}, or remove it." if dataset.url else ""
        raise UserError(f"{path} has checksum {found}, not the expected {dataset.sha256}.{origin}")
    return path


def _refuse_gzipped(path: Path) -> None:
    if path.name in _GZIPPED and (old := path.with_name(_GZIPPED[path.name])).is_file():
        raise UserError(
            f"{old} is now read unpacked, as {path.name}. "
            f"Run `gunzip -c {quote(str(old))} > {quote(str(path))}`, "
            "or move it away to have the table downloaded."
        )


def _is_mirrored(path: Path, mirror: Folder | None) -> bool:
    return bool(mirror) and path.parent == Path(mirror or "") and path.is_file()


def _packaged(location: str) -> Path:
    """Find a package's file without importing the package, which may take seconds."""
    name, _, inside = location.partition("/")
    spec = find_spec(name) if name.isidentifier() else None
    if spec is None or not spec.submodule_search_locations:
        raise UserError(f"the package {name!r}, which holds {inside}, is not installed.")
    return Path(spec.submodule_search_locations[0]) / inside


def _download(dataset: Dataset, path: Path) -> None:
    import pooch

    store = pooch.Pooch(
        path.parent,
        base_url="",
        registry={path.name: dataset.sha256},
        urls={path.name: dataset.url},
        retry_if_failed=RETRIES,
    )
    downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=TIMEOUT_SECONDS)
    try:
        store.fetch(path.name, downloader=downloader)
    except (OSError, ValueError) as error:
        raise UserError(
            f"could not download {dataset.url}: {error}\n"
            f"Fetch it by hand and save it as {path}, or as {path.name} in the mirror folder."
        ) from error
