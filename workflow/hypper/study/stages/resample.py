"""The `resample` stage: samples of a fold's training rows, at every setting of a sampler."""

import time
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hypper.arrays import turns
from hypper.encoders.one_hot import OneHot
from hypper.errors import UserError
from hypper.samplers.base import Draw, Sampler, Training
from hypper.study.cache import store
from hypper.study.cache.tasks import Task
from hypper.study.config.building import Spec, build, seed_of, settings_of, too_many_rows
from hypper.study.stages.parts import TRAIN, fold_key, load_parts

# A job's tasks come fold by fold, and those of one fold share its hypergraph and searches.
_current: dict[tuple[str, int], Training] = {}


def resample(task: Task) -> None:
    """Write a sampler's row numbers, weights and synthetic rows for one fold."""
    if fold_key(task) not in _current:
        _current.clear()
        (part,) = load_parts(task, TRAIN)
        _current[fold_key(task)] = Training.of(part.features, part.labels)
    training = _current[fold_key(task)]
    spec, size, seed = (task.settings[key] for key in ("method", "size", "seed"))
    problem = too_many_rows(spec, len(training.table))
    settings = [] if problem else settings_of(spec)
    candidates = [sample(training, spec, setting, size, seed) for setting in settings]
    store.save(task.output, {"problem": problem, "candidates": candidates})


def sample(
    training: Training, spec: Spec, setting: dict[str, Any], size: float | None, seed: int
) -> dict[str, Any]:
    """Draw every bag of one setting."""
    fixed = {} if size is None else {"sampling_strategy": _class_sizes(training, size)}
    samplers = [
        build(spec, setting, seed_of(seed, setting, bag), **fixed) for bag in range(spec["bags"])
    ]
    started = time.process_time()
    draws = [_draw(sampler, training, spec["input"]) for sampler in samplers]
    seconds = time.process_time() - started
    return {
        "setting": setting,
        "bags": [_pack(draw, training) for draw in draws],
        "biased": not getattr(samplers[0], "known_probabilities", False),
        "seconds": seconds,
    }


def _class_sizes(training: Training, size: float) -> dict[int, int]:
    """The paper's t = n1 + τ·n2, for each class."""
    counts = training.classes.counts.tolist()
    return {code: min(n, min(counts) + round(size * n)) for code, n in enumerate(counts)}


def _draw(sampler: Any, training: Training, kind: str) -> Draw:
    if isinstance(sampler, Sampler) and kind == "table":
        return sampler.draw(training)
    table, coder = training.table, None
    if kind == "indicators":
        raise UserError("a sampler takes input `table` or `numbers`: bins cannot be undone.")
    if kind == "numbers":
        coder = training.shared("one-hot", lambda: OneHot(table, kind))
    given = coder.transform(table) if coder else table.copy()
    sampled, labels = sampler.fit_resample(given, training.classes.codes.astype(int))
    labels = np.asarray(labels)
    weights = getattr(sampler, "sample_weight_", None)
    rows = np.asarray(getattr(sampler, "sample_indices_", []), dtype=int)
    # Some samplers list their rows in another order than they return them.
    if len(rows) == len(labels):
        return Draw(rows, weights)
    if weights is not None:
        raise UserError("a sampler that sets sample_weight_ must set sample_indices_ too.")
    if coder is None:
        return Draw(rows[:0], None, sampled.astype(table.dtypes.to_dict()), labels)
    return _split_numbers(coder, given, training.classes.codes, sampled, labels)


def _split_numbers(
    coder: OneHot, given: Any, given_labels: np.ndarray, sampled: Any, labels: np.ndarray
) -> Draw:
    """Tell the original rows from the new ones before decoding can round either."""
    probe = np.random.default_rng(0).random(given.shape[1])
    keys = [
        pd.DataFrame({"sum": sparse.csr_array(matrix) @ probe, "label": codes.astype(int)})
        for matrix, codes in ((given, given_labels), (sampled, labels))
    ]
    rows = _first_equal(pd.concat(keys))[len(given_labels) :]
    new = np.flatnonzero(rows >= len(given_labels))
    made = coder.inverse(sampled[new]) if len(new) else None
    return Draw(_spread(np.delete(rows, new), _first_equal(keys[0])), None, made, labels[new])


def _first_equal(table: pd.DataFrame) -> np.ndarray:
    """Return for each row the position of the first row that equals it."""
    hashes = pd.util.hash_pandas_object(table, index=False)
    _, first, group = np.unique(hashes, return_index=True, return_inverse=True)
    return first[group]


def _spread(rows: np.ndarray, first_equal: np.ndarray) -> np.ndarray:
    """Deal a sample's equal rows out over the table's, so that only true copies become weights."""
    order, counts = np.argsort(first_equal, kind="stable"), np.bincount(first_equal)
    return order[(np.cumsum(counts) - counts)[rows] + turns(rows) % counts[rows]]


def _pack(draw: Draw, training: Training) -> dict[str, Any]:
    """Fold copies into weights, since copied rows leak their labels into CatBoost's statistics."""
    n_rows = len(training.table)
    weights, made = np.bincount(draw.rows, draw.weights, n_rows).astype(float), None
    if draw.synthetic is not None and len(draw.synthetic):
        assert draw.synthetic_classes is not None
        both = pd.concat([training.table, draw.synthetic], ignore_index=True)
        labels = np.append(training.classes.codes, draw.synthetic_classes)
        first_equal = _first_equal(both.set_axis(range(both.shape[1]), axis=1).assign(y=labels))
        rows = first_equal[n_rows:]
        copies = _spread(rows[rows < n_rows], first_equal[:n_rows])
        weights += np.bincount(copies, minlength=n_rows)
        new, counts = np.unique(rows[rows >= n_rows], return_counts=True)
        features = both.iloc[new].reset_index(drop=True)
        made = {"features": features, "labels": labels[new], "weights": counts}
    kept = weights > 0
    return {
        "kept": np.packbits(kept),
        "weights": None if (weights[kept] == 1).all() else weights[kept],
        "synthetic": made,
    }
