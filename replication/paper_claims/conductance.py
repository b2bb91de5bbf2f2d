"""The `conductance` stage: the class cut of the samples that a study drew at equal classes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from hypper.evaluation.splits import TRAIN
from hypper.graph.hypergraph import Hypergraph
from hypper.names import RANDOM
from hypper.study.cache import store
from hypper.study.cache.tasks import Task
from hypper.study.stages.candidates import Candidate, Prepared
from hypper.study.stages.parts import Part, load_parts

COLUMNS = ["repeat", "fold", "rating", "conductance", "random", "whole"]


def measure_conductance(task: Task) -> None:
    """Write each rating's conductance at α = 0, beside that of a random sample and of all rows."""
    rated, random = task.named("hypper/"), task.named(f"{RANDOM}/")
    rows = []
    for key in sorted(rated.keys() & random.keys()):
        repeat, fold = map(int, key.split("/"))
        inputs = {"table": task.inputs["table"], "folds": task.inputs[f"folds{repeat}"]}
        (part,) = load_parts(replace(task, inputs=inputs, settings={"fold": fold}), TRAIN)
        for draw in Prepared.load(random[key]).candidates[:1]:
            baselines = _conductance(part, draw), _conductance(part, None)
            rows += [(repeat, fold, *found, *baselines) for found in _by_rating(part, rated[key])]
    store.save(task.output, pd.DataFrame(rows, columns=COLUMNS))


def _by_rating(part: Part, path: str) -> Iterator[tuple[str, float]]:
    for candidate in Prepared.load(path).candidates:
        setting = dict(candidate.setting)
        if setting.pop("alpha", None) == 0:
            yield _name(setting), _conductance(part, candidate)


def _name(setting: dict[str, Any]) -> str:
    """Name a rating as the paper does, with + for cumulative."""
    rating = setting.pop("rating", "rating") + "+" * setting.pop("cumulative", False)
    return ", ".join([rating, *(f"{key} = {value}" for key, value in setting.items())])


def _conductance(part: Part, candidate: Candidate | None) -> float:
    rows: Any = candidate.bags[0].rows if candidate else slice(None)
    return Hypergraph(part.features.iloc[rows], part.codes[rows], bins=None).conductance()
