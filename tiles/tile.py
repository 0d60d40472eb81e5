"""A tile, which is a gadget that fits a frame; its kind; and a set of tiles."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, permutations

from minesmith.circuits.relation import Relation, Row
from minesmith.gadgets.check.embedding import Embedding
from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.from_rows import carried_on, framed, sketched, wire_mines, worked_out
from minesmith.gadgets.gadget import Case, Gadget
from minesmith.gadgets.motions import corners
from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST, Box
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, COVERED, FLAG, Rule
from minesmith.support.errors import InputError
from minesmith.tiles.frame import TileFrame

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
# The letter of each side.
LETTERS = "eswn"


def side_letters(sides: Iterable[int]) -> str:
    """
    >>> side_letters((WEST, EAST, SOUTH))
    'wes'
    """
    return "".join(LETTERS[side] for side in sides)


def kind_of(sides: Sequence[int], rows: Collection[Row], peek: bool = False) -> str | None:
    """The kind of a tile with these ports, in this order, and these rows. None if it is of no kind."""
    straight = len(sides) > 1 and sides[0] % 2 == sides[1] % 2
    suits = {"wire": straight, "curve": not straight, "crossover": straight}
    for kind, wanted in KINDS.items():
        if set(rows) == set(wanted) and suits.get(kind, True) and peek == (kind == "peek"):
            return kind
    return None


def in_order(sides: Sequence[int], rows: Sequence[Row], peek: bool) -> tuple[Sequence[int], Sequence[Row]]:
    """The sides and rows with the ports in the first order that is a kind's, or else as they are."""
    for order in () if peek else permutations(range(len(sides))):
        turned = [sides[port] for port in order], [tuple(row[port] for port in order) for row in rows]
        if kind_of(*turned):
            return turned
    return sides, rows


def role_of(sides: Sequence[int], rows: Iterable[Row], peek: bool = False) -> tuple[object, ...]:
    """A relation by the sides of its ports, whatever their order, and a peek's two sides."""
    levels = frozenset(frozenset(zip(sides, row, strict=True)) for row in rows)
    return levels, tuple(sides[:2]) if peek else ()


@dataclass(frozen=True, repr=False, kw_only=True)
class Tile(Gadget):
    """A gadget that has just the cells of a frame's tile, and whose ports lie on the frame's wires.

    What stands round it follows from its sides. `check_tile` tests the fit.
    """

    frame: TileFrame
    # It reaches no slot but its own.
    box = Box(0, 0, 0, 0)

    def __hash__(self) -> int:
        return hash((self.name, self.flags))

    @cached_property
    def bounds(self) -> Rectangle:
        """The rectangle round it and its collar."""
        return self.frame.bounds

    @cached_property
    def kind(self) -> str | None:
        return kind_of(self.sides, self.rows, bool(self.peeks))

    @cached_property
    def role(self) -> tuple[object, ...]:
        """What it does, whatever the order of its ports. Tiles of one role can stand in for each other."""
        return role_of(self.sides, self.rows, bool(self.peeks))

    @cached_property
    def surroundings(self) -> dict[Cell, tuple[int, int | None]]:
        return self.frame.surroundings(self.sides)

    @cached_property
    def picture_numbers(self) -> dict[Cell, int]:
        """The clues of the open cells that see only cells of the frame's picture."""
        beyond = {
            cell: code
            for cell, code in self.frame.shared_clues(self.sides).items()
            if cell not in self.picture
        }
        return beyond | dict(self.numbers)

    @cached_property
    def picture_states(self) -> dict[Cell, int]:
        """`states` on the frame's picture. An open cell whose clue depends on what lies beyond is BLANK."""
        closed = {cell: FLAG if level is None else COVERED for cell, (_, level) in self.surroundings.items()}
        return dict.fromkeys(self.frame.outer, BLANK) | self.picture_numbers | closed | self.states

    @cached_property
    def layouts(self) -> Layouts:
        """The layouts of its picture in which each port's wire is at one level."""
        return Layouts(_InFrame(self))

    @cached_property
    def cases(self) -> tuple[Case, ...]:
        """Those layouts, on its own cells."""
        return self.layouts.cases()

    def layout(self, case: Case) -> frozenset[Cell]:
        """All the mines of its picture in a case."""
        return self.flags.union(case.mines, wire_mines(self.surroundings, case.row))

    @cached_property
    def pictured(self) -> Gadget:
        """With its collar and its letters, as a gadget that can stand without the frame."""
        sketch = Gadget.of(self, numbers=self.picture_numbers, sketched_from=self.cases)
        return framed(sketch, corners(self.bounds))


