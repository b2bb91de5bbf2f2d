"""A sampler's work on two numbers, as a before-and-after figure and as an animation."""

from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.animation import PillowWriter
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from hypper.files import atomic
from hypper.plot.events import Event, events
from hypper.plot.palette import class_colours
from hypper.samplers.base import Sampler, Training

_FRAMES = 16
_KEYS = {"removed": "× removed", "made": "◇ made", "copied": "numbers: copies in the sample"}


class Scene:
    """One seeded sampler on one table of two numeric columns."""

    def __init__(self, title: str, sampler: Sampler, training: Training) -> None:
        self.title, self.training = title, training
        self.events = events(sampler, training)
        self._weights = _weights(sampler, training)
        self._colours = class_colours(training.classes.counts, training.classes.minority)

    def rows_after(self, done: int) -> Counter:
        """Return how often each (x, y, class code) is in the table after some of the events."""
        places = self.training.table.to_numpy()
        rows = Counter(zip(*places.T, self.training.classes.codes, strict=True))
        for event in self.events[:done]:
            rows[*event.place, event.code] += -1 if event.action == "removed" else 1
        return +rows

    def save_figure(self, path: Path) -> None:
        """Write the table before and after, side by side."""
        figure = Figure(figsize=(9, 4.6), layout="constrained")
        before, after = figure.subplots(1, 2)
        self._draw(before, "Before", 0)
        self._draw(after, "After", len(self.events))
        # In a hybrid, SMOTE's many segments would hide the cleaning.
        _draw_reasons(
            after,
            [event for event in self.events if event.stage != "SMOTE"],
            colour="0.5",
            width=0.8,
        )
        figure.suptitle(self.title, weight="bold")
        figure.supxlabel(self._key(), size=9, color="0.3")
        with atomic(path) as partial:
            figure.savefig(partial, dpi=130)

    def save_animation(self, path: Path) -> None:
        """Write a GIF that makes the changes a few at a time."""
        figure = Figure(figsize=(5.2, 4.8))
        ax = figure.add_axes((0.03, 0.03, 0.94, 0.83))
        figure.suptitle(self.title, weight="bold")
        writer = PillowWriter(fps=2)
        with atomic(path) as partial, writer.saving(figure, partial, dpi=90):
            for start, done in self._frames():
                ax.clear()
                now = self.events[start:done]
                stage = now[-1].stage or "During" if now else "After" if done else "Before"
                self._draw(ax, stage, done)
                _draw_reasons(ax, now, colour="black", width=1.2)
                _mark(ax, [event.place for event in now], s=190, fc="none", ec="black")
                writer.grab_frame()

    def _key(self) -> str:
        actions = {event.action for event in self.events}
        parts = [text for action, text in _KEYS.items() if action in actions]
        if any(len(event.reasons) for event in self.events):
            parts.append("lines: the neighbours that decided")
        return "     ".join(["● kept, area by weight" if self._weights else "● kept", *parts])

    def _frames(self) -> list[tuple[int, int]]:
        """Return each frame's range of events. Every stage gets an equal share of the frames."""
        sizes = Counter(event.stage for event in self.events).values()
        ends = np.cumsum([0, *sizes])
        steps = np.linspace(ends[:-1], ends[1:], _FRAMES // max(len(sizes), 1) + 1)
        cuts = np.unique(steps.round().astype(int)).tolist()
        return [(0, 0), *pairwise(cuts), *[(ends[-1], ends[-1])] * 4]

    def _draw(self, ax: Axes, stage: str, done: int) -> None:
        rows, original = self.rows_after(done), self.rows_after(0)
        past = self.events[:done]
        weights = self._weights if done == len(self.events) else {}
        for code, colour in enumerate(self._colours):
            own = [row for row in rows if row[2] == code]
            gone = [
                event.place for event in past if event.action == "removed" and event.code == code
            ]
            kept = [row[:2] for row in own if row in original]
            _mark(ax, kept, s=[36 * weights.get(place, 1) for place in kept], color=colour)
            made = [row[:2] for row in own if row not in original]
            _mark(ax, made, s=20, marker="D", fc="white", ec=colour)
            _mark(ax, gone, s=30, marker="x", color=colour, alpha=0.75, linewidths=1.1)
        for (x, y, _), count in rows.items():
            if count > 1:
                ax.annotate(str(count), (x, y), (3, 4), textcoords="offset points", size=9)
        sizes = np.bincount([code for *_, code in rows.elements()])
        ax.set_title(f"{stage}: {' + '.join(map(str, sizes))} rows", size=10)
        ax.set(xticks=[], yticks=[], aspect="equal")
        low, high = self.training.table.min() - 0.25, self.training.table.max() + 0.25
        ax.axis((low.iloc[0], high.iloc[0], low.iloc[1], high.iloc[1]))


def _weights(sampler: Sampler, training: Training) -> dict[tuple, float]:
    draw = sampler.draw(training)
    if draw.weights is None:
        return {}
    places = map(tuple, training.table.to_numpy()[draw.rows])
    return dict(zip(places, draw.weights / draw.weights.mean(), strict=True))


def _mark(ax: Axes, places: list, **style: Any) -> None:
    ax.scatter(*np.reshape(places, (-1, 2)).T, zorder=2, **style)


def _draw_reasons(ax: Axes, told: list[Event], colour: str, width: float) -> None:
    lines = [[event.place, reason] for event in told for reason in event.reasons]
    ax.add_collection(LineCollection(lines, colors=colour, linewidths=width, zorder=1))
