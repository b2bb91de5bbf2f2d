"""Tasks, which each write one digested file, and the jobs that run them."""

import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hypper.errors import UserError
from hypper.files import write_text

FAILED = "FAILED: "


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
        """Whether the output is there. Writes are atomic, so it is then whole."""
        return Path(self.output).exists()


def run_job(snakemake: Any, work: Callable[[Task], None]) -> None:
    """Do a Snakemake job's unfinished tasks, with all that they print going to its log."""
    tasks: list[Task] = [Task(**task) for task in snakemake.params.tasks]
    # A job whose tasks are all done runs only when it is forced.
    tasks = [task for task in tasks if not task.is_done()] or tasks
    with logging_to(snakemake.log[0]):
        for task in tasks:
            started = time.process_time()
            work(replace(task, threads=snakemake.threads))
            print(f"wrote {task.output} in {time.process_time() - started:.2f} CPU s")
        if snakemake.output[0].endswith(".done"):
            write_text(snakemake.output[0], "".join(f"{task.output}\n" for task in tasks))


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
