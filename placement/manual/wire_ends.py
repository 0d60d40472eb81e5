"""Plain wire in any place and direction, seen from its growing end."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice, takewhile
from typing import NamedTuple

from minesmith.gadgets.wires import Wire, wires_from
from minesmith.grids.tiling import Cell, Grid

# A head's parity and the step to its next cell. Heads of one kind differ only by adding an offset.
Kind = tuple[int, Cell]
# On every grid these two cells have all the parities that there are.
ANCHORS = ((0, 0), (0, 1))


def plus(cell: Cell, offset: Cell) -> Cell:
    return cell[0] + offset[0], cell[1] + offset[1]


def minus(cell: Cell, origin: Cell) -> Cell:
    return cell[0] - origin[0], cell[1] - origin[1]


def halo(grid: Grid, cells: Iterable[Cell]) -> set[Cell]:
    """Some cells and their neighbours."""
    return {near for cell in cells for near in (cell, *grid.neighbours(cell))}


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


class Head(NamedTuple):
    """A wire's last covered cell so far, and the next, which has the opposite value."""

    cell: Cell
    onward: Cell

    @property
    def facing(self) -> "Head":
        """The head that meets this one from the other side."""
        return Head(self.onward, self.cell)


def head_of(wire: Wire) -> Head:
    return Head(*(cell for cell, _ in islice(wire.line(), 2)))


class Plain:
    """A grid's plain wire."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        # For each kind of head, its wire as it starts at an anchor.
        self._wires = {
            self.kind(head_of(wire)): wire for anchor in ANCHORS for wire in wires_from(grid, anchor)
        }
        self._joints: dict[Kind, list[Cell]] = {}

    def kind(self, head: Head) -> Kind:
        return self.grid.parity(head.cell), minus(head.onward, head.cell)

    def side(self, head: Head) -> int | None:
        """The side that a wire runs towards, unless that is off the lattice's axes."""
        return self._wires[self.kind(head)].side

    def beyond(self, head: Head) -> Iterator[Head]:
        """The heads that follow as the wire runs straight on, without end."""
        step = self._wires[self.kind(head)].step
        while True:
            head = Head(head.onward, plus(head.cell, step))
            yield head

    def flags(self, head: Head) -> list[Cell]:
        """The flags that go with a head's cell."""
        (anchor, _), *rest = self._wires[self.kind(head)].period
        flags = takewhile(lambda item: item[1] is None, rest)
        return [plus(head.cell, minus(flag, anchor)) for flag, _ in flags]

    def run(self, head: Head, length: int) -> dict[Cell, int | None]:
        """The next `length` covered cells, with 1 where opposite to the head's, and their flags with None."""
        cells: dict[Cell, int | None] = {}
        for index, later in enumerate(islice(self.beyond(head), length), 1):
            cells |= {later.cell: index & 1, **dict.fromkeys(self.flags(later))}
        return cells

    def joint(self, head: Head) -> set[Cell]:
        """The cells that touch the wire both behind and ahead of a head."""
        kind = self.kind(head)
        if kind not in self._joints:
            ahead, behind = (halo(self.grid, self.run(end, 3)) for end in (head, head.facing))
            self._joints[kind] = [minus(cell, head.cell) for cell in ahead & behind]
        return {plus(head.cell, offset) for offset in self._joints[kind]}


@cache
def plain_wire(grid: Grid) -> Plain:
    return Plain(grid)
