"""A study's estimator, with what it takes to apply it to rows as the user has them."""

from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.metaestimators import available_if

from hypper.classifiers import saving
from hypper.classifiers.calibration import Calibration
from hypper.classifiers.rows import Rows
from hypper.errors import UserError
from hypper.frames.conform import TrainingColumns
from hypper.frames.containers import as_column, as_table, in_frame_of
from hypper.frames.levels import NA_TEXTS
from hypper.graph.logistic import contrast
from hypper.saved import reasons
from hypper.saved.drift import Reference
from hypper.tables.reader import read_frame
from hypper.tables.schema import Schema, listed
from hypper.tables.typing.labels import match_label


class StudyModel(ClassifierMixin, BaseEstimator):
    """The model that a study saved. It reads a frame as the training file was read.

    Columns are found by name, and others are ignored.

    Parameters
    ----------
    estimator : classifier
        The recommended recipe, fitted to typed columns and to each label's place in `classes`.
    schema : Schema
        How the training file's columns were read.
    classes : list of str
        The labels as the file has them. Of two, the positive one is last.
    calibration : Calibration or None
        Corrects the estimator's probabilities.
    threshold : float or None
        The positive class is predicted from this probability up. None with more classes.
    about : dict
        The recipe and its scores, for people to read.
    reference : Reference or None
        A summary of the training rows, to tell when new ones have drifted.
    """

    def __init__(
        self,
        estimator: Any,
        schema: Schema,
        classes: list[str],
        calibration: Calibration | None = None,
        threshold: float | None = None,
        about: dict[str, Any] | None = None,
        reference: Reference | None = None,
    ) -> None:
        self.estimator = estimator
        self.schema = schema
        self.classes = classes
        self.calibration = calibration
        self.threshold = threshold
        self.about = about
        self.reference = reference

    @property
    def classes_(self) -> np.ndarray:
        """The labels as pandas reads them, in the order of the probabilities."""
        texts = pd.Series(self.classes)
        if texts.str.fullmatch(r"0|-?[1-9]\d{0,17}").all():
            return texts.to_numpy(dtype=int)
        if set(texts.str.lower()) == {"true", "false"}:
            return (texts.str.lower() == "true").to_numpy()
        return texts.to_numpy(dtype=object)

    @property
    def feature_names_in_(self) -> np.ndarray:
        """The columns that the model uses."""
        return np.array(self.schema.names, dtype=object)

    @property
    def threshold_(self) -> float | None:
        """The same as `threshold`."""
        return self.threshold

    @property
    def expected_ap_(self) -> float:
        """The average precision to expect on new rows; NaN if it is not known."""
        about = self.about or {}
        return float(np.array(about.get("ap", about.get("test_ap")), dtype=float))

    @property
    def expected_ap_interval_(self) -> tuple[float, float]:
        """A 90% interval for it, which models of format 1 lack."""
        low, high = np.array((self.about or {}).get("ap_interval") or [None, None], dtype=float)
        return float(low), float(high)

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, times: Any = None
    ) -> Self:
        """Fit the recipe to other rows. The calibration and the threshold stay the study's."""
        codes = pd.Index(self.classes_).astype(str).get_indexer(as_column(y).astype(str))
        if set(codes) != set(range(len(self.classes))):
            raise UserError(f"y must hold the labels {self.classes}, and no others.")
        estimator = clone(self.estimator)
        rows = Rows.of(self.read(X), codes, sample_weight, groups, times)
        rows.fit(estimator)
        self.estimator = estimator
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each row's probability of each class in `classes_`."""
        return self.predict_typed(self.read(X))

    def predict(self, X: Any) -> np.ndarray:
        """Return the label that the threshold calls for, or of many the most probable."""
        return self.classes_[self._places(self.predict_proba(X))]

    @available_if(lambda self: reasons.can_explain(self.estimator))
    def explain(self, X: Any, label: Any = None) -> pd.DataFrame:
        """Break each row's log-odds down, as `AutoClassifier.explain` does.

        A booster's lines are its SHAP values. Calibration scales the lines, and "(base)" holds
        the rest, so that they add up to the log-odds of `predict_proba`.

        Parameters
        ----------
        X : DataFrame
            The rows to explain.
        label : optional
            One of `classes_`; by default the positive class.
        """
        lines = self.explain_typed(self.read(X), self.place_of(label))
        return in_frame_of(lines.set_axis(as_table(X).index[lines.index]), X, index="row")

    def place_of(self, label: Any = None) -> int:
        """Return a label's place in `classes`; by default that of the positive or rarest class."""
        if label is not None:
            return self.classes.index(match_label(str(label), self.classes))
        if len(self.classes) == 2:
            return 1
        if (place := rarest_place(self.estimator)) is None:
            raise UserError(f"name the class of interest, one of {listed(self.classes, 20)}.")
        return place

    def explain_typed(self, features: pd.DataFrame, place: int) -> pd.DataFrame:
        """Return the lines of rows that were read by the schema, on the rows' positions."""
        lines = reasons.break_down(self.estimator, features, self._order[place])
        is_base = (lines["feature"] == reasons.BASE).to_numpy()
        parts = lines["log_odds"].to_numpy() * ~is_base * getattr(self.calibration, "slope", 1)
        logs = np.log(self.predict_typed(features).clip(1e-300))
        parts[is_base] = logs @ contrast(len(self.classes), place)
        parts[is_base] -= np.bincount(lines.index, parts * ~is_base)
        return lines.assign(log_odds=parts)

    def read(self, X: Any) -> pd.DataFrame:
        """Return the model's columns, with the types and spellings of training."""
        frame = as_table(X).copy(deep=False)
        for column in self.schema.columns:
            if column.kind == "category" and column.levels and column.name in frame:
                cells = frame[column.name]
                # Other libraries keep such texts, but for Arrow in a column of nothing else.
                if isinstance(X, pd.DataFrame) or cells.dtype == object:
                    _refuse_lost_levels(cells, column.levels)
                frame[column.name] = _as_written(cells, column.levels)
        return read_frame(frame, self.schema)

    def predict_typed(self, features: pd.DataFrame) -> np.ndarray:
        """Return the probabilities of rows that were read by the schema."""
        proba = self.estimator.predict_proba(features)[:, self._order]
        return proba if self.calibration is None else self.calibration.apply(proba)

    def decide(self, proba: np.ndarray) -> np.ndarray:
        """Return the label that each row's probabilities call for, as the file writes it."""
        return np.array(self.classes)[self._places(proba)]

    def save(self, folder: str | Path) -> None:
        """Write the model into a folder, which `hypper.load` reads."""
        facts = {"classes": self.classes, "threshold": self.threshold, "columns": self.schema.names}
        saving.save(self, folder, (self.about or {}) | facts)

    def to_state(self) -> dict[str, Any]:
        """Return the parameters, with the schema as plain data."""
        return self.get_params(deep=False) | {"schema": self.schema.model_dump(mode="json")}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Rebuild the model."""
        return cls(schema=Schema(**state.pop("schema")), **state)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self.estimator, "classes_")

    @property
    def _order(self) -> np.ndarray:
        """The estimator's place for each of `classes`."""
        return np.arange(len(self.classes))

    def _places(self, proba: np.ndarray) -> np.ndarray:
        if self.threshold is None:
            return proba.argmax(axis=1)
        return (proba[:, 1] >= self.threshold).astype(int)


def rarest_place(estimator: Any) -> int | None:
    """Return the place of the rarest class in a classifier's `classes_`, if it has noted that."""
    counts = getattr(estimator, "_counts", None)
    return getattr(estimator, "_minority", None) if counts is None else int(counts.argmin())


def _refuse_lost_levels(column: pd.Series, levels: list[str]) -> None:
    if column.hasnans and (lost := set(NA_TEXTS).intersection(levels)):
        raise UserError(
            f"column {column.name!r} has gaps, which may be its value {min(lost)!r} as pandas "
            "reads it. Read the file with keep_default_na=False, or give real gaps as empty text."
        )


def _as_written(column: pd.Series, levels: list[str]) -> pd.Series:
    """Undo what a frame's reader does to a file's codes, such as turning 007 into 7."""
    if pd.api.types.is_string_dtype(column.dropna()):
        return column
    known = TrainingColumns(pd.DataFrame({column.name: pd.Categorical(levels)}))
    return known.conform(column.to_frame()).iloc[:, 0]
