"""What the Snakefile asks of a plan during one call of Snakemake."""

import os
import shlex
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from typing import Any

from hypper.errors import UserError
from hypper.files import remove
from hypper.study.cache.locations import PUBLISHED
from hypper.study.config.schema import load_config
from hypper.study.plan import costs
from hypper.study.plan.checks import check_pending
from hypper.study.plan.jobs import BATCHED, Job
from hypper.study.plan.planner import STAGES, Plan
from hypper.study.run import outcome

_UNLIMITED_JOBS_PER_SECOND = 100  # Snakemake's default


class Session:
    """A plan, and the jobs in it that are still to do.

    A job is offered to Snakemake only while one of its digested outputs is missing. Modification
    times and `.snakemake/` therefore decide nothing, and a finished study is checked at once.
    """

    def __init__(self, config: Mapping[str, Any], workflow: Any) -> None:
        # Snakemake fills in its DAG and group settings only after it has read the Snakefile.
        self.workflow, self._started = workflow, time.time()
        _name_python_safely()
        with _exit_on_mistake():
            self.plan = Plan(load_config(config))
            if workflow.is_main_process:
                check_pending(self.plan)
                self._drop_false_receipts()

    def __getattr__(self, name: str) -> "Rule":
        """Return the functions that fill in the rule of this name."""
        if name not in STAGES:
            raise AttributeError(name)
        return Rule(self, name)

    def pending(self, jobs: Any) -> list[str]:
        """List the outputs of those jobs that have to run. Forcing offers them all."""
        dag = self.workflow.dag_settings
        return [job.output for job in jobs if job.undone or dag.forceall or dag.forcerun]

    def final_outputs(self, wildcards: Any) -> list[str]:
        """List what `publish` waits for."""
        return self.pending(planned.job for planned, _ in self.plan.published)

    def replication_output(self, wildcards: Any) -> list[str]:
        """List what `replication` waits for."""
        return self.pending([self.plan.replication.job])

    def sources(self) -> list[tuple[str, str]]:
        """List what `publish` copies, and where to."""
        return [(planned.output, place) for planned, place in self.plan.published]

    def named_files(self) -> list[str]:
        """List what `clean` keeps."""
        jobs = self.plan.jobs.values()
        return [path for job in jobs for path in (*job.tasks, job.output, job.log)]

    def lock(self) -> None:
        """Hold the folder until this process ends."""
        with _exit_on_mistake():
            self._lock = outcome.take_lock()

    def rest_between_jobs(self) -> None:
        """Switch off Snakemake's rate limiter, unless it was set to limit something.

        With it on, each finished job leaves a timer that wakes the scheduler every second for the
        rest of the run, so the scheduler's CPU grows with the square of the jobs.
        """
        limiter = getattr(self.workflow.scheduler, "job_rate_limiter", None)
        if limiter and limiter.max_jobs >= _UNLIMITED_JOBS_PER_SECOND * limiter.timespan:
            self.workflow.scheduler.job_rate_limiter = None

    def print_summary(self) -> None:
        """Show the scores and where the results are."""
        print(outcome.summary(self._started))

    def print_failures(self) -> None:
        """Name the jobs that failed, their reasons and their logs."""
        for failure in outcome.failures(self.plan.needed(), self._started):
            print(f"Error: {failure}", file=sys.stderr)

    def _drop_false_receipts(self) -> None:
        """Forget that a job ran if one of its files has since been deleted. Always publish."""
        remove(Path(PUBLISHED))
        for job in self.plan.jobs.values():
            if job.rule in BATCHED and job.undone:
                remove(Path(job.output))


class Rule:
    """Looks up a rule's job by its wildcards, for each directive that depends on it."""

    def __init__(self, session: Session, name: str) -> None:
        self.session = session
        jobs = (job for job in session.plan.jobs.values() if job.rule == name)
        self._jobs = {job.wildcard: job for job in jobs}
        self.name = name

    def input(self, wildcards: Any) -> list[str]:
        """The unfinished jobs that this one needs."""
        return self.session.pending(self._job(wildcards).needs)

    def tasks(self, wildcards: Any) -> list[dict[str, Any]]:
        """The job's tasks, as plain data for its script."""
        return [vars(task) for task in self._job(wildcards).tasks.values()]

    def threads(self, wildcards: Any) -> int:
        """One, but for fits to very large tables."""
        return costs.threads(self.name, self._job(wildcards).shape)

    def priority(self, wildcards: Any) -> int:
        """The longest chains start first, so that no core waits on one long job at the end."""
        return round(self.session.plan.seconds_to_end[self._job(wildcards)])

    def group(self, wildcards: Any) -> str | None:
        """Short jobs go to a cluster together, if the profile says how many at a time."""
        group = f"short_{self.name}"
        is_wanted = group in self.session.workflow.group_settings.group_components
        is_short = self._job(wildcards).seconds() < costs.SHORT_JOB_SECONDS
        return group if is_wanted and is_short else None

    @property
    def resources(self) -> dict[str, Callable[[Any, int], int]]:
        """Memory, minutes and scratch disk, which double with each retry."""

        def growing(need: Callable[[Job], float]) -> Callable[[Any, int], int]:
            return lambda wildcards, attempt: ceil(need(self._job(wildcards))) << (attempt - 1)

        return {
            "mem_mb": growing(lambda job: costs.memory_mb(job.rule, job.shape)),
            "runtime": growing(lambda job: 10 + 3 * job.seconds() / 60),
            "disk_mb": growing(lambda job: 100),
        }

    def _job(self, wildcards: Any) -> Job:
        return self._jobs[wildcards.job]


def _name_python_safely() -> None:
    """Snakemake hands `sys.executable` to a shell unquoted, which a space in its path breaks."""
    if shlex.quote(sys.executable) != sys.executable:
        python = Path(sys.executable)
        os.environ["PATH"] = os.pathsep.join([str(python.parent), os.environ.get("PATH", "")])
        sys.executable = python.name


@contextmanager
def _exit_on_mistake() -> Iterator[None]:
    """End with the message alone, where Snakemake would add a traceback."""
    try:
        yield
    except UserError as error:
        sys.exit(f"Error: {error}")
