"""From logic to a board of tiles."""

from typing import NamedTuple

from minesmith.gadgets.motions import plus
from minesmith.grids.board import Board
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.tiling import Cell
from minesmith.placement.logic.bars import TiedCircuit
from minesmith.placement.textbook.matrix import MatrixEntry, with_wires, working_entries
from minesmith.support.errors import LimitError
from minesmith.support.limits import MAX_CELLS
from minesmith.support.progress import Progress
from minesmith.tiles.blocks import Blocks
from minesmith.tiles.diagrams import Block, Slot, Stretching, flattened, opposite
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.stamping import board_area, stamp_tiles


class PlacedBlock(NamedTuple):
    """A block with its axis at a slot, counted in tiles, and what the matrix says of it."""

    block: Block
    slot: Slot
    entry: MatrixEntry


class TextbookPlacement(NamedTuple):
    """A board, the blocks on it, and the cell at which slot (0, 0) has its origin."""

    board: Board
    blocks: list[PlacedBlock]
    origin: Cell

    def cell(self, placed: PlacedBlock, offset: Cell = (0, 0)) -> Cell:
        """Where on the board a cell of a block lies."""
        return plus(plus(self.origin, placed.block.frame.origin(placed.slot)), offset)


def place_tiles(logic: TiedCircuit, blocks: Blocks, max_cells: int = MAX_CELLS) -> TextbookPlacement:
    """The textbook matrix of some logic, stretched so that its blocks fit, and printed."""
    progress = Progress("laying tiles")
    entries = working_entries(logic)
    _check_size(blocks.frame, Rectangle.around(entries), max_cells, "at least ")
    entries = with_wires(entries)
    table = {slot: blocks[entry.block] for slot, entry in entries.items()}
    stretching = Stretching(table)
    _check_size(blocks.frame, Rectangle(0, 0, *stretching.size), max_cells)
    placed = []
    for done, (slot, entry) in enumerate(entries.items()):
        placed.append(PlacedBlock(table[slot], stretching.centre(slot), entry))
        for gap, side in stretching.gaps(slot):
            wire = MatrixEntry("wire", dict.fromkeys((side, opposite(side)), entry.signals[side]))
            placed.append(PlacedBlock(blocks.wires[side % 2], gap, wire))
        progress.update(f"{done:,} of {len(entries):,} blocks")
    board, origin = stamp_tiles(blocks.frame, flattened((one.slot, one.block) for one in placed))
    return TextbookPlacement(board, placed, origin)


def _check_size(frame: TileFrame, slots: Rectangle, max_cells: int, at_least: str = "") -> None:
    area = board_area(frame, slots)
    if (cells := area.width * area.height) > max_cells:
        raise LimitError(
            f"the textbook board would have {at_least}{cells:,} cells, "
            f"over the limit of {max_cells:,}: raise --max-cells"
        )
