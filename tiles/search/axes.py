"""The two directions that wires take, and the frames that two wires span."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count, product
from typing import NamedTuple

from minesmith.gadgets.motions import keeps, minus, plus, within
from minesmith.gadgets.search.sites import Setting
from minesmith.gadgets.standard import Box
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell, Grid
from minesmith.support.errors import InputError, LimitError
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.lemma import SOUND, Flaw, check_tile
from minesmith.tiles.search.topology import colour
from minesmith.tiles.tile import Tile, wire_tile

# A tile has room for about so many covered cells, with flags all round them, at the least.
_LEAST_CORE = 13


class WirePair(NamedTuple):
    """A wire that runs east and one that runs south, each cut where tiles meet, and the collar they need."""

    wires: tuple[Wire, Wire]
    collar: int


def times(factor: int, step: Cell) -> Cell:
    return factor * step[0], factor * step[1]


def nearest_first(grid: Grid, cells: Iterable[Cell], middle: Sequence[Cell]) -> list[Cell]:
    """Cells by their distance, as drawn, from the centroid of some others."""
    centroid = [sum(values) for values in zip(*map(grid.centre, middle), strict=True)]
    squares = [Fraction(scale**2).limit_denominator(10_000) for scale in grid.scale]
    weights = [int(square * squares[0].denominator * squares[1].denominator) for square in squares]

    def distance(cell: Cell) -> int:
        parts = zip(weights, grid.centre(cell), centroid, strict=True)
        return sum(weight * (len(middle) * at - centre) ** 2 for weight, at, centre in parts)

    return sorted(cells, key=lambda cell: (distance(cell), cell))


@dataclass(frozen=True, repr=False)
class Axes(Setting):
    """A setting whose wires run east along a row, and south: straight down, or a sixth turn from east.

    A cell's *place* is how far east and south it lies, measured along those two directions.
    """

    # The cell from which a box's units are counted.
    centre: Cell = (0, 0)

    @cached_property
    def steps(self) -> tuple[Cell, Cell]:
        """The shortest translation along each axis that keeps the setting, the polygons and the colours."""
        grid, (columns, rows) = self.rule.grid, self.rule.grid.faces.period
        east = next(step for n in count(1) if self._keeps(step := (n * columns, 0)))
        if grid.turns != 6:
            return east, next(step for n in count(1) if self._keeps(step := (0, n * rows)))
        across, _, down, _ = grid.doubled_turn
        for y in count(1):
            for x in range(-y * east[0], y * east[0] + 1):
                dx, dy = minus(grid.centre((x, y)), grid.centre((0, 0)))
                if dx * down == dy * across and self._keeps((x, y)):
                    return east, (x, y)
        raise AssertionError

    def _keeps(self, step: Cell) -> bool:
        return keeps(self.rule, self.background, step) and not colour(self.rule, step)

    def place(self, cell: Cell) -> Cell:
        shear, height = self.steps[1]
        return cell[0] - shear * cell[1] // height, cell[1]

    def cell(self, axis: int, along: int, across: int) -> Cell:
        """The cell so far along an axis and across it."""
        (east, south), (shear, height) = (across, along) if axis else (along, across), self.steps[1]
        return east + shear * south // height, south

    def unit(self, cell: Cell) -> Cell:
        return minus(self.place(cell), self.place(self.centre))

    def slid(self, cell: Cell, east: int, south: int) -> Cell:
        return self.cell(0, *plus(self.place(cell), (east, south)))

    def cells_in(self, box: Box) -> list[Cell]:
        souths = range(-box.north, box.south + 1)
        easts = range(-box.west, box.east + 1)
        return [self.slid(self.centre, east, south) for south in souths for east in easts]

    def _ends(self, axis: int, cells: Iterable[Cell]) -> tuple[int, int]:
        """The least and the greatest place of some cells along an axis."""
        places = [self.place(cell)[axis] for cell in cells]
        return min(places), max(places)

    def doubled_middle(self, axis: int, wire: Wire) -> int:
        """Twice the place along an axis at which a wire crosses it."""
        return sum(self._ends(axis, [*wire.cells, *wire.opened]))

    def doubled_crossing(self, frame: TileFrame) -> Cell:
        return self.doubled_middle(0, frame.periods[1]), self.doubled_middle(1, frame.periods[0])

    @cached_property
    def _least_room(self) -> set[Cell]:
        span = range(-_LEAST_CORE // 2, _LEAST_CORE // 2)
        core = nearest_first(self.rule.grid, product(span, span), [(0, 0)])[:_LEAST_CORE]
        return set(core).union(*map(self.rule.seen_by, core))

    def least_length(self, axis: int, collar: int) -> int:
        """About the shortest side that leaves a tile room for a gadget."""
        first, last = self._ends(axis, within(self.rule, self._least_room, collar))
        return last - first

    def side(self, pair: WirePair, axis: int, growth: int) -> Cell:
        """The step from a tile to the next, `growth` cells or more beyond the least."""
        wire, other = pair.wires[axis], pair.wires[1 - axis]
        crossed = within(self.rule, [*other.cells, *other.opened], pair.collar)
        first, last = self._ends(axis, crossed)
        length = max(self.least_length(axis, pair.collar), last - first + 1) + growth
        return times(-(-length // wire.step[axis]), wire.step)

    def area(self, pair: WirePair, growth: int) -> int:
        return self.side(pair, 0, growth)[0] * self.side(pair, 1, growth)[1]

    def frame(self, pair: WirePair, growth: int) -> TileFrame | None:
        """The frame with these sides and these wires through its middle, if there is such a frame."""
        width, _ = self.side(pair, 0, growth)
        shear, height = self.side(pair, 1, growth)
        wires = self._centred(pair.wires[0], 1, height), self._centred(pair.wires[1], 0, width)
        try:
            return TileFrame.of_periods(self.rule, width, height, shear, pair.collar, wires, self.background)
        except (InputError, LimitError):
            return None

    def _centred(self, wire: Wire, axis: int, length: int) -> Wire:
        """A wire moved along an axis, as near as may be to the middle of a length."""
        step = self.steps[axis]
        moves = (length - 1 - self.doubled_middle(axis, wire) + step[axis]) // (2 * step[axis])
        return wire.slid(times(moves, step))

    def cost(self, pair: WirePair) -> int:
        """How much two wires add to their smallest tiles: their lengths there, and their cells."""
        total = 0
        for axis, wire in enumerate(pair.wires):
            periods = -(-self.least_length(axis, pair.collar) // wire.step[axis])
            total += periods * (wire.step[axis] + len(wire.cells) + len(wire.opened))
        return total

    def tolerates(self, flaws: Iterable[Flaw]) -> bool:
        """Whether what has these flaws is sound, and has the properties."""
        return not any(flaw.lacks == SOUND or flaw.lacks in self.properties for flaw in flaws)

    def accepts(self, tile: Tile) -> bool:
        return self.tolerates(check_tile(tile, self.numbers))

    def holds_wires(self, frame: TileFrame, along: Sequence[int] = (0, 1)) -> bool:
        """Whether the lemma holds of a frame's straight tiles along some axes."""
        try:
            return all(self.accepts(wire_tile(frame, axis)) for axis in along)
        except (InputError, LimitError):
            return False
