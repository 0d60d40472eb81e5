"""The port standard: each grid's plain wire, and the lattice on which gadgets meet.

Wires run along two axes, "east" and "south" (south-east on the hex and tri grids). Measured along
them, a cell has whole *unit* coordinates, and its neighbours lie at most one unit away on each axis,
so boxes of units describe room on every grid alike. A gadget's centre is a lattice point, a whole
number of wire periods from the origin, and its ports lie on the axes through that centre.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from minesmith.gadgets.wire import Wire, repeating
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.grid_file import HEX, SQUARE, TRI
from minesmith.support.errors import InputError

SIDES = ("east", "south", "west", "north")
EAST, SOUTH, WEST, NORTH = range(4)
_UNIT_STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


class Box(NamedTuple):
    """How many units something reaches from its centre towards each side."""

    east: int
    south: int
    west: int
    north: int

    def grown(self, units: int) -> "Box":
        return Box(*(reach + units for reach in self))

    def holds(self, unit: Cell) -> bool:
        return -self.west <= unit[0] <= self.east and -self.north <= unit[1] <= self.south


class Orientation(NamedTuple):
    """A mirror image left to right, then so many of the grid's smallest clockwise turns."""

    turns: int = 0
    mirror: bool = False


@dataclass(frozen=True)
class Standard:
    """A grid's plain wire, and the lattice of the two axes that it runs along."""

    grid: Grid
    # One period of wire along each axis, in cells and in units.
    steps: tuple[Cell, Cell]
    period: int
    # The wire that runs east, from its first even cell, which is a mine at level 1.
    east: Wire

    def point(self, east: int, south: int) -> Cell:
        """The lattice point so many periods from the origin."""
        (ex, ey), (sx, sy) = self.steps
        return east * ex + south * sx, east * ey + south * sy

    @cached_property
    def side_steps(self) -> list[Cell]:
        """The step of one period towards each side."""
        return [self.point(*step) for step in _UNIT_STEPS]

    def unit(self, cell: Cell) -> Cell:
        """A cell's unit coordinates."""
        if cell not in self._units:
            (x, y), (ex, ey), (sx, sy) = (self._from_origin(one) for one in (cell, *self.steps))
            scale = Fraction(self.period, ex * sy - ey * sx)
            self._units[cell] = round((x * sy - y * sx) * scale), round((ex * y - ey * x) * scale)
        return self._units[cell]

    @cached_property
    def _units(self) -> dict[Cell, Cell]:
        return {}

    def _from_origin(self, cell: Cell) -> Cell:
        (x, y), (x0, y0) = self.grid.centre(cell), self.grid.centre((0, 0))
        return x - x0, y - y0

    def slid(self, cell: Cell, east: int, south: int) -> Cell:
        """A cell's image when the plane slides by so many units."""
        (ex, ey), (sx, sy) = (self._from_origin(step) for step in self.steps)
        x, y = self.grid.centre(cell)
        image = self.grid.cell_at(
            (x + (east * ex + south * sx) // self.period, y + (east * ey + south * sy) // self.period)
        )
        assert image is not None
        return image

    def cells_in(self, box: Box) -> list[Cell]:
        """The cells of a box about the origin, in reading order."""
        if box not in self._boxes:
            reach = 3 * max(box) + 3
            cells = ((x, y) for y in range(-box.north, box.south + 1) for x in range(-reach, reach + 1))
            self._boxes[box] = [cell for cell in cells if box.holds(self.unit(cell))]
        return list(self._boxes[box])

    @cached_property
    def _boxes(self) -> dict[Box, list[Cell]]:
        return {}

    def box_around(self, cells: list[Cell]) -> Box:
        """The smallest box about the origin that holds these cells."""
        easts, souths = zip(*map(self.unit, cells), strict=True)
        return Box(max(easts), max(souths), -min(easts), -min(souths))

    def oriented(self, cell: Cell, orientation: Orientation) -> Cell:
        """A cell's image under a symmetry that keeps cell (0, 0) in place."""
        if (cell, orientation) not in self._images:
            image = self.grid.oriented(cell, *orientation)
            moved = self.grid.moved(image, self.grid.oriented((0, 0), *orientation), (0, 0))
            assert moved is not None
            self._images[cell, orientation] = moved
        return self._images[cell, orientation]

    @cached_property
    def _images(self) -> dict[tuple[Cell, Orientation], Cell]:
        return {}

    @cached_property
    def symmetries(self) -> dict[Orientation, tuple[int, ...]]:
        """The symmetries that map the axes to the axes, each with the image of every side."""
        ends, found = self.side_steps, {}
        for mirror in (False, True):
            for turns in range(self.grid.turns):
                if self.grid.moved((0, 0), self.grid.oriented((0, 0), turns, mirror), (0, 0)) is not None:
                    images = [self.oriented(end, Orientation(turns, mirror)) for end in ends]
                    if set(images) == set(ends):
                        found[Orientation(turns, mirror)] = tuple(map(ends.index, images))
        return found

    @cached_property
    def wires(self) -> tuple[Wire, Wire]:
        """The wires that run east and south, each from its first even cell."""
        swap = next(key for key, sides in self.symmetries.items() if sides[:2] == (SOUTH, EAST))
        return self.east, self.east.mapped(lambda cell: self.oriented(cell, swap))

    @cached_property
    def periods(self) -> tuple[tuple[Cell, ...], ...]:
        """For each axis, one period of wire: the even cell, the odd cell, then the flags."""
        return tuple((wire.cell, wire.following, *wire.flags, *wire.facing.flags) for wire in self.wires)

    def wire(self, side: int, reach: int) -> dict[Cell, int | None]:
        """The cells of an axis's wire from the origin to `reach` units towards a side, nearest first.

        Each maps to its place in a period: 0 for an even cell, 1 for an odd one, and None for a flag.
        """
        if (side, reach) not in self._wires:
            self._wires[side, reach] = self._wire(side, reach)
        return self._wires[side, reach]

    @cached_property
    def _wires(self) -> dict[tuple[int, int], dict[Cell, int | None]]:
        return {}

    def _wire(self, side: int, reach: int) -> dict[Cell, int | None]:
        axis, sign = side % 2, 1 if side < WEST else -1
        dx, dy = self.steps[axis]
        count = reach // self.period + 2
        cells = {
            (x + step * dx, y + step * dy): index if index < 2 else None
            for step in range(-count, count + 1)
            for index, (x, y) in enumerate(self.periods[axis])
        }
        distance = {cell: sign * self.unit(cell)[axis] for cell in cells}
        return {
            cell: cells[cell]
            for cell in sorted(cells, key=distance.__getitem__)
            if 0 <= distance[cell] <= reach
        }

    def stub(self, side: int, box: Box, length: int) -> dict[Cell, int | None]:
        """The first `length` units of plain wire beyond a box."""
        wire = self.wire(side, box[side] + length)
        return {cell: kind for cell, kind in wire.items() if not box.holds(self.unit(cell))}

    def mouth(self, side: int, box: Box) -> tuple[Cell, int]:
        """A wire's last covered cell inside a box, and 1 if that is an odd one."""
        return [(cell, kind) for cell, kind in self.wire(side, box[side]).items() if kind is not None][-1]

    def leaving(self, side: int, box: Box) -> Wire:
        """The wire that leaves a box by a side, from its mouth on."""
        kinds = dict([self.mouth(side, box), *self.stub(side, box, 2 * self.period).items()])
        levels = {cell: None if odd is None else 1 - odd for cell, odd in kinds.items()}
        return repeating(self.side_steps[side], levels)

    def to_period_end(self, side: int, box: Box) -> dict[Cell, int]:
        """The covered cells of a wire beyond a box that finish its last period: none, or one."""
        first, kind = next(item for item in self.stub(side, box, 3).items() if item[1] is not None)
        return {first: int(side < WEST)} if kind == (side < WEST) else {}

    @cached_property
    def crossable(self) -> bool:
        """Whether a wire has open cells along its axis, through which local reasoning can cross it."""
        return len(self.cells_in(Box(self.period - 1, 0, 0, 0))) > 2

    @cached_property
    def wire_reach(self) -> int:
        """How many units a wire's own cells lie from its axis."""
        return max(abs(self.unit(cell)[1]) for cell in self.periods[0])


_TRI_CELLS = {(0, 0): 1, (0, -1): None, (0, 1): None, (2, 0): 0, (2, -1): None, (2, 1): None}
_STANDARDS = {
    SQUARE: Standard(SQUARE, ((3, 0), (0, 3)), 3, Wire((3, 0), {(1, 0): 1, (2, 0): 0})),
    HEX: Standard(HEX, ((2, 0), (1, 2)), 2, Wire((2, 0), {(0, 0): 1, (1, 0): 0})),
    TRI: Standard(TRI, ((4, 0), (2, 2)), 2, Wire((4, 0), _TRI_CELLS)),
}


def has_standard(grid: Grid) -> bool:
    return grid in _STANDARDS


def standard_for(grid: Grid) -> Standard:
    if not has_standard(grid):
        raise InputError(f"the {grid.name} grid has no plain wire, and so no catalogue of gadgets")
    return _STANDARDS[grid]