class _InFrame(Embedding):
    """A tile as the composition lemma sees it: nothing is known beyond the frame's picture."""

    def __init__(self, tile: Tile) -> None:
        super().__init__(tile)
        frame = tile.frame
        self.numbers = tile.picture_numbers
        self.anchors, self.readable = (*frame.cells, *frame.outer), frame.picture
        self.given = tile.flags.union(cell for cell, (_, level) in tile.surroundings.items() if level is None)
        wires = {
            c: (port, level) for port, side in enumerate(tile.sides) for c, level in frame.mouth(side).items()
        }
        wires |= tile.surroundings
        self.following = {cell: (port, level) for cell, (port, level) in wires.items() if level is not None}


def drawn_tile(frame: TileFrame, outline: Gadget, rows: Iterable[Row], states: Mapping[Cell, int]) -> Tile:
    """The tile with a gadget's name, ports and peeks, these rows, and its cells as a board holds them."""
    own = outline.with_states({cell: states[cell] for cell in frame.cells})
    return Tile.of(own, frame=frame, relation=Relation(outline.port_names, tuple(rows)))


def make_tile(
    frame: TileFrame,
    sides: Sequence[int],
    layouts: Iterable[Collection[Cell]],
    covered: Collection[Cell] = (),
    peeks: Sequence[Cell] = (),
    name: str | None = None,
    clues: Mapping[Cell, int] | None = None,
) -> Tile:
    """The tile that has some sets of mines, the background's included, as layouts. Nothing is proved yet.

    A cell is covered if it changes, belongs to a wire's mouth or is among `covered`. An open cell shows the
    least clue that fits every layout, or the one in `clues` if that does. The ports are reordered if only
    that gives the tile a kind.
    """
    own, peek = frozenset(frame.cells), bool(peeks)
    if not (mines := [own.intersection(layout) for layout in layouts]):
        raise InputError("a tile needs a layout")
    mouths = [{c: level for c, level in frame.mouth(side).items() if level is not None} for side in sides]
    firsts = [item for mouth in mouths for item in islice(mouth.items(), 1)]
    rows: Sequence[Row] = [tuple(int((cell in one) == level) for cell, level in firsts) for one in mines]
    # The frame refuses a wire that has no mouth.
    if all(mouths):
        sides, rows = in_order(sides, rows, peek)
    name = name or f"{kind_of(sides, rows, peek) or 'tile'}-{side_letters(sides)}"
    wishes = {**(clues or {}), **frame.shared_clues(sides)}
    outline = replace(frame.outline(name, sides, peeks), numbers=wishes)
    hidden = own.intersection(covered).union(*mouths)
    sketch = sketched(outline, map(Case, rows, mines), hidden, own)
    states = worked_out(carried_on(sketch, frame.bounds), frame.bounds)
    return drawn_tile(frame, outline, rows, states)


def tile_of(frame: TileFrame, sides: Sequence[int], sketch: Gadget, name: str | None = None) -> Tile:
    """`make_tile` for a sketch's cells within the frame, on its background."""
    flags = frame.blank_flags.difference(sketch.picture) | sketch.flags
    layouts = [flags | mines for _, mines in sketch.cases]
    return make_tile(frame, sides, layouts, sketch.covered, sketch.peeks, name, sketch.numbers)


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
