"""A position: one byte a cell, and the mine total."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.rectangle import Rectangle
from minesmith.grids.tiling import Cell, Grid
from minesmith.support.errors import InputError
from minesmith.support.notebook import Pictured

# Smaller values are open cells' numbers.
COVERED = 13
FLAG = 14

Cells = NDArray[np.uint8]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Board(Pictured):
    """An immutable position. `cells[y, x]` is a number, COVERED or FLAG.

    `mines` counts flags too; None means that there is no counter.
    """

    grid: Grid
    cells: Cells
    mines: int | None

    def __post_init__(self) -> None:
        cells = np.ascontiguousarray(self.cells, dtype=np.uint8)
        if cells.ndim != 2 or cells.size == 0:
            raise InputError("a board needs at least one row and one column")
        if cells.flags.writeable:
            cells = cells.copy()
            cells.flags.writeable = False
        object.__setattr__(self, "cells", cells)

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @property
    def height(self) -> int:
        return int(self.cells.shape[0])

    @property
    def bounds(self) -> Rectangle:
        return Rectangle(0, 0, self.width, self.height)

    def __contains__(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def __getitem__(self, cell: Cell) -> int:
        self.require(cell)
        return int(self.cells[cell[1], cell[0]])

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Board)
            and (self.grid, self.mines) == (other.grid, other.mines)
            and np.array_equal(self.cells, other.cells)
        )

    def __hash__(self) -> int:
        return hash((self.grid, self.mines, self.cells.shape, self.cells.tobytes()))

    def __repr__(self) -> str:
        return f"<Board {self.width}x{self.height} {self.grid.name}, mines={self.mines}>"

    def require(self, cell: Cell) -> None:
        """Refuse a cell that is not on the board."""
        if cell not in self:
            raise InputError(f"cell {cell[0]},{cell[1]} is outside the {self.width}x{self.height} board")

    def neighbours(self, cell: Cell) -> list[Cell]:
        return [near for near in self.grid.neighbours(cell) if near in self]


def cells_of(mask: Mask) -> list[Cell]:
    """The cells where a mask is true, in reading order."""
    ys, xs = np.nonzero(mask)
    return list(zip(xs.tolist(), ys.tolist(), strict=True))


def neighbour_counts(grid: Grid, mask: Mask) -> Cells:
    """For every cell, how many of its neighbours the mask holds."""
    height, width = mask.shape
    reach_x, reach_y = grid.reach
    padded = np.pad(mask.astype(np.uint8, copy=False), ((reach_y, reach_y), (reach_x, reach_x)))
    counts = np.zeros((height, width), np.uint8)
    columns, rows = grid.period
    for (x, y), steps in zip(grid.kinds, grid.steps, strict=True):
        view = counts[y::rows, x::columns]
        for dx, dy in steps:
            top, left = reach_y + dy, reach_x + dx
            view += padded[top + y : top + height : rows, left + x : left + width : columns]
    return counts
