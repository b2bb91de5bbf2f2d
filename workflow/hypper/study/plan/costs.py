"""Rough CPU seconds, memory and disk of each piece of work, from a table's size.

The constants were fitted to runs on one core of an AMD EPYC, and are good to a factor of about 2.
They steer plans, progress bars and cluster requests, and never a result.
"""

from dataclasses import dataclass
from math import ceil
from pathlib import Path

from hypper.names import AUTO_ESTIMATOR
from hypper.study.config.building import Spec, settings_of
from hypper.study.config.variants import Variant
from hypper.tables.sources import Dataset

# Starting Python and importing a stage.
START_SECONDS = {"score": 0.8, "plot": 8.0, "report": 3.0}
OTHER_START_SECONDS = 1.6
# Peak memory beyond the interpreter's.
BYTES_PER_CELL = {"preprocess": 16, "folds": 4, "resample": 40, "select": 40, "train": 40}
BASE_MEMORY_MB = 1000
# Past this many cells memory, not cores, limits the jobs on a node, so each takes more cores.
CELLS_PER_THREAD = 30_000_000
MOST_THREADS = 8
SHORT_JOB_SECONDS = 60

_TYPICAL_FEATURES, _BYTES_PER_RAW_CELL = 16, 5
_TYPICAL_MINORITY = 0.15
_SELECTOR_SECONDS_PER_CELL = {"ForestSelector": 8e-6, "WrapperSelector": 4e-5}


@dataclass(frozen=True)
class Cost:
    """What a task is expected to take."""

    seconds: float = 0.0
    fits: int = 0
    disk: float = 0.0


@dataclass(frozen=True)
class Shape:
    """A table's size."""

    rows: int
    features: int

    @classmethod
    def of(cls, dataset: Dataset, raw: Path) -> "Shape":
        """Take the catalogue's word, or guess from the file's size."""
        features = dataset.features or _TYPICAL_FEATURES
        size = raw.stat().st_size if raw.is_file() else 1_000_000
        return cls(dataset.rows or ceil(size / _BYTES_PER_RAW_CELL / features), features)

    @property
    def cells(self) -> int:
        """Rows times features."""
        return self.rows * self.features


def reading(shape: Shape) -> Cost:
    """Reading and typing a file."""
    return Cost(3e-7 * shape.cells, disk=2 * shape.cells)


def preparing(shape: Shape, variant: Variant) -> Cost:
    """Sampling or ranking on one fold."""
    spec = variant.spec
    assert spec is not None
    runs = len(settings_of(spec)) * spec.get("bags", 1)
    if variant.scenario == "selection":
        per_cell = _SELECTOR_SECONDS_PER_CELL.get(spec["estimator"].rpartition(":")[2], 6e-7)
        return Cost(runs * (0.02 + per_cell * shape.cells), disk=4096)
    if _is_skipped(spec, shape):
        return Cost()
    search = 4e-11 * shape.rows * shape.cells if spec["max_rows"] else 0
    return Cost(search + 2e-7 * shape.cells + runs * 4e-8 * shape.rows, disk=runs * shape.rows / 8)


def training(shape: Shape, variant: Variant, classifier: Spec, candidates: int) -> Cost:
    """Fitting some settings of a method on one fold."""
    spec = variant.spec or {"max_rows": None, "estimator": ""}
    if _is_skipped(spec, shape) or _is_skipped(classifier, shape):
        return Cost()
    share = 2.0 if "smote" in spec["estimator"].lower() else 1.0
    if variant.size is not None:
        kept = variant.size + (2 * _TYPICAL_MINORITY if variant.scenario == "resampling" else 0.2)
        share = min(1, kept)
    fits = candidates * spec.get("bags", 1) * len(settings_of(classifier))
    seconds = fits * _fit_seconds(classifier, 0.75 * share * shape.cells, shape.rows / 8)
    return Cost(seconds + 3e-8 * shape.cells, fits, 4096 + 2 * shape.rows)


def fitting(shape: Shape) -> Cost:
    """The automatic model on all rows."""
    return Cost(_auto_seconds(shape.cells), fits=1)


def memory_mb(rule: str, shape: Shape) -> int:
    """The peak memory of a rule's job."""
    return BASE_MEMORY_MB + BYTES_PER_CELL.get(rule, 40) * shape.cells // 1_000_000


def threads(rule: str, shape: Shape) -> int:
    """The threads of a rule's job. Only the boosters use more than one."""
    fits = rule in ("train", "fit", "refit")
    return min(MOST_THREADS, ceil(shape.cells / CELLS_PER_THREAD)) if fits else 1


def _is_skipped(spec: Spec, shape: Shape) -> bool:
    return 0.75 * shape.rows > (spec["max_rows"] or shape.rows)


def _auto_seconds(cells: float) -> float:
    return 0.5 + 1e-5 * cells


def _fit_seconds(classifier: Spec, cells: float, held_out: float) -> float:
    params = classifier["params"]
    if classifier["estimator"] == AUTO_ESTIMATOR:
        return _auto_seconds(cells)
    if classifier["estimator"] == "catboost":
        iterations = params.get("iterations", 1000)
        share = (1 if iterations >= 200 else 1 / 3) * (0.5 if "one_hot_max_size" in params else 1)
        return share * iterations / 1000 * (2 + 1.2e-4 * cells)
    return 0.04 + 5e-7 * cells + 5e-6 * held_out
