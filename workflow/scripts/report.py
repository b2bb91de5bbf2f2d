from pathlib import Path

from hypper.files import atomic
from hypper.report.page import write_page
from hypper.report.results import Results
from hypper.study.cache.locations import SAVED
from hypper.study.cache.tasks import Task, run_job


def report(task: Task) -> None:
    results = Results.load(Path(task.inputs["results"], SAVED))
    with atomic(task.output) as folder:
        write_page(results, list(task.named("figures/").values()), folder / "report.html")


run_job(snakemake, report)
