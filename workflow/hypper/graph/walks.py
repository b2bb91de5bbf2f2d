"""The two readings of the paper's random walk, and the ratings made from their steps."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from hypper.graph.encoding import Classes
from hypper.graph.incidence import Incidence

RATINGS = ("R0", "R1", "R2")


@dataclass(frozen=True)
class Structure:
    """A weighted hypergraph whose vertices have classes. Its H is `incidence` · `members`."""

    incidence: Incidence
    members: sparse.csr_array  # cells × hyperedges
    edge_weights: np.ndarray
    classes: Classes
    vertex_weights: np.ndarray

    def to_edges(self, row_values: np.ndarray) -> np.ndarray:
        """Sum the rows' values in each hyperedge."""
        return self.incidence.spread(row_values) @ self.members

    def to_rows(self, edge_values: np.ndarray) -> np.ndarray:
        """Sum the weighted values of each row's hyperedges."""
        return self.incidence.gather((edge_values * self.edge_weights) @ self.members.T)

    def indicators(self) -> np.ndarray:
        """Return classes × rows, true where the row is of the class."""
        codes = self.classes.codes
        return codes == np.arange(len(self.classes.labels), dtype=codes.dtype)[:, None]

    def class_mass(self) -> np.ndarray:
        """Return classes × hyperedges: the vertex weight of each class in each hyperedge."""
        return self.to_edges(self.indicators() * self.vertex_weights)


class Step(NamedTuple):
    """How near each class is after some steps: classes × hyperedges, and classes × rows."""

    edges: np.ndarray
    rows: np.ndarray


def l2_walk(graph: Structure) -> Iterator[Step]:
    """Spread each class over the hypergraph, scaling to unit length after every half step."""
    rows = graph.indicators() * graph.vertex_weights
    while True:
        edges = _to_unit_length(graph.to_edges(rows))
        rows = _to_unit_length(graph.to_rows(edges))
        yield Step(edges, rows)


def probability_walk(graph: Structure) -> Iterator[Step]:
    """Give the chance that a walk from each hyperedge and each row ends in each class."""
    edge_degree = graph.to_edges(graph.vertex_weights)
    row_degree = graph.to_rows(np.ones(len(edge_degree)))
    rows = graph.indicators()
    while True:
        edges = divide(graph.to_edges(rows * graph.vertex_weights), edge_degree)
        rows = divide(graph.to_rows(edges), row_degree)
        yield Step(edges, rows)


WALKS: dict[str, Callable[[Structure], Iterator[Step]]] = {
    "l2": l2_walk,
    "probability": probability_walk,
}


def lead(nearness: np.ndarray, minority: int, own: np.ndarray | None = None) -> np.ndarray:
    """Return the minority's lead over the majority, the paper's difference of the two classes.

    With more classes it is the minority's lead over its nearest rival. A row of a larger class
    (`own` gives the rows' classes) gets the lead of the nearest other class over its own.
    """
    if len(nearness) == 2:
        return nearness[minority] - nearness[1 - minority]
    own = np.full(nearness.shape[1], minority) if own is None else own
    is_own = own == np.arange(len(nearness))[:, None]
    margin = nearness[own, np.arange(len(own))] - np.where(is_own, -np.inf, nearness).max(axis=0)
    return np.where(own == minority, margin, -margin)


def divide(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """Divide, with 0 for 0/0: a row or hyperedge that touches nothing is near no class."""
    return numerator / np.where(denominator > 0, denominator, 1)


def _to_unit_length(lines: np.ndarray) -> np.ndarray:
    # einsum, unlike BLAS, adds in the same order on any number of threads.
    lengths = np.sqrt(np.einsum("ij,ij->i", lines, lines))
    lines /= np.where(lengths > 0, lengths, 1)[:, None]
    return lines
