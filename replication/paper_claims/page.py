"""The `claims` stage: a page on the paper's claims, and its figures."""

from pathlib import Path

import pandas as pd

from hypper.files import atomic, write_text
from hypper.report.results import Results
from hypper.report.tables import scenario_sheet
from hypper.report.templating import template
from hypper.report.wording import level
from hypper.study.cache import store
from hypper.study.cache.locations import SAVED
from hypper.study.cache.tasks import Task
from paper_claims import paper, tables
from paper_claims.claims import Replication
from paper_claims.conductance import COLUMNS
from paper_claims.evidence import comparisons_sheet
from paper_claims.figures import draw_figures


def write_replication(task: Task) -> None:
    """Write the page and its figures into a folder, laid out as in `docs/`."""
    results = paper.with_stand_ins_labelled(Results.load(Path(task.inputs["results"], SAVED)))
    study, german = Replication(results, _cuts(task)), _german(task)
    with atomic(task.output) as folder:
        figures = draw_figures(study, german, folder / "figures/replication")
        write_text(folder / "replication.md", render(study, german, figures))


def render(study: Replication, german: tuple | None, figures: list[int]) -> str:
    """Fill in the page. Every figure in it comes from the study."""
    results = study.results
    return template("paper_claims", "replication.md").render(
        study=study,
        results=results,
        config=results.about["config"],
        confidence=level(1 - results.about["alpha"]),
        german=german,
        figures={number: f"figures/replication/{number}.svg" for number in figures},
        tables=tables,
        scenario_sheet=scenario_sheet,
        comparisons_sheet=comparisons_sheet,
    )


def _cuts(task: Task) -> pd.DataFrame:
    measured = [
        store.load(path).assign(dataset=paper.STAND_INS.get(name, name))
        for name, path in task.named("cuts/").items()
    ]
    return pd.concat(measured) if measured else pd.DataFrame(columns=[*COLUMNS, "dataset"])


def _german(task: Task) -> tuple[pd.DataFrame, pd.Series] | None:
    """Return the table of the paper's worked example, if the study has it."""
    if not (path := task.named("table/").get(paper.GERMAN)):
        return None
    table = store.load(path, "features", "labels", "classes")
    labels = pd.Series(pd.Categorical.from_codes(table["labels"], table["classes"]))
    return (table["features"], labels) if set(table["features"]) >= tables.EXAMPLE else None
