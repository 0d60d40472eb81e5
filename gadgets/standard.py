"""The port standard: each grid's plain wire, and the lattice on which gadgets meet.

Wires run along two axes, "east" and "south" (south-east on the hex and tri grids). Measured along
them, a cell has whole *unit* coordinates, and its neighbours lie at most one unit away on each axis,
so boxes of units describe room on every grid alike. A gadget's centre is a lattice point, a whole
number of wire periods from the origin, and its ports lie on the axes through that centre.
"""

from collections.abc import Iterable

# There are only three standards, so their methods may be cached for good.
# ruff: noqa: B019
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from minesmith.gadgets.gadget import Port
from minesmith.gadgets.motions import Motion, minus, motion, plus
from minesmith.gadgets.wire import Wire, repeating
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.grid_file import HEX, SQUARE, TRI
from minesmith.grids.rectangle import Rectangle
from minesmith.support.errors import InputError

SIDES = ("east", "south", "west", "north")
EAST, SOUTH, WEST, NORTH = range(4)
# The step towards each side, in periods or in tiles.
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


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


# So many of the grid's smallest clockwise turns, and whether a mirror image left to right comes first.
Orientation = tuple[int, bool]


@dataclass(frozen=True)
class Standard:
    """A grid's plain wire, and the lattice of the two axes that it runs along."""

    grid: Grid
    # One period of wire along each axis, in cells and in units.
    steps: tuple[Cell, Cell]
    period: int
    # The wire that runs east, from its first even cell, which is a mine at level 1.
    east: Wire

    def __hash__(self) -> int:
        return self.period

    def point(self, east: int, south: int) -> Cell:
        """The lattice point so many periods from the origin."""
        (ex, ey), (sx, sy) = self.steps
        return east * ex + south * sx, east * ey + south * sy

    @cached_property
    def side_steps(self) -> list[Cell]:
        """The step of one period towards each side."""
        return [self.point(*step) for step in STEPS]

    @cache
    def unit(self, cell: Cell) -> Cell:
        """A cell's unit coordinates."""
        (x, y), (ex, ey), (sx, sy) = map(self._from_origin, (cell, *self.steps))
        scale = Fraction(self.period, ex * sy - ey * sx)
        return round((x * sy - y * sx) * scale), round((ex * y - ey * x) * scale)

    def _from_origin(self, cell: Cell) -> Cell:
        return minus(self.grid.centre(cell), self.grid.centre((0, 0)))

    def slid(self, cell: Cell, east: int, south: int) -> Cell:
        """A cell's image when the plane slides by so many units."""
        (ex, ey), (sx, sy) = map(self._from_origin, self.steps)
        offset = (east * ex + south * sx) // self.period, (east * ey + south * sy) // self.period
        image = self.grid.cell_at(plus(self.grid.centre(cell), offset))
        assert image is not None
        return image

    def cells_in(self, box: Box) -> list[Cell]:
        """The cells of a box about the origin, in reading order."""
        return list(self._cells_in(box))

    @cache
    def _cells_in(self, box: Box) -> list[Cell]:
        reach = 3 * max(box) + 3
        cells = ((x, y) for y in range(-box.north, box.south + 1) for x in range(-reach, reach + 1))
        return [cell for cell in cells if box.holds(self.unit(cell))]

    def box_around(self, cells: Iterable[Cell]) -> Box:
        """The smallest box about the origin that holds these cells."""
        easts, souths = zip(*map(self.unit, cells), strict=True)
        return Box(max(easts), max(souths), -min(easts), -min(souths))

    def turning(self, orientation: Orientation) -> Motion:
        """One of the `symmetries`, which keep cell (0, 0) in place."""
        image = motion(self.grid, (0, 0), (0, 0), *orientation)
        assert image is not None
        return image

    @cached_property
    def symmetries(self) -> dict[Orientation, tuple[int, ...]]:
        """The symmetries that map the axes to the axes, each with the image of every side."""
        ends, found = self.side_steps, {}
        for mirror, turns in product((False, True), range(self.grid.turns)):
            image = motion(self.grid, (0, 0), (0, 0), turns, mirror)
            if image and set(map(image, ends)) == set(ends):
                found[turns, mirror] = tuple(ends.index(image(end)) for end in ends)
        return found

    @cached_property
    def wires(self) -> tuple[Wire, Wire]:
        """The wires that run east and south, each from its first even cell."""
        swap = next(key for key, sides in self.symmetries.items() if sides[:2] == (SOUTH, EAST))
        return self.east, self.east.mapped(self.turning(swap))

    @cached_property
    def periods(self) -> tuple[tuple[Cell, ...], ...]:
        """For each axis, one period of wire: the even cell, the odd cell, then the flags."""
        return tuple((wire.cell, wire.following, *wire.flags, *wire.facing.flags) for wire in self.wires)

    @cache
    def wire(self, side: int, reach: int) -> dict[Cell, int | None]:
        """The cells of an axis's wire from the origin to `reach` units towards a side, nearest first.

        Each maps to its place in a period: 0 for an even cell, 1 for an odd one, and None for a flag.
        """
        axis = side % 2
        sign = 1 if side < WEST else -1
        periods = reach // self.period + 2
        first = self.wires[axis].negated().later(-periods)
        line = first.repeated(2 * periods + 1).cells
        distance = {cell: sign * self.unit(cell)[axis] for cell in line}
        nearest_first = sorted(line, key=lambda cell: (distance[cell], line[cell] is None))
        return {cell: line[cell] for cell in nearest_first if 0 <= distance[cell] <= reach}

    def stub(self, side: int, box: Box, length: int) -> dict[Cell, int | None]:
        """The first `length` units of plain wire beyond a box."""
        wire = self.wire(side, box[side] + length)
        return {cell: kind for cell, kind in wire.items() if not box.holds(self.unit(cell))}

    def mouth(self, side: int, box: Box) -> tuple[Cell, int]:
        """A wire's last covered cell inside a box, and 1 if that is an odd one."""
        return [(cell, kind) for cell, kind in self.wire(side, box[side]).items() if kind is not None][-1]

    @cache
    def leaving(self, side: int, box: Box) -> Wire:
        """The wire that leaves a box by a side, from its mouth on."""
        kinds = dict([self.mouth(side, box), *self.stub(side, box, 2 * self.period).items()])
        return repeating(self.side_steps[side], kinds).negated()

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
        return max(abs(self.unit(cell)[1]) for cell in self.east.cells)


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


