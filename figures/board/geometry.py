"""Where cells lie in a drawing. One unit of length is about the width of a cell's inscribed circle."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minesmith.figures.scene.scene import Bounds, Points, bounds_around, points
from minesmith.grids.tiling import Cell, Grid

Ints = NDArray[Any]
# The tiling repeats after two columns and two rows. Cell (x, y) is of kind 2 (y % 2) + x % 2.
KINDS = ((0, 0), (1, 0), (0, 1), (1, 1))


class Window(NamedTuple):
    """A block of columns and rows."""

    x: int
    y: int
    width: int
    height: int

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)

    def holds(self, x: Any, y: Any) -> Any:
        return (self.x <= x) & (x < self.x + self.width) & (self.y <= y) & (y < self.y + self.height)

    def grown(self, cells: int) -> "Window":
        return Window(self.x - cells, self.y - cells, self.width + 2 * cells, self.height + 2 * cells)

    def within(self, other: "Window") -> "Window":
        """The overlap, whose width or height is not positive if there is none."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        return Window(x, y, right - x, min(self.y + self.height, other.y + other.height) - y)

    def cells(self, mask: NDArray[np.bool_]) -> Ints:
        """The rows (x, y) of the cells where a mask of this window is true."""
        return np.argwhere(mask)[:, ::-1] + (self.x, self.y)


def window_around(cells: Iterable[Cell]) -> Window:
    xs, ys = zip(*cells, strict=True)
    return Window(min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)


def cell_rows(cells: Iterable[Cell] | Ints) -> Ints:
    return np.array(cells if isinstance(cells, np.ndarray) else list(cells), np.int64).reshape(-1, 2)


@cache
def _first_centres(grid: Grid) -> Points:
    return points([np.mean(grid.polygon(cell), axis=0) for cell in (*KINDS, (2, 2))])


def pitch(grid: Grid) -> Points:
    """The mean distance between columns, and between rows."""
    return (_first_centres(grid)[4] - _first_centres(grid)[0]) / 2


def centres(grid: Grid, cells: Iterable[Cell] | Ints) -> Points:
    rows = cell_rows(cells)
    return _first_centres(grid)[_kinds(rows)] + (rows & ~1) * pitch(grid)


def outline(grid: Grid, cell: Cell) -> Points:
    """A cell's corners, about its centre."""
    return points(grid.polygon(cell)) - centres(grid, [cell])


def by_outline(grid: Grid, cells: Iterable[Cell] | Ints) -> Iterator[tuple[Points, Points]]:
    """Each outline that these cells have, with their centres."""
    rows = cell_rows(cells)
    groups: dict[bytes, list[int]] = {}
    for kind, cell in enumerate(KINDS):
        groups.setdefault((outline(grid, cell).round(6) + 0.0).tobytes(), []).append(kind)
    for kinds in groups.values():
        if len(chosen := rows[np.isin(_kinds(rows), kinds)]):
            yield outline(grid, KINDS[kinds[0]]), centres(grid, chosen)


def _kinds(rows: Ints) -> Ints:
    return 2 * (rows[:, 1] & 1) + (rows[:, 0] & 1)


def extent(grid: Grid, window: Window) -> Bounds:
    xs, ys = (
        {first, min(first + 1, first + count - 1), max(first, first + count - 2), first + count - 1}
        for first, count in ((window.x, window.width), (window.y, window.height))
    )
    return bounds_around(points([corner for x in xs for y in ys for corner in grid.polygon((x, y))]))
