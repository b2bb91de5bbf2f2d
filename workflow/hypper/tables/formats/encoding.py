"""Turning a file's bytes into text, in a way that a wrong guess can undo."""

import codecs
from itertools import filterfalse
from pathlib import Path

from hypper.errors import UserError
from hypper.tables.formats.streams import open_bytes
from hypper.tables.grid import Request

# Offered more code pages than one, the detector reads café as cafй and € as a Hebrew letter.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]
# The error handler for a guessed encoding, in reading and in writing.
KEEP_BYTES = "hypper.keep_bytes"

_SAMPLE_BYTES = 1 << 16


def _keep_bytes(error: UnicodeError) -> tuple[str | bytes, int]:
    """Map the five bytes that Windows-1252 leaves undefined to control codes, as browsers do."""
    assert isinstance(error, UnicodeDecodeError | UnicodeEncodeError)
    part = error.object[error.start : error.end]
    return part.encode("latin-1") if isinstance(part, str) else part.decode("latin-1"), error.end


codecs.register_error(KEEP_BYTES, _keep_bytes)


def choose_encoding(path: Path, request: Request) -> tuple[str, bool]:
    """Return a file's encoding, and whether it is a code page that nobody named."""
    if request.options.encoding:
        return request.options.encoding, False
    import chardet

    with open_bytes(path, request.options.member) as stream:
        # Plain ASCII says nothing of the encoding, and the first accent may be far down.
        blocks = iter(lambda: stream.read(_SAMPLE_BYTES), b"")
        sample = next(filterfalse(_is_plain, blocks), None)
    if sample is None:
        return "utf-8", False
    known = request.like.encoding if request.like and not request.like.guessed else None
    named = known if known and is_code_page(known) else None
    candidates = [*ENCODINGS[:-1], named] if named else ENCODINGS
    encoding = chardet.detect(sample, include_encodings=candidates)["encoding"]
    if encoding is None:
        raise UserError(
            "this does not look like text. Tables are read by their ending: .xlsx, .parquet, "
            ".gz, .zip and so on. If it is text, name its encoding with --encoding."
        )
    return encoding.lower(), is_code_page(encoding) and not named


def is_code_page(encoding: str) -> bool:
    """Tell the encodings that a file cannot show from those of Unicode."""
    return not codecs.lookup(encoding).name.startswith(("utf", "ascii"))


def _is_plain(block: bytes) -> bool:
    """Tell ASCII from other text, including UTF-16, where every other byte is zero."""
    return block.isascii() and 4 * block.count(0) < len(block)
