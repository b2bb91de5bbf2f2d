from pathlib import Path

from hypper.files import atomic
from hypper.report.page import write_page
from hypper.report.results import Results
from hypper.study.cache.locations import SAVED
from hypper.study.cache.tasks import Task, run_job


def report(task: Task) -> None:
    results = Results.load(Path(task.inputs["results"], SAVED))
    with atomic(task.output) as page:
        write_page(results, list(task.named("figures/").values()), page)


run_job(snakemake, report)
