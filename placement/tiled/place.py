"""From logic to a compact board of tiles."""

from functools import lru_cache
from itertools import product

from minesmith.gadgets.standard import EAST, NORTH, SOUTH, STEPS, WEST
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.auto.place import simplified_floorplan
from minesmith.placement.finish.drawing import Drawing
from minesmith.placement.finish.floorplan import PlacerOptions
from minesmith.placement.finish.room import Pitch, Room
from minesmith.placement.finish.stock import StockPiece
from minesmith.placement.logic.bars import TiedCircuit
from minesmith.placement.tiled.printing import PlacedBlock, TilePlacement, printed
from minesmith.placement.tiled.stock import TileStock, block_of
from minesmith.tiles.diagrams import opposite
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.stamping import board_area
from minesmith.tiles.tile import TileSet


class TileRoom(Room):
    """A unit is a tile. A block claims the rectangle round its tiles, and a wire its own."""

    def __init__(self, frame: TileFrame) -> None:
        super().__init__((frame.origin(STEPS[EAST]), frame.origin(STEPS[SOUTH])), period=1, wire=1)
        self._frame = frame

    def claim(self, piece: StockPiece) -> tuple[int, ...]:
        return tuple(2 * reach + 1 for reach in piece.box)

    def bounds(self, drawing: Drawing) -> Rectangle:
        corners = [
            corner
            for (piece, _), (x, y), _ in drawing.pieces
            for corner in product(
                (x - piece.box[WEST], x + piece.box[EAST]), (y - piece.box[NORTH], y + piece.box[SOUTH])
            )
        ]
        return board_area(self._frame, corners)


def place_compactly(logic: TiedCircuit, tile_set: TileSet, options: PlacerOptions) -> TilePlacement:
    """A board of a set's tiles whose layouts are the assignments of the logic's inputs that meet its ties."""
    stock, pitch = _stock_and_pitch(tile_set)
    floorplan, images = simplified_floorplan(logic, pitch, options)
    placed = []
    for fitted, slot, station in floorplan.drawing.pieces:
        roles = (station.gate, station.tie, station.peek) if station else ()
        placed.append(PlacedBlock(block_of(fitted), slot, fitted.levels, *roles))
    for axis, line, first, last, level in floorplan.drawing.runs:
        levels = {axis: level, opposite(axis): level}
        slots = ((line, along) if axis else (along, line) for along in range(first, last + 1))
        placed += (PlacedBlock(stock.blocks.wires[axis], slot, levels) for slot in slots)
    return printed(placed, floorplan.netlist, images)


@lru_cache(maxsize=8)
def _stock_and_pitch(tile_set: TileSet) -> tuple[TileStock, Pitch]:
    stock = TileStock(tile_set)
    return stock, Pitch(stock, TileRoom(tile_set.frame))
