"""The square, hexagonal and triangular tilings."""

from math import sqrt

from minesmith.grids.faces import UNIT_SQUARES, Faces
from minesmith.grids.tiling import Grid
from minesmith.support.errors import InputError

_HEXAGONS = (
    ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)),
    ((1, 1), (2, 2), (2, 4), (1, 5), (0, 4), (0, 2)),
)
_TRIANGLES = (
    ((0, 0), (1, 1), (-1, 1)),
    ((1, 1), (0, 0), (2, 0)),
    ((0, 2), (-1, 1), (1, 1)),
    ((1, 1), (2, 2), (0, 2)),
)

# The scales give each grid an inscribed circle about one unit across, so one font size suits all.
SQUARE = Grid.of_faces("square", UNIT_SQUARES)
HEX = Grid.of_faces("hex", Faces((1, 2), _HEXAGONS, (2, 6), (0.5, 0.5 / sqrt(3))))
TRI = Grid.of_faces("tri", Faces((2, 2), _TRIANGLES, (2, 2), (0.75, 0.75 * sqrt(3))))

GRIDS = {grid.name: grid for grid in (SQUARE, HEX, TRI)}


def grid_named(grid: Grid | str) -> Grid:
    """The grid with this name, in any letter case. A grid stands for itself."""
    if isinstance(grid, Grid):
        return grid
    if grid.lower() not in GRIDS:
        raise InputError(f"unknown grid {grid!r}: choose from {', '.join(GRIDS)}")
    return GRIDS[grid.lower()]
