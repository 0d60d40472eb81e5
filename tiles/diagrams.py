"""Diagrams: small arrangements of tiles that act as one larger tile.

A *block* is a tile or a diagram. Each has an *axis*, the slot whose row holds its east and west ports and
whose column holds the other two. Blocks of different sizes stand in one table once its rows and columns are
stretched to the largest, with plain wire in the gaps.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from minesmith.circuits.relation import Row
from minesmith.gadgets.from_rows import framed
from minesmith.gadgets.gadget import UNLABELLED, Case, Gadget
from minesmith.gadgets.motions import plus
from minesmith.gadgets.standard import STEPS, Box
from minesmith.grids.grid import Cell
from minesmith.support.limits import check_limit
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.tile import Tile, bare_tile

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
        frame, origins = self.frame, {self.frame.origin(slot): tile for slot, tile in self.tiles.items()}
        ports = [
            port.mapped(partial(plus, frame.origin(port_slot((0, 0), self, side))))
            for port, side in zip(
                bare_tile(frame, "", self.sides, (), self.peeks).ports, self.sides, strict=True
            )
        ]
        numbers = {
            plus(at, cell): code for at, tile in origins.items() for cell, code in tile.numbers.items()
        }
        cells = numbers, frozenset(self.flags), dict.fromkeys(self.covered, UNLABELLED)
        sketch = Gadget(self.name, frame.grid, *cells, tuple(ports), None, self.peeks, rule=frame.rule)
        sketch = replace(sketch, background=frame.background, sketched_from=self.cases)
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


class _Band(NamedTuple):
    """The first, middle and last line of tiles that one column or row of a table takes."""

    first: int
    axis: int
    last: int


class Stretching:
    """Where the blocks of a table stand, in tiles, when each column and row is as large as its largest."""

    def __init__(self, table: Mapping[Slot, Block]) -> None:
        self._table = table
        self._bands = [self._bands_along(axis) for axis in (0, 1)]

    @property
    def size(self) -> tuple[int, int]:
        """The columns and rows of tiles."""
        columns, rows = (max(band.last for band in bands.values()) + 1 for bands in self._bands)
        return columns, rows

    def centre(self, slot: Slot) -> Slot:
        """Where the axis of the block in a slot of the table stands."""
        return self._bands[0][slot[0]].axis, self._bands[1][slot[1]].axis

    def gaps(self, slot: Slot) -> Iterator[tuple[Slot, int]]:
        """The slots between a block's ports and the edge of its room, each with that port's side."""
        block, centre = self._table[slot], self.centre(slot)
        for side in block.sides:
            band = self._bands[side % 2][slot[side % 2]]
            room = band.last - band.axis if side < 2 else band.axis - band.first
            for steps in range(block.box[side] + 1, room + 1):
                yield stepped(centre, side, steps), side

    def _bands_along(self, axis: int) -> dict[int, _Band]:
        reaches: dict[int, tuple[int, int]] = {}
        for slot, block in self._table.items():
            before, after = reaches.get(slot[axis], (0, 0))
            reach = block.box
            reaches[slot[axis]] = max(before, reach[opposite(axis)]), max(after, reach[axis])
        bands, first = {}, 0
        for line, (before, after) in sorted(reaches.items()):
            bands[line] = _Band(first, first + before, first + before + after)
            first = bands[line].last + 1
        return bands
