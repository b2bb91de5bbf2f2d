"""The `preprocess` stage: from a dataset's raw file to a typed table."""

from pathlib import Path

import numpy as np
import pandas as pd

from hypper.errors import UserError
from hypper.files import file_digest
from hypper.study.cache import store
from hypper.study.cache.tasks import Task
from hypper.tables.options import ReadOptions
from hypper.tables.reader import Table, read_table


def preprocess(task: Task) -> None:
    """Read and type a file. Class codes follow `classes`, where the positive one is last."""
    raw, expected = Path(task.inputs["raw"]), task.settings["sha256"]
    # The output's name vouches for these bytes, which may have changed since the run was planned.
    if expected and (found := file_digest(raw)) != expected:
        raise UserError(f"{raw} has checksum {found}, not the expected {expected}.")
    table = read_table(raw, ReadOptions(**task.settings["reading"]))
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
    store.save(task.output, saved)


def _split_columns(table: Table) -> dict[str, np.ndarray | None]:
    """Number the groups, and the times in their order; -1 is missing."""
    options = table.schema.options
    columns = {"groups": table.groups, "times": table.times if options.time else None}
    return {
        key: None if column is None else pd.factorize(column, sort=True)[0]
        for key, column in columns.items()
    }
