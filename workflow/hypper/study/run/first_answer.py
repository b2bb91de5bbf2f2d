"""The model and its page before any comparison: a few of the plan's tasks, run in this process.

They write the same files as they would under Snakemake, which then finds them done.
"""

from dataclasses import replace
from pathlib import Path

from hypper.report.answer import Answer, write_answer_page
from hypper.study.cache import store
from hypper.study.cache.locations import RESULTS, WORK
from hypper.study.cache.publishing import (
    STUDY,
    ensure_manifest,
    is_published,
    publish,
    read_manifest,
)
from hypper.study.cache.tasks import perform
from hypper.study.config.schema import load_config, read_yaml
from hypper.study.plan import costs
from hypper.study.plan.checks import check_pending
from hypper.study.plan.dataset import DatasetPlan
from hypper.study.plan.planner import Plan
from hypper.study.run.config_file import CONFIG
from hypper.study.run.outcome import edited_files
from hypper.study.stages.fit import fit
from hypper.study.stages.preprocess import preprocess, save_table
from hypper.study.stages.refit import refit
from hypper.tables.reader import Table

_PAGE = f"{WORK}/first"


def first_answer(cores: int, read: dict[str, Table], will_compare: bool) -> list[Answer]:
    """Fit and publish the automatic model of each of the user's own files, if the config has one.

    `read` has the tables that were just read with the config's options, by dataset.
    """
    plan = Plan(load_config(read_yaml(CONFIG)), compare=False)
    firsts = [(dataset, dataset.first) for dataset in plan.datasets if dataset.first]
    if not firsts:
        return []
    ensure_manifest(STUDY)
    origin, last = plan.origin([CONFIG]), read_manifest(Path(), STUDY)["origin"] or {}
    # What a finished comparison published stays until another one replaces it.
    keys = ["first"] if will_compare else ["first", "folders", "configs"]
    if all(last.get(key) == origin[key] for key in keys) and is_published(STUDY, last):
        return [_answer(dataset, f"{RESULTS}/model/{dataset.name}") for dataset, _ in firsts]
    for dataset, _ in firsts:
        if dataset.name in read and not dataset.table.task.is_done():
            save_table(read.pop(dataset.name), dataset.table.output)
    check_pending(plan)
    for job in plan.needed():
        work = {"preprocess": preprocess, "fit": fit, "refit": refit}[job.rule]
        threads = min(cores, costs.threads(job.rule, job.shape))
        perform(replace(job.tasks[job.output], threads=threads), work)
    answers = [_answer(dataset, first.output) for dataset, first in firsts]
    write_answer_page(answers, f"{_PAGE}/report.html")
    if not will_compare and Path(RESULTS, "scores.csv").exists():
        print("The earlier comparison is out of date, and taken down. `hypper run` renews it.\n")
    if edited := publish(STUDY, [*plan.sources(), (_PAGE, ".")], origin):
        print(edited_files(edited))
    return answers


def _answer(dataset: DatasetPlan, model: str) -> Answer:
    notes = store.load(dataset.table.output, "notes")["notes"]
    return Answer.read(dataset.name, model, notes, dataset.plan.folder_of(dataset.name))
