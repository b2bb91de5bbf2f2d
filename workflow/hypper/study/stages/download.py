"""The `download` stage."""

import sys
from contextlib import redirect_stderr

from hypper.study.cache.locations import DOWNLOADS
from hypper.study.cache.tasks import Task
from hypper.tables.sources import Dataset, fetch


def download(task: Task) -> None:
    """Fetch a dataset's raw file, which neither the mirror nor an earlier run has."""
    # The progress bar belongs on the terminal, not in the job's log.
    with redirect_stderr(sys.__stderr__):
        fetch(Dataset(**task.settings["dataset"]), None, DOWNLOADS)
