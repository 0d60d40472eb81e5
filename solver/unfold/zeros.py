"""The regions of zeros that one click opens. They are held as runs, since padding makes them vast."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell


def ranges(starts: NDArray[Any], stops: NDArray[Any]) -> NDArray[np.int64]:
    """The numbers from each start up to its stop, one range after another."""
    lengths = stops - starts
    return np.arange(lengths.sum()) + np.repeat(starts - (lengths.cumsum() - lengths), lengths)


class ZeroRegions:
    """A numbering of the connected regions of open zeros.

    A run is a stretch of zeros in one row, each a neighbour of the next. It is held as its first
    place and the place past its last, in a board with margins that is laid out row after row.
    """

    def __init__(self, board: Board) -> None:
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        self._board = board
        self._margin = max(1, board.grid.reach[0])
        self._width = board.width + 2 * self._margin
        zeros = np.pad(board.cells == 0, ((0, 0), (self._margin, self._margin))).ravel()
        if board.grid.always_has((1, 0)):
            changes = np.flatnonzero(zeros[1:] != zeros[:-1]) + 1
            self._starts, self._stops = changes[::2], changes[1::2]
        else:
            self._starts = np.flatnonzero(zeros)
            self._stops = self._starts + 1
        runs = len(self._starts)
        # Being neighbours is mutual, so the steps onward in reading order are enough.
        onward = {(dx, dy) for kind in board.grid.steps for dx, dy in kind if (dy, dx) > (0, 0)}
        pairs = np.concatenate([self._joined_by(step) for step in sorted(onward)], axis=1)
        graph = coo_array((np.ones(pairs.shape[1], np.bool_), tuple(pairs)), shape=(runs, runs))
        self.count, self._labels = connected_components(graph, directed=False)

    def _joined_by(self, step: Cell) -> NDArray[np.int64]:
        """Two rows of runs: from some cell of the first, the step leads to a neighbour in the second."""
        shift = step[1] * self._width + step[0]
        first = np.searchsorted(self._stops, self._starts + shift, side="right")
        beyond = np.searchsorted(self._starts, self._stops + shift, side="left")
        pairs = np.array((np.repeat(np.arange(len(first)), beyond - first), ranges(first, beyond)))
        grid = self._board.grid
        here, there = pairs
        # How far to the right of each kind of cell the first with this step is: a whole row if none is.
        distances = [
            next((dx for dx in range(grid.period[0]) if step in grid.offsets(x + dx, y)), self._width)
            for x, y in grid.kinds
        ]
        start = np.maximum(self._starts[here], self._starts[there] - shift)
        stop = np.minimum(self._stops[here], self._stops[there] - shift)
        ys, xs = np.divmod(start, self._width)
        return pairs[:, start + np.array(distances)[grid.kind(xs - self._margin, ys)] < stop]

    def at(self, x: Any, y: Any) -> Any:
        """The regions of these zeros."""
        return self._labels[np.searchsorted(self._stops, y * self._width + x + self._margin, side="right")]

    def painted(self, values: NDArray[Any]) -> NDArray[Any]:
        """For every zero in reading order, its region's value."""
        return np.repeat(values[self._labels], self._stops - self._starts)
