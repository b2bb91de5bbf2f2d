"""A saved model: the boosters' own files, and `model.json` with all else that predicting needs."""

import json
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd

from hypper.classifiers.calibration import Calibration
from hypper.errors import UserError
from hypper.names import BOOSTERS
from hypper.study.config.building import model_module
from hypper.study.fitting import Fitted
from hypper.study.models.base import Coder, SavableModel

FORMAT_VERSION = 1
MANIFEST = "model.json"


@dataclass(frozen=True)
class SavedModel:
    """A recipe fitted to all rows.

    Attributes
    ----------
    booster : {"lightgbm", "catboost"}
    classes : list of str
        The labels, in the order of the probabilities. Of two, the positive one is last.
    threshold : float or None
        The positive class is predicted from this probability up. None with more classes.
    schema : dict
        How the training file was read.
    about : dict
        The recipe and its scores, for people to read.
    """

    booster: str
    fitted: Fitted
    calibration: Calibration
    classes: list[str]
    threshold: float | None
    schema: dict[str, Any]
    about: dict[str, Any]

    @property
    def features(self) -> list[str]:
        """The columns that a new table must have."""
        return list(self.fitted.coder.levels)

    def predict_proba(self, features: pd.DataFrame) -> np.ndarray:
        """Return rows × classes probabilities on the true scale."""
        return self.calibration.apply(self.fitted.predict(self.fitted.coder.transform(features)))

    def decide(self, proba: np.ndarray) -> np.ndarray:
        """Return the label that each row's probabilities call for."""
        codes = proba.argmax(axis=1) if self.threshold is None else proba[:, 1] >= self.threshold
        return np.array(self.classes)[codes.astype(int)]

    def save(self, folder: Path) -> None:
        """Write the model into a new folder."""
        folder.mkdir()
        fitted = self.fitted
        for bag, model in enumerate(fitted.models):
            cast(SavableModel, model).save(_bag_file(folder, self.booster, bag))
        manifest = {
            "format_version": FORMAT_VERSION,
            **{key: getattr(self, key) for key in ("about", "booster", "classes", "threshold")},
            "calibration": vars(self.calibration),
            "class_counts": fitted.counts.tolist(),
            "bag_masses": [mass.tolist() for mass in fitted.masses],
            "rows": fitted.rows,
            "levels": fitted.coder.levels,
            "schema": self.schema,
        }
        text = json.dumps(manifest, indent=1, ensure_ascii=False)
        (folder / MANIFEST).write_text(text, encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "SavedModel":
        """Read a model's folder."""
        manifest = _read_manifest(folder / MANIFEST)
        booster, coder = manifest["booster"], Coder(manifest["levels"])
        masses = [np.array(mass) for mass in manifest["bag_masses"]]
        files = [_bag_file(folder, booster, bag) for bag in range(len(masses))]
        if lost := [file for file in files if not file.is_file()]:
            raise UserError(f"{lost[0]} is missing: copy the model's folder as a whole.")
        models = [_module(booster).load(file, coder) for file in files]
        counts = np.array(manifest["class_counts"])
        return cls(
            fitted=Fitted(coder, models, masses, counts, manifest["rows"]),
            calibration=Calibration(**manifest["calibration"]),
            **{k: manifest[k] for k in ("booster", "classes", "threshold", "schema", "about")},
        )


def _read_manifest(path: Path) -> dict[str, Any]:
    try:
        manifest = json.loads(path.read_bytes())
    except ValueError as error:
        raise UserError(f"{path} is damaged: {error}") from None
    if (found := manifest.get("format_version")) != FORMAT_VERSION:
        raise UserError(
            f"{path} has format version {found}, and this hypper reads {FORMAT_VERSION}. "
            "Upgrade hypper."
        )
    if manifest["booster"] not in BOOSTERS:
        raise UserError(f"{path} is damaged: it names no known booster.")
    return manifest


def _module(booster: str) -> Any:
    return import_module(model_module({"estimator": booster}))


def _bag_file(folder: Path, booster: str, bag: int) -> Path:
    return folder / f"{booster}-{bag}{_module(booster).SUFFIX}"
