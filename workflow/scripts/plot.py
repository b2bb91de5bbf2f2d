from pathlib import Path

from hypper.files import atomic
from hypper.report.figures import draw_figures
from hypper.report.results import Results
from hypper.study.cache.locations import SAVED
from hypper.study.cache.tasks import Task, run_job


def plot(task: Task) -> None:
    results = Results.load(Path(task.inputs["results"], SAVED))
    with atomic(task.output) as folder:
        folder.mkdir()
        draw_figures(results, folder, dataset=task.settings["dataset"])


run_job(snakemake, plot)
