"""The blend's members: the additive model, trees and a network, and two more for some tables."""

from dataclasses import dataclass, replace

import numpy as np

from hypper.classifiers.auto.column_trees import ColumnTrees
from hypper.classifiers.auto.network import Network
from hypper.classifiers.auto.token_regression import fit_tokens
from hypper.classifiers.auto.trees import Design, Trees, stop_early
from hypper.graph.additive import AdditiveFit, AdditiveModel
from hypper.graph.examples import Examples
from hypper.graph.families import Family, Rows
from hypper.graph.ratings import Ratings, list_features

# Ratings come from all rows, but the trees and the network learn from at most this many.
_MOST_ROWS = 200_000
# For the additive model, the trees and the network. Under drift the simplest holds up best.
_WEIGHTS, _WEIGHTS_WITH_TIMES, _EXTRA_WEIGHT = (0.2, 0.4, 0.4), (0.4, 0.35, 0.25), 0.54


@dataclass(frozen=True)
class Members:
    """The fitted members. Where one had nothing to learn from, the additive model stands in."""

    additive: AdditiveModel
    ratings: Ratings
    trees: Trees | None
    network: Network | None
    column_trees: ColumnTrees | None
    tokens: AdditiveModel | None

    def prior(self, has_times: bool) -> np.ndarray:
        """Return the members' weights before any held-out row is seen."""
        extras = _EXTRA_WEIGHT * np.array([self.column_trees is not None, self.tokens is not None])
        weights = np.append(_WEIGHTS_WITH_TIMES if has_times else _WEIGHTS, extras)
        return weights / weights.sum()

    def scores(self, rows: Rows, threads: int) -> list[np.ndarray]:
        """Return each member's rows × outcomes."""
        return self.scores_from(rows, self.ratings.transform(rows), threads)

    def scores_from(self, rows: Rows, matrix: np.ndarray, threads: int) -> list[np.ndarray]:
        """Return `scores`, given the rows' ratings."""
        additive = self.additive.scores(rows)
        return [
            additive,
            self.trees.scores(matrix, threads) if self.trees else additive,
            self.network.scores(matrix) if self.network else additive,
            self.column_trees.scores(rows.table) if self.column_trees else additive,
            self.tokens.scores(rows) if self.tokens else additive,
        ]

    def parts(self, rows: Rows, threads: int) -> list[list[tuple[Family, np.ndarray]]]:
        """Return each member's summands, with the family that each is owed to."""
        additive, matrix = list(self.additive.parts(rows)), self.ratings.transform(rows)

        def named(parts: np.ndarray) -> list[tuple[Family, np.ndarray]]:
            return list(zip([*(f.subject for f in self.ratings.features), ()], parts, strict=True))

        return [
            additive,
            named(self.trees.contributions(matrix, threads)) if self.trees else additive,
            named(self.network.contributions(matrix)) if self.network else additive,
            list(self.column_trees.parts(rows.table)) if self.column_trees else additive,
            list(self.tokens.parts(rows)) if self.tokens else additive,
        ]


class MembersFit:
    """Fits all but the trees on the ratings, which need held-out rows or a number of rounds."""

    def __init__(self, examples: Examples, kinds: dict[int, str], is_small: bool) -> None:
        fit = AdditiveFit(examples, kinds)
        sample, weights = examples.thinned(_MOST_ROWS)
        additive, self.intersections = fit.model(), fit.intersection_names()
        ratings, matrix = Ratings.fit(fit, features := list_features(fit), sample)
        self.books = fit.rows.books_for([*additive.terms, *ratings.families()])
        learning, network, self.design = examples.take(sample, weights), None, None
        if features:
            network = Network.fit(features, matrix, learning)
            self.design = Design.of(fit.rows, features, matrix, learning)
        column_trees = ColumnTrees.fit(fit) if is_small else None
        tokens = fit_tokens(fit, sample, learning)
        self.members = Members(additive, ratings, None, network, column_trees, tokens)

    def validate(
        self, held_out: Examples, halves: np.ndarray, threads: int
    ) -> tuple[list[np.ndarray], int]:
        """Return each member's scores of held-out rows, and the trees' best number of rounds."""
        rows = Rows(held_out.table, self.books)
        matrix = self.members.ratings.transform(rows)
        scores, rounds = self.members.scores_from(rows, matrix, threads), 1
        if self.design:
            scores[1], rounds = stop_early(self.design, matrix, held_out, halves, threads)
        return scores, rounds

    def finish(self, rounds: int, threads: int) -> Members:
        """Fit the trees."""
        trees = Trees.fit(self.design, rounds, threads) if self.design else None
        return replace(self.members, trees=trees)
