"""The shape that all tiles of a set share: their cells, their collar and their two wires."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from math import gcd

from minesmith.gadgets.gadget import Gadget, wired_port
from minesmith.gadgets.motions import keeps, minus, plus, within
from minesmith.gadgets.standard import SIDES, STEPS, WEST
from minesmith.gadgets.wire import Wire, WireCells, repeating
from minesmith.grids.background import EMPTY, Background
from minesmith.grids.grid import Cell, Grid, in_reading_order
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, Rule
from minesmith.support.errors import InputError
from minesmith.support.limits import check_limit

MAX_TILE_SIDE = 200
MAX_COLLAR = 4


@dataclass(frozen=True, repr=False)
class TileFrame:
    """A cutting of the grid into tiles, along the translations (width, 0) and (shear, height).

    A tile's *picture* is its cells and those within `collar` steps of them, where a step leads to a cell that
    the rule reads or is read by. `wires` holds the covered cells and flags of the straight tile from west to
    east, then of that from north to south. Their other cells are open, whatever the background has there.
    """

    rule: Rule
    width: int
    height: int
    shear: int
    collar: int
    wires: tuple[WireCells, WireCells]
    background: Background = EMPTY

    def __post_init__(self) -> None:
        check_limit(max(self.width, self.height, abs(self.shear)), MAX_TILE_SIDE, "cells along a tile's side")
        if min(self.width, self.height) < 1 or not 1 <= self.collar <= MAX_COLLAR:
            raise InputError(f"a tile has at least one cell, and a collar of 1 to {MAX_COLLAR} steps")
        for x, y in map(self.origin, STEPS[:2]):
            kept = {
                f"{self.grid.name} grid": self.grid.parity((x, y)) == self.grid.parity((0, 0)),
                f"rule {self.rule.name}": self.rule.keeps((x, y)),
                "background": self.background.keeps((x, y)),
            }
            for what in (what for what, is_kept in kept.items() if not is_kept):
                raise InputError(f"the translation {x},{y} does not keep the {what}")

    def __hash__(self) -> int:
        return hash((self.rule, self.width, self.height, self.shear, self.collar))

    def __repr__(self) -> str:
        return f"<TileFrame {self.width}x{self.height} on {self.grid.name}>"

    @property
    def grid(self) -> Grid:
        return self.rule.grid

    @classmethod
    def of_periods(
        cls,
        rule: Rule,
        width: int,
        height: int,
        shear: int,
        collar: int,
        periods: Sequence[Wire],
        background: Background = EMPTY,
    ) -> "TileFrame":
        """The frame with these wires in its background, the first eastwards and the second southwards."""
        bare = cls(rule, width, height, shear, collar, ({}, {}), background)
        west_east, north_south = (bare._straight(axis, wire) for axis, wire in enumerate(periods))
        return replace(bare, wires=(west_east, north_south))

    def _straight(self, axis: int, wire: Wire) -> WireCells:
        (dx, dy), times = wire.step, (self.width, self.height)[axis] // wire.step[axis]
        if (times * dx, times * dy) != self.origin(STEPS[axis]):
            raise InputError(f"a tile is not a whole number of the wire's periods, of step {dx},{dy}")
        line = wire.across(Rectangle.around(self.cells))
        closed = {**dict.fromkeys(self.blank_flags - line.opened), **line.cells}
        return {cell: closed[cell] for cell in self.cells if cell in closed}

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
    def blank_flags(self) -> frozenset[Cell]:
        """The background's flags among those cells."""
        return frozenset(filter(self.background.is_mine, self.cells))

    @cached_property
    def picture(self) -> frozenset[Cell]:
        return frozenset(within(self.rule, self.cells, self.collar))

    @cached_property
    def outer(self) -> list[Cell]:
        """The picture's cells that belong to other tiles."""
        return in_reading_order(self.picture.difference(self.cells))

    @cached_property
    def bounds(self) -> Rectangle:
        """The rectangle round the picture."""
        return Rectangle.around(self.picture)

    @cached_property
    def inner(self) -> list[Cell]:
        """The picture's cells that see only cells of the picture. No other cell has a known clue."""
        return in_reading_order(c for c in self.picture if self.picture.issuperset(self.rule.sees(c)))

    @cached_property
    def _twins(self) -> dict[Cell, tuple[Cell, Cell]]:
        return {cell: self.locate(cell) for cell in self.outer}

    @cached_property
    def collars(self) -> dict[Cell, list[Cell]]:
        """For the place of each other tile nearby, the cells of this tile that lie in that one's picture."""
        collars: dict[Cell, list[Cell]] = {}
        for (column, row), twin in self._twins.values():
            collars.setdefault((-column, -row), []).append(twin)
        return collars

    def mouth(self, side: int) -> dict[Cell, int | None]:
        """The covered cells and flags that a port on this side has in the tile's collar."""
        wire = self.wires[side % 2]
        return {cell: wire[cell] for cell in self.collars.get(STEPS[side], ()) if cell in wire}

    def beyond(self, side: int, tiles: int = 1) -> dict[Cell, int | None]:
        """The covered cells and flags of so many straight tiles in line, beyond a side."""
        column, row = STEPS[side]
        offsets = [self.origin((column * far, row * far)) for far in range(1, tiles + 1)]
        return {
            plus(cell, offset): level for offset in offsets for cell, level in self.wires[side % 2].items()
        }

    def surroundings(self, sides: Sequence[int]) -> dict[Cell, tuple[int, int | None]]:
        """The covered cells and flags of the picture round a tile with these ports.

        Each has the index of its port and its level. A flag has the level None, and in the background port 0.
        """
        ports = {STEPS[side]: (port, self.wires[side % 2]) for port, side in enumerate(sides)}
        blank, found = (0, dict.fromkeys(self.blank_flags)), {}
        for cell, (place, twin) in self._twins.items():
            port, closed = ports.get(place, blank)
            if twin in closed:
                found[cell] = port, closed[twin]
        return found

    def collar_cells(self, sides: Sequence[int], place: Cell) -> WireCells:
        """The covered cells and flags that the tile at a place nearby takes one with these ports to have."""
        if place in STEPS and STEPS.index(place) in sides:
            return self.mouth(STEPS.index(place))
        return dict.fromkeys(self.blank_flags.intersection(self.collars[place]))

    def shared_clues(self, sides: Sequence[int]) -> dict[Cell, int]:
        """The clue of each open cell that has one in the picture of another tile too.

        Such a cell sees only background and one wire. It shows the least clue that fits both levels.
        """
        return _shared_clues(self, frozenset(sides))

    @cached_property
    def periods(self) -> tuple[Wire, Wire]:
        """Each wire, from its first period in the tile on, which is as short as can be."""
        return self._period(0), self._period(1)

    def _period(self, axis: int) -> Wire:
        straight = self.wires[axis]
        own = {c: level for c, level in straight.items() if level is not None or c not in self.blank_flags}
        whole = Wire(self.origin(STEPS[axis]), own, self.blank_flags.difference(straight))
        x, y = whole.step
        is_kept = partial(keeps, self.rule, self.background)
        steps = ((x // n, y // n) for n in range(gcd(x, y), 0, -1) if x % n == y % n == 0)
        step = next(step for step in steps if is_kept(step) and whole.slid(step).phase_to(whole) == 0)
        return repeating(step, own, whole.opened)

    def leaving(self, side: int) -> Wire:
        """The wire that starts just beyond a side."""
        wire = self.periods[side % 2]
        if side < WEST:
            return wire.slid(self.origin(STEPS[side]))
        before = wire.later(-1)
        return Wire(minus((0, 0), wire.step), dict(reversed([*before.cells.items()])), before.opened)

    def outline(self, name: str, sides: Sequence[int], peeks: Sequence[Cell]) -> Gadget:
        """A tile without its cells. Each port is at a cell of level 1: in the collar, or else beyond."""
        ports = []
        for letter, side in zip("gzab" if peeks else "abcd", sides, strict=False):
            mouth = self.mouth(side)
            wire = self.leaving(side)
            if 1 not in wire.cells.values():
                raise InputError(f"the {SIDES[side]} wire needs a cell that is a mine at level 1")
            if set(mouth.values()) <= {None}:
                raise InputError("a tile needs a covered cell of each of its wires in its collar")
            ones = [cell for cell, level in mouth.items() if level == 1]
            port = wired_port(letter, wire, side)
            ports.append(port._replace(cell=ones[-1 if side < WEST else 0]) if ones else port)
        return Gadget(
            name, self.grid, ports=(*ports,), peeks=(*peeks,), rule=self.rule, background=self.background
        )


@lru_cache(maxsize=64)
def _shared_clues(frame: TileFrame, sides: frozenset[int]) -> dict[Cell, int]:
    closed = {cell: level for cell, (_, level) in frame.surroundings([*sides]).items()}
    for place in frame.collars:
        closed |= frame.collar_cells([*sides], place)
    low, high = ({cell for cell, level in closed.items() if level in (None, value)} for value in (0, 1))
    outer = set(frame.outer).intersection(frame.inner)
    twins = {frame.locate(cell)[1] for cell in outer}
    shared = in_reading_order((outer | twins).difference(closed))
    return {
        cell: min(frame.rule.shows(cell, low) & frame.rule.shows(cell, high), default=BLANK)
        for cell in shared
    }
