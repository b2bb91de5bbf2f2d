"""The one neighbour search: exact, on mixed columns, and the same in any row order."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from hypper.arrays import ranks_in_runs
from hypper.samplers.base import Training
from hypper.samplers.neighbours.screen import Screen
from hypper.samplers.neighbours.space import Space

# A tile of this many targets by this many queries stays in the processor's cache.
_TARGETS, _QUERIES = 1024, 512
# Pairs that may wait for their exact distance, which bounds memory when thousands of points tie.
_PENDING = 1 << 18
# Past this share of a tile's lanes in doubt, measuring the whole tile exactly is cheaper.
_DOUBTFUL = 0.25
# Past this many dimensions a k-d tree visits most of its leaves.
_TREE_DIMENSIONS = 8


class Found(NamedTuple):
    """Each query's nearest points and their distances, nearest first: queries × k."""

    points: np.ndarray
    distances: np.ndarray


class Search:
    """Nearest points in a `Space`. Equal distances are ordered by the space's `tie_break`."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self._screen = screen = Screen(space)
        plain = not screen.wide and space.set_sizes is None
        self.uses_tree = plain and 0 < screen.coordinates.shape[1] <= _TREE_DIMENSIONS

    @classmethod
    def of(cls, training: Training, metric: str) -> "Search":
        """Return the search that all samplers of these training rows share."""
        return training.shared(("search", metric), lambda: cls(Space.of(training, metric)))

    def nearest(self, queries: np.ndarray, among: np.ndarray, k: int) -> Found:
        """Return each query's `k` nearest points of `among`, or all if there are fewer.

        A query that is itself among them comes first.
        """
        k = min(k, len(among))
        if not len(queries):
            return Found(np.empty((0, k), dtype=np.intp), np.empty((0, k), dtype=np.float32))
        blocks = (
            self._by_tree(queries, among, k)
            if self.uses_tree
            else self._by_tiles(queries, among, k)
        )
        return Found(*map(np.concatenate, zip(*blocks, strict=True)))

    def crowded(self, points: np.ndarray, radii: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """Mark those of `points` proved to have `counts[i]` of them nearer than each `radii[i]`.

        A point leaves the search once that is shown, which for most takes a few comparisons. The
        proof may be missed, so an unmarked point says nothing.
        """
        screen = self._screen
        limits = (radii - screen.error(points, radii)).astype(np.float32)
        left, right = screen.targets(points), screen.queries(points)

        def nearer(targets: np.ndarray, block: np.ndarray) -> np.ndarray:
            tile = screen.tile(points[targets], left[targets], points[block], right[block])
            return (tile.min(axis=0) < limits[:, None, block]).sum(axis=1, dtype=np.int16)

        # Points are sorted, so those next to each other are alike and settle most cases.
        everyone, unproved = np.arange(len(points)), np.ones(len(points), dtype=bool)
        for block in _blocks(everyone, _QUERIES):
            unproved[block] = (nearer(block, block) < counts[:, None]).any(axis=0)
        lacking = np.outer(counts, unproved)
        # Every tile is an even sample of the points, so that no query waits for its own region.
        n_tiles = -(-len(points) // _TARGETS)
        for start in range(n_tiles):
            for block in _blocks(np.flatnonzero(lacking.max(axis=0) > 0), _QUERIES):
                lacking[:, block] -= nearer(everyone[start::n_tiles], block)
        return lacking.max(axis=0) <= 0

    def _by_tiles(self, queries: np.ndarray, among: np.ndarray, k: int) -> Iterator[Found]:
        tiles = [(targets, self._screen.targets(targets)) for targets in _blocks(among, _TARGETS)]
        for block in _blocks(queries, _QUERIES):
            pending: list[tuple[np.ndarray, ...]] = []
            for *pairs, bound in self._candidates(block, tiles, k):
                pending.append(tuple(pairs))
                if sum(len(asker) for asker, *_ in pending) > _PENDING:
                    pending = [self._best(block, *_within(pending, bound), k)]
            yield _as_found(self._best(block, *_within(pending, bound), k), k)

    def _candidates(
        self, block: np.ndarray, tiles: list[tuple[np.ndarray, np.ndarray]], k: int
    ) -> Iterator[tuple[np.ndarray, ...]]:
        """Yield each tile's (place in block, point, rough distance) within the bound so far."""
        screen, right = self._screen, self._screen.queries(block)
        lowest = np.full((len(block), k), np.finfo(np.float32).max / 8, dtype=np.float32)
        for targets, left in tiles:
            tile = screen.tile(targets, left, block, right)
            # The k-th smallest of the lanes' minima bounds the k-th smallest distance.
            least = tile.min(axis=0)
            better = np.flatnonzero(least.min(axis=0) < lowest[:, -1])
            lowest[better] = np.sort(np.hstack([lowest[better], least.T[better]]))[:, :k]
            bound = lowest[:, -1] + 2 * screen.error(block, lowest[:, -1])
            lane, asker = np.divmod(np.flatnonzero(least <= bound), len(block))
            if len(asker) > max(_DOUBTFUL * least.size, 2 * k * len(block)):
                yield *self._measure(block, targets, k), bound
                continue
            rough = tile[:, lane, asker]
            place, hit = np.divmod(np.flatnonzero(rough <= bound[asker]), max(len(asker), 1))
            yield asker[hit], targets[place * len(least) + lane[hit]], rough[place, hit], bound

    def _measure(self, block: np.ndarray, targets: np.ndarray, k: int) -> tuple[np.ndarray, ...]:
        """Return each query's k best of the targets, as `_best` does."""
        distances, key = self._rank(block[:, None], targets)
        best = key <= np.partition(key, k - 1)[:, k - 1, None]
        asker, place = np.divmod(np.flatnonzero(best), len(targets))
        return asker, targets[place], distances[best]

    def _by_tree(self, queries: np.ndarray, among: np.ndarray, k: int) -> Iterator[Found]:
        places = self._screen.embed(np.float64)
        tree = KDTree(places[among])

        def fetch(block: np.ndarray, reach: int) -> Found:
            lengths, near = tree.query(places[block], range(1, reach + 1))
            # The margin covers the single precision in which distances tie.
            inside = lengths <= lengths[:, k - 1, None] * (1 + 1e-6)
            found = _as_found(self._best(block, inside.nonzero()[0], among[near[inside]], k), k)
            # Where the farthest point fetched still ties with the k-th, more may lie beyond it.
            for unsure in _blocks(np.flatnonzero(inside[:, -1]), _PENDING // reach + 1):
                found.points[unsure], found.distances[unsure] = fetch(block[unsure], 4 * reach)
            return found

        return (fetch(block, k + 1) for block in _blocks(queries, 8 * _QUERIES))

    def _best(
        self, block: np.ndarray, asker: np.ndarray, points: np.ndarray, k: int
    ) -> tuple[np.ndarray, ...]:
        """Keep each query's k best candidates: (place in block, point, distance), in order."""
        distances, key = self._rank(block[asker], points)
        order = np.argsort(key)
        # numpy sorts narrow integers by radix.
        narrow = asker.astype(np.min_scalar_type(len(block)))
        order = order[np.argsort(narrow[order], kind="stable")]
        kept = order[ranks_in_runs(asker[order]) < k]
        return asker[kept], points[kept], distances[kept]

    def _rank(self, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the pairs' exact distances, and a key that sorts by distance, then tie-break."""
        distances = self.space.distances(a, b)
        # Floats that are not negative sort as their bits do.
        key = distances.view(np.uint32).astype(np.uint64)
        key <<= 32
        key |= self.space.tie_break(a, b)
        return distances, key


def _blocks(items: np.ndarray, size: int) -> list[np.ndarray]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _within(
    pending: list[tuple[np.ndarray, ...]], bound: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    asker, points, rough = map(np.concatenate, zip(*pending, strict=True))
    inside = rough <= bound[asker]
    return asker[inside], points[inside]


def _as_found(best: tuple[np.ndarray, ...], k: int) -> Found:
    return Found(best[1].reshape(-1, k), best[2].reshape(-1, k))
