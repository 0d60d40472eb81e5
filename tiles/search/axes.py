"""The two directions that wires take, and the frames that two wires span."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count, product
from typing import NamedTuple

from minesmith.gadgets.motions import keeps, minus, within
from minesmith.gadgets.search.sites import Setting
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell, Grid
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.search.topology import colour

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


@dataclass(frozen=True)
class Axes:
    """Wires run east along a row, and south: straight down, or a sixth turn from east if the grid has one.

    A cell's *place* is how far east and south it lies, measured along those two directions.
    """

    setting: Setting

    @property
    def grid(self) -> Grid:
        return self.setting.rule.grid

    @cached_property
    def steps(self) -> tuple[Cell, Cell]:
        """The shortest translation along each axis that keeps the setting, the polygons and the colours."""
        grid, (columns, rows) = self.grid, self.grid.faces.period
        east = next(step for n in count(1) if self.keeps(step := (n * columns, 0)))
        if grid.turns != 6:
            return east, next(step for n in count(1) if self.keeps(step := (0, n * rows)))
        a, _, c, _ = grid.doubled_turn
        for y in count(1):
            for x in range(-y * east[0], y * east[0] + 1):
                across, down = minus(grid.centre((x, y)), grid.centre((0, 0)))
                if across * c == down * a and self.keeps((x, y)):
                    return east, (x, y)
        raise AssertionError

    def keeps(self, step: Cell) -> bool:
        rule, _, background = self.setting
        return keeps(rule, background, step) and not colour(rule, step)

    def place(self, cell: Cell) -> Cell:
        shear, height = self.steps[1]
        return cell[0] - shear * cell[1] // height, cell[1]

    def cell(self, axis: int, along: int, across: int) -> Cell:
        """The cell so far along an axis and across it."""
        (east, south), (shear, height) = (across, along) if axis else (along, across), self.steps[1]
        return east + shear * south // height, south

    def _span(self, axis: int, cells: Iterable[Cell]) -> int:
        places = [self.place(cell)[axis] for cell in cells]
        return max(places) - min(places)

    @cached_property
    def _least_room(self) -> set[Cell]:
        span = range(-_LEAST_CORE // 2, _LEAST_CORE // 2)
        core = nearest_first(self.grid, product(span, span), [(0, 0)])[:_LEAST_CORE]
        return set(core).union(*map(self.setting.rule.seen_by, core))

    def least_length(self, axis: int, collar: int) -> int:
        """About the shortest side that leaves a tile room for a gadget."""
        return self._span(axis, within(self.setting.rule, self._least_room, collar))

    def frame(self, pair: WirePair, growth: int = 0) -> TileFrame:
        """The frame with these wires through its middle, `growth` cells or more beyond the least size."""
        rule, _, background = self.setting
        (width, _), (shear, height) = (self._side(pair, axis, growth) for axis in (0, 1))
        wires = self._centred(pair.wires[0], 1, height), self._centred(pair.wires[1], 0, width)
        return TileFrame.of_periods(rule, width, height, shear, pair.collar, wires, background)

    def area(self, pair: WirePair, growth: int) -> int:
        """The cells of `frame`."""
        return self._side(pair, 0, growth)[0] * self._side(pair, 1, growth)[1]

    def _side(self, pair: WirePair, axis: int, growth: int) -> Cell:
        crossed = within(self.setting.rule, _cells_of(pair.wires[1 - axis]), pair.collar)
        length = max(self.least_length(axis, pair.collar), self._span(axis, crossed) + 1) + growth
        return times(-(-length // pair.wires[axis].step[axis]), pair.wires[axis].step)

    def _centred(self, wire: Wire, axis: int, length: int) -> Wire:
        """A wire moved along an axis, as near as may be to the middle of a length."""
        places, step = [self.place(cell)[axis] for cell in _cells_of(wire)], self.steps[axis]
        return wire.slid(
            times((length - 1 - min(places) - max(places) + step[axis]) // (2 * step[axis]), step)
        )

    def doubled_crossing(self, wires: Sequence[Wire]) -> Cell:
        """Twice the place at which the middles of two wires cross."""
        east, south = ([self.place(cell)[axis] for cell in _cells_of(wires[1 - axis])] for axis in (0, 1))
        return min(east) + max(east), min(south) + max(south)


def _cells_of(wire: Wire) -> list[Cell]:
    return [*wire.cells, *wire.opened]
