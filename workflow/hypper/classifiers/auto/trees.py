"""LightGBM on hyperedge ratings, with early stopping that keeps held-out scores honest."""

from dataclasses import dataclass
from typing import Any, Self

import lightgbm
import numpy as np

from hypper.graph.examples import Examples
from hypper.graph.families import Rows, has_tokens
from hypper.graph.ratings import CODE, RATE, TERM, Feature

_SETTINGS = {
    "learning_rate": 0.08,
    "num_leaves": 48,
    "extra_trees": True,
    "feature_fraction": 0.5,
    "bagging_fraction": 0.8,
    "bagging_freq": 1,
    "lambda_l2": 5,
    "min_data_in_leaf": 10,
    "max_bin": 63,
    "max_cat_to_onehot": 32,
    # Histograms by column add up in one order on any number of threads.
    "force_col_wise": True,
    "deterministic": True,
    "verbose": -1,
}
_MOST_ROUNDS, _PATIENCE = 1000, 25
# A round must cut the first round's loss by this share, or separable classes would never stop.
_LEAST_PROGRESS = 3e-5
# The last fit learns more slowly, and has a quarter more rows, so it takes more rounds.
_LAST_LEARNING_RATE, _MORE_ROUNDS = 0.05, 1.85
# Below this many cells, threads cost more than they save.
_CELLS_PER_THREAD = 500_000
# Up to this many values, a category serves trees better by itself than by its noisy rates.
_FEW_LEVELS = 17


@dataclass(frozen=True)
class Design:
    """What the trees learn from: the features that they use, as rows × features."""

    used: np.ndarray
    data: lightgbm.Dataset
    settings: dict[str, Any]
    cells: int

    @classmethod
    def of(
        cls, rows: Rows, features: list[Feature], matrix: np.ndarray, examples: Examples
    ) -> Self:
        """Pick from features × rows."""
        few = {
            f.family for f in features if f.statistic == CODE and rows.size(f.family) <= _FEW_LEVELS
        }

        def is_used(statistic: str, family: Any, _: int) -> bool:
            if statistic in (CODE, RATE):
                return (statistic == CODE) == (family in few)
            return statistic != TERM or has_tokens(family)

        used = np.flatnonzero([is_used(*feature) for feature in features])
        categories = [at for at, place in enumerate(used) if features[place].statistic == CODE]
        labels, weights, n_classes = examples.labels, examples.weights, examples.n_classes
        many = {"objective": "multiclass", "num_class": n_classes}
        settings = (
            _SETTINGS
            | (many if n_classes > 2 else {"objective": "binary"})
            | {"seed": examples.seed}
        )
        data = lightgbm.Dataset(
            matrix[used].T, labels, weight=weights, categorical_feature=categories
        )
        return cls(used, data, settings, len(used) * len(labels))

    def on(self, threads: int) -> dict[str, Any]:
        """Return the settings for at most so many threads."""
        return self.settings | {"num_threads": min(threads, 1 + self.cells // _CELLS_PER_THREAD)}


@dataclass(frozen=True)
class Trees:
    """A fitted booster, and the places of its features among all."""

    used: np.ndarray
    booster: lightgbm.Booster

    @classmethod
    def fit(cls, design: Design, rounds: int, threads: int) -> Self:
        """Boost as far as `stop_early` found best."""
        settings = design.on(threads) | {"learning_rate": _LAST_LEARNING_RATE}
        return cls(design.used, lightgbm.train(settings, design.data, round(_MORE_ROUNDS * rounds)))

    def scores(self, matrix: np.ndarray, threads: int, rounds: int | None = None) -> np.ndarray:
        """Return rows × outcomes."""
        options: dict[str, Any] = {
            "raw_score": True,
            "num_threads": threads,
            "num_iteration": rounds,
        }
        return np.reshape(
            self.booster.predict(matrix[self.used].T, **options), (matrix.shape[1], -1)
        )

    def contributions(self, matrix: np.ndarray, threads: int) -> np.ndarray:
        """Split the scores over the features, with the base last: TreeSHAP."""
        shares = self.booster.predict(matrix[self.used].T, pred_contrib=True, num_threads=threads)
        shares = np.reshape(shares, (matrix.shape[1], -1, len(self.used) + 1))
        parts = np.zeros((len(matrix) + 1, *shares.shape[:2]))
        parts[np.append(self.used, -1)] = np.moveaxis(shares, -1, 0)
        return parts

    def to_state(self) -> dict[str, Any]:
        """Hold the booster in its own text format."""
        return {"used": self.used, "trees.txt": self.booster.model_to_string().encode()}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Rebuild what `to_state` gave."""
        return cls(state["used"], lightgbm.Booster(model_str=state["trees.txt"].decode()))


def stop_early(
    design: Design, matrix: np.ndarray, examples: Examples, halves: np.ndarray, threads: int
) -> tuple[np.ndarray, int]:
    """Return the scores of held-out rows, and the best number of rounds.

    Each half of the rows is scored at the round that was best for the other half.
    """
    labels, weights = examples.labels, examples.weights
    sides = [np.flatnonzero(halves == half) for half in (0, 1)]
    held_out = [
        design.data.create_valid(matrix[design.used][:, side].T, labels[side], weights[side])
        for side in sides
    ]
    losses: list[np.ndarray] = []

    def watch(state: Any) -> None:
        loss = np.array([result[2] for result in state.evaluation_result_list])
        losses.append(loss + _LEAST_PROGRESS * len(losses) * (losses[0] if losses else 0))
        if (len(losses) - np.argmin(losses, axis=0) > _PATIENCE).all():
            raise lightgbm.EarlyStopException(state.iteration, state.evaluation_result_list)

    settings = design.on(threads)
    booster = lightgbm.train(settings, design.data, _MOST_ROUNDS, held_out, callbacks=[watch])
    trees, best = Trees(design.used, booster), np.argmin(losses, axis=0) + 1
    scores = np.empty((len(labels), booster.num_model_per_iteration()))
    for side, rounds in zip(sides, best[::-1], strict=True):
        scores[side] = trees.scores(matrix[:, side], threads, int(rounds))
    return scores, int(np.sum(losses, axis=1).argmin()) + 1
