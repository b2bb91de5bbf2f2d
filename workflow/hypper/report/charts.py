"""Charts of scores, curves and columns. Each draws one set of axes and returns it."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cbook import boxplot_stats
from matplotlib.collections import LineCollection
from matplotlib.ticker import LogLocator, NullLocator, PercentFormatter

from hypper.colours import BLUE, COLOURS, RED
from hypper.names import CONTROL
from hypper.report import canvas
from hypper.report.canvas import GREY, INK, PALE
from hypper.report.names import method_name
from hypper.report.wording import TROUBLED
from hypper.stats.paired import BETTER, UNCLEAR, UNTESTED, WORSE
from hypper.stats.scores import series_names
from hypper.text import label

AP = "Average precision (test)"
VERDICTS = {BETTER: (BLUE, "^"), WORSE: (RED, "v"), UNCLEAR: (GREY, "o"), UNTESTED: (GREY, "x")}
MARKERS = "os^DvPX"
DASHES = ["-", "--", "-.", ":"]


def boxes(summary: pd.DataFrame, scores: pd.DataFrame) -> Axes:
    """A box plot of each method's test AP over the folds."""
    axes = canvas.rows(_names(summary), AP)
    folds = scores.groupby("method")["ap"]
    samples = [folds.get_group(method).dropna().to_numpy() for method in summary["method"]]
    # One collection for each part of a box is much faster than Axes.boxplot's seven artists each.
    parts = pd.DataFrame(boxplot_stats(samples))
    rows = np.arange(len(parts))
    axes.hlines(rows, parts["whislo"], parts["whishi"], color=GREY, linewidth=0.8)
    axes.hlines(rows, parts["q1"], parts["q3"], color="#a9cfe8", linewidth=8)
    axes.vlines(parts["med"], rows - 0.3, rows + 0.3, color=INK, linewidth=1.3)
    outliers = parts["fliers"].explode().dropna()
    axes.plot(outliers, outliers.index, "o", color=GREY, markersize=2.5, fillstyle="none")
    for median in parts.loc[summary["method"].to_numpy() == CONTROL, "med"].dropna():
        axes.axvline(median, color=INK, linestyle=":", linewidth=0.8)
    return axes


def intervals(summary: pd.DataFrame) -> Axes:
    """Each method's difference from the control, with its interval and verdict."""
    axes = canvas.rows(_names(summary), "Test AP less that of doing nothing")
    axes.axvline(0, color=INK, linewidth=0.8)
    entries = []
    for verdict, part in summary.reset_index().dropna(subset="difference").groupby("verdict"):
        colour, marker = VERDICTS[verdict]
        axes.hlines(part.index, part["low_holm"], part["high_holm"], color=colour)
        (dots,) = axes.plot(part["difference"], part.index, marker, color=colour)
        entries.append((dots, verdict))
    canvas.legend(axes, entries)
    return axes


def estimates(names: Sequence[str], values: pd.Series, errors: pd.Series, x_label: str) -> Axes:
    """A dot for each estimate, with one standard error on each side."""
    axes = canvas.rows(list(map(label, names)), x_label)
    rows = np.arange(len(names))
    axes.hlines(rows, values - errors, values + errors, color=BLUE)
    axes.plot(values, rows, "o", color=BLUE)
    return axes


def precision_recall(curves: pd.DataFrame, stressed: Sequence[str]) -> Axes:
    """Precision against recall, with a few methods in colour."""
    axes = canvas.plane("Recall", "Precision")
    _curves(axes, curves, stressed, marker="")
    axes.set(xlim=(0, 1), ylim=(0, 1.02))
    return axes


def calibration(curves: pd.DataFrame, stressed: Sequence[str]) -> Axes:
    """The observed rate against the predicted risk, with a few methods in colour."""
    axes = canvas.plane("Predicted risk", "Observed rate")
    _curves(axes, curves, stressed, marker=".")
    top = 1.03 * max(curves["x"].max(), curves["y"].max(), 1e-6)
    axes.axline((0, 0), slope=1, color=INK, linestyle=":", linewidth=0.8)
    axes.set(xlim=(0, top), ylim=(0, top))
    return axes


