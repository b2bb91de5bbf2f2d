"""The report: one HTML page that needs no other file and no network."""

import base64
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from hypper.files import write_text
from hypper.names import CONTROL
from hypper.report.answer import Answer
from hypper.report.captions import INDEX
from hypper.report.names import classifier_name, method_name
from hypper.report.results import Results
from hypper.report.sheets import Sheet
from hypper.report.tables import benchmark_sheets, datasets_sheet
from hypper.report.templating import template
from hypper.report.wording import MARKS_KEY, SCENARIOS, first_warnings, marks, notes, verdict

SPLITS = {
    "stratified": "random folds that keep the classes' shares",
    "grouped": "folds that keep each group together",
    "time": "folds in time order",
}
SCORE_COLUMNS = ["difference", "low_holm", "high_holm", "p_holm", "rows_kept", "features_kept"]


def write_page(
    results: Results,
    figures_folders: Iterable[str | Path],
    path: str | Path,
    answers: Sequence[Answer] = (),
) -> None:
    """Write the report.

    Parameters
    ----------
    results : Results
    figures_folders : iterable of str or Path
        The folders that ``draw_figures`` wrote. Their figures are copied into the page.
    path : str or Path
        The HTML file.
    answers : sequence of Answer
        The saved models, which come first.
    """
    figures = _read_figures(figures_folders)
    page = template("hypper.report", "report.html").render(
        answers=answers,
        names=sorted(results.datasets),
        datasets=[_dataset(results, name, figures) for name in sorted(results.datasets)],
        across=[figure for figure in figures if figure["dataset"] is None],
        overview=datasets_sheet(results),
        benchmarks=benchmark_sheets(results.scores),
        config=yaml.safe_dump(results.about["config"], allow_unicode=True, sort_keys=False),
        versions=_listing(results.about["versions"], "package", "version"),
        scenarios=SCENARIOS,
    )
    write_text(path, page)


def _read_figures(folders: Iterable[str | Path]) -> list[dict[str, Any]]:
    indexes = sorted({index for folder in folders for index in Path(folder).glob(f"*{INDEX}")})
    return [
        figure | {"svg": base64.b64encode(_svg(index, figure["name"])).decode()}
        for index in indexes
        for figure in json.loads(index.read_bytes())
    ]


def _svg(index: Path, name: str) -> bytes:
    return index.with_name(f"{name}.svg").read_bytes()


def _dataset(results: Results, name: str, figures: list[dict[str, Any]]) -> dict[str, Any]:
    facts = results.datasets[name]
    rows = results.summary[results.summary["dataset"] == name]
    return {
        "name": name,
        "facts": facts,
        "split": SPLITS[facts["split"]],
        "verdict": verdict(results, name),
        "first_warnings": first_warnings(facts),
        "warnings": notes(facts, "warning"),
        "remarks": notes(facts, "info"),
        "figures": [figure for figure in figures if figure["dataset"] == name],
        "plain": _plain(rows),
        "scores": {
            scenario: _scores(part, results.about["metrics"])
            for scenario, part in rows.groupby("scenario")
        },
        "columns": _listing(facts["columns"], "column", "read as"),
        "feature_table": Sheet(pd.DataFrame(facts["features"])),
        "value_table": Sheet(pd.DataFrame(facts["values"])),
    }


def _listing(mapping: dict[str, str], *header: str) -> Sheet:
    return Sheet(pd.DataFrame(mapping.items(), columns=header))


def _plain(rows: pd.DataFrame) -> Sheet:
    plain = rows[rows["method"] == CONTROL].drop_duplicates("classifier")
    plain = plain.assign(classifier=plain["classifier"].map(classifier_name))
    names = {"classifier": "Classifier", "ap": "Mean AP", "ap_sd": "Spread", "folds": "Folds"}
    return Sheet(plain.sort_values("ap", ascending=False)[list(names)].rename(columns=names))


def _scores(rows: pd.DataFrame, metrics: list[str]) -> Sheet:
    names = [f"{method_name(row.method)} {marks(row)}".strip() for row in rows.itertuples()]
    columns = dict.fromkeys(["classifier", "method", "ap", *SCORE_COLUMNS, *metrics])
    table = rows.assign(method=names, classifier=rows["classifier"].map(classifier_name))
    table = table[list(columns)].dropna(axis=1, how="all")
    caption = f"Means over the test folds; low and high bound the difference in AP. {MARKS_KEY}"
    return Sheet(table.rename(columns={"low_holm": "low", "high_holm": "high"}), caption)
