"""What the rules ask of a plan during one call of Snakemake.

This is the only file that reaches into Snakemake's internals: the forced rules and files of its
DAG, its rate limiter, and the interpreter that it calls. pyproject.toml bounds the version.
"""

import os
import shlex
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from math import ceil
from pathlib import Path
from typing import Any

from snakemake.io import ancient

from hypper.errors import UserError
from hypper.files import remove
from hypper.study.cache.locations import DOWNLOADS, RESULTS
from hypper.study.cache.publishing import STUDY, ensure_manifest, is_published
from hypper.study.config.schema import load_config
from hypper.study.plan import costs
from hypper.study.plan.checks import check_pending
from hypper.study.plan.jobs import Job
from hypper.study.plan.planner import Plan
from hypper.study.run import outcome
from hypper.study.run.lock import take_lock

_UNLIMITED_JOBS_PER_SECOND = 100  # Snakemake's default


class Session:
    """A plan as Snakemake's graph. Methods that take `wildcards` fill in a rule's directives.

    A job is due while one of its files is missing, or if it is forced. The inputs of all other
    jobs are `ancient`, so they are in the graph, yet no modification time reruns them.
    """

    def __init__(self, config: Mapping[str, Any], workflow: Any) -> None:
        self.workflow, self._started = workflow, time.time()
        self._redone: set[str] = set()
        _name_python_safely()
        with _exit_on_mistake():
            self.plan = Plan(load_config(config))
            if workflow.is_main_process:
                check_pending(self.plan)

    def output_of(self, rule: str) -> Callable[[Any], list[str]]:
        """Return an input function for what a job reads from another rule's jobs."""

        def outputs(wildcards: Any) -> list[str]:
            job = self._job(wildcards)
            return self.inputs([need for need in job.needs if need.rule == rule], self._is_due(job))

        return outputs

    def inputs(self, jobs: Iterable[Job], due: bool = True) -> list[str]:
        """List the outputs of some jobs, as inputs of one that is due or of a finished one."""
        if not due:
            # A real run has no use for finished jobs, which cost it a second for each thousand.
            is_real = self.workflow.executor_plugin and not self.workflow.dryrun
            return [] if is_real else [ancient(job.output) for job in jobs if not job.undone]
        for job in (jobs := list(jobs)):
            if job.undone and Path(job.output).exists():
                self._force(job.output)  # It is damaged.
        return [job.output for job in jobs if self._is_due(job) or self._is_past(job.output)]

    def raw_file(self, wildcards: Any) -> list[str]:
        """The file that `preprocess` reads."""
        job = self._job(wildcards)
        if job.needs:
            return self.inputs(job.needs, self._is_due(job))
        raw = job.tasks[job.output].inputs["raw"]
        # Snakemake would take braces for wildcards, and a file put there by hand for a download.
        is_plain = "{" not in raw and Path(raw).parent != Path(DOWNLOADS)
        return [ancient(raw)] if is_plain and self._is_past(raw) else []

    def downloads(self, wildcards: Any) -> list[str]:
        """All data still to fetch, so that a dead address shows before the first fit."""
        return self.inputs(self._downloads) if self._is_due(self._job(wildcards)) else []

    def final_outputs(self, wildcards: Any) -> list[str]:
        """What `publish` copies. It is due if that, or the copies, changed since it last ran."""
        jobs = [planned.job for planned, _ in self.plan.published]
        if due := any(map(self._is_due, jobs)) or not is_published(STUDY, self.origin):
            self._force(f"{RESULTS}/report.html")
        return self.inputs(jobs, due)

    @cached_property
    def origin(self) -> dict[str, Any]:
        """All that the published files follow from."""
        return self.plan.origin(self.workflow.configfiles)

    def tasks(self, wildcards: Any) -> list[dict[str, Any]]:
        """The job's tasks, as plain data for its script."""
        return [vars(task) for task in self._job(wildcards).tasks.values()]

    def threads(self, wildcards: Any) -> int:
        """One, but for fits to very large tables."""
        job = self._job(wildcards)
        return costs.threads(job.rule, job.shape)

    def priority(self, wildcards: Any) -> int:
        """The longest chains start first, so that no core waits on one long job at the end."""
        return round(self.plan.seconds_to_end[self._job(wildcards)])

    def group(self, wildcards: Any) -> str | None:
        """Short jobs go to a cluster together, if the profile says how many at a time."""
        job = self._job(wildcards)
        group = f"short_{job.rule}"
        is_wanted = group in self.workflow.group_settings.group_components
        return group if is_wanted and job.seconds() < costs.SHORT_JOB_SECONDS else None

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

    def start(self) -> None:
        """Lock the folder, and delete the files of forced jobs that Snakemake does not know of."""
        with _exit_on_mistake():
            self._lock = take_lock()
        ensure_manifest(STUDY)
        _disable_rate_limiter(self.workflow.scheduler)
        to_run = {path for job in self.workflow.dag.needrun_jobs() for path in job.output}
        for job in [] if self.workflow.touch else self._forced:
            for output in job.tasks.keys() - {job.output} if job.output in to_run else ():
                remove(Path(output))

    def print_summary(self) -> None:
        """Show the scores and where the results are, if this run published them."""
        if any(job.name == "publish" for job in self.workflow.dag.finished_jobs):
            print(outcome.summary())

    def print_failures(self) -> None:
        """Name the jobs that failed, their reasons and their logs."""
        due = list(filter(self._is_due, self.plan.jobs.values()))
        for failure in outcome.failures(due, self._started):
            print(f"Error: {failure}", file=sys.stderr)

    def _job(self, wildcards: Any) -> Job:
        return self.plan.job_of[wildcards.get("digest") or wildcards.file]

    def _is_due(self, job: Job) -> bool:
        return job in self._forced or bool(job.undone)

    def _is_past(self, path: str) -> bool:
        """Snakemake fails a job whose input is dated after its output, as a copied file can be."""
        return Path(path).stat().st_mtime <= time.time()

    @cached_property
    def _forced(self) -> set[Job]:
        """The jobs that the command line forces, and all that follow from them."""
        dag = self.workflow.dag
        forced: set[Job] = set()
        rules, files = {rule.name for rule in dag.forcerules}, dag.forcefiles - self._redone
        for job in self.plan.in_order() if rules or files else []:
            if job.rule in rules or job.output in files or forced & job.needs.keys():
                forced.add(job)
        return forced

    def _force(self, output: str) -> None:
        """Have a job run though its output exists. Deleting that would spoil a dry run."""
        self._redone.add(output)
        self.workflow.dag.forcefiles.add(output)

    @cached_property
    def _downloads(self) -> list[Job]:
        return [job for job in self.plan.needed() if job.rule == "download"]


def _disable_rate_limiter(scheduler: Any) -> None:
    """Switch off Snakemake's rate limiter, unless it was set to limit something.

    With it on, each finished job leaves a timer that wakes the scheduler every second for the
    rest of the run, so the scheduler's CPU grows with the square of the jobs.
    """
    limiter = getattr(scheduler, "job_rate_limiter", None)
    if limiter and limiter.max_jobs >= _UNLIMITED_JOBS_PER_SECOND * limiter.timespan:
        scheduler.job_rate_limiter = None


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
