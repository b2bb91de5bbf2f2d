"""SMOTE followed by cleaning."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from hypper.graph.encoding import Classes
from hypper.samplers.base import Draw, Sampler, Training
from hypper.samplers.cleaning import MixedENN, MixedTomekLinks
from hypper.samplers.smote import MixedSMOTE
from hypper.samplers.strategy import chosen_classes

_PARAMETERS = """
    Parameters
    ----------
    k_neighbors, metric, sampling_strategy, random_state
        As in `MixedSMOTE`. Cleaning uses Jaccard's distance if SMOTE does, else the Euclidean.
    clean : str or list, default="auto"
        The classes that may lose rows: all but the one that was smallest before SMOTE, "all",
        "majority", or their labels.
    """


class Hybrid(Sampler):
    """Base of the samplers that oversample and then clean."""

    _cleaners: ClassVar[tuple[type[MixedENN | MixedTomekLinks], ...]]

    def __init__(
        self,
        *,
        k_neighbors: int = 5,
        metric: str = "auto",
        sampling_strategy: Any = "auto",
        clean: Any = "auto",
        random_state: Any = None,
    ) -> None:
        self.k_neighbors = k_neighbors
        self.metric = metric
        self.sampling_strategy = sampling_strategy
        self.random_state = random_state
        self.clean = clean

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.__doc__ = f"{cls.__doc__}\n{_PARAMETERS}"

    def draw(self, training: Training) -> Draw:
        """Oversample, then clean the original and the new rows together."""
        *_, (_, _, draw) = self.stages(training)
        return draw

    def stages(self, training: Training) -> Iterator[tuple[Sampler, Training, Draw]]:
        """Yield each step, the rows that it was given, and the sample of `training` after it."""
        settings = self.get_params()
        cleaned = chosen_classes(settings.pop("clean"), training.classes)
        smote = MixedSMOTE(**settings)
        draw = smote.draw(training)
        yield smote, training, draw
        metric = "jaccard" if self.metric == "jaccard" else "euclidean"
        for kind in self._cleaners:
            step = kind(sampling_strategy=training.classes.labels[cleaned].tolist(), metric=metric)
            given = _as_training(draw, training)
            draw = _narrow(draw, step.draw(given).rows)
            yield step, given, draw


class MixedSMOTETomek(Hybrid):
    """Oversample with SMOTE, then remove the majority row of each Tomek link."""

    _cleaners = (MixedTomekLinks,)


class MixedSMOTEENN(Hybrid):
    """Oversample with SMOTE, then remove the majority rows that three neighbours outvote."""

    _cleaners = (MixedENN,)


class MixedSMOTEENNTomek(Hybrid):
    """Oversample with SMOTE, then clean with Wilson's rule, and then with Tomek links."""

    _cleaners = (MixedENN, MixedTomekLinks)


def _as_training(draw: Draw, training: Training) -> Training:
    table = pd.concat([training.table.take(draw.rows), draw.synthetic], ignore_index=True)
    codes = draw.class_codes(training)
    return Training(table, Classes(training.classes.labels, codes, np.bincount(codes)))


def _narrow(draw: Draw, kept: np.ndarray) -> Draw:
    """Keep some of a sample's rows, which are numbered originals first."""
    rows, made = draw.rows[kept[kept < len(draw.rows)]], kept[kept >= len(draw.rows)]
    if draw.synthetic is None or draw.synthetic_classes is None:
        return Draw(rows)
    made -= len(draw.rows)
    synthetic = draw.synthetic.take(made).reset_index(drop=True)
    return Draw(rows, synthetic=synthetic, synthetic_classes=draw.synthetic_classes[made])
