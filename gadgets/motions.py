"""Moving cells: by an offset, or by any symmetry of their grid."""

from collections.abc import Callable
from functools import cache

from minesmith.grids.tiling import Cell, Grid


def plus(cell: Cell, offset: Cell) -> Cell:
    return cell[0] + offset[0], cell[1] + offset[1]


def minus(cell: Cell, origin: Cell) -> Cell:
    return cell[0] - origin[0], cell[1] - origin[1]


def motion(
    grid: Grid, pivot: Cell, to: Cell, turns: int = 0, mirror: bool = False
) -> Callable[[Cell], Cell] | None:
    """The map that mirrors, turns, and then slides `pivot` onto `to`, if that keeps the tiling."""
    source = grid.oriented(pivot, turns, mirror)
    if grid.moved(source, source, to) is None:
        return None
    offset = minus(grid.centre(to), grid.centre(source))

    def image(cell: Cell) -> Cell:
        moved = grid.cell_at(plus(_turned_centre(grid, cell, turns, mirror), offset))
        assert moved is not None
        return moved

    return image


@cache
def _turned_centre(grid: Grid, cell: Cell, turns: int, mirror: bool) -> Cell:
    return grid.centre(grid.oriented(cell, turns, mirror))
