"""All that a study found, in the form that tables, figures and the page are made from."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from hypper import stats
from hypper.files import atomic, write_text
from hypper.stats.scores import METHOD

FRAMES = ("scores", "curves")
MAPPINGS = ("datasets", "about")


@dataclass(frozen=True, eq=False)
class Results:
    """A finished study.

    Attributes
    ----------
    scores : DataFrame
        One row per test score: the columns of ``scores.csv`` and the CPU seconds.
    curves : DataFrame
        Points ``x``, ``y`` of each method's precision-recall and calibration ``curve``.
    datasets : dict
        By name: each dataset's size, classes, columns, notes, and best features and values.
    about : dict
        ``config``, ``versions``, ``alpha``, ``diagram_alpha`` and ``metrics``.
    """

    scores: pd.DataFrame
    curves: pd.DataFrame
    datasets: dict[str, dict[str, Any]]
    about: dict[str, Any]

    def save(self, folder: str | Path) -> None:
        """Write to a folder, in formats that keep types: a dataset called NA stays so."""
        for name in FRAMES:
            with atomic(Path(folder, f"{name}.parquet")) as partial:
                getattr(self, name).to_parquet(partial, index=False)
        for name in MAPPINGS:
            text = json.dumps(getattr(self, name), indent=1, ensure_ascii=False)
            write_text(Path(folder, f"{name}.json"), text)

    @classmethod
    def load(cls, folder: str | Path) -> "Results":
        """Read what :meth:`save` wrote."""
        frames = {name: pd.read_parquet(Path(folder, f"{name}.parquet")) for name in FRAMES}
        mappings = {
            name: json.loads(Path(folder, f"{name}.json").read_bytes()) for name in MAPPINGS
        }
        return cls(**frames, **mappings)

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """Each method against doing nothing."""
        return stats.compare(self.scores, self.about["alpha"])

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Each method's means, with its comparison and any problem."""
        means = stats.summarise(self.scores, self.about["metrics"])
        summary = means.merge(self.comparisons.drop(columns="folds"), on=METHOD, how="left")
        return summary.assign(verdict=summary["verdict"].fillna(""), problem=summary.pop("problem"))

    @cached_property
    def costs(self) -> pd.DataFrame:
        """Each method's mean CPU seconds per fold."""
        seconds = [name for name in self.scores if name.endswith("_seconds")]
        means = self.scores.groupby(METHOD, as_index=False)[seconds].mean()
        return self.summary[METHOD].merge(means, on=METHOD)
