"""The catalogue's plain wire as a picture meets it: from any cell, in any direction that the grid allows."""

from collections.abc import Collection
from functools import cache
from itertools import islice, product

from minesmith.gadgets.gadget import Port
from minesmith.gadgets.motions import minus, motion
from minesmith.gadgets.standard import WEST, has_standard, standard_for
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.rectangle import Rectangle


def wires_from(grid: Grid, cell: Cell) -> list[Wire]:
    """Every plain wire that could start at a cell, at level 1. A grid with no port standard has none."""
    if not has_standard(grid):
        return []
    corner = grid.aligned(cell)
    return [wire.slid(corner) for wire in _wires_from(grid, minus(cell, corner))]


@cache
def _wires_from(grid: Grid, cell: Cell) -> list[Wire]:
    east = standard_for(grid).east
    wires = []
    for turns, mirror, wire in product(range(grid.turns), grid.mirrors, (east, next(east.onwards()))):
        if image := motion(grid, wire.cell, cell, turns, mirror):
            wires.append(wire.mapped(image))
    return list(dict.fromkeys(wires))


def is_plain(grid: Grid, port: Port) -> bool:
    """Whether plain wire runs from a port's cell, towards the port's side if it names one."""
    wire = port.wire
    return (
        wire is not None and wire in wires_from(grid, port.cell) and port.side in (None, side_of(grid, wire))
    )


def leaving_picture(grid: Grid, port: Port, bounds: Rectangle) -> Port:
    """A port as a file gives it: with plain wire from its cell on, or else the wire beyond the picture."""
    assert port.wire is not None
    outside = port.wire.beyond(bounds)
    plain = (wire for wire in wires_from(grid, port.cell) if wire.step == outside.step)
    return port._replace(wire=next((wire for wire in plain if wire.beyond(bounds) == outside), outside))


def side_of(grid: Grid, wire: Wire) -> int | None:
    """The side that a plain wire runs towards. None on the third axis of the hex and tri grids."""
    steps = standard_for(grid).side_steps
    return steps.index(wire.step) if wire.step in steps else None


def axis_phase(grid: Grid, centre: Cell, wire: Wire) -> int | None:
    """0 if a wire starts at an even cell of the axis from a centre, 1 at an odd one, None if off the axis."""
    side = side_of(grid, wire)
    if side is None or grid.moved(centre, centre, (0, 0)) is None:
        return None
    axis = standard_for(grid).wires[side % 2]
    (dx, dy), kinds = axis.step, []
    for cell, _ in islice(wire.line(), 2):
        x, y = grid.moved(cell, centre, (0, 0)) or cell
        for kind, (px, py) in enumerate((axis.cell, axis.following)):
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
    side, phase = side_of(grid, wire), None if centre is None else axis_phase(grid, centre, wire)
    if phase is not None and side is not None:
        return first if phase ^ value ^ 1 == (side < WEST) else None
    nearby = grid.neighbours(first)
    return first if last in nearby and next(line)[0] not in nearby else None
