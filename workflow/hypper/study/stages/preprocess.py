"""The `preprocess` stage: from a dataset's raw file to a typed table."""

from pathlib import Path
from typing import Any

import pandas as pd

from hypper.errors import UserError
from hypper.files import file_digest
from hypper.study.cache import store
from hypper.study.cache.tasks import Task
from hypper.tables.options import ReadOptions
from hypper.tables.reader import Table, read_table


def preprocess(task: Task) -> None:
    """Read and type a file."""
    raw, expected = Path(task.inputs["raw"]), task.settings["sha256"]
    # The output's name vouches for these bytes, which may have changed since the run was planned.
    if expected and (found := file_digest(raw)) != expected:
        raise UserError(f"{raw} has checksum {found}, not the expected {expected}.")
    save_table(read_table(raw, ReadOptions(**task.settings["reading"])), task.output)


def save_table(table: Table, path: str) -> None:
    """Store a table. Class codes follow `classes`, where the positive one is last."""
    classes = sorted(table.labels.unique(), key=lambda label: (label == table.positive, label))
    saved = {
        "features": table.features,
        "labels": table.labels.cat.set_categories(classes).array.codes,
        "classes": classes,
        "positive": table.positive,
        **_split_columns(table),
        "schema": table.schema.model_dump(mode="json"),
        "notes": [note.model_dump() for note in table.notes],
    }
    store.save(path, saved)


def _split_columns(table: Table) -> dict[str, Any]:
    """Number the groups and entities, and the times in their order; -1 is missing."""
    columns = {"groups": table.groups, "times": table.times, "entities": table.entities}
    codes = {k: None if c is None else pd.factorize(c, sort=True)[0] for k, c in columns.items()}
    names = {key: column.name for key, column in columns.items() if column is not None}
    return codes | {"copies": table.copies, "split_columns": names}
