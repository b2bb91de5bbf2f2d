"""A small neural network on hyperedge ratings.

It has two hidden layers, and is trained by AdamW with dropout for a fixed number of steps, so it
needs no held-out rows. Its smooth scores err in other places than the steps of trees do.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from hypper.graph.examples import Examples
from hypper.graph.logistic import base_scores, risks
from hypper.graph.ratings import CODE, NUMBER, SIZE, TAG, TERM, Feature

_HIDDEN, _DROPOUT = (128, 64), 0.4
_EPOCHS, _BATCH, _LEAST_STEPS, _WARM_UP_STEPS = 8, 256, 200, 30
_LEARNING_RATE, _WEIGHT_DECAY = 4e-3, 1.0
_MOST_LEVELS, _RAREST_LEVEL, _RAMPS = 12, 0.005, 4
# The spread of each kind of input is its prior importance. Terms are log-odds, and keep their own.
_TERM_SCALE, _RAMP_SCALE, _SPREADS, _OTHER_SPREAD = 2.0, 1.5, {NUMBER: 0.7, SIZE: 0.5}, 0.3
_ROWS_FOR_SCALES = 20_000


@dataclass(frozen=True)
class _Scaler:
    """Turns one feature into inputs of a moderate range, without gaps."""

    statistic: str
    mean: float
    spread: float
    knots: np.ndarray  # a category's common codes, or a number's quantiles
    ranks: np.ndarray

    @classmethod
    def of(cls, statistic: str, values: np.ndarray) -> Self:
        known = values[~np.isnan(values)].astype(float)
        known = (np.log1p(known) if statistic == SIZE else known) if len(known) else np.zeros(1)
        knots: np.ndarray
        knots = ranks = np.zeros(0)
        if statistic == CODE:
            counts = np.bincount(known.astype(int))
            knots = np.argsort(-counts, stable=True)[:_MOST_LEVELS]
            knots = knots[counts[knots] > _RAREST_LEVEL * len(known)][int(len(counts) == 2) :]
        elif statistic == NUMBER:
            quantiles = np.sort(known)[np.linspace(0, len(known) - 1, 65).astype(int)]
            knots, counts = np.unique(quantiles, return_counts=True)
            ranks = (np.cumsum(counts) - counts / 2) / len(quantiles)
        spread = known.std() + (0.3 if statistic == SIZE else 0)
        return cls(statistic, float(known.mean()), float(spread) or 1.0, knots, ranks)

    def inputs(self, values: np.ndarray) -> np.ndarray:
        if self.statistic == CODE:
            return values == self.knots[:, None]
        if self.statistic in (TERM, TAG):
            return values[None] * (_TERM_SCALE if self.statistic == TERM else 1)
        values = np.log1p(values) if self.statistic == SIZE else values
        values = np.where(np.isnan(values), self.mean, values).astype(float)
        standard = (values - self.mean) / self.spread
        bounded = _SPREADS.get(self.statistic, _OTHER_SPREAD) * standard / np.hypot(1, standard / 3)
        if self.statistic != NUMBER or len(self.knots) <= 2:
            return bounded[None]
        ramps = np.interp(values, self.knots, self.ranks) * _RAMPS - np.arange(_RAMPS)[:, None]
        return np.vstack([bounded, _RAMP_SCALE * ramps.clip(0, 1)])


@dataclass(frozen=True)
class Network:
    """The scalers, the inputs' means, and each layer's weights with its biases in the last row."""

    scalers: list[_Scaler]
    means: np.ndarray
    layers: list[np.ndarray]

    @classmethod
    def fit(cls, features: list[Feature], matrix: np.ndarray, examples: Examples) -> Self:
        """Train on features × rows."""
        pairs = zip(features, matrix[:, :_ROWS_FOR_SCALES], strict=True)
        scalers = [_Scaler.of(feature.statistic, values) for feature, values in pairs]
        inputs = _inputs(scalers, matrix, np.float32)[0]
        means = inputs.mean(axis=0)
        inputs -= means
        return cls(scalers, means, _train(inputs, examples))

    def scores(self, matrix: np.ndarray) -> np.ndarray:
        """Return rows × outcomes, in double precision so that no row depends on its batch."""
        return self._forward(_inputs(self.scalers, matrix, float)[0] - self.means)[-1]

    def contributions(self, matrix: np.ndarray) -> np.ndarray:
        """Split the scores over the features, with the base last: DeepLIFT against the mean row."""
        inputs, owners = _inputs(self.scalers, matrix, float)
        inputs -= self.means
        *hidden, scores = self._forward(inputs)
        *reference, base = self._forward(np.zeros((1, inputs.shape[1])))
        parts = np.zeros((len(matrix) + 1, *scores.shape))
        parts[-1] = base
        for outcome in range(scores.shape[1]):
            slopes = self.layers[-1][:-1, outcome]
            for layer, here, there in zip(
                self.layers[-2::-1], hidden[::-1], reference[::-1], strict=True
            ):
                rise, run = here.clip(0) - there.clip(0), here - there
                slopes = (slopes * np.divide(rise, run, out=0 * run, where=run != 0)) @ layer[:-1].T
            np.add.at(parts[:, :, outcome], owners, (slopes * inputs).T)
        return parts

    def _forward(self, inputs: np.ndarray) -> list[np.ndarray]:
        """Return each layer's outputs before its activation."""
        outputs = []
        for layer in self.layers:
            outputs.append(inputs @ layer[:-1] + layer[-1])
            inputs = outputs[-1].clip(0)
        return outputs


