"""Who may run in a folder, and what to tell the user when a run ends."""

from pathlib import Path

from filelock import FileLock, Timeout

from hypper.errors import UserError
from hypper.study.cache.locations import LOCK, RESULTS
from hypper.study.cache.tasks import FAILED
from hypper.study.plan.jobs import Job


def take_lock() -> FileLock:
    """Refuse a second run. The system frees this lock however the first one ends."""
    lock = FileLock(LOCK, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(f"another run is using {Path.cwd()}. Wait for it, or stop it.") from None
    return lock


def summary(since: float) -> str:
    """Return the scores and where the results are, if this run published them."""
    if not _is_new(table := Path(RESULTS, "summary.txt"), since):
        return ""
    where = f"Results are in {Path(RESULTS).resolve()}; start with report.html."
    return f"\n{table.read_text(encoding='utf-8').rstrip()}\n\n{where}"


def failures(jobs: list[Job], since: float) -> list[str]:
    """Give each reason for a failure once, with a job that failed for it and its log."""
    by_reason: dict[str, list[Job]] = {}
    for job in jobs:
        if _is_new(log := Path(job.log), since) and not Path(job.output).exists():
            reason = log.read_text(encoding="utf-8", errors="replace").partition(FAILED)[2].strip()
            silent = "it ended without a message; it may have run out of memory or disk."
            by_reason.setdefault(reason or silent, []).append(job)
    return [
        f"{job.rule} {job.name}{f' and {len(others)} more jobs' if others else ''} failed: "
        f"{reason}\n  Log: {Path(job.log).resolve()}"
        for reason, (job, *others) in by_reason.items()
    ]


def _is_new(path: Path, since: float) -> bool:
    # Some file systems keep whole seconds only.
    return path.exists() and path.stat().st_mtime >= int(since)
