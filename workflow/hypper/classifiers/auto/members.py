"""The blend's three members on one set of ratings: the additive model, trees and a network."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from hypper.classifiers.auto.network import Network
from hypper.classifiers.auto.trees import Design, Trees, stop_early
from hypper.graph.additive import AdditiveFit, AdditiveModel
from hypper.graph.examples import Examples
from hypper.graph.families import Family, Rows
from hypper.graph.ratings import Ratings, list_features

# Ratings come from all rows, but the trees and the network learn from at most this many.
_MOST_ROWS = 200_000


@dataclass(frozen=True)
class Members:
    """The fitted members. A table with nothing to learn from has only the additive model."""

    additive: AdditiveModel
    ratings: Ratings
    trees: Trees | None
    network: Network | None

    def scores(self, rows: Rows, threads: int) -> list[np.ndarray]:
        """Return each member's rows × outcomes."""
        additive = self.additive.scores(rows)
        if self.trees is None or self.network is None:
            return [additive] * 3
        matrix = self.ratings.transform(rows)
        return [additive, self.trees.scores(matrix, threads), self.network.scores(matrix)]

    def parts(self, rows: Rows, blend: np.ndarray, threads: int) -> Iterator[tuple[Family, Any]]:
        """Yield the summands of the blended scores, each with the family that it is owed to."""
        if self.trees is None or self.network is None:
            yield from ((family, blend.sum() * part) for family, part in self.additive.parts(rows))
            return
        yield from ((family, blend[0] * part) for family, part in self.additive.parts(rows))
        matrix = self.ratings.transform(rows)
        parts = blend[1] * self.trees.contributions(matrix, threads)
        parts += blend[2] * self.network.contributions(matrix)
        yield from zip([*(f.subject for f in self.ratings.features), ()], parts, strict=True)


class MembersFit:
    """Fits all but the trees, which need held-out rows or a number of rounds."""

    def __init__(self, examples: Examples, kinds: dict[int, str]) -> None:
        fit = AdditiveFit(examples, kinds)
        sample, weights = examples.thinned(_MOST_ROWS)
        self.additive, self.intersections = fit.model(), fit.intersection_names()
        self.ratings, matrix = Ratings.fit(fit, features := list_features(fit), sample)
        self.books = fit.rows.books_for([*self.additive.terms, *self.ratings.families()])
        self.network = self.design = None
        if features:
            labels, seed = examples.labels[sample], examples.seed
            self.network = Network.fit(features, matrix, examples.targets[sample], weights, seed)
            self.design = Design.of(
                fit.rows, features, matrix, labels, weights, examples.n_classes, seed
            )

    def validate(
        self, held_out: Examples, halves: np.ndarray, threads: int
    ) -> tuple[list[np.ndarray], int]:
        """Return each member's scores of held-out rows, and the trees' best number of rounds."""
        rows = Rows(held_out.table, self.books)
        additive = self.additive.scores(rows)
        if self.design is None or self.network is None:
            return [additive] * 3, 1
        matrix = self.ratings.transform(rows)
        trees, rounds = stop_early(
            self.design, matrix, held_out.labels, held_out.weights, halves, threads
        )
        return [additive, trees, self.network.scores(matrix)], rounds

    def finish(self, rounds: int, threads: int) -> Members:
        """Fit the trees."""
        trees = Trees.fit(self.design, rounds, threads) if self.design else None
        return Members(self.additive, self.ratings, trees, self.network)
