"""A wire: one period of cells, repeated without end along a straight line."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, islice

from minesmith.gadgets.motions import Motion, holding, minus, plus
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle

# A wire's cells, each with the level of the wire that makes it a mine, or with None if it is a flag.
WireCells = Mapping[Cell, int | None]


@dataclass(frozen=True)
class Wire:
    """The first period of a wire, nearest cells first, and the step to the next.

    It lists only what differs from the background: its covered cells, its flags, and the background's flags
    that it opens.

    >>> wire = Wire((3, 0), {(1, 0): 1, (2, 0): 0})
    >>> wire.through(Rectangle(0, 0, 5, 1)).cells
    {(1, 0): 1, (2, 0): 0, (4, 0): 1, (5, 0): 0}
    """

    step: Cell
    cells: WireCells
    opened: frozenset[Cell] = frozenset()

    def __hash__(self) -> int:
        return hash((self.step, frozenset(self.cells)))

    def mapped(self, image: Motion) -> "Wire":
        """Its image under a symmetry of the grid."""
        first = next(iter(self.cells))
        step = minus(image(plus(first, self.step)), image(first))
        cells = {image(cell): level for cell, level in self.cells.items()}
        return Wire(step, cells, frozenset(map(image, self.opened)))

    def slid(self, offset: Cell) -> "Wire":
        dx, dy = offset
        cells = {(x + dx, y + dy): level for (x, y), level in self.cells.items()}
        return Wire(self.step, cells, frozenset((x + dx, y + dy) for x, y in self.opened))

    def later(self, periods: int) -> "Wire":
        """The same wire from a later period on, or from an earlier one."""
        return self.slid((periods * self.step[0], periods * self.step[1]))

    def negated(self, negate: int = 1) -> "Wire":
        """The wire with its levels exchanged, if `negate` is 1."""
        cells = {cell: level if level is None else level ^ negate for cell, level in self.cells.items()}
        return Wire(self.step, cells, self.opened)

    def through(self, area: Rectangle) -> "Wire":
        """Its periods up to the first that lies outside a rectangle, taken together as one."""
        periods = (self._periods_inside(cell, area) for cell in (*self.cells, *self.opened))
        return self.repeated(max(periods))

    def across(self, area: Rectangle) -> "Wire":
        """Enough periods, earlier ones too, to hold all that its line has in a rectangle, taken as one."""
        around = holding(area, [*self.cells, *self.opened])
        periods = max(around.width, around.height) // max(map(abs, self.step))
        return self.later(-periods).repeated(2 * periods + 1)

    def repeated(self, periods: int) -> "Wire":
        """So many periods, taken together as one."""
        if periods == 1:
            return self
        shifts = [(index * self.step[0], index * self.step[1]) for index in range(periods + 1)]
        cells = {(x + dx, y + dy): level for dx, dy in shifts[:-1] for (x, y), level in self.cells.items()}
        opened = frozenset(plus(cell, shift) for shift in shifts[:-1] for cell in self.opened)
        return Wire(shifts[-1], cells, opened)

    def beyond(self, area: Rectangle) -> "Wire":
        """The part of it that has left a rectangle."""
        wire = self._each_later(lambda cell: self._periods_inside(cell, area))
        dx, dy = self.step
        nearest_first = sorted(wire.cells, key=lambda cell: (cell[0] * dx + cell[1] * dy, cell))
        return Wire(self.step, {cell: wire.cells[cell] for cell in nearest_first}, wire.opened)

    def phase_to(self, other: "Wire") -> int | None:
        """0 if both are parts of one endless wire, 1 if they are so but for their levels, and else None."""
        own, others = self._at_origin, other._at_origin
        if own == others:
            return 0
        return 1 if own.negated() == others else None

    @cached_property
    def _at_origin(self) -> "Wire":
        """The period of its line that lies next to the origin, heading east or south."""
        axis = int(self.step[1] != 0)
        wire = self if self.step[axis] > 0 else replace(self, step=minus((0, 0), self.step))
        return wire._each_later(lambda cell: -(cell[axis] // wire.step[axis]))

    def _each_later(self, periods: Callable[[Cell], int]) -> "Wire":
        def later(cell: Cell) -> Cell:
            times = periods(cell)
            return cell[0] + times * self.step[0], cell[1] + times * self.step[1]

        cells = {later(cell): level for cell, level in self.cells.items()}
        return Wire(self.step, cells, frozenset(map(later, self.opened)))

    def _periods_inside(self, cell: Cell, area: Rectangle) -> int:
        (x, y), (dx, dy) = cell, self.step
        return next(periods for periods in count() if not area.holds(x + periods * dx, y + periods * dy))

    def line(self, first_period: int = 0) -> Iterator[tuple[Cell, int]]:
        """Its covered cells with their levels, without end."""
        dx, dy = self.step
        for periods in count(first_period):
            for (x, y), level in self.cells.items():
                if level is not None:
                    yield (x + periods * dx, y + periods * dy), level

    # The rest is for plain wire, whose period is two covered cells, each followed by the flags beside it.
    # Seen from the last cell that has been laid, which is then at level 1, it is a *head*.

    @property
    def cell(self) -> Cell:
        """Its first covered cell."""
        return next(iter(self.cells))

    @property
    def following(self) -> Cell:
        """Its second covered cell."""
        return next(islice(self.cells, len(self.cells) // 2, None))

    @property
    def behind(self) -> Cell:
        """The covered cell before the first."""
        return minus(self.following, self.step)

    @property
    def flags(self) -> tuple[Cell, ...]:
        """The flags beside its first covered cell."""
        return tuple(islice(self.cells, 1, len(self.cells) // 2))

    @property
    def facing(self) -> "Wire":
        """The same wire seen from its second covered cell, looking back."""
        return self._from_second(minus((0, 0), self.step), (0, 0))

    @property
    def earlier(self) -> "Wire":
        """The same wire seen from the covered cell before the first."""
        return next(self.later(-1).onwards())

    def onwards(self) -> Iterator["Wire"]:
        """The same wire seen from each later covered cell, which is then at level 1, without end."""
        wire = self
        while True:
            yield (wire := wire._from_second(self.step, self.step))

    def _from_second(self, step: Cell, shift: Cell) -> "Wire":
        items, half = list(self.cells.items()), len(self.cells) // 2
        moved = [(plus(cell, shift), level) for cell, level in items[:half]]
        return Wire(step, dict(items[half:] + moved)).negated()

    def ahead(self, length: int) -> list[Cell]:
        """The `length` covered cells after the first, with their flags."""
        return [cell for wire in islice(self.onwards(), length) for cell in (wire.cell, *wire.flags)]


def repeating(step: Cell, cells: WireCells, opened: Collection[Cell] = ()) -> Wire:
    """The wire that begins with these cells, which are one period of this step or more."""
    return Wire(
        step,
        {cell: level for cell, level in cells.items() if minus(cell, step) not in cells},
        frozenset(cell for cell in opened if minus(cell, step) not in opened),
    )
