"""A study's model, as `hypper predict` calls it."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

from hypper.classifiers.saving import MANIFEST as MANIFEST
from hypper.saved.loading import load_study_model


class SavedModel:
    """Reads a model's folder."""

    @staticmethod
    def load(folder: Path) -> Any:
        """Return the model."""
        model = load_study_model(folder)
        return SimpleNamespace(
            **vars(model),
            features=model.schema.names,
            predict_proba=model.predict_typed,
            decide=model.decide,
        )
