"""A tile, its kind, and a set of tiles."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.embedding import in_reading_order
from minesmith.gadgets.standard import EAST, NORTH, SIDES, SOUTH, WEST
from minesmith.grids.tiling import Cell, Grid
from minesmith.support.errors import InputError
from minesmith.tiles.frame import TileFrame

MAX_CASES = 256
_EQUAL = ((0, 0), (1, 1))
# Each kind's rows. The last port of `and` and `adder` is the result, and the first of `peek` is its guard.
KINDS: dict[str, tuple[Row, ...]] = {
    "wire": _EQUAL,
    "curve": _EQUAL,
    "inverter": ((0, 1), (1, 0)),
    "splitter": ((0, 0, 0), (1, 1, 1)),
    "terminal": ((0,), (1,)),
    "constant": ((1,),),
    "junction": ((0, 0, 1), (0, 1, 0), (1, 0, 0)),
    "and": ((0, 0, 0), (0, 1, 0), (1, 0, 0), (1, 1, 1)),
    "adder": ((0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)),
    "crossover": ((0, 0, 0, 0), (0, 0, 1, 1), (1, 1, 0, 0), (1, 1, 1, 1)),
    "peek": ((0, 0), (0, 1), (1, 0), (1, 1)),
}
AXES = ((WEST, EAST), (NORTH, SOUTH))
CORNERS = ((NORTH, EAST), (NORTH, WEST), (EAST, SOUTH), (WEST, SOUTH))


class Case(NamedTuple):
    """One layout of a tile: the levels of its ports, and those of its covered cells that hold mines."""

    row: Row
    mines: frozenset[Cell]


def side_letters(sides: Iterable[int]) -> str:
    """
    >>> side_letters((WEST, EAST, SOUTH))
    'wes'
    """
    return "".join(SIDES[side][0] for side in sides)


def kind_of(sides: Sequence[int], rows: Collection[Row], peek: bool = False) -> str | None:
    """The kind of a tile with these ports, in this order, and these rows. None if it is of no kind."""
    straight = len(sides) > 1 and sides[0] % 2 == sides[1] % 2
    suits = {"wire": straight, "curve": not straight, "crossover": straight}
    for kind, wanted in KINDS.items():
        if set(rows) == set(wanted) and suits.get(kind, True) and peek == (kind == "peek"):
            return kind
    return None


def role_of(sides: Sequence[int], rows: Iterable[Row], peek: bool = False) -> tuple[object, ...]:
    """A relation by the sides of its ports, whatever their order, and a peek's two sides."""
    return frozenset(frozenset(zip(sides, row, strict=True)) for row in rows), tuple(
        sides[:2]
    ) if peek else ()


@dataclass(frozen=True, repr=False)
class Tile:
    """A tile's flags, its covered cells and the layouts that it should have. Its other cells are open."""

    name: str
    frame: TileFrame
    # The sides that carry a wire, in the order of the ports.
    sides: tuple[int, ...]
    flags: frozenset[Cell]
    covered: tuple[Cell, ...]
    cases: tuple[Case, ...]
    # A peek's two telling cells: the one that is safe when its first port is 0, then 1.
    peeks: tuple[Cell, ...] = ()

    def __repr__(self) -> str:
        return f"<Tile {self.name} on {self.frame.grid.name}>"

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        """Its relation: the levels of the ports that have a case."""
        return tuple(sorted({case.row for case in self.cases}))

    @property
    def kind(self) -> str | None:
        return kind_of(self.sides, self.rows, bool(self.peeks))

    @property
    def ports(self) -> tuple[str, ...]:
        """The names of its ports in pictures and messages."""
        return tuple("gzab" if self.peeks else "abcd")[: len(self.sides)]

    @cached_property
    def role(self) -> tuple[object, ...]:
        """What it does, whatever the order of its ports. Tiles of one role can stand in for each other."""
        return role_of(self.sides, self.rows, bool(self.peeks))

    @cached_property
    def surroundings(self) -> dict[Cell, tuple[int, int | None]]:
        return self.frame.surroundings(self.sides)

    def layout(self, case: Case) -> frozenset[Cell]:
        """All the mines of its picture in a case."""
        return self._with_wires(case, self.surroundings)

    def continued(self, tiles: int) -> tuple[list[Cell], list[frozenset[Cell]]]:
        """With so many straight tiles beyond each port: all covered cells, and all mines of each case."""
        wires = self.frame.beyond_all(self.sides, tiles)
        covered = [*self.covered, *(cell for cell, (_, level) in wires.items() if level is not None)]
        return covered, [self._with_wires(case, wires) for case in self.cases]

    def _with_wires(self, case: Case, wires: Mapping[Cell, tuple[int, int | None]]) -> frozenset[Cell]:
        beyond = (cell for cell, (port, level) in wires.items() if level in (None, case.row[port]))
        return self.flags.union(case.mines, beyond)

    @cached_property
    def picture_numbers(self) -> dict[Cell, int]:
        """The numbers of the open cells whose neighbours all lie in its picture."""
        mines, closed = self.layout(self.cases[0]), {*self.flags, *self.covered, *self.surroundings}
        neighbours = self.frame.grid.neighbours
        return {c: len(mines.intersection(neighbours(c))) for c in self.frame.inner if c not in closed}

    @cached_property
    def numbers(self) -> dict[Cell, int]:
        """The numbers of its own open cells."""
        return {cell: self.picture_numbers[cell] for cell in self.frame.cells if cell in self.picture_numbers}