def trade_off(summary: pd.DataFrame, cost: str, x_label: str) -> Axes:
    """Mean AP against a cost, with a line through the sizes of each family of methods."""
    axes = canvas.plane(x_label, AP)
    # Six colours and seven markers give 42 pairs before one repeats.
    looks = zip(cycle(COLOURS), cycle(MARKERS))
    entries = []
    for name, part in summary.groupby(series_names(summary), sort=False):
        colour, marker = (INK, "*") if name == CONTROL else next(looks)
        line = axes.plot(part[cost], part["ap"], color=colour, marker=marker, linewidth=0.9)[0]
        line.set(linestyle="-" if len(part) > 1 else "", markersize=9 if name == CONTROL else 4.5)
        entries.append((line, _name(name, (part["problem"] != "").any())))
    for ap in summary.loc[summary["method"] == CONTROL, "ap"]:
        axes.axhline(ap, color=INK, linestyle=":", linewidth=0.8)
    canvas.legend(axes, entries)
    return axes


def time_trade_off(summary: pd.DataFrame) -> Axes:
    """Mean AP against CPU seconds, on a logarithmic axis."""
    seconds = (summary["prepare_seconds"] + summary["search_seconds"]).clip(lower=1e-3)
    axes = trade_off(summary.assign(cpu=seconds), "cpu", "CPU seconds per fold, tuning included")
    axes.set(xscale="log", xlim=(seconds.min() / 1.7, seconds.max() * 1.7))
    wide = seconds.max() > 100 * seconds.min()
    axes.xaxis.set_major_locator(LogLocator(subs=(1,) if wide else (1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_locator(NullLocator())
    return axes


def features(table: pd.DataFrame) -> Axes:
    """A bar for each feature's gain."""
    return _bars(list(map(label, table["feature"])), table["gain"], "Gain")


def values(table: pd.DataFrame, base_rate: float) -> Axes:
    """A bar from the whole table's rate to the rate among the rows with each value."""
    names = [
        f"{label(row.feature, 26)} = {label(row.value, 26)} ({row.rows:,})"
        for row in table.itertuples()
    ]
    axes = _bars(names, table["rate"], "Rows in the positive class", start=base_rate)
    axes.axvline(base_rate, color=INK, linestyle=":", linewidth=0.8)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return axes


def _bars(names: Sequence[str], ends: pd.Series, x_label: str, start: float = 0) -> Axes:
    axes = canvas.rows(names, x_label)
    axes.barh(
        range(len(names)), ends.astype(float) - start, left=start, height=0.65, color="#5ba3d0"
    )
    return axes


def _curves(axes: Axes, curves: pd.DataFrame, stressed: Sequence[str], marker: str) -> None:
    points = {name: part[["x", "y"]].to_numpy() for name, part in curves.groupby("method")}
    looks = zip(cycle(COLOURS), cycle(DASHES))
    entries: list[tuple[Any, str]] = []
    for name in filter(points.__contains__, stressed):
        colour, dashes = (INK, "-") if name == CONTROL else next(looks)
        line = axes.plot(*points.pop(name).T, color=colour, linestyle=dashes, marker=marker)[0]
        entries.append((line, label(method_name(name), 28)))
    if points:
        rest = LineCollection(list(points.values()), colors=PALE, linewidths=0.6, zorder=1)
        entries.append((axes.add_collection(rest), "other methods"))
    canvas.legend(axes, entries)


def _names(summary: pd.DataFrame) -> list[str]:
    return [_name(row.method, bool(row.problem)) for row in summary.itertuples()]


def _name(method: str, troubled: bool) -> str:
    return label(method_name(method)) + (f" {TROUBLED}" if troubled else "")
