"""The summary that a run prints when it ends."""

import pandas as pd
from tabulate import tabulate

from hypper.report.results import Results
from hypper.report.sheets import MISSING
from hypper.report.text import wrap
from hypper.report.wording import MARKS_KEY, SCENARIOS, first_warnings, marks, verdict
from hypper.stats.scores import in_order
from hypper.text import label, printable

WIDTH = 100
COLUMNS = 6


def summary_text(results: Results) -> str:
    """Give each dataset's verdict and warnings, then each scenario's table of mean AP."""
    parts = [_verdict(results, name) for name in sorted(results.datasets)]
    for scenario, rows in results.summary.groupby("scenario"):
        parts += [f"{SCENARIOS[scenario]}: mean test AP", *_tables(rows)]
    return "\n\n".join([*parts, wrap(MARKS_KEY, WIDTH)]) + "\n"


def _verdict(results: Results, dataset: str) -> str:
    found = verdict(results, dataset)
    warnings = [f"Warning: {text}" for text in first_warnings(results.datasets[dataset])]
    body = "\n".join(wrap(text, WIDTH - 2) for text in [*found.paragraphs, *warnings])
    return f"{printable(dataset)}: {found.headline}\n{body}".replace("\n", "\n  ")


def _tables(rows: pd.DataFrame) -> list[str]:
    cells = [
        f"{MISSING if pd.isna(row.ap) else format(row.ap, '.3f')} {marks(row)}".strip()
        for row in rows.itertuples()
    ]
    methods = in_order(rows.assign(dataset="", classifier=""))["method"].unique()
    keys = ["dataset", "classifier"]
    table = rows.assign(cell=cells).pivot(index="method", columns=keys, values="cell")
    table = table.reindex(methods).fillna("").rename(index=printable)
    return [_layout(table.iloc[:, at : at + COLUMNS]) for at in range(0, table.shape[1], COLUMNS)]


def _layout(table: pd.DataFrame) -> str:
    headers = ["\n".join(label(name, 20) for name in names) for names in table.columns]
    rows = list(table.itertuples())
    return tabulate(rows, ["\nmethod", *headers], disable_numparse=True)
