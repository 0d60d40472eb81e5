"""Every block that a circuit needs, from a universal set: as one of its tiles, or else as a diagram.

A block is asked for by a name such as `and-wes`: its kind, then the sides of its ports in order.
"""

from collections.abc import Iterator
from itertools import chain, count, product
from typing import NamedTuple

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


class _DiagramText(NamedTuple):
    """A diagram as text: the sides of its ports, the column and row of its axis, and its table."""

    sides: str
    axis: tuple[int, int]
    table: str

    def upside_down(self) -> "_DiagramText":
        rows = [row.split() for row in self.table.strip().split("\n")]
        swap = str.maketrans("ns", "sn")
        words = [[word.partition("-") for word in row] for row in reversed(rows)]
        lines = (" ".join(kind + dash + sides.translate(swap) for kind, dash, sides in row) for row in words)
        axis = self.axis[0], len(rows) - 1 - self.axis[1]
        return _DiagramText(self.sides.translate(swap), axis, "\n".join(lines))


# Three junctions in a ring with wires p, q and r say one(~a, r, p), one(~b, r, q) and one(p, q, t).
# That forces r = a & b and t = ~(a ^ b).
_AND_OF_JUNCTIONS = _DiagramText(
    "wes",
    (2, 0),
    """
    inverter-we junction-wes junction-wes junction-wes inverter-we
    .           wire-ns      terminal-n   wire-ns      .
    .           curve-ne     splitter-wes curve-nw     .
    """,
)
# The same ring with b in place of ~b has t = a ^ b.
_ADDER_OF_JUNCTIONS = _DiagramText(
    "wes",
    (2, 0),
    """
    inverter-we junction-wes wire-we      junction-wes
    .           curve-ne     junction-wes curve-nw
    """,
)
# With n = ~(a & b), a ^ b = (a & n) | (b & n).
_ADDER_OF_ANDS = _DiagramText(
    "wes",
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
_CROSSOVER = _DiagramText(
    "wens",
    (1, 1),
    """
    .            splitter-nse wire-we      curve-ws
    splitter-wes adder-wne    splitter-wes adder-wne
    curve-ne     adder-wes    curve-nw     .
    """,
)


def _sides(letters: str) -> tuple[int, ...]:
    return tuple(map(LETTERS.index, letters))


def _area(block: Block) -> int:
    east, south, west, north = block.box
    return (east + west + 1) * (south + north + 1)


class Blocks:
    """The blocks that a universal tile set gives, such as `blocks["and-wes"]`."""

    def __init__(self, tile_set: TileSet) -> None:
        if missing := tile_set.missing():
            raise InputError(f"the tile set is not universal: it lacks {', '.join(missing)}")
        self.frame = tile_set.frame
        self._tiles = list(tile_set.tiles)
        self._by_role: dict[object, Block] = {}
        self._by_name: dict[str, Block] = {}
        for tile in self._tiles:
            self._by_role.setdefault(tile.role, tile)
        self.wires = self._tile("wire-we"), self._tile("wire-ns")

    def __getitem__(self, name: str) -> Block:
        if name not in self._by_name:
            role = self._role_named(name)
            if role not in self._by_role:
                self._by_role[role] = self._made(name.partition("-")[0], role)
            self._by_name[name] = self._by_role[role]
        return self._by_name[name]

    def diagrams(self) -> list[Diagram]:
        """The diagrams behind the matrix's blocks, peeks included if there is one. Each follows its own."""
        found: dict[Diagram, None] = {}

        def visit(block: Block) -> None:
            if isinstance(block, Diagram) and block not in found:
                for inner in block.table.values():
                    visit(inner)
                found[block] = None

        for name in (*MATRIX_BLOCKS, *(PEEK_BLOCKS if self._of_kind("peek") else ())):
            visit(self[name])
        return list(found)

    def _role_named(self, name: str) -> object:
        kind, _, letters = name.partition("-")
        return role_of(_sides(letters), KINDS[kind], kind == "peek")

    def _tile(self, name: str) -> Tile:
        """A wire or a curve, which a universal set has in every orientation."""
        tile = self._by_role[self._role_named(name)]
        assert isinstance(tile, Tile)
        return tile

    def _of_kind(self, kind: str) -> list[Tile]:
        return [tile for tile in self._tiles if tile.kind == kind]

    def _made(self, kind: str, role: object) -> Block:
        """The smallest block with this role that moving ports makes of a tile, or else of a recipe."""
        starts: list[Block] = [*self._of_kind(kind)] or [*self._from_recipes(kind)]
        pending = [(block, {case.row for case in block.cases}) for block in starts]
        seen = set()
        while pending:
            pending.sort(key=lambda item: _area(item[0]))
            block, rows = pending.pop(0)
            found = role_of(block.sides, rows, kind == "peek")
            if found == role:
                return block
            if found not in seen:
                seen.add(found)
                pending += ((moved, rows) for moved in self._with_a_port_moved(kind, block))
        raise InputError(f"the tile set has no {kind}")

    def _from_recipes(self, kind: str) -> Iterator[Diagram]:
        recipes = {
            "and": _AND_OF_JUNCTIONS,
            "adder": _ADDER_OF_JUNCTIONS if self._of_kind("junction") else _ADDER_OF_ANDS,
            "crossover": _CROSSOVER,
        }
        for recipe in (recipes[kind], recipes[kind].upside_down()) if kind in recipes else ():
            table = {
                (column, row): self[name]
                for row, line in enumerate(recipe.table.strip().split("\n"))
                for column, name in enumerate(line.split())
                if name != "."
            }
            yield self._diagram(kind, table, _sides(recipe.sides), recipe.axis)

    def _with_a_port_moved(self, kind: str, block: Block) -> Iterator[Diagram]:
        """The diagrams in which three curves lead one port round a corner to a side that is free."""
        for old, turn in product(block.sides, (1, -1)):
            new = (old + turn) % 4
            if new not in block.sides:
                first, last = stepped((0, 0), old), stepped((0, 0), new)
                table = {
                    (0, 0): block,
                    first: self._tile(f"curve-{side_letters((opposite(old), new))}"),
                    stepped(first, new): self._tile(f"curve-{side_letters((opposite(new), opposite(old)))}"),
                    last: self._tile(f"curve-{side_letters((old, new))}"),
                }
                sides = tuple(new if side == old else side for side in block.sides)
                yield self._diagram(kind, table, sides, (0, 0))

    def _diagram(self, kind: str, table: dict[Slot, Block], sides: tuple[int, ...], axis: Slot) -> Diagram:
        return Diagram(f"{kind}-{side_letters(sides)}", table, sides, axis, self.wires)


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
