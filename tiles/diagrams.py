"""Diagrams: small arrangements of tiles that act as one larger tile.

A *block* is a tile or a diagram. Each has an *axis*, the slot whose row holds its east and west ports and
whose column holds the other two. Blocks of different sizes stand in one table once its rows and columns are
stretched to the largest, with plain wire in the gaps.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

from minesmith.circuits.relation import Row
from minesmith.gadgets.from_rows import framed
from minesmith.gadgets.gadget import Case, Gadget
from minesmith.gadgets.motions import plus
from minesmith.gadgets.standard import STEPS, Box
from minesmith.grids.grid import Cell
from minesmith.support.limits import check_limit
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.tile import Tile

# A place for a tile or a block: its column and row.
Slot = tuple[int, int]

MAX_DIAGRAM_CASES = 1 << 14


def opposite(side: int) -> int:
    return side ^ 2


def stepped(slot: Slot, side: int, steps: int = 1) -> Slot:
    """The slot that lies so many steps towards a side."""
    return slot[0] + steps * STEPS[side][0], slot[1] + steps * STEPS[side][1]


@dataclass(frozen=True, eq=False)
class Diagram:
    """A table of blocks whose inner sides match. Its cells are counted from the tile at its axis."""

    name: str
    table: Mapping[Slot, "Block"]
    # The sides of its ports, in the order of its rows' values.
    sides: tuple[int, ...]
    # The slot of the table at which the axis lies.
    axis: Slot
    # The plain wire along each axis of the plane: west to east, then north to south.
    wires: tuple[Tile, Tile]

    @property
    def frame(self) -> TileFrame:
        return self.wires[0].frame

    @cached_property
    def blocks(self) -> dict[Slot, "Block"]:
        """The table's blocks and the wires that stretch it, by the slots of their axes around its own."""
        stretching = Stretching(self.table)
        column, row = stretching.centre(self.axis)
        blocks: dict[Slot, Block] = {}
        for slot, block in self.table.items():
            blocks[stretching.centre(slot)] = block
            blocks.update((gap, self.wires[side % 2]) for gap, side in stretching.gaps(slot))
        return {(x - column, y - row): block for (x, y), block in blocks.items()}

    @cached_property
    def tiles(self) -> dict[Slot, Tile]:
        """The plain arrangement of tiles that it stands for."""
        return flattened(self.blocks.items())

    @cached_property
    def box(self) -> Box:
        """How many slots it reaches beyond its axis on each side."""
        return Box(*(max(x * dx + y * dy for x, y in self.tiles) for dx, dy in STEPS))

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        return tuple(dict.fromkeys(case.row for case in self.cases))

    @cached_property
    def flags(self) -> tuple[Cell, ...]:
        return tuple(cell for slot, tile in self.tiles.items() for cell in self._moved(slot, tile.flags))

    @cached_property
    def covered(self) -> tuple[Cell, ...]:
        return tuple(cell for slot, tile in self.tiles.items() for cell in self._moved(slot, tile.covered))

    @cached_property
    def peeks(self) -> tuple[Cell, ...]:
        return tuple(cell for slot, tile in self.tiles.items() for cell in self._moved(slot, tile.peeks))

    @cached_property
    def cases(self) -> tuple[Case, ...]:
        """One case for each choice of a case of every block on which the wires between them agree."""
        joined: list[tuple[dict[_Seam, int], list[tuple[Slot, Case]]]] = [({}, [])]
        for slot, block in sorted(self.blocks.items(), key=lambda item: item[0]):
            seams = [_seam(slot, block, side) for side in block.sides]
            joined = [
                (levels | dict(zip(seams, case.row, strict=True)), [*chosen, (slot, case)])
                for levels, chosen in joined
                for case in block.cases
                if all(levels.get(seam, level) == level for seam, level in zip(seams, case.row, strict=True))
            ]
            check_limit(len(joined), MAX_DIAGRAM_CASES, f"layouts of the diagram {self.name}")
        ports = [_seam((0, 0), self, side) for side in self.sides]
        cases = (
            Case(
                tuple(levels[port] for port in ports),
                frozenset(cell for slot, case in chosen for cell in self._moved(slot, case.mines)),
            )
            for levels, chosen in joined
        )
        return tuple(sorted(cases, key=lambda case: case.row))

    @cached_property
    def pictured(self) -> Gadget:
        """As one gadget, with the collars of its tiles."""
        frame = self.frame
        outline = self.frame.outline(self.name, self.sides, self.peeks)
        ends = (frame.origin(port_slot((0, 0), self, side)) for side in self.sides)
        ports = tuple(port.mapped(partial(plus, end)) for port, end in zip(outline.ports, ends, strict=True))
        origins = {frame.origin(slot): tile for slot, tile in self.tiles.items()}
        states = {
            plus(at, cell): state for at, tile in origins.items() for cell, state in tile.states.items()
        }
        sketch = replace(outline.with_states(states), ports=ports, sketched_from=self.cases)
        return framed(sketch, {plus(origin, cell) for origin in origins for cell in frame.outer})

    def _moved(self, slot: Slot, cells: Iterable[Cell]) -> list[Cell]:
        origin = self.frame.origin(slot)
        return [plus(origin, cell) for cell in cells]


Block = Tile | Diagram
# The edge between two slots, as the sum of the two.
_Seam = tuple[int, int]


def port_slot(slot: Slot, block: Block, side: int) -> Slot:
    """The slot of the tile at which a block's wire leaves it, if its axis is at `slot`."""
    return stepped(slot, side, block.box[side])


def _seam(slot: Slot, block: Block, side: int) -> _Seam:
    last = port_slot(slot, block, side)
    return plus(last, stepped(last, side))


def flattened(blocks: Iterable[tuple[Slot, Block]]) -> dict[Slot, Tile]:
    """The tiles of blocks that stand with their axes at these slots."""
    tiles: dict[Slot, Tile] = {}
    for slot, block in blocks:
        if isinstance(block, Diagram):
            tiles.update((plus(slot, inner), tile) for inner, tile in block.tiles.items())
        else:
            tiles[slot] = block
    return tiles


class Stretching:
    """Where the blocks of a table stand, in tiles, when each column and row is as large as its largest."""

    def __init__(self, table: Mapping[Slot, Block]) -> None:
        self._table = table
        # For each side, how far each column or row reaches towards it from its axis.
        self._room: list[dict[int, int]] = [{} for _ in STEPS]
        for slot, block in table.items():
            for room, line, reach in zip(self._room, slot * 2, block.box, strict=True):
                room[line] = max(room.get(line, 0), reach)
        self._axes: list[dict[int, int]] = [{}, {}]
        # The columns and rows of tiles.
        self.size = [0, 0]
        for axis, axes in enumerate(self._axes):
            for line, after in sorted(self._room[axis].items()):
                axes[line] = self.size[axis] + self._room[opposite(axis)][line]
                self.size[axis] = axes[line] + after + 1

    def centre(self, slot: Slot) -> Slot:
        """Where the axis of the block in a slot of the table stands."""
        return self._axes[0][slot[0]], self._axes[1][slot[1]]

    def gaps(self, slot: Slot) -> Iterator[tuple[Slot, int]]:
        """The slots between a block's ports and the edge of its room, each with that port's side."""
        block, centre = self._table[slot], self.centre(slot)
        for side in block.sides:
            for steps in range(block.box[side], self._room[side][slot[side % 2]]):
                yield stepped(centre, side, steps + 1), side
