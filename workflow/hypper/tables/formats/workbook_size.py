"""Refusing a small workbook that would take gigabytes to load.

The parser lays a sheet out as a full rectangle, and copies a shared text into every cell that
shows it. Both sizes are measured here first, from the XML, in little memory.
"""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from hypper.errors import UserError
from hypper.tables.limits import check_limit

# Up to these sizes anything loads. Above them a workbook must be in proportion to its content.
_FREE_CELLS, _FREE_BYTES = 3_000_000, 200_000_000
_AREA_PER_CELL, _TEXT_PER_BYTE, _PACKING = 20, 2, 100

_BLOCK = 1 << 22
_FILLED_CELL = re.compile(rb"""c\s(?:[^<>]*\s)?r=["']([A-Z]+)(\d+)[^<>]*(?<!/)>(?!\s*</)""")
_SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d+)""")
_SHARED_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")
_ODS_TAG = re.compile(rb"<table:(table-row|(?:covered-)?table-cell|table)(?=[\s/>])([^>]*)>")
_ODS_REPEAT = re.compile(rb'-repeated="(\d+)"')


@dataclass
class _Size:
    height: int = 0
    width: int = 0
    cells: int = 0
    text: int = 0


def check_sheets(path: Path, named: str | None) -> None:
    """Check the named sheet of a zipped workbook, or else all that may be loaded."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(info.file_size for info in archive.infolist())
        check_limit("bytes in an unpacked workbook", unpacked)
        if unpacked > max(_FREE_BYTES, _PACKING * path.stat().st_size):
            raise UserError(f"the workbook unpacks to {unpacked:,} bytes. Save the table as CSV.")
        open_document = "content.xml" in archive.namelist()
        try:
            for name, size in _ods_sizes(archive) if open_document else _xlsx_sizes(archive, named):
                _check(name, size, unpacked)
        except (KeyError, IndexError, ElementTree.ParseError) as error:
            raise UserError(f"this is not a workbook that can be opened ({error}).") from error


def _check(name: str, size: _Size, unpacked: int) -> None:
    if size.height * size.width > max(_FREE_CELLS, _AREA_PER_CELL * size.cells):
        raise UserError(
            f"sheet {name} reaches row {size.height:,} and column {size.width:,}, far beyond its "
            f"{size.cells:,} filled cells. Delete the stray cells (Ctrl+End finds the last), "
            "or save the table as CSV."
        )
    if size.text > max(_FREE_BYTES, _TEXT_PER_BYTE * unpacked):
        raise UserError(
            f"sheet {name} repeats long texts, which come to {size.text:,} bytes. "
            "Delete their column, or save the table as CSV."
        )


def _blocks(archive: zipfile.ZipFile, part: str, end: bytes) -> Iterator[bytes]:
    """Cut a part's XML into blocks, each after some `end`."""
    rest = b""
    with archive.open(part) as stream:
        while block := stream.read(_BLOCK):
            before, found, rest = (rest + block).rpartition(end)
            yield before + found
    yield rest


def _xlsx_sizes(archive: zipfile.ZipFile, named: str | None) -> Iterator[tuple[str, _Size]]:
    # Links name a part from the root or from the workbook's folder, in any letter case.
    parts = {_in_folder(name): name for name in archive.namelist()}
    links = ElementTree.fromstring(archive.read(parts["_rels/workbook.xml.rels"]))
    targets = {link.get("Id"): _in_folder(link.attrib["Target"]) for link in links}
    lengths = [
        len(text)
        for part in filter(None, [parts.get("sharedstrings.xml")])
        for block in _blocks(archive, part, b"si>")
        for text in _SHARED_END.split(block)[:-1]
    ]
    sheets = ElementTree.fromstring(archive.read(parts["workbook.xml"])).findall(".//{*}sheet")
    visible = [sheet for sheet in sheets if sheet.get("state", "visible") == "visible"] or sheets
    for sheet in visible if named is None else [s for s in sheets if s.get("name") == named]:
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if not (part := parts.get(targets.get(link, ""))):
            continue
        size = _Size()
        for block in _blocks(archive, part, b"c>"):
            if cells := _FILLED_CELL.findall(block):
                letters, rows = map(set, zip(*cells, strict=True))
                size.cells += len(cells)
                size.height = max(size.height, *map(int, rows))
                size.width = max(size.width, *map(_column_number, letters))
            size.text += sum(lengths[int(i)] for i in _SHARED_TEXT.findall(block))
        yield repr(sheet.get("name")), size


def _in_folder(name: str) -> str:
    return name.lower().replace("\\", "/").removeprefix("/").removeprefix("xl/")


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))


def _ods_sizes(archive: zipfile.ZipFile) -> Iterator[tuple[str, _Size]]:
    sizes, row, column, row_repeat = [], 0, 0, 1
    for block in _blocks(archive, "content.xml", b"table-cell>"):
        pieces = _ODS_TAG.split(block)[1:]
        for tag, attributes, content in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            repeat = int(found[1]) if (found := _ODS_REPEAT.search(attributes)) else 1
            if tag == b"table":
                sizes.append(_Size())
                row = 0
            elif tag == b"table-row":
                row, column, row_repeat = row + repeat, 0, repeat
            else:
                column += repeat
                if b"office:value-type" in attributes:
                    size = sizes[-1]
                    size.height, size.width = row, max(size.width, column)
                    size.cells += 1
                    size.text += len(content) * repeat * row_repeat
    for number, size in enumerate(sizes, 1):
        yield str(number), size
