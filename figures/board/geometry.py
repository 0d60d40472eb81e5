"""Where cells lie in a drawing. One unit of length is about the width of a cell's inscribed circle."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minesmith.figures.scene.marks import Bounds, Mark, Points, bounds_around, points, shape
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.rectangle import Rectangle

Ints = NDArray[Any]


def cell_rows(cells: Iterable[Cell] | Ints) -> Ints:
    return np.asarray(cells if isinstance(cells, np.ndarray) else list(cells), np.int64).reshape(-1, 2)


@cache
def _first_centres(grid: Grid) -> Points:
    """The centre of each kind of cell, in the period at the origin."""
    return points([np.mean(grid.polygon(cell), axis=0) for cell in grid.kinds])


def pitch(grid: Grid) -> Points:
    """The mean distance between columns, and between rows."""
    return np.multiply(grid.faces.span, grid.faces.scale) / grid.faces.period


def centres(grid: Grid, cells: Iterable[Cell] | Ints) -> Points:
    rows = cell_rows(cells)
    return _first_centres(grid)[grid.kind(*rows.T)] + (rows - rows % grid.period) * pitch(grid)


def outline(grid: Grid, cell: Cell) -> Points:
    """A cell's corners, about its centre."""
    return points(grid.polygon(cell)) - centres(grid, [cell])


def polygons(grid: Grid, cells: Iterable[Cell] | Ints, **style: Any) -> Iterator[Mark]:
    """A shape for each outline that these cells have, stamped at their centres."""
    rows = cell_rows(cells)
    outlines = _first_alike(grid)[grid.kind(*rows.T)]
    for kind in np.unique(outlines).tolist():
        yield shape(outline(grid, grid.kinds[kind]), centres(grid, rows[outlines == kind]), **style)


@cache
def _first_alike(grid: Grid) -> Ints:
    """For each kind of cell, the first that has its outline."""
    outlines = [outline(grid, cell).round(6).tolist() for cell in grid.kinds]
    return np.array([*map(outlines.index, outlines)])


@lru_cache
def extent(grid: Grid, window: Rectangle) -> Bounds:
    """The bounds of a window's cells. Only those within a period of its corners can reach them."""
    columns, rows = range(window.x, window.right), range(window.y, window.bottom)
    across, down = grid.period
    xs, ys = {*columns[:across], *columns[-across:]}, {*rows[:down], *rows[-down:]}
    return bounds_around([corner for x in xs for y in ys for corner in grid.polygon((x, y))])
