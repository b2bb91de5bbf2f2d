import itertools

import pytest

from hypper.tables.options import ReadOptions
from hypper.tables.reader import read_table


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a new file."""
    numbers = itertools.count()

    def save(content, name="table.csv"):
        path = tmp_path / f"{next(numbers)}-{name}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def read(save):
    """Read text or bytes as a table whose target is y."""

    def read(content, name="table.csv", **options):
        return read_table(save(content, name), ReadOptions(**{"target": "y"} | options))

    return read


@pytest.fixture
def read_column(read):
    """Read cells as the only feature of a table with alternating labels."""

    def read_column(cells, name="x", mark=",", **options):
        rows = [f'"{cell}"{mark}{row % 2}' for row, cell in enumerate(cells)]
        return read("\n".join([f"{name}{mark}y", *rows]), **{"screen": False} | options)

    return read_column