@lru_cache(maxsize=4096)
def wires_from(grid: Grid, cell: Cell) -> list[Wire]:
    """Every plain wire that could start at a cell, at level 1. A grid with no port standard has none."""
    if not has_standard(grid):
        return []
    if (corner := grid.aligned(cell)) != (0, 0):
        return [wire.slid(corner) for wire in wires_from(grid, minus(cell, corner))]
    east, wires = standard_for(grid).east, []
    for turns, mirror, wire in product(range(grid.turns), grid.mirrors, (east, next(east.onwards()))):
        if image := motion(grid, wire.cell, cell, turns, mirror):
            wires.append(wire.mapped(image))
    return list(dict.fromkeys(wires))


def side_of(grid: Grid, wire: Wire) -> int | None:
    """The side that a plain wire runs towards. None on the third axis of the hex and tri grids."""
    steps = standard_for(grid).side_steps
    return steps.index(wire.step) if wire.step in steps else None


def plain_wire(grid: Grid, port: Port) -> Wire | None:
    """A port's wire, if that is plain wire from the port's cell on, towards its side if it names one."""
    wire = port.wire
    if wire in wires_from(grid, port.cell) and port.side in (None, side_of(grid, wire)):
        return wire
    return None


def leaving_picture(grid: Grid, port: Port, bounds: Rectangle) -> Port:
    """A port as a file gives it: with plain wire from its cell on, or else the wire beyond the picture."""
    assert port.wire is not None
    outside = port.wire.beyond(bounds)
    plain = (wire for wire in wires_from(grid, port.cell) if wire.step == outside.step)
    return port._replace(wire=next((wire for wire in plain if wire.beyond(bounds) == outside), outside))


def axis_phase(grid: Grid, centre: Cell, wire: Wire) -> int | None:
    """0 if a wire starts at an even cell of the axis from a centre, 1 at an odd one, None if off the axis."""
    side = side_of(grid, wire)
    centred = motion(grid, centre, (0, 0))
    if side is None or centred is None:
        return None
    return wire.mapped(centred).phase_to(standard_for(grid).wires[side % 2])