def _inputs(
    scalers: list[_Scaler], matrix: np.ndarray, dtype: type
) -> tuple[np.ndarray, np.ndarray]:
    """Return rows × inputs, and the feature that each input comes from."""
    blocks: list[np.ndarray] = [
        s.inputs(values).astype(dtype) for s, values in zip(scalers, matrix, strict=True)
    ]
    owners = np.repeat(np.arange(len(blocks)), [len(block) for block in blocks])
    return np.ascontiguousarray(np.vstack(blocks).T), owners


def _train(inputs: np.ndarray, examples: Examples) -> list[np.ndarray]:
    targets, weights = examples.targets, examples.weights
    random = np.random.default_rng(examples.seed)
    sizes = [inputs.shape[1], *_HIDDEN, targets.shape[1]]
    shapes = [(fan_in + 1, fan_out) for fan_in, fan_out in pairwise(sizes)]
    ends = np.cumsum([rows * columns for rows, columns in shapes])
    # One vector holds all layers, so that a step of the optimiser is a few array operations.
    parameters, gradient, momentum, variance = np.zeros((4, ends[-1]), np.float32)
    layers, slopes = (
        list(map(np.reshape, np.split(vector, ends[:-1]), shapes))
        for vector in (parameters, gradient)
    )
    for layer in layers:
        layer[:-1] = random.normal(0, len(layer) ** -0.5, layer[:-1].shape)
    layers[-1] *= 0.4
    base = base_scores(targets, weights).astype(np.float32)
    batch = min(_BATCH, max(16, len(inputs) // 16), len(inputs))
    steps = max(_LEAST_STEPS * batch // _BATCH + _WARM_UP_STEPS, _EPOCHS * len(inputs) // batch)
    order = np.concatenate(
        [random.permutation(len(inputs)) for _ in range(1 + steps * batch // len(inputs))]
    )
    kept = (random.random((16 * batch, _HIDDEN[0]), np.float32) > _DROPOUT) / np.float32(
        1 - _DROPOUT
    )
    row_weights = (weights / weights.mean() / batch).astype(np.float32)[:, None]
    for step, start in enumerate(random.integers(15 * batch, size=steps), 1):
        rows = order[(step - 1) * batch : step * batch]
        values, gates = [inputs[rows]], []
        for layer, dropout in zip(
            layers, (kept[start : start + batch], np.float32(1)), strict=False
        ):
            output = values[-1] @ layer[:-1] + layer[-1]
            gates.append((output > 0) * dropout)
            values.append(output * gates[-1])
        scores = values[-1] @ layers[-1][:-1] + layers[-1][-1] + base
        error = (risks(scores) - targets[rows]) * row_weights[rows]
        for depth in reversed(range(len(layers))):
            np.matmul(values[depth].T, error, out=slopes[depth][:-1])
            slopes[depth][-1] = error.sum(axis=0)
            if depth:
                error = np.dot(error, layers[depth][:-1].T) * gates[depth - 1]
        momentum += 0.1 * (gradient - momentum)
        variance += max(0.01, 1 / step) * (gradient * gradient - variance)
        rate = _LEARNING_RATE * min(1, step / _WARM_UP_STEPS) * (1 - step / steps)
        parameters -= rate * (momentum / (np.sqrt(variance) + 1e-6) + _WEIGHT_DECAY * parameters)
    layers[-1][-1] += base
    return [layer.copy() for layer in layers]
