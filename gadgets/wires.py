"""Plain wire as a picture meets it: from any cell, in any direction that the grid allows."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import count, islice, product, repeat
from typing import NamedTuple

from minesmith.gadgets.gadget import Gadget, Port
from minesmith.gadgets.standard import WEST, standard_for
from minesmith.grids.tiling import Cell, Grid

# A cell of a wire, and the value of the port that makes it a mine; None for a flag.
WireCell = tuple[Cell, int | None]


class Frame(NamedTuple):
    """The first and last columns and rows of a picture."""

    left: int
    top: int
    right: int
    bottom: int

    def holds(self, cell: Cell) -> bool:
        return self.left <= cell[0] <= self.right and self.top <= cell[1] <= self.bottom

    def grown(self, grid: Grid, steps: int) -> "Frame":
        dx, dy = (steps * reach for reach in grid.reach)
        return Frame(self.left - dx, self.top - dy, self.right + dx, self.bottom + dy)

    def rows(self) -> list[list[Cell]]:
        return [[(x, y) for x in range(self.left, self.right + 1)] for y in range(self.top, self.bottom + 1)]

    def local(self, cell: Cell) -> Cell:
        """A cell's column and row in the picture."""
        return cell[0] - self.left, cell[1] - self.top

    def place(self, cell: Cell) -> str:
        return "{},{}".format(*self.local(cell))


def frame_around(cells: Iterable[Cell]) -> Frame:
    xs, ys = zip(*cells, strict=True)
    return Frame(min(xs), min(ys), max(xs), max(ys))


def frame_of(gadget: Gadget) -> Frame:
    return frame_around((*gadget.numbers, *gadget.flags, *gadget.covered))


class Wire(NamedTuple):
    """A plain wire that starts at a port's cell."""

    # None on the third axis of the hex and tri grids.
    side: int | None
    step: Cell
    # The first period: the port's cell and its flags, then the next covered cell and its flags.
    period: tuple[WireCell, ...]

    def cells(self, first_period: int = 0) -> Iterator[WireCell]:
        """All its cells, without end."""
        dx, dy = self.step
        for index in count(first_period):
            for (x, y), value in self.period:
                yield (x + index * dx, y + index * dy), value

    def line(self, first_period: int = 0) -> Iterator[tuple[Cell, int]]:
        """Its covered cells, without end."""
        return ((cell, value) for cell, value in self.cells(first_period) if value is not None)

    @property
    def behind(self) -> Cell:
        """Where the covered cell before the port's would be."""
        return next(islice(self.line(-1), 1, None))[0]

    def within(self, frame: Frame) -> Iterator[WireCell]:
        """Its cells up to the end of the period in which it leaves a frame."""
        for index, (cell, value) in enumerate(self.cells()):
            if index % len(self.period) == 0 and not frame.holds(cell):
                return
            yield cell, value


def wires_from(grid: Grid, cell: Cell) -> list[Wire]:
    """Every plain wire that could start at a cell."""
    dx, dy = cell[0] & ~1, cell[1] & ~1
    return [
        wire._replace(period=tuple(((x + dx, y + dy), value) for (x, y), value in wire.period))
        for wire in _wires_from(grid, (cell[0] & 1, cell[1] & 1))
    ]


@cache
def _wires_from(grid: Grid, cell: Cell) -> list[Wire]:
    standard = standard_for(grid)
    sides = [standard.point(*step) for step in ((1, 0), (0, 1), (-1, 0), (0, -1))]
    # Along the east wire, a covered cell's flags stand in its column.
    groups = [[one, *(flag for flag in standard.flags if flag[0] == one[0])] for one in standard.pair]
    groups += [[(x + standard.steps[0][0], y) for x, y in group] for group in groups]
    wires = []
    for turns, mirror, first in product(range(grid.turns), (False, True), (0, 1)):
        source = grid.oriented(groups[first][0], turns, mirror)
        if grid.moved(source, source, cell) is not None:
            same, opposite, ((x, y), *_) = (
                [grid.moved(grid.oriented(at, turns, mirror), source, cell) or at for at in group]
                for group in groups[first : first + 3]
            )
            period = [(same[0], 1), *zip(sorted(same[1:]), repeat(None))]
            period += [(opposite[0], 0), *zip(sorted(opposite[1:]), repeat(None))]
            step = x - cell[0], y - cell[1]
            wires.append(Wire(sides.index(step) if step in sides else None, step, tuple(period)))
    return list(dict.fromkeys(wires))


def wire_of(grid: Grid, port: Port, picture: Collection[Cell], frame: Frame) -> Wire | None:
    """The plain wire of which a port's onward cells are the first beyond the picture, if there is one."""
    listed = {cell for cell, _ in port.onward}
    for wire in wires_from(grid, port.cell):
        if port.side in (None, wire.side) and any(value is not None for _, value in port.onward):
            far = wire.within(frame.grown(grid, 2 * len(listed) + 2))
            beyond = dict(item for item in far if item[0] not in picture)
            counted = (
                cell
                for cell in beyond.keys() - listed
                if any(near in picture for near in grid.neighbours(cell))
            )
            if beyond.items() >= set(port.onward) and next(counted, None) is None:
                return wire
    return None


def axis_phase(grid: Grid, centre: Cell, wire: Wire) -> int | None:
    """0 if a wire starts at an even cell of the axis from a centre, 1 at an odd one, None if off the axis."""
    if wire.side is None or grid.moved(centre, centre, (0, 0)) is None:
        return None
    standard, axis = standard_for(grid), wire.side % 2
    (dx, dy), kinds = standard.steps[axis], []
    for cell, _ in islice(wire.line(), 2):
        x, y = grid.moved(cell, centre, (0, 0)) or cell
        for kind, (px, py) in enumerate(standard.periods[axis][:2]):
            periods = (y - py) // dy if dy else (x - px) // dx
            if (px + periods * dx, py + periods * dy) == (x, y):
                kinds.append(kind)
    return kinds[0] if len(kinds) == 2 else None


def period_end(grid: Grid, wire: Wire, picture: Collection[Cell], centre: Cell | None) -> Cell | None:
    """The covered cell beyond a picture that finishes a wire's last period, if one is needed.

    Where covered cells are evenly spaced, only a centre says where periods end. Without one, any cut does.
    """
    line = wire.line()
    last = wire.behind
    first, value = next(line)
    while first in picture:
        last, (first, value) = first, next(line)
    phase = None if centre is None else axis_phase(grid, centre, wire)
    if phase is not None and wire.side is not None:
        return first if phase ^ value ^ 1 == (wire.side < WEST) else None
    nearby = grid.neighbours(first)
    return first if last in nearby and next(line)[0] not in nearby else None