def make_tile(
    frame: TileFrame,
    sides: Sequence[int],
    layouts: Iterable[Collection[Cell]],
    covered: Collection[Cell] = (),
    peeks: Sequence[Cell] = (),
    name: str | None = None,
) -> Tile:
    """The tile whose cases have these mines. Mines outside it are ignored, and nothing is proved yet.

    The levels of the ports are read from the collar. A cell is covered if it changes, belongs to a
    wire's mouth or is among `covered`. The ports are reordered if only that gives the tile a kind.
    """
    own = frozenset(frame.cells)
    mines = [own.intersection(layout) for layout in layouts]
    mouths = [
        {cell: level for cell, level in frame.mouth(side).items() if level is not None} for side in sides
    ]
    if not mines or not all(mouths):
        raise InputError("a tile needs a layout, and a covered cell of each of its wires in its collar")
    always = frozenset.intersection(*mines)
    hidden = (frozenset.union(*mines) - always).union(own.intersection(covered), *mouths)
    rows = [tuple(_level(mouth, layout) for mouth in mouths) for layout in mines]
    order = _port_order(sides, rows, bool(peeks))
    sides, rows = [sides[port] for port in order], [tuple(row[port] for port in order) for row in rows]
    cases = {Case(row, layout & hidden) for row, layout in zip(rows, mines, strict=True)}
    return Tile(
        name or f"{kind_of(sides, rows, bool(peeks)) or 'tile'}-{side_letters(sides)}",
        frame,
        tuple(sides),
        always - hidden,
        in_reading_order(hidden),
        tuple(sorted(cases, key=lambda case: (case.row, sorted(case.mines)))),
        tuple(peeks),
    )


def _level(mouth: Mapping[Cell, int], mines: Collection[Cell]) -> int:
    cell, level = next(iter(mouth.items()))
    return level if cell in mines else 1 - level


def _port_order(sides: Sequence[int], rows: Sequence[Row], peek: bool) -> Sequence[int]:
    """The first order of the ports in which they are those of a kind, or else the given order."""
    given = range(len(sides))
    for order in () if peek else permutations(given):
        if kind_of([sides[port] for port in order], [tuple(row[port] for port in order) for row in rows]):
            return order
    return given


def wire_tile(frame: TileFrame, axis: int) -> Tile:
    """The straight tile from west to east (axis 0) or from north to south (axis 1)."""
    wire = frame.wires[axis]
    layouts = [[cell for cell, level in wire.items() if level in (None, value)] for value in (0, 1)]
    return make_tile(frame, AXES[axis], layouts)


@dataclass(frozen=True, repr=False)
class TileSet:
    """Tiles of one frame. `tile_set["curve-ne"]` is one of them."""

    frame: TileFrame
    tiles: tuple[Tile, ...]

    def __post_init__(self) -> None:
        if len({tile.name for tile in self.tiles}) < len(self.tiles):
            raise InputError("two tiles have one name")
        if any(tile.frame != self.frame for tile in self.tiles):
            raise InputError("the tiles of a set must have one frame")

    def __repr__(self) -> str:
        return f"<TileSet of {len(self.tiles)} tiles on {self.grid.name}>"

    def __getitem__(self, name: str) -> Tile:
        return {tile.name: tile for tile in self.tiles}[name]

    @property
    def grid(self) -> Grid:
        return self.frame.grid

    def missing(self) -> list[str]:
        """What it lacks to be universal: both wires, all curves and one of each kind that logic needs."""
        kinds = {tile.kind for tile in self.tiles}
        placed = {(tile.kind, frozenset(tile.sides)) for tile in self.tiles}
        needed = [("wire", sides) for sides in AXES] + [("curve", sides) for sides in CORNERS]
        lacking = [
            f"{kind}-{side_letters(sides)}"
            for kind, sides in needed
            if (kind, frozenset(sides)) not in placed
        ]
        lacking += [kind for kind in ("inverter", "splitter", "terminal", "constant") if kind not in kinds]
        return lacking if kinds & {"junction", "and"} else [*lacking, "junction"]
