"""Products with the rows × cells incidence matrix, held as integer codes.

A cell is one code of one column. Cells are numbered column after column.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod

import numpy as np
from scipy import sparse

# Few-valued columns share one joint code, so one pass over the rows serves them all.
# Both limits keep a pass within the processor's cache.
_JOINT_CELLS = 1 << 13
_CHUNK_ROWS = 1 << 16


@dataclass(frozen=True)
class _Pack:
    """Several columns as one code per row, with the cells that each joint code stands for."""

    codes: np.ndarray
    cells: np.ndarray  # columns × joint codes

    def chunks(self) -> Iterator[tuple[slice, np.ndarray]]:
        # A chunk shorter than the table of joint codes would spend its time on that table.
        step = max(_CHUNK_ROWS, 2 * self.cells.shape[1])
        for start in range(0, len(self.codes), step):
            rows = slice(start, start + step)
            yield rows, self.codes[rows].astype(np.intp)


class Incidence:
    """The incidence matrix H of rows that each lie in one cell of every column.

    Parameters
    ----------
    codes : sequence of ndarray
        Each column's codes.
    sizes : sequence of int
        Each column's number of codes.
    """

    def __init__(self, codes: Sequence[np.ndarray], sizes: Sequence[int]) -> None:
        self.n_rows = len(codes[0])
        self.offsets = np.append(0, np.cumsum(sizes))
        self.n_cells = int(self.offsets[-1])
        limit = min(_JOINT_CELLS, self.n_rows // 8)
        self._packs = [self._pack(group, codes, sizes) for group in _group(sizes, limit)]

    def spread(self, row_values: np.ndarray) -> np.ndarray:
        """Return Hᵀv: the sum of the rows' values in each cell. Rows lie along the last axis."""
        lines = np.atleast_2d(row_values)
        sums = np.zeros((len(lines), self.n_cells))
        for pack in self._packs:
            joint = np.zeros((len(lines), pack.cells.shape[1]))
            for rows, codes in pack.chunks():
                for total, line in zip(joint, lines, strict=True):
                    total += np.bincount(codes, line[rows], len(total))
            for cells in pack.cells:
                for total, line in zip(sums, joint, strict=True):
                    total[cells[0] : cells[-1] + 1] = np.bincount(cells - cells[0], line)
        return sums.reshape(*row_values.shape[:-1], -1)

    def gather(self, cell_values: np.ndarray) -> np.ndarray:
        """Return He: the sum of its cells' values for each row. Cells lie along the last axis."""
        lines = np.atleast_2d(cell_values)
        sums = np.zeros((len(lines), self.n_rows))
        for pack in self._packs:
            joint = lines.take(pack.cells, axis=1).sum(axis=1)
            for rows, codes in pack.chunks():
                for total, line in zip(sums, joint, strict=True):
                    # The codes are in range; "clip" only skips the slower bounds check.
                    total[rows] += line.take(codes, mode="clip")
        return sums.reshape(*cell_values.shape[:-1], -1)

    def to_sparse(self) -> sparse.csr_array:
        """Return H as a general sparse matrix, at 12 bytes or more for each entry."""
        cells = np.vstack([pack.cells[:, pack.codes] for pack in self._packs]).T
        starts = np.arange(self.n_rows + 1) * cells.shape[1]
        entries = (np.ones(cells.size), np.sort(cells).ravel(), starts)
        return sparse.csr_array(entries, shape=(self.n_rows, self.n_cells))

    def _pack(self, group: list[int], codes: Sequence[np.ndarray], sizes: Sequence[int]) -> _Pack:
        shape = [sizes[column] for column in group]
        joint = codes[group[0]]
        for column in group[1:]:
            joint = joint * np.uint16(sizes[column]) + codes[column]
        cells = np.indices(shape).reshape(len(group), -1) + self.offsets[group, None]
        return _Pack(joint, cells)


def _group(sizes: Sequence[int], limit: int) -> list[list[int]]:
    """Join the widest column left with the narrowest ones while their joint codes fit."""
    left = sorted(range(len(sizes)), key=sizes.__getitem__)
    groups = []
    while left:
        group = [left.pop()]
        # Constant columns would otherwise join without end, past numpy's limit on dimensions.
        while left and len(group) < 16 and prod(sizes[c] for c in [*group, left[0]]) <= limit:
            group.append(left.pop(0))
        groups.append(group)
    return groups
