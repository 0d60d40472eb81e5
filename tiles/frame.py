"""The shape that all tiles of a set share: their cells, their collar and their two wires."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from minesmith.gadgets.check.embedding import in_reading_order
from minesmith.gadgets.motions import plus
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.tiling import Cell, Grid
from minesmith.support.errors import InputError
from minesmith.support.limits import check_limit

MAX_TILE_SIDE = 200
MAX_COLLAR = 4
# From a tile's place, as (column, row), to its neighbour's on the east, south, west and north.
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))

# A wire's cells, each with the level of the wire that makes it a mine, or with None if it is a flag.
WireCells = Mapping[Cell, int | None]


class WirePeriod(NamedTuple):
    """One period of an endless straight wire, and the step to the next."""

    step: Cell
    cells: WireCells


@dataclass(frozen=True, repr=False)
class TileFrame:
    """A cutting of the grid into tiles, along the translations (width, 0) and (shear, height).

    A tile's *picture* is its cells and those within `collar` steps of them. `wires` holds the cells
    of the straight tile from west to east, then of that from north to south.
    """

    grid: Grid
    width: int
    height: int
    shear: int
    collar: int
    wires: tuple[WireCells, WireCells]

    def __post_init__(self) -> None:
        check_limit(max(self.width, self.height, abs(self.shear)), MAX_TILE_SIDE, "cells along a tile's side")
        if min(self.width, self.height) < 1 or not 1 <= self.collar <= MAX_COLLAR:
            raise InputError(f"a tile has at least one cell, and a collar of 1 to {MAX_COLLAR} steps")
        for x, y in map(self.origin, STEPS[:2]):
            if self.grid.parity((x, y)) != self.grid.parity((0, 0)):
                raise InputError(f"the translation {x},{y} does not keep the {self.grid.name} grid")

    def __hash__(self) -> int:
        return hash((self.grid, self.width, self.height, self.shear, self.collar))

    def __repr__(self) -> str:
        return f"<TileFrame {self.width}x{self.height} on {self.grid.name}>"

    @classmethod
    def of_periods(
        cls,
        grid: Grid,
        width: int,
        height: int,
        shear: int,
        collar: int,
        periods: Sequence[tuple[Cell, WireCells]],
    ) -> "TileFrame":
        """The frame whose wires repeat these periods, the first eastwards and the second southwards."""
        bare = cls(grid, width, height, shear, collar, ({}, {}))
        wires = []
        for axis, ((dx, dy), cells) in enumerate(periods):
            reach = max(width, height) + max(max(map(abs, cell)) for cell in cells)
            repeated = {
                (x + times * dx, y + times * dy): level
                for times in range(-reach, reach + 1)
                for (x, y), level in cells.items()
            }
            times = (width, height)[axis] // (dx, dy)[axis]
            if (times * dx, times * dy) != bare.origin(STEPS[axis]):
                raise InputError(f"a tile is not a whole number of the wire's periods, of step {dx},{dy}")
            wires.append({cell: repeated[cell] for cell in bare.cells if cell in repeated})
        return cls(grid, width, height, shear, collar, (wires[0], wires[1]))

    def origin(self, place: Cell) -> Cell:
        """How far the tile in a column and row is moved from the one at the origin."""
        column, row = place
        return column * self.width + row * self.shear, row * self.height

    def locate(self, cell: Cell) -> tuple[Cell, Cell]:
        """The column and row of the tile that holds a cell, and the same cell of the tile at the origin."""
        row, y = divmod(cell[1], self.height)
        x = cell[0] - row * self.shear
        column = (x - self.shear * y // self.height) // self.width
        return (column, row), (x - column * self.width, y)

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """The cells of the tile at the origin, in reading order."""
        lefts = ((self.shear * y // self.height, y) for y in range(self.height))
        return tuple((left + x, y) for left, y in lefts for x in range(self.width))

    @cached_property
    def picture(self) -> frozenset[Cell]:
        cells = frozenset(self.cells)
        for _ in range(self.collar):
            cells = cells.union(*map(self.grid.neighbours, cells))
        return cells

    @cached_property
    def bounds(self) -> Rectangle:
        """The rectangle round the picture."""
        return Rectangle.around(self.picture)

    @cached_property
    def inner(self) -> tuple[Cell, ...]:
        """The picture's cells whose neighbours all lie in it. No other cell has a known number."""
        return in_reading_order(c for c in self.picture if self.picture.issuperset(self.grid.neighbours(c)))

    @cached_property
    def collars(self) -> dict[Cell, list[Cell]]:
        """For the place of each other tile nearby, the cells of this tile that lie in that one's picture."""
        collars: dict[Cell, list[Cell]] = {}
        for cell in in_reading_order(self.picture.difference(self.cells)):
            (column, row), local = self.locate(cell)
            collars.setdefault((-column, -row), []).append(local)
        return collars

    def mouth(self, side: int) -> dict[Cell, int | None]:
        """The cells of a side's wire that lie in the tile's collar."""
        wire = self.wires[side % 2]
        return {cell: wire[cell] for cell in self.collars.get(STEPS[side], ()) if cell in wire}

    def beyond(self, side: int, tiles: int = 1) -> dict[Cell, int | None]:
        """The cells of so many straight tiles in line, beyond a side."""
        column, row = STEPS[side]
        offsets = [self.origin((column * far, row * far)) for far in range(1, tiles + 1)]
        return {
            plus(cell, offset): level for offset in offsets for cell, level in self.wires[side % 2].items()
        }

    def beyond_all(self, sides: Sequence[int], tiles: int = 1) -> dict[Cell, tuple[int, int | None]]:
        """`beyond` for each side: every cell with the index of its side, and its level."""
        return {
            cell: (port, level)
            for port, side in enumerate(sides)
            for cell, level in self.beyond(side, tiles).items()
        }

    def surroundings(self, sides: Sequence[int]) -> dict[Cell, tuple[int, int | None]]:
        """Those of the cells beyond all these sides that lie in the picture."""
        return {cell: claim for cell, claim in self.beyond_all(sides).items() if cell in self.picture}

    @cached_property
    def periods(self) -> tuple[WirePeriod, WirePeriod]:
        """The shortest period of each wire."""
        return self._period(0), self._period(1)

    def _period(self, axis: int) -> WirePeriod:
        wire, (x, y) = self.wires[axis], self.origin(STEPS[axis])
        longer = {**wire, **self.beyond(axis)}
        steps = ((x // n, y // n) for n in range(max(abs(x), y), 0, -1) if x % n == y % n == 0)
        step = next(
            step
            for step in steps
            if self.grid.parity(step) == self.grid.parity((0, 0))
            and all((plus(cell, step), level) in longer.items() for cell, level in wire.items())
        )
        later = {plus(cell, step) for cell in wire}
        return WirePeriod(step, {cell: level for cell, level in wire.items() if cell not in later})

    def place(self, cell: Cell) -> str:
        """A cell as files and messages write it: `X,Y`, from the picture's top left."""
        return "{},{}".format(*self.bounds.local(cell))
