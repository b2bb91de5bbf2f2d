"""Which figures a study gets, with their names and captions."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from matplotlib.axes import Axes

from hypper import stats
from hypper.files import write_text
from hypper.names import CONTROL, RANDOM
from hypper.report import canvas, charts
from hypper.report.captions import CAPTIONS, INDEX
from hypper.report.friedman import EQUAL_SIZE, EVERY_METHOD, friedman_cases, hypper_and_random
from hypper.report.names import classifier_name, method_name
from hypper.report.nemenyi import nemenyi
from hypper.report.results import Results
from hypper.report.text import file_name
from hypper.report.wording import SCENARIOS, TROUBLED, level
from hypper.stats.scores import METHOD

TOP_ROWS = 20
TOP_CURVES = 3


class Chart(NamedTuple):
    """A drawn figure: what it shows, of what, and the small print to go under it."""

    axes: Axes
    kind: str
    heading: str
    scenario: str = ""
    classifier: str = ""
    variant: str = ""
    remark: str = ""


def draw_figures(
    results: Results,
    folder: str | Path,
    dataset: str | None = None,
    formats: Sequence[str] = ("svg",),
) -> None:
    """Draw one dataset's figures, or those across datasets, and list them with their captions.

    Parameters
    ----------
    results : Results
    folder : str or Path
        It is made if need be. File names differ between datasets, so they may share a folder.
    dataset : str, optional
        Without it, the figures across datasets; a study of one dataset has none.
    formats : sequence of str
        Any of matplotlib's, such as ``png`` and ``pdf``. The report page needs ``svg``.
    """
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with canvas.house_style():
        drawn = _across_datasets(results) if dataset is None else _of_dataset(results, dataset)
        index = [_save(chart, dataset, folder, formats) for chart in drawn]
    name = INDEX if dataset is None else f"{file_name(dataset)}.{INDEX}"
    write_text(folder / name, json.dumps(index, indent=1, ensure_ascii=False))


def _save(chart: Chart, dataset: str | None, folder: Path, formats: Sequence[str]) -> dict:
    context = [
        dataset or "All datasets",
        SCENARIOS.get(chart.scenario, "").lower(),
        classifier_name(chart.classifier),
    ]
    canvas.title(chart.axes, chart.heading, filter(None, context))
    if chart.remark:
        canvas.footnote(chart.axes, chart.remark)
    users = [file_name(name) if name else "" for name in (dataset, chart.classifier)]
    stem = ".".join(filter(None, [users[0], chart.scenario, users[1], chart.kind, chart.variant]))
    for suffix in formats:
        canvas.save(chart.axes, folder / f"{stem}.{suffix}")
    return {
        "name": stem,
        "dataset": dataset,
        "kind": chart.kind,
        "variant": chart.variant,
        "scenario": chart.scenario,
        "title": f"{chart.heading} ({', '.join(filter(None, context))})",
        "caption": CAPTIONS[chart.kind],
        "remark": chart.remark,
    }


def _of_dataset(results: Results, dataset: str) -> Iterator[Chart]:
    summary = results.summary.merge(results.costs, on=METHOD)
    panels = summary[summary["dataset"] == dataset].groupby(["scenario", "classifier", "dataset"])
    for (scenario, classifier, _), panel in panels:
        # A classifier that runs alone has nothing to be drawn beside.
        if panel["ap"].notna().any() and (len(panel) > 1 or panels.size().max() == 1):
            for chart in _of_panel(results, panel):
                yield chart._replace(
                    scenario=scenario, classifier=classifier, remark=_remark(panel)
                )
    yield from _diagrams(results, dataset)
    yield from _of_columns(results.datasets[dataset])


def _of_panel(results: Results, panel: pd.DataFrame) -> Iterator[Chart]:
    if panel["difference"].notna().any():
        heading = f"Against doing nothing, with joint {level(1 - results.about['alpha'])} intervals"
        yield Chart(charts.intervals(panel[panel["method"] != CONTROL]), "intervals", heading)
    yield from _of_folds(panel, results.scores.merge(panel[METHOD], on=METHOD))
    yield from _of_curves(panel, results.curves)
    if len(scored := panel[panel["ap"].notna()]) > 1:
        yield from _of_costs(scored)


def _of_folds(panel: pd.DataFrame, scores: pd.DataFrame) -> Iterator[Chart]:
    yield Chart(charts.boxes(panel, scores), "box", "AP over the folds")
    if len(rivals := hypper_and_random(panel)):
        heading = "Hypper against random at equal size"
        yield Chart(charts.boxes(rivals, scores), "box", heading, variant=EQUAL_SIZE)


def _of_curves(panel: pd.DataFrame, curves: pd.DataFrame) -> Iterator[Chart]:
    if curves.empty:
        return
    leaders = panel[panel["method"] != CONTROL].nlargest(TOP_CURVES, "validation_ap")["method"]
    stressed = list(dict.fromkeys([CONTROL, *leaders, RANDOM]))
    kinds = {
        "precision_recall": (charts.precision_recall, "Precision and recall"),
        "calibration": (charts.calibration, "Calibration"),
    }
    for kind, points in curves.merge(panel[METHOD], on=METHOD).groupby("curve"):
        draw, heading = kinds[kind]
        yield Chart(draw(points, stressed), kind, heading)


def _of_costs(panel: pd.DataFrame) -> Iterator[Chart]:
    what = "features" if (panel["scenario"] == "selection").all() else "rows"
    kept = charts.trade_off(panel, f"{what}_kept", f"{what.capitalize()} to train on")
    kept.locator_params("x", integer=True)
    yield Chart(kept, f"{what}_kept", f"AP against {what} kept")
    yield Chart(charts.time_trade_off(panel), "time", "AP against training time")


def _of_columns(dataset: dict) -> Iterator[Chart]:
    if features := dataset["features"][:TOP_ROWS]:
        yield Chart(charts.features(pd.DataFrame(features)), "features", "Features that matter")
    if values := dataset["values"][:TOP_ROWS]:
        counts = dataset["classes"]
        rare = counts.get(dataset["positive"], min(counts.values()))
        bars = charts.values(pd.DataFrame(values), rare / sum(counts.values()))
        yield Chart(bars, "values", "Values that matter")


def _across_datasets(results: Results) -> Iterator[Chart]:
    if results.scores["dataset"].nunique() < 2:
        return
    yield from _diagrams(results, None)
    shares = stats.mean_won_back(stats.won_back(results.scores))
    yield from _of_means(shares, "resampling", "method", "share")
    selectors = stats.selection_means(stats.selection_by_dataset(results.scores))
    yield from _of_means(selectors, "selection", "selector", "ap")


def _of_means(means: pd.DataFrame, scenario: str, name: str, value: str) -> Iterator[Chart]:
    kind, heading, x_label = {
        "share": ("won_back", "Loss won back from random undersampling", "Share won back"),
        "ap": ("selection_means", "Selectors, mean over sizes", charts.AP),
    }[value]
    for classifier, part in means.dropna(subset=value).groupby("classifier"):
        names = part[name].map(method_name) + part["note"].map(
            lambda note: f" {TROUBLED}" if note else ""
        )
        axes = charts.estimates(list(names), part[value], part["se"], x_label)
        noted = f"{TROUBLED} has a note in the table." if part["note"].any() else ""
        yield Chart(axes, kind, heading, scenario, classifier, remark=noted)


def _diagrams(results: Results, dataset: str | None) -> Iterator[Chart]:
    for case in friedman_cases(results, dataset):
        if case.has_diagram:
            variant = "" if case.field == EVERY_METHOD else case.field
            where = case.scenario, case.classifier, variant, case.statement
            yield Chart(nemenyi(case.test), "nemenyi", f"Mean ranks: {case.title}", *where)


def _remark(panel: pd.DataFrame) -> str:
    troubled = panel[panel["problem"] != ""].groupby("problem", sort=False)["method"]
    return " ".join(f"{TROUBLED} {', '.join(methods)}: {why}." for why, methods in troubled)
