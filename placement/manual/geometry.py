"""Halos and joints: the cells that things placed by hand touch.

A *head* is a `Wire` seen from the last cell that has been laid, in the direction in which it grows.
"""

from collections.abc import Iterable

from minesmith.gadgets.motions import minus, plus
from minesmith.gadgets.plain_wire import wires_from
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell, Grid

# The parity of a head's cell and the step to the next. Wires of one heading differ only by an offset.
Heading = tuple[int, Cell]

# On every grid with a catalogue these two cells have all the parities that there are.
ANCHORS = ((0, 0), (0, 1))
_JOINTS: dict[tuple[Grid, Heading], list[Cell]] = {}


def halo(grid: Grid, cells: Iterable[Cell]) -> set[Cell]:
    """Some cells and their neighbours."""
    return {near for cell in cells for near in (cell, *grid.neighbours(cell))}


def heading(grid: Grid, head: Wire) -> Heading:
    return grid.parity(head.cell), minus(head.following, head.cell)


def wire_headings(grid: Grid) -> list[Wire]:
    """Plain wires that between them have every heading."""
    return [wire for anchor in ANCHORS for wire in wires_from(grid, anchor)]


def joint(grid: Grid, wire: Wire) -> set[Cell]:
    """The cells that touch a wire both up to its first cell and beyond it."""
    key = grid, heading(grid, wire)
    if key not in _JOINTS:
        ahead, behind = (halo(grid, end.ahead(3)) for end in (wire, wire.facing))
        _JOINTS[key] = [minus(cell, wire.cell) for cell in ahead & behind]
    return {plus(wire.cell, offset) for offset in _JOINTS[key]}
