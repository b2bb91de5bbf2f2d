"""SMOTE followed by cleaning."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd

from hypper.graph.encoding import Classes
from hypper.samplers.base import Draw, Training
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


class _Hybrid(MixedSMOTE):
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
        super().__init__(
            k_neighbors=k_neighbors,
            metric=metric,
            sampling_strategy=sampling_strategy,
            random_state=random_state,
        )
        self.clean = clean

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.__doc__ = f"{cls.__doc__}\n{_PARAMETERS}"

    def draw(self, training: Training) -> Draw:
        """Oversample, then clean the original and the new rows together."""
        labels = training.classes.labels[chosen_classes(self.clean, training.classes)].tolist()
        metric = "jaccard" if self.metric == "jaccard" else "euclidean"
        draw = super().draw(training)
        for cleaner in self._cleaners:
            step = cleaner(sampling_strategy=labels, metric=metric)
            draw = _narrow(draw, step.draw(_as_training(draw, training)).rows)
        return draw


class MixedSMOTETomek(_Hybrid):
    """Oversample with SMOTE, then remove the majority row of each Tomek link."""

    _cleaners = (MixedTomekLinks,)


class MixedSMOTEENN(_Hybrid):
    """Oversample with SMOTE, then remove the majority rows that three neighbours outvote."""

    _cleaners = (MixedENN,)


class MixedSMOTEENNTomek(_Hybrid):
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
