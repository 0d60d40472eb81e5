"""From logic to a board of tiles."""

from itertools import product

from minesmith.grids.rectangle import Rectangle
from minesmith.placement.finish.floorplan import DEFAULT_LIMITS, SizeLimits
from minesmith.placement.logic.bars import TiedCircuit
from minesmith.placement.textbook.matrix import with_wires, working_entries
from minesmith.placement.tiled.printing import PlacedBlock, TilePlacement, counting, printed
from minesmith.tiles.blocks import Blocks
from minesmith.tiles.diagrams import Stretching, opposite
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.stamping import board_area


def place_tiles(logic: TiedCircuit, blocks: Blocks, limits: SizeLimits = DEFAULT_LIMITS) -> TilePlacement:
    """The textbook matrix of some logic, stretched so that its blocks fit, and printed."""
    entries = working_entries(logic)
    least = board_area(blocks.frame, entries)
    limits.check_cells(least.width * least.height, "at least ")
    entries = with_wires(entries)
    table = {slot: blocks[entry.block] for slot, entry in counting("choosing blocks", entries.items())}
    stretching = Stretching(table)
    area = _area(blocks.frame, *stretching.size)
    limits.check_cells(area.width * area.height, "about ")
    placed = []
    for slot, (_, levels, *roles) in counting("stretching the matrix", entries.items()):
        placed.append(PlacedBlock(table[slot], stretching.centre(slot), levels, *roles))
        for gap, side in stretching.gaps(slot):
            placed.append(
                PlacedBlock(blocks.wires[side % 2], gap, dict.fromkeys((side, opposite(side)), levels[side]))
            )
    placement = printed(placed, logic.circuit, range(2 * logic.circuit.node_count))
    limits.check(placement.board.width, placement.board.height)
    return placement


def _area(frame: TileFrame, columns: int, rows: int) -> Rectangle:
    return board_area(frame, list(product((0, columns - 1), (0, rows - 1))))
