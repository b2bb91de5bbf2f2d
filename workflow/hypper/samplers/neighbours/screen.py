"""Rough distances between many points at once, with a bound on their error."""

import numpy as np
from scipy.linalg import helmert

from hypper.samplers.neighbours.space import MISMATCH, Space, jaccard

# Up to this many levels a column is cheaper one-hot, inside the matrix product, than compared.
_ONE_HOT_LEVELS = 12
LANE = 16


class Screen:
    """Single-precision distances by matrix product. They rule points out, and decide nothing.

    Attributes
    ----------
    coordinates : ndarray of shape (n_points, n_dimensions)
        The numbers and the few-valued categories.
    wide : list of ndarray
        The codes of many-valued categories, which are compared directly.
    """

    def __init__(self, space: Space) -> None:
        self.space = space
        self.wide = [line for line in space.codes if line.max() >= _ONE_HOT_LEVELS]
        self.coordinates = self.embed(np.float32)
        self._norms = np.einsum("ij,ij->i", self.coordinates, self.coordinates)[:, None]
        self._precision = (self.coordinates.shape[1] + 8) * np.finfo(np.float32).eps

    def embed(self, dtype: type) -> np.ndarray:
        """Return `coordinates` in any precision."""
        narrow = [line for line in self.space.codes if line.max() < _ONE_HOT_LEVELS]
        # L categories lie on the corners of a regular simplex, which needs L - 1 dimensions.
        corners = [helmert(int(line.max()) + 1).T.astype(dtype)[line] for line in narrow]
        return np.hstack([self.space.numbers.T, *corners], dtype=dtype)

    def error(self, points: np.ndarray, distances: np.ndarray) -> np.ndarray:
        """Return the most by which a rough distance from each point can be wrong."""
        return self._precision * (3 * self._norms[points, 0] + 2 * np.abs(distances) + 1e-6)

    def targets(self, points: np.ndarray) -> np.ndarray:
        """Return the left factor of the product, for `tile`."""
        norms = self._norms[points]
        return np.hstack([-2 * self.coordinates[points], norms, np.ones_like(norms)])

    def queries(self, points: np.ndarray) -> np.ndarray:
        """Return the right factor of the product, for `tile`."""
        norms = self._norms[points]
        return np.hstack([self.coordinates[points], np.ones_like(norms), norms])

    def tile(
        self, targets: np.ndarray, left: np.ndarray, queries: np.ndarray, right: np.ndarray
    ) -> np.ndarray:
        """Return lane × lanes × queries distances. Target t is at ``divmod(t, lanes)``."""
        padded = np.empty((-(-len(targets) // LANE) * LANE, len(queries)), dtype=np.float32)
        padded[len(targets) :] = np.inf
        tile = np.matmul(left, right.T, out=padded[: len(targets)])
        if self.wide:
            tile += self._mismatches(targets, queries)
        if (sizes := self.space.set_sizes) is not None:
            tile[:] = jaccard(tile, np.add.outer(sizes[targets], sizes[queries], dtype=np.float32))
        return padded.reshape(LANE, -1, len(queries))

    def _mismatches(self, targets: np.ndarray, queries: np.ndarray) -> np.ndarray:
        dtype = np.min_scalar_type(MISMATCH * len(self.wide))
        count = np.zeros((len(targets), len(queries)), dtype=dtype)
        for line in self.wide:
            count += (line[targets, None] != line[queries]).view(np.uint8)
        count *= MISMATCH
        return count
