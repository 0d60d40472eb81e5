"""A tile, which is a gadget that fits a frame; its kind; and a set of tiles."""

import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.constraints import SECONDS
from minesmith.gadgets.check.embedding import Embedding, in_reading_order
from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.from_rows import framed, wired_port
from minesmith.gadgets.gadget import Case as Case
from minesmith.gadgets.gadget import Gadget, Port
from minesmith.gadgets.solved import SolvedGadget, from_patterns, solved
from minesmith.gadgets.standard import EAST, NORTH, SIDES, SOUTH, WEST
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.rule import Rule
from minesmith.support.errors import InputError
from minesmith.support.limits import check_limit
from minesmith.tiles.frame import TileFrame

# For one row.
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
    """A gadget whose picture covers a frame's, and whose ports lie on the frame's wires.

    `flags`, `covered` and `numbers` are the gadget's on the tile's own cells. `check_tile` tests the fit.
    """

    frame: TileFrame
    gadget: Gadget

    def __hash__(self) -> int:
        return hash(self.gadget.name)

    def __repr__(self) -> str:
        return f"<Tile {self.name} on {self.frame.grid.name}>"

    @property
    def name(self) -> str:
        return self.gadget.name

    def renamed(self, name: str) -> "Tile":
        return Tile(self.frame, replace(self.gadget, name=name))

    @cached_property
    def sides(self) -> tuple[int, ...]:
        """The sides that carry a wire, in the order of the ports."""
        return tuple(port.side for port in self.gadget.ports if port.side is not None)

    @property
    def ports(self) -> tuple[str, ...]:
        """The names of its ports in pictures and messages."""
        return tuple(port.name for port in self.gadget.ports)

    @property
    def rows(self) -> tuple[Row, ...]:
        """Its relation, on the levels of its ports."""
        return self.gadget.relation.rows if self.gadget.relation else ()

    @property
    def peeks(self) -> tuple[Cell, ...]:
        """A peek's two telling cells: the one that is safe when its first port is 0, then 1."""
        return self.gadget.peeks

    @cached_property
    def kind(self) -> str | None:
        return kind_of(self.sides, self.rows, bool(self.peeks))

    @cached_property
    def role(self) -> tuple[object, ...]:
        """What it does, whatever the order of its ports. Tiles of one role can stand in for each other."""
        return role_of(self.sides, self.rows, bool(self.peeks))

    @cached_property
    def flags(self) -> frozenset[Cell]:
        return self.gadget.flags.intersection(self.frame.cells)

    @cached_property
    def covered(self) -> tuple[Cell, ...]:
        return tuple(cell for cell in self.frame.cells if cell in self.gadget.covered)

    @cached_property
    def numbers(self) -> dict[Cell, int]:
        return {cell: self.gadget.numbers[cell] for cell in self.frame.cells if cell in self.gadget.numbers}

    @cached_property
    def picture_numbers(self) -> dict[Cell, int]:
        """The clues of the open cells that see only cells of the frame's picture."""
        return {cell: self.gadget.numbers[cell] for cell in self.frame.inner if cell in self.gadget.numbers}

    @cached_property
    def surroundings(self) -> dict[Cell, tuple[int, int | None]]:
        return self.frame.surroundings(self.sides)

    def layouts(self) -> Layouts:
        """The layouts of its picture in which each port's wire is at one level."""
        return Layouts(InFrame(self), time.monotonic() + SECONDS)

    @cached_property
    def cases(self) -> tuple[Case, ...]:
        """Those layouts, on its own cells."""
        layouts = self.layouts()
        most = max((row.count for row in layouts.rows.values()), default=0)
        check_limit(most, MAX_CASES, f"layouts for a row of tile {self.name}")
        return layouts.cases()

    def layout(self, case: Case) -> frozenset[Cell]:
        """All the mines of its picture in a case."""
        wires = self.surroundings.items()
        beyond = (cell for cell, (port, level) in wires if level is None or level == case.row[port])
        return self.flags.union(case.mines, beyond)

    def solved(self, reach: int) -> SolvedGadget:
        """Its own cells, and its wires out to so many cells beyond its picture."""
        frame, gadget = self.frame, self.gadget
        ports = tuple(
            p._replace(wire=frame.leaving(side)) for p, side in zip(gadget.ports, self.sides, strict=True)
        )
        covered = {cell: gadget.covered[cell] for cell in self.covered}
        own = replace(gadget, numbers=self.numbers, flags=self.flags, covered=covered, ports=ports)
        return solved(own, frame.bounds.grown(reach), self.cases)


class InFrame(Embedding):
    """A tile as the composition lemma sees it: nothing is known beyond the frame's picture."""

    def __init__(self, tile: Tile) -> None:
        super().__init__(tile.gadget)
        frame = tile.frame
        self.bounds, self.numbers = frame.bounds, tile.picture_numbers
        self.anchors, self.readable = (*frame.cells, *frame.outer), frame.picture
        self.covered, self.flags = tile.covered, in_reading_order(tile.flags)
        self.given = tile.gadget.flags & frame.picture
        wires = {
            c: (port, level) for port, side in enumerate(tile.sides) for c, level in frame.mouth(side).items()
        }
        wires |= tile.surroundings
        self.following = {cell: (port, level) for cell, (port, level) in wires.items() if level is not None}


