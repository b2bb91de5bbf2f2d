"""Tasks, which each write one file or folder of the cache, and the loop that runs a job's tasks."""

import json
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

from hypper.errors import UserError
from hypper.files import file_digest, write_text
from hypper.study.cache.locations import WORK

FAILED = "FAILED: "
_CHECKSUMS = ".checksums.json"


@dataclass(frozen=True)
class Task:
    """The least piece of work that is kept: say one method and classifier on one fold."""

    settings: dict[str, Any]
    inputs: dict[str, str]
    output: str
    threads: int = 1

    def named(self, prefix: str) -> dict[str, str]:
        """Return the inputs whose names start so, by the rest of their names."""
        found = ((key, path) for key, path in self.inputs.items() if key.startswith(prefix))
        return {key.removeprefix(prefix): path for key, path in found}

    def is_done(self) -> bool:
        """Whether the output is there and whole. A zip's own checksums are tested as it is read."""
        if not self.output.startswith(WORK):
            return Path(self.output).exists()
        if self.output.endswith(".zip"):
            return is_zipfile(self.output)
        try:
            listed = json.loads(Path(self.output, _CHECKSUMS).read_bytes())
            return all(file_digest(Path(self.output, name)) == listed[name] for name in listed)
        except (OSError, ValueError):
            return False


def run_job(snakemake: Any, work: Callable[[Task], None]) -> None:
    """Do a Snakemake job's unfinished tasks, with all that they print going to its log."""
    tasks = [Task(**task) for task in snakemake.params.tasks]
    with logging_to(snakemake.log[0]):
        for task in tasks:
            if task.output == snakemake.output[0] or not task.is_done():
                started = time.process_time()
                perform(replace(task, threads=snakemake.threads), work)
                print(f"wrote {task.output} in {time.process_time() - started:.2f} CPU s")


def perform(task: Task, work: Callable[[Task], None]) -> None:
    """Do a task. A folder is marked as whole by its files' checksums."""
    work(task)
    if (folder := Path(task.output)).is_dir():
        files = filter(Path.is_file, folder.rglob("*"))
        checksums = {str(file.relative_to(folder)): file_digest(file) for file in files}
        write_text(folder / _CHECKSUMS, json.dumps(checksums))


@contextmanager
def logging_to(path: str) -> Iterator[None]:
    """Send a job's output to its log, and end the log with the reason if the job fails."""
    with (
        Path(path).open("w", buffering=1, encoding="utf-8") as log,
        redirect_stdout(log),
        redirect_stderr(log),
    ):
        try:
            yield
        except UserError as error:
            print(f"{FAILED}{error}")
            sys.exit(1)
        except Exception as error:
            print(f"{traceback.format_exc()}{FAILED}{type(error).__name__}: {error}")
            sys.exit(1)
