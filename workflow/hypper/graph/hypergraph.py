"""The hypergraph of a labelled table: rows are vertices, feature values are hyperedges."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hypper.errors import unknown
from hypper.graph import cut
from hypper.graph.encoding import Classes, Codebook, as_table, encode_table
from hypper.graph.incidence import Incidence
from hypper.graph.walks import RATINGS, WALKS, Step, Structure, lead


class Hypergraph:
    """A table as a hypergraph, with the importance ratings of Misiorek and Janowski (2023).

    Parameters
    ----------
    X : DataFrame or array-like of shape (n_rows, n_features)
        Columns of any type, with or without missing values.
    y : array-like of shape (n_rows,)
        Class labels. The smallest class is the positive one.
    bins : int or None, default=16
        The most quantile bins for a column of numbers or dates. With None every distinct number
        is a hyperedge, as in the paper.
    missing : {"edge", "ignore"}, default="edge"
        Whether a feature's missing cells form a hyperedge or are left out.
    order_weight : float, default=0
        If positive, each two neighbouring values of an ordered feature also form a hyperedge,
        which weighs this share of their mean weight.
    edge_weights : mapping or Series, optional
        Weights w by feature, or by (feature, value). The rest weigh 1.
    vertex_weights : array-like of shape (n_rows,), optional
        Weights u. By default every class weighs as much as the smallest, whose rows weigh 1.
        The "l2" walk uses them in its first step only.

    Examples
    --------
    >>> graph = Hypergraph([["red"], ["red"], ["blue"], ["blue"]], [1, 0, 0, 0])
    >>> graph.rate_values("R1", k=1, cumulative=False, walk="probability").tolist()
    [-1.0, 0.5]
    """

    def __init__(
        self,
        X: Any,
        y: Any,
        bins: int | None = 16,
        missing: str = "edge",
        order_weight: float = 0.0,
        edge_weights: Mapping[Any, float] | pd.Series | None = None,
        vertex_weights: Any = None,
    ) -> None:
        table = as_table(X)
        self.classes = y if isinstance(y, Classes) else Classes.of(y)
        _check_shapes(table, self.classes)
        if missing not in ("edge", "ignore"):
            raise ValueError(unknown("missing", missing, ["edge", "ignore"]))
        self.index, self.features = table.index, table.columns
        self.codebooks, codes = encode_table(table, bins)
        incidence = Incidence(codes, [book.size for book in self.codebooks])
        self._value_cells = _value_cells(self.codebooks, missing)
        self._feature_of = np.searchsorted(incidence.offsets, self._value_cells, "right") - 1
        members, weights = self._hyperedges(incidence, edge_weights, order_weight)
        vertex_weights = _vertex_weights(self.classes, vertex_weights)
        self.structure = Structure(incidence, members, weights, self.classes, vertex_weights)
        self._walks: dict[str, tuple[Iterator[Step], list[Step]]] = {}

    @cached_property
    def values(self) -> pd.MultiIndex:
        """The (feature, value) of each hyperedge, but for those that join neighbours."""
        labels = np.concatenate([book.labels for book in self.codebooks])[self._value_cells]
        codes, level = pd.factorize(_apart_from_numbers(labels))
        features, names = pd.factorize(self.features.to_flat_index())
        return pd.MultiIndex(
            [names, pd.Index(level, dtype=object)],
            [features[self._feature_of], codes],
            names=["feature", "value"],
        )

    def rate_rows(
        self, rating: str = "R1", k: int = 3, cumulative: bool = False, walk: str = "l2"
    ) -> pd.Series:
        """Rate every row.

        Parameters
        ----------
        rating : {"R0", "R1", "R2"}
            R1 is high near the minority, R2 near the majority, R0 near either but not both.
        k : int
            The length of the walk.
        cumulative : bool
            Whether to take in all lengths from 1 to `k`.
        walk : {"l2", "probability"}
            The walk that the authors ran, or the one that their paper defines.

        Returns
        -------
        Series
            On the index of `X`.
        """
        nearness = [step.rows for step in self.steps(k, walk)]
        ratings = self._rate(nearness, rating, cumulative, walk, self.classes.codes)
        return pd.Series(ratings, self.index, name=rating, copy=False)

    def rate_values(
        self, rating: str = "R0", k: int = 3, cumulative: bool = True, walk: str = "l2"
    ) -> pd.Series:
        """Rate every feature value. The parameters are those of `rate_rows`.

        Returns
        -------
        Series
            Indexed by (feature, value), with NaN as the missing value.
        """
        return pd.Series(self._rate_edges(rating, k, cumulative, walk), self.values, name=rating)

    def rate_features(self, k: int = 3, walk: str = "l2") -> pd.Series:
        """Rate every feature by the sum of its values' cumulative R0."""
        ratings = self._rate_edges("R0", k, True, walk)
        return pd.Series(np.bincount(self._feature_of, ratings, len(self.features)), self.features)

    def steps(self, k: int, walk: str = "l2") -> list[Step]:
        """Return the walk's first `k` steps. Each is computed once and serves every rating."""
        if walk not in WALKS:
            raise ValueError(unknown("walk", walk, WALKS))
        if not isinstance(k, Integral) or k < 1:
            raise ValueError(f"k must be an integer of at least 1, got {k!r}.")
        rest, taken = self._walks.setdefault(walk, (WALKS[walk](self.structure), []))
        taken.extend(islice(rest, max(k - len(taken), 0)))
        return taken[:k]

    def boundary_volume(self) -> float:
        """Return the volume of the hyperedges that join rows of different classes."""
        return cut.boundary_volume(self.structure.class_mass(), self.structure.edge_weights)

    def conductance(self) -> float:
        """Return the cut's conductance: 0 if no hyperedge mixes classes, 0.5 if none tells.

        With more than two classes it is the largest for any one class against the rest.
        """
        return cut.conductance(self.structure.class_mass(), self.structure.edge_weights)

    def modularity(self) -> float:
        """Return the classes' modularity: 0 if no hyperedge tells them apart, and below 1."""
        return cut.modularity(self.structure.class_mass(), self.structure.edge_weights)

    def to_sparse(self) -> sparse.csr_array:
        """Return the rows × hyperedges matrix: `values` first, then any that join neighbours."""
        return self.structure.incidence.to_sparse() @ self.structure.members

    def __getstate__(self) -> dict[str, Any]:
        # A walk under way is a generator, which pickle refuses.
        return {**self.__dict__, "_walks": {}}

    def _rate_edges(self, rating: str, k: int, cumulative: bool, walk: str) -> np.ndarray:
        nearness = [step.edges[:, : len(self._value_cells)] for step in self.steps(k, walk)]
        return self._rate(nearness, rating, cumulative, walk, None)

    def _rate(
        self,
        nearness: list[np.ndarray],
        rating: str,
        cumulative: bool,
        walk: str,
        own: np.ndarray | None,
    ) -> np.ndarray:
        if rating not in RATINGS:
            raise ValueError(unknown("rating", rating, RATINGS))
        if not cumulative:
            nearness = nearness[-1:]
        elif walk == "probability":
            nearness = [np.add.reduce(nearness) / len(nearness)]
        total = np.zeros(nearness[0].shape[1])
        for step in nearness:
            if rating == "R0" and own is None:
                total += np.ptp(step, axis=0)
            else:
                difference = lead(step, self.classes.minority, own)
                total += np.abs(difference) if rating == "R0" else difference
        return -total if rating == "R2" else total

    def _hyperedges(
        self, incidence: Incidence, given: Any, order_weight: float
    ) -> tuple[sparse.csr_array, np.ndarray]:
        """Return the cells × hyperedges membership matrix and the hyperedges' weights."""
        if not order_weight >= 0:
            raise ValueError(f"order_weight must be 0 or more, got {order_weight!r}.")
        cells = sparse.eye_array(incidence.n_cells, format="csc")
        members, weights = cells[:, self._value_cells], self._value_weights(given)
        if order_weight:
            lower = _lower_neighbours(self.codebooks, incidence.offsets)
            joined = cells[:, lower] + cells[:, lower + 1]
            weights = np.append(weights, order_weight * (members @ weights) @ joined / 2)
            members = sparse.hstack([members, joined])
        return sparse.csr_array(members), weights

    def _value_weights(self, given: Any) -> np.ndarray:
        weights = np.ones(len(self._value_cells))
        if given is None:
            return weights
        position = {_without_nan(pair): i for i, pair in enumerate(self.values)}
        # Features come first, so that the weight of one of their values overrides theirs.
        for key, weight in sorted(given.items(), key=lambda item: item[0] not in self.features):
            if key in self.features:
                weights[self._feature_of == self.features.get_loc(key)] = weight
            elif isinstance(key, tuple) and _without_nan(key) in position:
                weights[position[_without_nan(key)]] = weight
            else:
                raise ValueError(f"edge_weights names {key!r}: no feature or (feature, value).")
        return _checked_weights("edge_weights", weights)


