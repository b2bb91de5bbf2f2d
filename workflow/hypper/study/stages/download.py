"""The `download` stage."""

import sys
from contextlib import redirect_stderr
from pathlib import Path

from hypper.study.cache.locations import DOWNLOADS
from hypper.study.cache.tasks import Task
from hypper.tables.sources import Dataset, fetch


def download(task: Task) -> None:
    """Fetch a dataset's raw file, which neither the mirror nor an earlier run has."""
    # It is there only if the job is forced, and Snakemake puts it back if the download fails.
    Path(task.output).unlink(missing_ok=True)
    # The progress bar belongs on the terminal, not in the job's log.
    with redirect_stderr(sys.__stderr__):
        fetch(Dataset(**task.settings["dataset"]), None, DOWNLOADS)
