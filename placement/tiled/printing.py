"""Blocks in their slots, and the board that they make."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from minesmith.circuits.circuit import Circuit
from minesmith.gadgets.motions import plus
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.support.progress import Progress
from minesmith.tiles.diagrams import Block, Slot, flattened
from minesmith.tiles.stamping import stamp_tiles

_Item = TypeVar("_Item")


class PlacedBlock(NamedTuple):
    """A block with its axis at a slot, counted in tiles, and the literal that is the level of each side."""

    block: Block
    slot: Slot
    levels: Mapping[int, int]
    # The node that it computes, the literal that it ties to 1, or the index of the peek that it is.
    gate: int | None = None
    tie: int | None = None
    peek: int | None = None


class TilePlacement(NamedTuple):
    """A board, the blocks on it, and the circuit that they compute."""

    board: Board
    blocks: list[PlacedBlock]
    # The cell at which slot (0, 0) has its origin.
    origin: Cell
    netlist: Circuit
    # The netlist's literal for each literal of the logic, or None where it was simplified away.
    images: Sequence[int | None]

    def cell(self, placed: PlacedBlock, offset: Cell = (0, 0)) -> Cell:
        """Where on the board a cell of a block lies."""
        return plus(plus(self.origin, placed.block.frame.origin(placed.slot)), offset)


def counting(task: str, blocks: Collection[_Item]) -> Iterator[_Item]:
    """The blocks in turn, with progress shown."""
    progress = Progress(task)
    for done, block in enumerate(blocks):
        if not done % 1024:
            progress.update(f"{done:,} of {len(blocks):,} blocks")
        yield block


def printed(blocks: list[PlacedBlock], netlist: Circuit, images: Sequence[int | None]) -> TilePlacement:
    tiles = flattened((one.slot, one.block) for one in counting("laying tiles", blocks))
    board, origin = stamp_tiles(blocks[0].block.frame, tiles)
    return TilePlacement(board, blocks, origin, netlist, images)
