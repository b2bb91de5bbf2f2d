"""Running the workflow in the current folder behind one progress bar."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread
from typing import TextIO

from tqdm import tqdm

from hypper.errors import UserError
from hypper.study.cache.locations import EDITED, WORKFLOW
from hypper.study.config.schema import load_config, read_yaml
from hypper.study.plan.checks import check_pending
from hypper.study.plan.estimate import duration
from hypper.study.plan.jobs import Job
from hypper.study.plan.planner import Plan
from hypper.study.run import outcome
from hypper.study.run.folder import LOG_HEADING, PROFILE, log_file

_BAR = "{percentage:3.0f}%|{bar}| {elapsed} gone{postfix}"


def launch(config: Path, cores: int, shown: str) -> None:
    """Bring the results up to date, and print their summary or what failed.

    `shown` is the answer that was printed before, and is not repeated.
    """
    plan = Plan(load_config(read_yaml(config)))
    check_pending(plan)
    jobs, started, log = plan.needed(), time.time(), log_file()
    edited_before = set(Path(EDITED).glob("*"))
    arguments = ["--snakefile", WORKFLOW / "Snakefile", "--configfile", config, "--cores", cores]
    arguments += ["--workflow-profile", WORKFLOW / PROFILE]
    with _output_to(log) as terminal, _progress(jobs, cores, terminal):
        succeeded = _snakemake([str(argument) for argument in arguments])
    if not succeeded:
        # Ctrl-C leaves unfinished jobs too, which did not fail.
        if "Terminating processes on user request" in log.read_text("utf-8", errors="replace"):
            raise UserError("stopped. The same command goes on from here.")
        reasons = outcome.failures(jobs, started) or [f"the workflow failed; see {log.resolve()}."]
        raise UserError("\n".join(reasons))
    for folder in set(Path(EDITED).glob("*")) - edited_before:
        print(outcome.edited_files(folder))
    print(outcome.summary(shown))


def _snakemake(arguments: list[str]) -> bool:
    """Run Snakemake in this process, so that killing the command ends it and frees its lock."""
    from snakemake.cli import main

    try:
        main(arguments)
    except SystemExit as ending:
        return not ending.code
    return True


@contextmanager
def _output_to(log: Path) -> Iterator[TextIO]:
    """Send all output of this process and its children to a file, and yield the real stderr."""
    sys.stdout.flush()
    log.write_text(LOG_HEADING)
    saved = {number: os.dup(number) for number in (1, 2)}
    with log.open("a") as file, open(saved[2], "w", closefd=False, errors="replace") as terminal:
        try:
            for number in saved:
                os.dup2(file.fileno(), number)
            yield terminal
        finally:
            sys.stdout.flush()
            for number, copy in saved.items():
                os.dup2(copy, number)


@contextmanager
def _progress(jobs: list[Job], cores: int, terminal: TextIO) -> Iterator[None]:
    left = {
        output: job.seconds(job.undone) / len(job.undone) for job in jobs for output in job.undone
    }
    total, started, finished = sum(left.values()), time.monotonic(), Event()

    def watch(bar: tqdm) -> None:
        # A log file gets a line now and then; a terminal gets a moving bar.
        while not finished.wait(1 if terminal.isatty() else 15):
            bar.n += sum(left.pop(output) for output in list(left) if Path(output).exists())
            # The estimate starts from the plan's, and follows the pace so far more and more.
            prior = total / 10
            pace = (time.monotonic() - started + prior / cores) / (bar.n + prior)
            bar.set_postfix_str(f"about {duration(pace * (total - bar.n))} left")

    postfix = f"about {duration(total / cores)} left"
    with tqdm(
        total=total + 1e-6, file=terminal, bar_format=_BAR, postfix=postfix, disable=not jobs
    ) as bar:
        watcher = Thread(target=watch, args=(bar,), daemon=True)
        watcher.start()
        try:
            yield
        finally:
            finished.set()
            watcher.join()
            if jobs and all(Path(output).exists() for output in left):
                bar.n = bar.total
                bar.set_postfix_str("")
