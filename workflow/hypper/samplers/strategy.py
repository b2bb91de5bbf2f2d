"""Turn `sampling_strategy` into the classes to touch and the size of each."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from hypper.graph.encoding import Classes


def target_counts(
    strategy: Any, classes: Classes, way: Literal["under", "over", "both"]
) -> np.ndarray:
    """Return the number of rows that each class should end with.

    Parameters
    ----------
    strategy : str, float or dict
        "auto" makes the classes equal; the other names of `chosen_classes` do so for some classes.
        A float is the ratio of the smallest class to the largest. A dict maps labels to counts.
    classes : Classes
        The labels of the training rows.
    way : {"under", "over", "both"}
        Whether classes shrink towards the smallest, grow towards the largest, or move towards the
        mean. One that already meets its target is left alone.
    """
    counts = classes.counts
    if isinstance(strategy, str):
        chosen = chosen_classes("all" if strategy == "auto" else strategy, classes)
        return np.where(chosen, _within_ratio(counts, 1.0, way), counts)
    if isinstance(strategy, Mapping):
        floor, ceiling = counts if way == "over" else 0, counts if way == "under" else None
        return np.clip(_listed_counts(strategy, classes), floor, ceiling)
    if isinstance(strategy, Real) and 0 < float(strategy) <= 1:
        return _within_ratio(counts, float(strategy), way)
    raise ValueError(
        "sampling_strategy must be 'auto', a ratio in (0, 1] or a dict from label to count; "
        f"got {strategy!r}."
    )


def chosen_classes(strategy: Any, classes: Classes) -> np.ndarray:
    """Return a mask of the classes that a name, or a list of labels, picks."""
    codes = np.arange(len(classes.counts))
    minority = codes == classes.minority
    majority = codes == np.where(minority, -1, classes.counts).argmax()
    named = {
        "auto": ~minority,
        "all": codes >= 0,
        "minority": minority,
        "majority": majority,
        "not minority": ~minority,
        "not majority": ~majority,
    }
    if isinstance(strategy, str) and strategy in named:
        return named[strategy]
    if isinstance(strategy, list | tuple | set):
        return np.isin(codes, _codes_of(strategy, classes))
    raise ValueError(f"sampling_strategy cannot be {strategy!r}; its names are {list(named)}.")


def _within_ratio(counts: np.ndarray, ratio: float, way: str) -> np.ndarray:
    if counts.min() >= ratio * counts.max():
        return counts.copy()
    largest = {
        "under": counts.min() / ratio,
        "over": counts.max(),
        "both": min(counts.mean() / ratio**0.5, counts.max()),
    }[way]
    return counts.clip(round(largest * ratio), round(largest))


def _listed_counts(strategy: Mapping, classes: Classes) -> np.ndarray:
    if not all(isinstance(count, Integral) and int(count) > 0 for count in strategy.values()):
        raise ValueError(f"sampling_strategy needs positive whole counts; got {strategy!r}.")
    wanted = classes.counts.copy()
    wanted[_codes_of(strategy, classes)] = list(strategy.values())
    return wanted


def _codes_of(labels: Iterable, classes: Classes) -> list[int]:
    known = classes.labels.tolist()
    if unknown := [label for label in labels if label not in known]:
        raise ValueError(f"sampling_strategy names {unknown}, but the classes are {known}.")
    return [known.index(label) for label in labels]
