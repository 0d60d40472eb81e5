"""Grids that each break an assumption which holds on the square, hexagonal and triangular grids."""

import pytest

from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import BUILT_IN_GRIDS

# Neighbours that do not touch, four parities, and unequal degrees.
KNIGHT, CAIRO, OCTAGON = (BUILT_IN_GRIDS[name] for name in ("knight", "cairo", "octagon"))

# An odd period, six parities, degrees from 2 to 6, and no turn or mirror image.
LOPSIDED = Grid(
    "lopsided",
    (3, 2),
    (
        ((1, 0), (-1, 0), (0, 1), (1, 1), (3, 0), (-3, 0)),
        ((-1, 0), (1, 0), (1, -1)),
        ((-1, 0), (1, 0), (0, 2), (0, -2), (-2, 1)),
        ((0, -1), (2, -1), (1, 0), (-1, 0)),
        ((-1, -1), (-1, 0)),
        ((-1, 1), (1, 0)),
    ),
)

ODD_GRIDS = {grid.name: grid for grid in (KNIGHT, CAIRO, OCTAGON, LOPSIDED)}
each_odd_grid = pytest.mark.parametrize("grid", ODD_GRIDS.values(), ids=ODD_GRIDS)
