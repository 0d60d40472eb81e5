"""Where cells lie in a drawing. One unit of length is about the width of a cell's inscribed circle."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minesmith.figures.scene.scene import Bounds, Points, bounds_around, points
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.rectangle import Rectangle

Ints = NDArray[Any]


def cell_rows(cells: Iterable[Cell] | Ints) -> Ints:
    return np.array(cells if isinstance(cells, np.ndarray) else list(cells), np.int64).reshape(-1, 2)


@cache
def _first_centres(grid: Grid) -> Points:
    """The centre of each kind of cell, in the period at the origin."""
    return points([np.mean(grid.polygon(cell), axis=0) for cell in grid.kinds])


def pitch(grid: Grid) -> Points:
    """The mean distance between columns, and between rows."""
    return np.multiply(grid.faces.span, grid.scale) / grid.faces.period


def centres(grid: Grid, cells: Iterable[Cell] | Ints) -> Points:
    rows = cell_rows(cells)
    return _first_centres(grid)[grid.kind(rows[:, 0], rows[:, 1])] + (rows - rows % grid.period) * pitch(grid)


def outline(grid: Grid, cell: Cell) -> Points:
    """A cell's corners, about its centre."""
    return points(grid.polygon(cell)) - centres(grid, [cell])


def by_outline(grid: Grid, cells: Iterable[Cell] | Ints) -> Iterator[tuple[Points, Points]]:
    """Each outline that these cells have, with their centres."""
    rows = cell_rows(cells)
    groups: dict[bytes, list[int]] = {}
    for kind, cell in enumerate(grid.kinds):
        groups.setdefault((outline(grid, cell).round(6) + 0.0).tobytes(), []).append(kind)
    for kinds in groups.values():
        if len(chosen := rows[np.isin(grid.kind(rows[:, 0], rows[:, 1]), kinds)]):
            yield outline(grid, grid.kinds[kinds[0]]), centres(grid, chosen)


def extent(grid: Grid, window: Rectangle) -> Bounds:
    """The bounds of a window's cells. Only those within a period of its corners can reach them."""
    xs, ys = (
        {*line[:period], *line[-period:]}
        for line, period in zip(
            (range(window.x, window.right), range(window.y, window.bottom)), grid.period, strict=True
        )
    )
    return bounds_around(points([corner for x in xs for y in ys for corner in grid.polygon((x, y))]))
