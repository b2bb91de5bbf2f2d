"""The look that all figures share, and how one is saved."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hypper.report.text import wrap
from hypper.text import label

INK, GREY, PALE = "#222222", "#767676", "#d4d4d4"
WIDTH, ROW = 3.8, 0.19  # Inches.
GAP = 12  # Points between the panels of a grid.
SVG = "http://www.w3.org/2000/svg"
STYLE: dict[str, Any] = {
    "font.size": 8.5,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "text.parse_math": False,
    "axes.formatter.useoffset": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "grid.color": "#ebebeb",
    "legend.frameon": False,
    "legend.fontsize": 8,
    "lines.linewidth": 1.3,
    "lines.markersize": 4.5,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,
    # Text stays text, so the viewer finds a font for any script.
    "svg.fonttype": "none",
    "svg.hashsalt": "hypper",
}
UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@contextmanager
def house_style() -> Iterator[None]:
    """Draw in one style, whatever the user's matplotlibrc says."""
    with matplotlib.style.context(["default", STYLE]):
        yield


def plane(x_label: str, y_label: str = "", height: float = 2.9) -> Axes:
    """Axes that fill their figure. Labels lie outside, and saving widens the page to fit them."""
    axes = Figure((WIDTH, height)).add_axes((0, 0, 1, 1))
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.locator_params(nbins=6, steps=[1, 2, 5, 10])
    axes.grid(axis="both" if y_label else "x")
    return axes


def rows(names: Sequence[str], x_label: str) -> Axes:
    """Axes with a labelled row for each name, the first on top."""
    axes = plane(x_label, height=ROW * (len(names) + 1))
    axes.set(yticks=[], ylim=(len(names), -1))
    axes.spines["left"].set_visible(False)
    # Plain text is drawn several times faster than ticks.
    for row, name in enumerate(names):
        axes.text(-0.02, row, name, transform=axes.get_yaxis_transform(), ha="right", va="center")
    return axes


def legend(axes: Axes, entries: Iterable[tuple[Artist, str]]) -> None:
    """Put a key under the axes, where it hides no data."""
    handles, names = zip(*entries, strict=True)
    below = -0.45 / axes.figure.bbox.height * axes.figure.dpi
    axes.legend(handles, names, loc="upper center", bbox_to_anchor=(0.5, below), ncols=2)


def title(axes: Axes, heading: str, context: Iterable[str]) -> None:
    """Say what the figure shows, and under that of which dataset and classifier."""
    above: dict[str, Any] = {"xycoords": "axes fraction", "textcoords": "offset points"}
    above |= {"xy": (0.5, 1), "ha": "center"}
    axes.annotate(wrap(heading, 52), xytext=(0, 20), weight="bold", size=9.5, **above)
    axes.annotate(" · ".join(map(label, context)), xytext=(0, 7), color=GREY, **above)


def footnote(axes: Axes, text: str) -> None:
    """Put small print under everything else, so that it travels with the figure."""
    lowest = axes.get_legend() or (axes.xaxis.label if axes.get_xlabel() else axes.patch)
    where: dict[str, Any] = {"xycoords": lowest, "xytext": (0, -5), "textcoords": "offset points"}
    axes.annotate(wrap(text, 78), (0.5, 0), ha="center", va="top", size=7.5, color=GREY, **where)


def save(axes: Axes, path: Path) -> None:
    """Write the figure in the format that the suffix names."""
    _write(axes, path, path.suffix[1:])


def save_grid(grid: Sequence[Sequence[Axes]], path: Path) -> None:
    """Write rows of figures as one SVG file, each centred at the top of its cell."""
    lines = [[_svg(axes) for axes in line] for line in grid]
    pitch, top = GAP + max(_size(part)[0] for line in lines for part in line), 0.0
    page = ElementTree.Element(f"{{{SVG}}}svg")
    ElementTree.SubElement(page, f"{{{SVG}}}rect", width="100%", height="100%", fill="white")
    for line in lines:
        for column, part in enumerate(line):
            width, height = _size(part)
            left = (column + 0.5) * pitch - width / 2
            box = {"x": left, "y": top, "width": width, "height": height}
            part.attrib.update({key: f"{value:.1f}" for key, value in box.items()})
        page.extend(line)
        top += GAP + max(_size(part)[1] for part in line)
    width = pitch * max(map(len, lines))
    page.attrib.update(width=f"{width:.0f}pt", viewBox=f"0 0 {width:.1f} {top:.1f}")
    ElementTree.register_namespace("", SVG)
    ElementTree.register_namespace("xlink", "http://www.w3.org/1999/xlink")
    ElementTree.ElementTree(page).write(path, encoding="utf-8")


def _svg(axes: Axes) -> ElementTree.Element:
    _write(axes, file := BytesIO(), "svg")
    return ElementTree.fromstring(file.getvalue())


def _size(svg: ElementTree.Element) -> list[float]:
    return [float(number) for number in svg.attrib["viewBox"].split()[2:]]


def _write(axes: Axes, target: Path | BytesIO, kind: str) -> None:
    with warnings.catch_warnings():
        if kind == "svg":
            warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        figure: Any = axes.figure
        figure.savefig(target, format=kind, bbox_inches="tight", metadata=UNDATED.get(kind))
