"""Every block that a circuit needs, from a universal set: as one of its tiles, or else as a diagram.

A block is asked for by a name such as `and-wes`: its kind, then the sides of its ports in order.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, count, product
from typing import NamedTuple

from minesmith.gadgets.standard import STEPS
from minesmith.grids.grid import in_reading_order
from minesmith.grids.rectangle import Rectangle
from minesmith.support.errors import InputError
from minesmith.tiles.diagrams import Block, Diagram, Slot, opposite, stepped
from minesmith.tiles.tile import KINDS, LETTERS, Tile, TileSet, role_of, side_letters

# The blocks that the textbook matrix is made of. The peeks, whose guard comes first, serve only games.
MATRIX_BLOCKS = (
    *("wire-we", "wire-ns", "curve-ne", "curve-nw", "curve-ws", "splitter-nse", "splitter-nsw"),
    *("inverter-we", "terminal-s", "terminal-w", "terminal-n", "constant-s", "constant-w", "constant-n"),
    *("and-wes", "adder-wes", "crossover-wens"),
)
PEEK_BLOCKS = ("peek-we", "peek-ew")


class Recipe(NamedTuple):
    """A diagram by names: its own, the column and row of its axis, and the name of the block in each slot."""

    name: str
    axis: Slot
    table: dict[Slot, str]

    @classmethod
    def parse(cls, name: str, axis: Slot, text: str) -> "Recipe":
        """From the rows of its table, with `.` for a blank."""
        rows = enumerate(map(str.split, text.strip().split("\n")))
        table = {(x, y): word for y, row in rows for x, word in enumerate(row) if word != "."}
        return cls(name, axis, table)

    def mirrored(self, exchanged: bool, east: int, south: int) -> "Recipe":
        """Its image when the axes are exchanged or not, and each is then multiplied by 1 or -1."""

        def moved(slot: Slot) -> Slot:
            x, y = slot[::-1] if exchanged else slot
            return east * x, south * y

        def turned(name: str) -> str:
            kind, sides = kind_and_sides(name)
            return block_name(kind, [STEPS.index(moved(STEPS[side])) for side in sides])

        table = {moved(slot): turned(name) for slot, name in self.table.items()}
        return Recipe(
            turned(self.name), moved(self.axis), {slot: table[slot] for slot in in_reading_order(table)}
        )

    def diagram(self, block_named: Callable[[str], Block], wires: tuple[Tile, Tile]) -> Diagram:
        table = {slot: block_named(name) for slot, name in self.table.items()}
        return Diagram(self.name, table, kind_and_sides(self.name)[1], self.axis, wires)


# Three junctions in a ring with wires p, q and r say one(~a, r, p), one(~b, r, q) and one(p, q, t).
# That forces r = a & b and t = ~(a ^ b).
_AND_OF_JUNCTIONS = Recipe.parse(
    "and-wes",
    (2, 0),
    """
    inverter-we junction-wes junction-wes junction-wes inverter-we
    .           wire-ns      terminal-n   wire-ns      .
    .           curve-ne     splitter-wes curve-nw     .
    """,
)
# The same ring with b in place of ~b has t = a ^ b.
_ADDER_OF_JUNCTIONS = Recipe.parse(
    "adder-wes",
    (2, 0),
    """
    inverter-we junction-wes wire-we      junction-wes
    .           curve-ne     junction-wes curve-nw
    """,
)
# With n = ~(a & b), a ^ b = (a & n) | (b & n).
_ADDER_OF_ANDS = Recipe.parse(
    "adder-wes",
    (2, 0),
    """
    splitter-wes wire-we     and-wes      wire-we     splitter-wes
    wire-ns      .           inverter-ns  .           wire-ns
    curve-ne     and-wes     splitter-wen and-wes     curve-nw
    .            inverter-ns .            inverter-ns .
    .            curve-ne    and-wes      curve-nw    .
    .            .           inverter-ns  .           .
    """,
)
# With s = a ^ b, east is s ^ b = a and south is s ^ a = b.
_CROSSOVER = Recipe.parse(
    "crossover-wens",
    (1, 1),
    """
    .            splitter-nse wire-we      curve-ws
    splitter-wes adder-wne    splitter-wes adder-wne
    curve-ne     adder-wes    curve-nw     .
    """,
)


def kind_and_sides(name: str) -> tuple[str, tuple[int, ...]]:
    kind, _, letters = name.partition("-")
    return kind, tuple(map(LETTERS.index, letters))


def block_name(kind: str, sides: Iterable[int]) -> str:
    return f"{kind}-{side_letters(sides)}"


@cache
def _role_named(name: str) -> object:
    kind, sides = kind_and_sides(name)
    return role_of(sides, KINDS[kind], kind == "peek")


def _area(block: Block) -> int:
    east, south, west, north = block.box
    return (east + west + 1) * (south + north + 1)


class Blocks:
    """The blocks that a universal tile set gives, such as `blocks["and-wes"]`."""

    def __init__(self, tile_set: TileSet) -> None:
        if missing := tile_set.missing():
            raise InputError(f"the tile set is not universal: it lacks {', '.join(missing)}")
        self.frame, self._tiles = tile_set.frame, tile_set.tiles
        self._kinds = {tile.kind for tile in self._tiles}
        # A universal set has its wires and curves as tiles, in every orientation.
        tiles: dict[object, Tile] = {tile.role: tile for tile in reversed(self._tiles)}
        self.wires = tiles[_role_named("wire-we")], tiles[_role_named("wire-ns")]
        self._by_role: dict[object, Block] = {**tiles}

    def __getitem__(self, name: str) -> Block:
        if (role := _role_named(name)) not in self._by_role:
            self._by_role[role] = self._made(kind_and_sides(name)[0], role)
        return self._by_role[role]

    def diagrams(self) -> list[Diagram]:
        """The diagrams behind the matrix's blocks, peeks included if there is one. Each follows its own."""

        def within(block: Block) -> list[Diagram]:
            if not isinstance(block, Diagram):
                return []
            return [*chain(*map(within, block.table.values())), block]

        names = (*MATRIX_BLOCKS, *(PEEK_BLOCKS if "peek" in self._kinds else ()))
        return list(dict.fromkeys(diagram for name in names for diagram in within(self[name])))

    def _made(self, kind: str, role: object) -> Block:
        """The smallest block with this role that moving ports makes of a tile, or else of a recipe."""
        starts: list[Block] = [tile for tile in self._tiles if tile.kind == kind]
        pending = [(block, block.rows) for block in starts or self._from_recipes(kind)]
        seen = set()
        while pending:
            pending.sort(key=lambda item: _area(item[0]))
            block, rows = pending.pop(0)
            if (found := role_of(block.sides, rows, kind == "peek")) == role:
                return block
            if found not in seen:
                seen.add(found)
                pending += ((moved, rows) for moved in self._with_a_port_moved(kind, block))
        raise InputError(f"the tile set has no {kind}")

    def _from_recipes(self, kind: str) -> list[Block]:
        adder = _ADDER_OF_JUNCTIONS if "junction" in self._kinds else _ADDER_OF_ANDS
        recipe = {"and": _AND_OF_JUNCTIONS, "adder": adder, "crossover": _CROSSOVER}.get(kind)
        return [
            recipe.mirrored(False, 1, south).diagram(self.__getitem__, self.wires)
            for south in (1, -1)
            if recipe
        ]

    def _with_a_port_moved(self, kind: str, block: Block) -> Iterator[Diagram]:
        """The diagrams in which three curves lead one port round a corner to a side that is free."""
        for old, turn in product(block.sides, (1, -1)):
            if (new := (old + turn) % 4) not in block.sides:
                first = stepped((0, 0), old)
                table = {
                    (0, 0): block,
                    first: self[block_name("curve", (opposite(old), new))],
                    stepped(first, new): self[block_name("curve", (opposite(new), opposite(old)))],
                    stepped((0, 0), new): self[block_name("curve", (old, new))],
                }
                sides = tuple(new if side == old else side for side in block.sides)
                yield Diagram(block_name(kind, sides), table, sides, (0, 0), self.wires)


def diagrams_text(tile_set: TileSet) -> str:
    """The set's diagrams as a file: for each a line `diagram NAME`, then its table, with `.` for a blank."""
    names: dict[Block, str] = {tile: tile.name for tile in tile_set.tiles}
    paragraphs = []
    for diagram in Blocks(tile_set).diagrams():
        spellings = chain([diagram.name], (f"{diagram.name}-{number}" for number in count(2)))
        names[diagram] = next(name for name in spellings if name not in names.values())
        words = {slot: names[block] for slot, block in diagram.table.items()}
        width = max(map(len, words.values()))
        rows = Rectangle.around(words).rows()
        lines = [" ".join(words.get(slot, ".").ljust(width) for slot in row).rstrip() for row in rows]
        paragraphs.append("\n".join([f"diagram {names[diagram]}", *lines, ""]))
    return "\n".join(paragraphs)
