"""What a sampler did to a table of two numbers, told one row at a time."""

from typing import Literal, NamedTuple

import numpy as np

from hypper.samplers.base import Draw, Sampler, Training
from hypper.samplers.cleaning import MixedENN, MixedTomekLinks
from hypper.samplers.hybrids import Hybrid
from hypper.samplers.neighbours.search import Search
from hypper.samplers.scut import SCUT
from hypper.samplers.smote import MixedSMOTE


class Event(NamedTuple):
    """One row removed, copied or made, with the rows that were the reason."""

    action: Literal["removed", "copied", "made"]
    place: np.ndarray
    code: int
    reasons: np.ndarray
    stage: str = ""


def events(sampler: Sampler, training: Training) -> list[Event]:
    """Run a seeded sampler and return its changes, in the order in which it makes them."""
    if isinstance(sampler, Hybrid):
        told = []
        for step, given, _ in sampler.stages(training):
            stage = type(step).__name__.removeprefix("Mixed").removesuffix("Links")
            told += [event._replace(stage=stage) for event in events(step, given)]
        return told
    draw = sampler.draw(training)
    return (
        _made(sampler, training, draw) + _copied(training, draw) + _removed(sampler, training, draw)
    )


def _made(sampler: Sampler, training: Training, draw: Draw) -> list[Event]:
    if draw.synthetic is None or draw.synthetic_classes is None:
        return []
    smote = sampler.oversampler(training) if isinstance(sampler, SCUT) else sampler
    assert isinstance(smote, MixedSMOTE)
    pairs = [np.column_stack([part.start, part.end]) for part in smote.segments(training).values()]
    ends = training.table.to_numpy()[np.concatenate(pairs)]
    rows = zip(draw.synthetic.to_numpy(), draw.synthetic_classes, ends, strict=True)
    return [Event("made", *row) for row in rows]


def _copied(training: Training, draw: Draw) -> list[Event]:
    places, codes = training.table.to_numpy(), training.classes.codes
    copies = np.delete(draw.rows, np.unique(draw.rows, return_index=True)[1])
    return [Event("copied", places[row], codes[row], places[:0]) for row in copies]


def _removed(sampler: Sampler, training: Training, draw: Draw) -> list[Event]:
    places, codes = training.table.to_numpy(), training.classes.codes
    rows = np.random.default_rng(0).permutation(np.setdiff1d(np.arange(len(places)), draw.rows))
    voters = sampler.n_neighbors if isinstance(sampler, MixedENN) else 0
    near = _nearest_rows(training, rows, 1 if isinstance(sampler, MixedTomekLinks) else voters)
    return [
        Event("removed", places[row], codes[row], places[others])
        for row, others in zip(rows, near, strict=True)
    ]


def _nearest_rows(training: Training, rows: np.ndarray, k: int) -> np.ndarray:
    search = Search.of(training, "euclidean")
    points, row_at = np.unique(search.space.point_of, return_index=True)
    return row_at[search.nearest(search.space.point_of[rows], points, k + 1).points[:, 1:]]
