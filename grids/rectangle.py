"""A rectangle of cells."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.grid import Cell, Grid


class Rectangle(NamedTuple):
    """A block of columns and rows, whose top-left cell is (x, y)."""

    x: int
    y: int
    width: int
    height: int

    @classmethod
    def around(cls, cells: Iterable[Cell]) -> "Rectangle":
        """The smallest rectangle that holds these cells."""
        xs, ys = zip(*cells, strict=True)
        return cls(min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)

    @property
    def corner(self) -> Cell:
        return self.x, self.y

    @property
    def right(self) -> int:
        """The first column past the rectangle."""
        return self.x + self.width

    @property
    def bottom(self) -> int:
        """The first row past the rectangle."""
        return self.y + self.height

    @property
    def slices(self) -> tuple[slice, slice]:
        """The rectangle as an index into an array of rows."""
        return slice(self.y, self.bottom), slice(self.x, self.right)

    def holds(self, x: Any, y: Any) -> Any:
        """Whether a cell lies inside. Arrays give an array."""
        return (self.x <= x) & (x < self.right) & (self.y <= y) & (y < self.bottom)

    def local(self, cell: Cell) -> Cell:
        """A cell's column and row, counted from the corner."""
        return cell[0] - self.x, cell[1] - self.y

    def rows(self) -> list[list[Cell]]:
        return [[(x, y) for x in range(self.x, self.right)] for y in range(self.y, self.bottom)]

    def cells(self, mask: NDArray[np.bool_]) -> NDArray[Any]:
        """An array with a row (x, y) for each cell where a mask of this rectangle is true."""
        return np.argwhere(mask)[:, ::-1] + self.corner

    def grown(self, columns: int, rows: int | None = None) -> "Rectangle":
        """The rectangle with more columns on each side, and rows: as many, unless `rows` is given."""
        rows = columns if rows is None else rows
        return Rectangle(self.x - columns, self.y - rows, self.width + 2 * columns, self.height + 2 * rows)

    def grown_by_steps(self, grid: Grid, steps: int) -> "Rectangle":
        """The rectangle, grown to hold every cell within so many steps from neighbour to neighbour."""
        return self.grown(steps * grid.reach[0], steps * grid.reach[1])

    def within(self, other: "Rectangle") -> "Rectangle":
        """The overlap, whose width or height is not positive if there is none."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        return Rectangle(x, y, min(self.right, other.right) - x, min(self.bottom, other.bottom) - y)

    def aligned(self, grid: Grid) -> "Rectangle":
        """The rectangle, grown up and left until a board cut to it keeps its grid."""
        x, y = grid.aligned(self.corner)
        return Rectangle(x, y, self.right - x, self.bottom - y)
