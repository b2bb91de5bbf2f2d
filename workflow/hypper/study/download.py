"""The `download` stage."""

from hypper.study.locations import DOWNLOADS
from hypper.study.tasks import Task
from hypper.tables.sources import Dataset, fetch


def download(task: Task) -> None:
    """Fetch a dataset's raw file, which neither the mirror nor an earlier run has."""
    fetch(Dataset(**task.settings["dataset"]), None, DOWNLOADS)
