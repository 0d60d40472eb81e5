"""Plain wire as a picture meets it: from any cell, in any direction that the grid allows."""

from collections.abc import Collection
from functools import cache, partial
from itertools import islice, product

from minesmith.gadgets.gadget import Port
from minesmith.gadgets.motions import minus, motion, plus
from minesmith.gadgets.plain_wire import Wire
from minesmith.gadgets.standard import EAST, WEST, has_standard, standard_for
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.tiling import Cell, Grid


def wires_from(grid: Grid, cell: Cell) -> list[Wire]:
    """Every plain wire that could start at a cell. A grid with no port standard has none."""
    if not has_standard(grid):
        return []
    corner = grid.aligned(cell)
    return [wire.mapped(partial(plus, corner)) for wire in _wires_from(grid, minus(cell, corner))]


@cache
def _wires_from(grid: Grid, cell: Cell) -> list[Wire]:
    east = standard_for(grid).axis_wires[EAST]
    wires = []
    for turns, mirror, wire in product(range(grid.turns), grid.mirrors, (east, next(east.beyond()))):
        if image := motion(grid, wire.cell, cell, turns, mirror):
            wires.append(wire.mapped(image))
    return list(dict.fromkeys(wires))


def wire_of(grid: Grid, port: Port, picture: Collection[Cell], frame: Rectangle) -> Wire | None:
    """The plain wire of which a port's onward cells are the first beyond the picture, if there is one."""
    listed = {cell for cell, _ in port.onward}
    for wire in wires_from(grid, port.cell):
        if port.side in (None, wire.side) and any(value is not None for _, value in port.onward):
            far = wire.within(frame.grown_by_steps(grid, 2 * len(listed) + 2))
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
