"""Grids that each break an assumption which holds on the square, hexagonal and triangular grids."""

import pytest

from minesmith.grids.faces import Faces
from minesmith.grids.tiling import Grid

_ORTHOGONAL = ((0, -1), (-1, 0), (1, 0), (0, 1))
_ALL_AROUND = (*_ORTHOGONAL, (-1, -1), (1, -1), (-1, 1), (1, 1))

# Neighbours do not touch.
KNIGHT = Grid("knight", (1, 1), (((1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)),))

# Four parities. The pentagons' right angles meet at the points whose coordinates are multiples of 6.
_PENTAGONS = (
    ((0, 0), (3, -1), (6, 0), (5, 3), (1, 3)),
    ((6, 0), (9, 1), (9, 5), (6, 6), (5, 3)),
    ((12, 0), (13, 3), (12, 6), (9, 5), (9, 1)),
    ((12, 6), (13, 3), (17, 3), (18, 6), (15, 7)),
)
_LOWER_PENTAGONS = tuple(
    tuple((x + dx, y + 6) for x, y in _PENTAGONS[index]) for index, dx in ((2, -6), (3, -6), (0, 6), (1, 6))
)
CAIRO = Grid.of_faces("cairo", Faces((4, 2), _PENTAGONS + _LOWER_PENTAGONS, (12, 12), (0.25, 0.25)))

# Unequal degrees.
OCTAGON = Grid("octagon", (2, 2), (_ALL_AROUND, _ORTHOGONAL, _ORTHOGONAL, _ALL_AROUND))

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
