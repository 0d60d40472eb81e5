"""A wire that is not the catalogue's, known only by the onward cells of its port."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from minesmith.gadgets.gadget import Port
from minesmith.gadgets.motions import minus, plus
from minesmith.gadgets.plain_wire import WireCell
from minesmith.gadgets.standard import WEST
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.tiling import Cell, Grid

# How many columns or rows from its port a wire may be listed. The checker fills the field out to there.
_FARTHEST = 1000


class RepeatedWire(NamedTuple):
    """The first period of a wire beyond a picture, and the step to the next."""

    step: Cell
    period: tuple[WireCell, ...]

    def cells(self, periods: int) -> list[WireCell]:
        """The cells of its first periods."""
        shifts = ((times * self.step[0], times * self.step[1]) for times in range(periods))
        return [(plus(cell, shift), value) for shift in shifts for cell, value in self.period]

    def within(self, area: Rectangle) -> Iterator[WireCell]:
        """Its cells up to the first period that lies outside a rectangle."""
        for times in count():
            shift = times * self.step[0], times * self.step[1]
            period = [(plus(cell, shift), value) for cell, value in self.period]
            if not any(area.holds(*cell) for cell, _ in period):
                return
            yield from period


def repeated_wire(grid: Grid, port: Port) -> RepeatedWire | None:
    """The wire of which a port lists two periods or more, running towards its side, if there is one."""
    listed = dict(port.onward)
    if port.side is None or all(value is None for value in listed.values()):
        return None
    if any(max(map(abs, minus(cell, port.cell))) > _FARTHEST for cell in listed):
        return None
    first, axis = port.onward[0][0], port.side % 2
    for step in sorted((minus(cell, first) for cell in listed), key=lambda step: abs(step[0]) + abs(step[1])):
        leads_out = step[axis] * (1 if port.side < WEST else -1) > 0
        if leads_out and grid.parity(step) == grid.parity((0, 0)):
            wire = RepeatedWire(
                step, tuple(item for item in port.onward if minus(item[0], step) not in listed)
            )
            repeats = all(listed.get(minus(cell, step), value) == value for cell, value in listed.items())
            if repeats and listed.items() >= set(wire.cells(2)):
                return wire
    return None
