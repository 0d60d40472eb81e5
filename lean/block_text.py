"""The entries of Lean's matrix as blocks of tiles, all of one size: `Block` of Proof/Blocks.lean."""

from collections.abc import Mapping

from minesmith.grids.rectangle import Rectangle
from minesmith.lean import syntax
from minesmith.lean.syntax import SIDE_FIELDS, Trigger, byte_rows, cell, index, sides, wrapped
from minesmith.tiles.blocks import Blocks
from minesmith.tiles.diagrams import Diagram, Slot, stepped
from minesmith.tiles.tile import LETTERS, Tile, TileSet

# For each `Entry`, the sides of its ports and its table. Its axis is the first block of the last row.
_ENTRIES = {
    "blank": ("", ""),
    "top": ("s", "terminal-s"),
    "bottom": ("n", "terminal-n"),
    "one": ("e", "constant-e"),
    "start": ("e", "terminal-e"),
    "zero": ("w", "inverter-we constant-w"),
    "finish": ("w", "terminal-w"),
    "cross": ("wens", "crossover-wens"),
    "nor": ("wens", "splitter-nse inverter-we curve-ws / crossover-wens wire-we and-wne"),
    "join": ("wens", "splitter-nse curve-ws / splitter-wns curve-ne"),
    "peek": ("wens", "splitter-nse peek-ew curve-ws / crossover-wens wire-we splitter-wen"),
    "differ": ("wens", "splitter-nse curve-ws / crossover-wens adder-wne"),
}
ENTRIES = tuple(_ENTRIES)


class EntryBlocks:
    """The blocks that a universal tile set gives for the entries. With no peek, that entry is a crossing."""

    def __init__(self, tile_set: TileSet) -> None:
        self._blocks = Blocks(tile_set)
        has_peek = any(tile.peeks for tile in tile_set.tiles)
        entries = _ENTRIES | ({} if has_peek else {"peek": _ENTRIES["cross"]})
        self._diagrams = {entry: self._diagram(*recipe) for entry, recipe in entries.items() if recipe[0]}
        # The slots of a block, counted from its axis.
        self._room = Rectangle.around([slot for one in self._diagrams.values() for slot in one.tiles])
        self.slots = self._room.width * self._room.height
        self._tables = {entry: self._table(entry) for entry in ENTRIES}
        # The tiles that the blocks use, each with its number.
        used = dict.fromkeys(tile for table in self._tables.values() for tile in table.values())
        self.tiles = {tile: number for number, tile in enumerate(used, 1)}

    def text(self, counted: bool) -> str:
        """The definitions of a block for each entry, and of `tileSet`, whose boards may have a counter."""
        room = self._room
        names = ", ".join(f"tile{number}" for number in self.tiles.values())
        lines = [
            f"def room : Box := ⟨here, {room.width}, {room.height}⟩\n",
            *map(self._block_text, ENTRIES),
            "def tileSet : TileSet where",
            "  frame := frame",
            wrapped(f"  tiles := [{names}]"),
            f"  columns := {room.width}",
            f"  rows := {room.height}",
            f"  axis := {cell(room.local((0, 0)))}",
            f"  counted := {str(counted).lower()}",
            "  block",
            *(f"    | .{entry} => {entry}Block" for entry in ENTRIES),
        ]
        return "\n".join([*lines, ""])

    def _diagram(self, letters: str, table: str) -> Diagram:
        rows = [row.split() for row in table.split("/")]
        blocks = {(x, y): self._blocks[name] for y, row in enumerate(rows) for x, name in enumerate(row)}
        ports = tuple(map(LETTERS.index, letters))
        return Diagram(table, blocks, ports, (0, len(rows) - 1), self._blocks.wires)

    def _table(self, entry: str) -> dict[Slot, Tile]:
        """An entry's tiles, with wires out to the edge of the room, counted from its top left."""
        if (diagram := self._diagrams.get(entry)) is None:
            return {}
        tiles = dict(diagram.tiles)
        for side in diagram.sides:
            slot = stepped((0, 0), side, diagram.box[side] + 1)
            while self._room.holds(*slot):
                tiles[slot], slot = self._blocks.wires[side % 2], stepped(slot, side)
        return {self._room.local(slot): tile for slot, tile in tiles.items()}

    def _block_text(self, entry: str) -> str:
        table, box = self._tables[entry], Rectangle(0, 0, self._room.width, self._room.height)
        tests = [
            Trigger(slot, frozenset(self._edge(slot, side) for side in tile.sides), len(tile.rows))
            for slot, tile in table.items()
        ]
        order = syntax.search_order(tests)
        states = ",\n    ".join(self._state_text(box, wiring) for wiring in self._wirings(table, order))
        numbers = {slot: self.tiles[tile] for slot, tile in table.items()}
        return f"""\
def {entry}Block : Block where
  table := room.pack {byte_rows(box, lambda slot: numbers.get(slot, 0))}
  states := [
    {states}]
{syntax.order_text(order)}
"""

    def _edge(self, slot: Slot, side: int) -> int:
        """The variable of Lean's search for the wire on one side of a slot."""
        edges = Rectangle(0, 0, self._room.width + 1, self._room.height + 1)
        return 2 * index(edges, stepped(slot, side) if side < 2 else slot) + side % 2

    def _wirings(self, table: Mapping[Slot, Tile], order: Mapping[int, list[Trigger]]) -> list[set[int]]:
        """The edges at level 1, for each way to give every tile one of its rows."""
        wirings: list[set[int]] = [set()]
        for edge, tests in order.items():
            wirings += [wiring | {edge} for wiring in wirings]
            for slot, _, _ in tests:
                edges = [self._edge(slot, side) for side in table[slot].sides]
                wirings = [one for one in wirings if tuple(e in one for e in edges) in table[slot].rows]
        return wirings

    def _state_text(self, box: Rectangle, wiring: set[int]) -> str:
        def levels(slot: Slot) -> int:
            return sum(8 >> bit for bit, side in enumerate(SIDE_FIELDS) if self._edge(slot, side) in wiring)

        x, y = self._room.local((0, 0))
        ports = [(box.width - 1, y), (x, box.height - 1), (0, y), (x, 0)]
        outer = [side for side, slot in enumerate(ports) if self._edge(slot, side) in wiring]
        return f"({sides(outer)}, room.pack {byte_rows(box, levels)})"
