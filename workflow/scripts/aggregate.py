import pandas as pd

from hypper.files import atomic
from hypper.report.results import Results
from hypper.report.tables import write_tables
from hypper.study.cache import store
from hypper.study.cache.locations import SAVED
from hypper.study.cache.tasks import Task, run_job


def aggregate(task: Task) -> None:
    scored = [store.load(path) for path in task.named("scores/").values()]
    results = Results(
        scores=pd.concat([each["scores"] for each in scored], ignore_index=True),
        curves=pd.concat([each["curves"] for each in scored], ignore_index=True),
        datasets={name: store.load(path) for name, path in task.named("dataset/").items()},
        about=task.settings,
    )
    with atomic(task.output) as folder:
        results.save(folder / SAVED)
        write_tables(results, folder)


run_job(snakemake, aggregate)
