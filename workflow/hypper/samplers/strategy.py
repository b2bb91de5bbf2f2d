"""Turn `sampling_strategy` into the classes to touch and the size of each."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from hypper.graph.encoding import Classes


def target_counts(strategy: Any, classes: Classes, way: Literal["under", "over"]) -> np.ndarray:
    """Return the number of rows that each class should end with.

    Parameters
    ----------
    strategy : str, float or dict
        "auto" makes the classes equal; the other names of `chosen_classes` do so for some classes.
        A float is the ratio of the smallest class to the largest. A dict maps labels to counts.
    classes : Classes
        The labels of the training rows.
    way : {"under", "over"}
        Whether classes may only shrink or only grow. One that meets its target is left alone.
    """
    counts = classes.counts
    equal = counts.min() if way == "under" else counts.max()
    if isinstance(strategy, str):
        wanted = np.where(
            chosen_classes("all" if strategy == "auto" else strategy, classes), equal, counts
        )
    elif isinstance(strategy, Mapping):
        wanted = _listed_counts(strategy, classes)
    elif isinstance(strategy, Real) and 0 < float(strategy) <= 1:
        size = equal / float(strategy) if way == "under" else equal * float(strategy)
        wanted = np.full(len(counts), round(min(size, counts.max())))
    else:
        raise ValueError(
            "sampling_strategy must be 'auto', a ratio in (0, 1] or a dict from label to count; "
            f"got {strategy!r}."
        )
    return np.minimum(wanted, counts) if way == "under" else np.maximum(wanted, counts)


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
