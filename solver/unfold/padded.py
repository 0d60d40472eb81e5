"""A board with a margin, laid out row after row, so that a step between cells is one number."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import FLAG

OUTSIDE = FLAG + 1


def padded_rows(rows: Sequence[Sequence[int]], dtype: type) -> NDArray[Any]:
    """Rows of unequal length as one array, filled up with zeros."""
    width = max(map(len, rows))
    return np.array([[*row, *[0] * (width - len(row))] for row in rows], dtype)


class PaddedBoard:
    """`cells` has the state at each *place*, which in the margin is OUTSIDE."""

    def __init__(self, board: Board, margin: Cell) -> None:
        self.board = board
        self._margin = margin
        self._width = board.width + 2 * margin[0]
        self.cells = self.spread(board.cells, OUTSIDE)

    def spread(self, array: NDArray[Any], fill: int) -> NDArray[Any]:
        """An array indexed by [y, x], as one indexed by place."""
        left, top = self._margin
        return np.pad(array, ((top, top), (left, left)), constant_values=fill).ravel()

    def cropped(self, array: NDArray[Any]) -> NDArray[Any]:
        """An array indexed by place, as a view indexed by [y, x]."""
        left, top = self._margin
        return array.reshape(-1, self._width)[top : top + self.board.height, left : left + self.board.width]

    def place(self, x: Any, y: Any) -> Any:
        return (y + self._margin[1]) * self._width + x + self._margin[0]

    def coordinates(self, places: Any) -> tuple[Any, Any]:
        y, x = divmod(places, self._width)
        return x - self._margin[0], y - self._margin[1]

    def cell(self, place: Any) -> Cell:
        return self.coordinates(int(place))

    def offsets(self, cells: Iterable[Cell], origin: Cell = (0, 0)) -> list[int]:
        """How many places each cell lies after the origin."""
        return [self.place(*cell) - self.place(*origin) for cell in cells]
