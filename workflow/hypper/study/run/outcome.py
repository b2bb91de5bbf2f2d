"""What to tell the user when a run ends."""

from pathlib import Path

from hypper.study.cache.locations import RESULTS
from hypper.study.cache.tasks import FAILED
from hypper.study.plan.jobs import Job


def summary(shown: str = "") -> str:
    """Return the scores, the model's answer unless it was `shown`, and where the results are."""
    table, file = Path(RESULTS, "summary.txt").read_text("utf-8"), Path(RESULTS, "answer.txt")
    answer = file.read_text("utf-8") if file.is_file() else ""
    where = f"Results are in {Path(RESULTS).resolve()}; start with report.html."
    return f"\n{table}\n{'' if answer == shown else answer}{where}"


def edited_files(folder: Path) -> str:
    """Say where `publish` put the files that the user had changed."""
    return f"Results that you had changed were made afresh. Yours are in {folder.resolve()}."


def failures(jobs: list[Job], since: float) -> list[str]:
    """Give each reason for a failure once, with a job that failed for it and its log."""
    by_reason: dict[str, list[Job]] = {}
    for job in jobs:
        log = Path(job.log_of(job.output))
        if _is_new(log, since) and not job.tasks[job.output].is_done():
            reason = log.read_text(encoding="utf-8", errors="replace").partition(FAILED)[2].strip()
            silent = "it ended without a message; it may have run out of memory or disk."
            by_reason.setdefault(reason or silent, []).append(job)
    return [
        f"{job.rule} {job.name}{f' and {len(others)} more jobs' if others else ''} failed: "
        f"{reason}\n  Log: {Path(job.log_of(job.output)).resolve()}"
        for reason, (job, *others) in by_reason.items()
    ]


def _is_new(path: Path, since: float) -> bool:
    # Some file systems keep whole seconds only.
    return path.exists() and path.stat().st_mtime >= int(since)
