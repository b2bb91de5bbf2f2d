"""Models of format 1 as today's estimators: a `model.json` and one booster file for each bag."""

import re
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hypper.classifiers.calibration import Calibration
from hypper.classifiers.resampled import ResampledClassifier, UnsavedSampler
from hypper.classifiers.saving import MANIFEST, read_file
from hypper.encoders.codes import CategoryCodes
from hypper.errors import UserError
from hypper.graph.encoding import Codebook
from hypper.names import BOOSTERS
from hypper.saved.model import StudyModel
from hypper.tables.schema import Schema


def migrate(folder: Path, manifest: dict[str, Any]) -> StudyModel:
    """Build the model that predicts what the old one did."""
    try:
        return _migrate(folder, manifest)
    except UserError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise UserError(f"{folder / MANIFEST} is damaged: {error!r}") from None


def _migrate(folder: Path, manifest: dict[str, Any]) -> StudyModel:
    module, name = BOOSTERS[manifest["booster"]].split(":")
    kind, levels, about = (
        getattr(import_module(module), name),
        manifest["levels"],
        manifest["about"],
    )
    books = [None if v is None else Codebook(pd.Index(v), False, False) for v in levels.values()]
    shared = {
        "classes_": np.arange(len(manifest["classes"])),
        "feature_names_in_": np.array(list(levels), dtype=object),
        "n_features_in_": len(levels),
    }
    model: Any = ResampledClassifier(kind(), UnsavedSampler(about["method"]), calibration="odds")
    model.__dict__.update(shared, estimators_=[], encoder_=None, _coder=None, _calibration=None)
    model._counts = np.array(manifest["class_counts"])
    model._masses = [np.array(mass) for mass in manifest["bag_masses"]]
    for bag in range(len(model._masses)):
        path = folder / kind.file_name.replace(".", f"-{bag}.")
        booster: Any = kind(n_jobs=-1)
        model.estimators_.append(booster)
        booster.__dict__.update(
            shared, coder_=CategoryCodes(books), booster_=_read_booster(kind, path)
        )
    schema = Schema(**manifest["schema"]).only(levels)
    calibration = Calibration(**manifest["calibration"])
    return StudyModel(model, schema, manifest["classes"], calibration, manifest["threshold"], about)


def _read_booster(kind: Any, path: Path) -> Any:
    """Read a file that has no checksum."""
    data = read_file(path)
    try:
        if path.suffix == ".txt":
            if b"end of parameters" not in data:
                raise ValueError("it is cut short")
            # With their sizes LightGBM parses the trees in threads, where an error aborts Python.
            data = re.sub(rb"tree_sizes=.*\n", b"", data, count=1)
        return kind.read_booster(data)
    except Exception as error:
        raise UserError(f"{path} is damaged: {error}. Copy or fit the model again.") from None
