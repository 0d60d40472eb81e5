"""The regions of zeros that one click opens. They are held as runs, since padding makes them vast."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.board import Board


def ranges(starts: NDArray[Any], stops: NDArray[Any]) -> NDArray[np.int64]:
    """The numbers from each start up to its stop, one range after another."""
    lengths = stops - starts
    return np.arange(lengths.sum()) + np.repeat(starts - (lengths.cumsum() - lengths), lengths)


class ZeroRegions:
    """A numbering of the connected regions of open zeros."""

    def __init__(self, board: Board) -> None:
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        self._board = board
        self._margin = board.grid.reach[0]
        self._width = board.width + 2 * self._margin
        zeros = np.pad(board.cells == 0, ((0, 0), (self._margin, self._margin))).ravel()
        changes = np.flatnonzero(zeros[1:] != zeros[:-1]) + 1
        self._starts, self._stops = changes[::2], changes[1::2]
        runs = len(self._starts)
        pairs = np.concatenate([self._touching(dy) for dy in range(board.grid.reach[1] + 1)], axis=1)
        graph = coo_array((np.ones(pairs.shape[1], np.bool_), tuple(pairs)), shape=(runs, runs))
        self.count, self._labels = connected_components(graph, directed=False)

    def _touching(self, dy: int) -> NDArray[np.int64]:
        """The pairs of runs that touch, the second being `dy` rows below the first."""
        columns = [
            [dx for dx, down in self._board.grid.offsets(x, y) if down == dy] for y in (0, 1) for x in (0, 1)
        ]

        def farthest(places: NDArray[np.int64], pick: Any) -> NDArray[np.int64]:
            y, x = np.divmod(places, self._width)
            return (
                places
                + dy * self._width
                + np.array([*map(pick, columns)])[y % 2 * 2 + (x - self._margin) % 2]
            )

        first = np.searchsorted(self._stops, farthest(self._starts, min), side="right")
        beyond = np.searchsorted(self._starts, farthest(self._stops - 1, max), side="right")
        return np.array((np.repeat(np.arange(len(first)), beyond - first), ranges(first, beyond)))

    def at(self, x: Any, y: Any) -> Any:
        """The regions of these zeros."""
        return self._labels[np.searchsorted(self._stops, y * self._width + x + self._margin, side="right")]

    def painted(self, values: NDArray[Any]) -> NDArray[Any]:
        """For every zero in reading order, its region's value."""
        return np.repeat(values[self._labels], self._stops - self._starts)
