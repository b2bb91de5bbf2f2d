from pathlib import Path

from hypper.files import atomic, write_text
from hypper.report.answer import Answer, answers_text
from hypper.report.page import write_page
from hypper.report.results import Results
from hypper.study.cache.locations import SAVED
from hypper.study.cache.tasks import Task, run_job


def report(task: Task) -> None:
    results = Results.load(Path(task.inputs["results"], SAVED))
    answers = [
        Answer.read(name, model, results.datasets[name]["notes"], task.settings["folders"][name])
        for name, model in task.named("model/").items()
    ]
    with atomic(task.output) as folder:
        write_page(results, list(task.named("figures/").values()), folder / "report.html", answers)
        if answers:
            write_text(folder / "answer.txt", answers_text(answers))


run_job(snakemake, report)