def ports_on(frame: TileFrame, sides: Sequence[int], peek: bool) -> list[Port]:
    """A tile's ports, each at a cell of level 1: in the collar if there is one there, or else beyond."""
    ports = []
    for name, side in zip("gzab" if peek else "abcd", sides, strict=False):
        levels, wire = frame.mouth(side), frame.leaving(side)
        if 1 not in wire.cells.values():
            raise InputError(f"the {SIDES[side]} wire needs a cell that is a mine at level 1")
        ones = [cell for cell, level in levels.items() if level == 1]
        port = wired_port(name, wire, side)
        ports.append(port._replace(cell=ones[-1 if side < WEST else 0]) if ones else port)
    return ports


def _patterns(frame: TileFrame, whole: SolvedGadget) -> dict[Cell, Row]:
    """The values in each layout of a solved gadget's cells, and of the background's flags that it leaves."""
    safe, mine = (0,) * len(whole.rows), (1,) * len(whole.rows)
    steady = dict.fromkeys(frame.blank_flags, mine) | dict.fromkeys(whole.opened, safe)
    return {**steady, **dict.fromkeys(whole.flags, mine), **whole.covered}


def levels_in(frame: TileFrame, sides: Sequence[int], whole: SolvedGadget) -> list[Row]:
    """The levels of the wires on some sides in each layout of a solved gadget, as the collar has them."""
    mouths = [[(c, level) for c, level in frame.mouth(side).items() if level is not None] for side in sides]
    if not all(mouths):
        raise InputError("a tile needs a covered cell of each of its wires in its collar")
    patterns, safe = _patterns(frame, whole), (0,) * len(whole.rows)
    firsts = [(patterns.get(cell, safe), level) for (cell, level), *_ in mouths]
    return [tuple(values[index] ^ 1 ^ level for values, level in firsts) for index in range(len(safe))]


def tile_of(frame: TileFrame, sides: Sequence[int], whole: SolvedGadget, name: str | None = None) -> Tile:
    """The tile that holds a solved gadget's cells within the frame, on its background. Nothing is proved yet.

    Its ports are reordered if only that gives the tile a kind.
    """
    peek, own, rows = bool(whole.peeks), frozenset(frame.cells), levels_in(frame, sides, whole)
    mouths = (cell for side in sides for cell, level in frame.mouth(side).items() if level is not None)
    hidden, known = own.intersection(whole.covered).union(mouths), _patterns(frame, whole)
    patterns = {cell: known.get(cell, (0,) * len(rows)) for cell in own.intersection(known) | hidden}
    order = _port_order(sides, rows, peek)
    sides, rows = [sides[port] for port in order], [tuple(row[port] for port in order) for row in rows]
    name = name or f"{kind_of(sides, rows, peek) or 'tile'}-{side_letters(sides)}"
    cut = from_patterns(name, rows, patterns, hidden, whole.peeks)
    cut = replace(cut, clues={**whole.clues, **frame.shared_clues(sides)})
    corners = frame.bounds.corner, (frame.bounds.right - 1, frame.bounds.bottom - 1)
    return Tile(frame, framed(cut, frame.rule, ports_on(frame, sides, peek), corners, frame.background))


def make_tile(
    frame: TileFrame,
    sides: Sequence[int],
    layouts: Iterable[Collection[Cell]],
    covered: Collection[Cell] = (),
    peeks: Sequence[Cell] = (),
    name: str | None = None,
    clues: Mapping[Cell, int] | None = None,
) -> Tile:
    """`tile_of` for some sets of mines, the background's included.

    A cell is covered if it changes, belongs to a wire's mouth or is among `covered`. An open cell shows the
    least clue that fits every layout, or the one in `clues` if that does.
    """
    mines = [frozenset(layout) for layout in layouts]
    if not mines:
        raise InputError("a tile needs a layout")
    cells = frame.blank_flags.union(covered, *mines).intersection(frame.cells)
    patterns = {cell: tuple(int(cell in layout) for layout in mines) for cell in cells}
    whole = from_patterns("", [()] * len(mines), patterns, covered, peeks)
    return tile_of(frame, sides, replace(whole, clues=clues or {}), name)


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


def blank_tile(frame: TileFrame) -> Tile:
    """The background alone, which stands wherever no other tile does."""
    return make_tile(frame, (), [frame.blank_flags], name="blank")


@dataclass(frozen=True, repr=False)
class TileSet:
    """Tiles of one frame. `tile_set["curve-ne"]` is one of them."""

    frame: TileFrame
    tiles: tuple[Tile, ...]
    # The only numbers that a safe cell may show, if they are limited.
    numbers: frozenset[int] | None = None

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

    @property
    def rule(self) -> Rule:
        return self.frame.rule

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