def _check_shapes(table: pd.DataFrame, classes: Classes) -> None:
    if len(table) != len(classes.codes):
        raise ValueError(f"X has {len(table)} rows but y has {len(classes.codes)}.")
    if not table.shape[1]:
        raise ValueError("X has no columns.")
    if len(classes.labels) < 2:
        raise ValueError(f"y needs at least two classes, got {len(classes.labels)} class.")


def _value_cells(codebooks: list[Codebook], missing: str) -> np.ndarray:
    """Return the cells that are hyperedges."""
    is_edge = [
        (np.arange(book.size) < len(book.values)) | (missing == "edge") for book in codebooks
    ]
    return np.flatnonzero(np.concatenate(is_edge))


def _lower_neighbours(codebooks: list[Codebook], offsets: np.ndarray) -> np.ndarray:
    """Return the cells whose next cell is the next value of the same ordered feature."""
    pairs = [len(book.values) - 1 if book.ordered else 0 for book in codebooks]
    return np.concatenate([start + np.arange(n) for start, n in zip(offsets, pairs, strict=False)])


def _apart_from_numbers(labels: np.ndarray) -> np.ndarray:
    """Spell out True and False if 1 or 0 is a value too, since an index takes them as equal."""
    is_boolean = np.array([isinstance(label, bool | np.bool_) for label in labels], dtype=bool)
    if is_boolean.any() and not {0, 1}.isdisjoint(labels[~is_boolean]):
        labels[is_boolean] = list(map(str, labels[is_boolean]))
    return labels


def _without_nan(pair: tuple) -> tuple:
    return (pair[0], None) if pd.isna(pair[-1]) else pair


def _vertex_weights(classes: Classes, given: Any) -> np.ndarray:
    if given is None:
        return (classes.counts.min() / classes.counts).take(classes.codes)
    weights = np.asarray(given, dtype=float)
    if weights.shape != classes.codes.shape:
        raise ValueError(f"vertex_weights needs one number for each of {len(classes.codes)} rows.")
    return _checked_weights("vertex_weights", weights)


def _checked_weights(name: str, weights: np.ndarray) -> np.ndarray:
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError(f"{name} must be finite and not negative.")
    return weights
