"""The estimators that catalogue entries stand for, as a notebook would build them."""

from typing import Any

import numpy as np
from sklearn.pipeline import make_pipeline

from hypper.encoders.one_hot import OneHot
from hypper.errors import UserError
from hypper.study.config.building import MethodSpec, Setting, seed_of
from hypper.study.config.settings import PrepareSettings
from hypper.study.stages.parts import Part


def build_classifier(
    method: MethodSpec, setting: Setting, seed: int, threads: int, types: dict[str, str]
) -> Any:
    """Make a classifier of tables."""
    # scikit-learn's default is one thread, and some of its classes warn of any other value.
    n_jobs = None if threads == 1 and method.estimator.startswith("sklearn.") else threads
    classifier = method.build(setting, seed, n_jobs=n_jobs, **_offer(method.input, types))
    return (
        classifier if method.input == "table" else make_pipeline(OneHot(method.input), classifier)
    )


def build_selector(settings: PrepareSettings, setting: Setting, part: Part) -> Any:
    """Make a selector."""
    method = settings.method
    return method.build(
        setting, seed_of(settings.seed, setting), **_offer(method.input, part.types)
    )


def build_encoder(settings: PrepareSettings, threads: int, part: Part) -> Any:
    """Make the transformer that comes before a sampler, or return None."""
    offered = _offer("table", part.types)
    return settings.method.build_encoder(settings.seed, n_jobs=threads, **offered)


def build_samplers(settings: PrepareSettings, setting: Setting, part: Part) -> list[Any]:
    """Make a sampler for each bag."""
    method, seeds = settings.method, range(settings.method.bags)
    if method.input == "indicators":
        raise UserError("a sampler takes input `table` or `numbers`: bins cannot be undone.")
    offered = _offer(method.input, {} if method.encoder else part.types)
    sized = {} if settings.size is None else _class_sizes(part, settings.size)
    return [
        method.build(setting | sized, seed_of(settings.seed, setting, bag), **offered)
        for bag in seeds
    ]


def _class_sizes(part: Part, size: float) -> Setting:
    """The paper's t = n1 + τ·n2, for each class."""
    counts = np.bincount(part.codes).tolist()
    sizes = {code: min(n, min(counts) + round(size * n)) for code, n in enumerate(counts)}
    return {"sampling_strategy": sizes}


def _offer(kind: str, types: dict[str, str]) -> dict[str, Any]:
    """Name the columns of tags and text to a method that gets the table as it is."""
    return {"types": types} if types and kind == "table" else {}
