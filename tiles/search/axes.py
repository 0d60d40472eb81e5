"""The two directions that a grid's wires take, and the frames that two wires span."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count, product
from typing import NamedTuple

from minesmith.gadgets.motions import minus, plus
from minesmith.gadgets.wire import Wire
from minesmith.grids.rule import plain_rule
from minesmith.grids.tiling import Cell, Grid
from minesmith.tiles.frame import TileFrame, WireCells
from minesmith.tiles.search.topology import colour

# A tile has room for about so many covered cells, with flags all round them, at the least.
_LEAST_CORE = 13


class Strand(NamedTuple):
    """One period of a wire, cut where tiles meet, and the collar that the composition lemma needs for it."""

    step: Cell
    cells: WireCells
    collar: int


def times(factor: int, step: Cell) -> Cell:
    return factor * step[0], factor * step[1]


def within(grid: Grid, cells: Iterable[Cell], steps: int = 1) -> set[Cell]:
    """These cells, and those so many steps from them or fewer."""
    reached = set(cells)
    for _ in range(steps):
        reached = reached.union(*map(grid.neighbours, reached))
    return reached


def nearest_first(grid: Grid, cells: Iterable[Cell], middle: Sequence[Cell]) -> list[Cell]:
    """Cells by their distance, as drawn, from the centroid of some others."""
    centroid = [sum(values) for values in zip(*map(grid.centre, middle), strict=True)]
    squares = [Fraction(scale**2).limit_denominator(10_000) for scale in grid.scale]
    weights = [square * squares[0].denominator * squares[1].denominator for square in squares]

    def distance(cell: Cell) -> int:
        parts = zip(weights, grid.centre(cell), centroid, strict=True)
        return sum(int(weight) * (len(middle) * at - centre) ** 2 for weight, at, centre in parts)

    return sorted(cells, key=lambda cell: (distance(cell), cell))


@dataclass(frozen=True)
class Axes:
    """Wires run east along a row, and south: straight down, or a sixth turn from east if the grid has one.

    A cell's *place* is how far east and south it lies, measured along those two directions.
    """

    grid: Grid

    @cached_property
    def steps(self) -> tuple[Cell, Cell]:
        """The shortest translation along each axis that keeps the grid, its polygons and its colours."""
        grid, (columns, rows) = self.grid, self.grid.faces.period
        east = next(step for n in count(1) if self._keeps_grid(step := (n * columns, 0)))
        if grid.turns != 6:
            return east, next(step for n in count(1) if self._keeps_grid(step := (0, n * rows)))
        a, _, c, _ = grid.doubled_turn
        for y in count(1):
            for x in range(-y * east[0], y * east[0] + 1):
                across, down = minus(grid.centre((x, y)), grid.centre((0, 0)))
                if across * c == down * a and self._keeps_grid((x, y)):
                    return east, (x, y)
        raise AssertionError

    def _keeps_grid(self, step: Cell) -> bool:
        return self.grid.parity(step) == self.grid.parity((0, 0)) and not colour(self.grid, step)

    def place(self, cell: Cell) -> Cell:
        shear, height = self.steps[1]
        return cell[0] - shear * cell[1] // height, cell[1]

    def cell(self, axis: int, along: int, across: int) -> Cell:
        """The cell so far along an axis and across it."""
        (east, south), (shear, height) = (across, along) if axis else (along, across), self.steps[1]
        return east + shear * south // height, south

    def least_length(self, axis: int, collar: int) -> int:
        """About the shortest side that leaves a tile room for a gadget."""
        span = range(-_LEAST_CORE // 2, _LEAST_CORE // 2)
        nearby = nearest_first(self.grid, product(span, span), [(0, 0)])
        places = [self.place(cell)[axis] for cell in within(self.grid, nearby[:_LEAST_CORE], 1 + collar)]
        return max(places) - min(places)

    def frame(self, strands: Sequence[Strand], growth: int = 0) -> TileFrame:
        """The frame with these wires through its middle, `growth` cells or more beyond the least size."""
        collar = max(strand.collar for strand in strands)
        (width, _), (shear, height) = (
            times(-(-(self.least_length(axis, collar) + growth) // strand.step[axis]), strand.step)
            for axis, strand in enumerate(strands)
        )
        periods = [
            Wire(strand.step, self._centred(strand.cells, 1 - axis, (height, width)[axis]))
            for axis, strand in enumerate(strands)
        ]
        return TileFrame.of_periods(plain_rule(self.grid), width, height, shear, collar, periods)

    def _centred(self, cells: WireCells, axis: int, length: int) -> WireCells:
        """A wire moved along an axis, as near as may be to the middle of a length."""
        places, step = [self.place(cell)[axis] for cell in cells], self.steps[axis]
        offset = times((length - 1 - min(places) - max(places) + step[axis]) // (2 * step[axis]), step)
        return {plus(cell, offset): level for cell, level in cells.items()}
