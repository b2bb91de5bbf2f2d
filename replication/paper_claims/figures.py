"""Our versions of the paper's figures. Each is one SVG file with a panel for each dataset."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hypper.graph.hypergraph import Hypergraph
from hypper.names import CONTROL, RANDOM
from hypper.plot.graphs import draw_hypergraph
from hypper.report import canvas, charts
from hypper.report.friedman import EQUAL_SIZE, EVERY_METHOD, FriedmanCase
from hypper.report.nemenyi import nemenyi
from hypper.stats.scores import PANEL
from hypper.text import counted
from paper_claims.claims import Replication
from paper_claims.tables import EXAMPLE

TOY_ROWS = 10


def draw_figures(study: Replication, german: tuple | None, folder: Path) -> list[int]:
    """Write `N.svg` for each figure that the study has data for, and return those numbers."""
    folder.mkdir(parents=True)
    with canvas.house_style():
        grids = {number: grid for number, grid in _grids(study, german).items() if grid}
        for number, grid in grids.items():
            canvas.save_grid(grid, folder / f"{number}.svg")
    return list(grids)


def _grids(study: Replication, german: tuple | None) -> dict[int, list[list[Axes]]]:
    def boxes(scenario: str, wanted: pd.Series) -> list[list[Axes]]:
        panels = list(_boxes(rows[(rows["scenario"] == scenario) & wanted], study.results.scores))
        return [panels[start : start + 2] for start in range(0, len(panels), 2)]

    def diagrams(**fields: str) -> list[list[Axes]]:
        tests = (test for test in study.rank_tests if fields.items() <= vars(test).items())
        return [list(map(_diagram, line)) for _, line in groupby(tests, lambda test: test.dataset)]

    rows = study.results.summary.query("classifier == 'catboost' and folds > 0")
    return {
        3: [[_toy_hypergraph(*german)]] if german else [],
        4: boxes("resampling", rows["ap"].notna()),
        5: diagrams(field=EVERY_METHOD),
        6: boxes("resampling", rows["family"].isin(["hypper", RANDOM])),
        7: diagrams(field=EQUAL_SIZE),
        8: boxes("selection", (rows["size"] == 0.5) | (rows["method"] == CONTROL)),
        9: diagrams(scenario="selection", classifier="catboost"),
        10: diagrams(scenario="selection", classifier="lightgbm"),
    }


def _toy_hypergraph(features: pd.DataFrame, labels: pd.Series) -> Axes:
    graph = Hypergraph(features[sorted(EXAMPLE)][:TOY_ROWS], labels[:TOY_ROWS])
    return draw_hypergraph(graph, Figure((6, 4.5)).add_axes((0, 0, 1, 1)))


def _boxes(rows: pd.DataFrame, scores: pd.DataFrame) -> Iterator[Axes]:
    for dataset, panel in rows.groupby("dataset"):
        axes = charts.boxes(panel, scores.merge(panel[PANEL].drop_duplicates()))
        canvas.title(axes, dataset, ["catboost", counted(panel["folds"].max(), "fold")])
        yield axes


def _diagram(case: FriedmanCase) -> Axes:
    test = case.test
    axes = nemenyi(test)
    beta = [case.title.removeprefix("selectors at ")] if case.scenario == "selection" else []
    context = [case.classifier, *beta, counted(test.n_blocks, "fold"), f"p = {test.p_value:.2g}"]
    canvas.title(axes, str(case.dataset), context)
    return axes
