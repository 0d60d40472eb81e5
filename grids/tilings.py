"""The square, hexagonal and triangular tilings."""

from math import sqrt

from minesmith.grids.tiling import Grid, Point
from minesmith.support.errors import InputError


def _square_corners(x: int, y: int) -> tuple[Point, ...]:
    return tuple((2 * x + dx, 2 * y + dy) for dx, dy in ((-1, -1), (1, -1), (1, 1), (-1, 1)))


def _hex_corners(x: int, y: int) -> tuple[Point, ...]:
    around = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))
    return tuple((2 * x + y % 2 + dx, 3 * y + dy) for dx, dy in around)


def _tri_corners(x: int, y: int) -> tuple[Point, ...]:
    if (x + y) % 2 == 0:
        return (x, y), (x + 1, y + 1), (x - 1, y + 1)
    return (x, y + 1), (x - 1, y), (x + 1, y)


# The scales give each grid an inscribed circle about one unit across, so one font size suits all.
SQUARE = Grid("square", _square_corners, (0.5, 0.5), (0, -2, 2, 0), 4)
HEX = Grid("hex", _hex_corners, (0.5, 0.5 / sqrt(3)), (1, -1, 3, 1), 6)
TRI = Grid("tri", _tri_corners, (0.75, 0.75 * sqrt(3)), (1, -3, 1, 1), 6)

GRIDS = {grid.name: grid for grid in (SQUARE, HEX, TRI)}


def grid_named(grid: Grid | str) -> Grid:
    """The grid with this name, in any letter case. A grid stands for itself."""
    if isinstance(grid, Grid):
        return grid
    if grid.lower() not in GRIDS:
        raise InputError(f"unknown grid {grid!r}: choose from {', '.join(GRIDS)}")
    return GRIDS[grid.lower()]
