"""What a plan will cost, before it runs."""

from dataclasses import dataclass

from hypper.study.plan import costs
from hypper.study.plan.jobs import Job
from hypper.study.plan.planner import Plan


@dataclass(frozen=True)
class Estimate:
    """The work still to do."""

    jobs: int
    fits: int
    seconds: float
    disk: float
    memory_mb: int

    @classmethod
    def of(cls, jobs: list[Job]) -> "Estimate":
        """Add up the unfinished tasks of some jobs."""
        tasks = [job.cost_of[output] for job in jobs for output in job.undone]
        return cls(
            jobs=len(jobs),
            fits=sum(task.fits for task in tasks),
            seconds=sum(job.seconds(job.undone) for job in jobs),
            disk=sum(task.disk for task in tasks),
            memory_mb=max((costs.memory_mb(job.rule, job.shape) for job in jobs), default=0),
        )


def describe_plan(plan: Plan, cores: int) -> str:
    """Tabulate the work left by rule, and its total."""
    from tabulate import tabulate

    jobs = plan.needed()
    rules = dict.fromkeys(job.rule for job in jobs)
    by_rule = {rule: [job for job in jobs if job.rule == rule] for rule in rules}
    estimates = {rule: Estimate.of(group) for rule, group in (by_rule | {"total": jobs}).items()}
    rows = [
        [rule, f"{e.jobs:,}", f"{e.fits:,}", duration(e.seconds), f"{e.disk / 1e6:,.0f} MB"]
        for rule, e in estimates.items()
    ]
    total = estimates["total"]
    table = tabulate(
        rows, ["rule", "jobs", "fits", "CPU", "disk"], colalign=["left", *["right"] * 4]
    )
    return (
        f"{table}\n\nAbout {duration(total.seconds / cores)} on {cores} cores, and up to "
        f"{total.memory_mb / 1000:.1f} GB of memory for a job. Times are good to a factor of two."
    )


def duration(seconds: float) -> str:
    """Write seconds in the unit that suits them."""
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
