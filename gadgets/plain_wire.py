"""Plain wire: a straight line of covered cells, each the opposite of the last, with any flags beside it."""

from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import NamedTuple

from minesmith.gadgets.motions import minus, plus
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.tiling import Cell, Grid

# A cell of a wire, and the value of the wire's first cell that makes it a mine; None for a flag.
WireCell = tuple[Cell, int | None]
# The parity of a wire's first cell and the step to its second. Wires of one heading differ only by an offset.
Heading = tuple[int, Cell]


class Wire(NamedTuple):
    """An endless plain wire, seen from one of its covered cells and in one direction."""

    grid: Grid
    # The steps of one period towards the east, south, west and north.
    axes: tuple[Cell, ...]
    # The step of one period along this wire.
    step: Cell
    # Its first covered cell and the next, each with the flags that stand beside it.
    cell: Cell
    flags: tuple[Cell, ...]
    onward: Cell
    onward_flags: tuple[Cell, ...]

    @property
    def side(self) -> int | None:
        """The side that it runs towards. None on the third axis of the hex and tri grids."""
        return self.axes.index(self.step) if self.step in self.axes else None

    @property
    def heading(self) -> Heading:
        return self.grid.parity(self.cell), minus(self.onward, self.cell)

    @property
    def period(self) -> tuple[WireCell, ...]:
        """The cells of its first period."""
        first = (self.cell, 1), *((flag, None) for flag in self.flags)
        return *first, (self.onward, 0), *((flag, None) for flag in self.onward_flags)

    @property
    def behind(self) -> Cell:
        """The covered cell before the first."""
        return minus(self.onward, self.step)

    @property
    def facing(self) -> "Wire":
        """The same wire seen from its second cell, looking back."""
        back = minus((0, 0), self.step)
        return Wire(self.grid, self.axes, back, self.onward, self.onward_flags, self.cell, self.flags)

    def mapped(self, image: Callable[[Cell], Cell]) -> "Wire":
        """Its image under a symmetry of the grid."""
        cell, onward = image(self.cell), image(self.onward)
        flags, onward_flags = (tuple(sorted(map(image, some))) for some in (self.flags, self.onward_flags))
        step = minus(image(plus(self.cell, self.step)), cell)
        return Wire(self.grid, self.axes, step, cell, flags, onward, onward_flags)

    def beyond(self) -> Iterator["Wire"]:
        """The same wire seen from each later covered cell, without end."""
        grid, axes, step, cell, flags, onward, onward_flags = self
        while True:
            later = plus(cell, step), tuple(plus(flag, step) for flag in flags)
            (cell, flags), (onward, onward_flags) = (onward, onward_flags), later
            yield Wire(grid, axes, step, cell, flags, onward, onward_flags)

    def cells(self, first_period: int = 0) -> Iterator[WireCell]:
        """All its cells, without end."""
        (dx, dy), period = self.step, self.period
        for index in count(first_period):
            for (x, y), value in period:
                yield (x + index * dx, y + index * dy), value

    def line(self, first_period: int = 0) -> Iterator[tuple[Cell, int]]:
        """Its covered cells, without end."""
        return ((cell, value) for cell, value in self.cells(first_period) if value is not None)

    def ahead(self, length: int) -> dict[Cell, int | None]:
        """The `length` covered cells after the first, with their flags."""
        group = 1 + len(self.flags)
        return dict(islice(self.cells(), group, group * (1 + length)))

    def within(self, frame: Rectangle) -> Iterator[WireCell]:
        """Its cells up to the end of the period in which it leaves a rectangle."""
        for cell, value in self.cells():
            if value == 1 and not frame.holds(*cell):
                return
            yield cell, value
