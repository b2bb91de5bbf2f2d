"""Critical-difference diagrams (Demšar 2006)."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from hypper.colours import BLUE
from hypper.report import canvas
from hypper.report.canvas import GREY, INK
from hypper.report.names import method_name
from hypper.stats import RankTest
from hypper.text import label

LEVEL = 0.15  # Inches for each bar and each line of names.
HEADROOM = 3.2  # In levels, for the ticks and the critical difference.


def nemenyi(test: RankTest) -> Axes:
    """Draw mean ranks, with a bar joining the methods that the test cannot tell apart."""
    axes = canvas.plane("")
    axes.grid(False)
    lowest = _ranks(axes, test)
    _scale(axes, test)
    axes.set_ylim(lowest - 0.5, HEADROOM)
    figure: Any = axes.figure
    figure.set_size_inches(2.8, LEVEL * (HEADROOM - lowest + 0.5))
    return axes


def _ranks(axes: Axes, test: RankTest) -> float:
    from scikit_posthocs import critical_difference_diagram

    # Nemenyi's test may part methods only once Friedman's has found a difference.
    p_values = test.pairwise if test.significant else test.pairwise.clip(lower=1)
    drawn = critical_difference_diagram(
        test.mean_ranks,
        p_values,
        alpha=test.alpha,
        ax=axes,
        elbow_props={"color": GREY, "linewidth": 0.6, "clip_on": False},
        marker_props={"s": 9, "color": INK, "clip_on": False},
        crossbar_props={
            "color": BLUE,
            "linewidth": 2.5,
            "solid_capstyle": "round",
            "clip_on": False,
        },
        label_fmt_left="{label}",
        label_fmt_right="{label}",
        text_h_margin=0.03 * len(test.mean_ranks),
    )
    for text in drawn["labels"]:
        name, rank = label(method_name(text.get_text()), 30), test.mean_ranks[text.get_text()]
        left = text.get_horizontalalignment() == "right"
        text.set(
            text=f"{name} ({rank:.2f}) " if left else f" ({rank:.2f}) {name}", color=INK, size=8
        )
    return min(text.get_position()[1] for text in drawn["labels"])


def _scale(axes: Axes, test: RankTest) -> None:
    worst, gap = len(test.mean_ranks), test.critical_difference
    axes.set_xlim(1, worst)
    axes.spines["top"].set_visible(True)
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    axes.tick_params(labelsize=8, pad=1)
    fits = gap <= worst - 1
    # With two methods the sign test decides, and a critical difference might contradict it.
    if worst > 2:
        text = f"CD = {gap:.2f}" + ("" if fits else ", more than any two ranks can differ")
        axes.text(1, 2.3, text, size=8)
        if fits:
            axes.plot([1, 1 + gap], [1.9, 1.9], "|-", color=INK, linewidth=1, clip_on=False)
