"""Printing an arrangement of tiles as a board."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from minesmith.gadgets.motions import minus
from minesmith.grids.board import COVERED, FLAG, Board
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.tiling import Cell
from minesmith.tiles.diagrams import Slot
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.tile import Tile


class TiledBoard(NamedTuple):
    """A board of tiles, and its cell at which the tile in slot (0, 0) has its origin."""

    board: Board
    origin: Cell


def board_area(frame: TileFrame, slots: Rectangle) -> Rectangle:
    """The cells that a board needs for tiles in these slots, with their pictures as its margin."""
    columns, rows, picture = (slots.x, slots.right - 1), (slots.y, slots.bottom - 1), frame.bounds
    origins = Rectangle.around(frame.origin((column, row)) for column in columns for row in rows)
    size = origins.width + picture.width - 1, origins.height + picture.height - 1
    return Rectangle(origins.x + picture.x, origins.y + picture.y, *size).aligned(frame.grid)


def stamp_tiles(frame: TileFrame, arrangement: Mapping[Slot, Tile]) -> TiledBoard:
    """The board of tiles whose sides match. It has a counter if each tile's mine count is constant.

    Nothing is solved or computed: every cell is copied from its tile's picture.
    """
    area = board_area(frame, Rectangle.around(arrangement))
    origins = defaultdict(list)
    for slot, tile in arrangement.items():
        x, y = area.local(frame.origin(slot))
        origins[tile].append(y * area.width + x)
    cells = np.zeros(area.height * area.width, np.uint8)
    total: int | None = 0
    for tile, group in origins.items():
        places = np.array(group)
        drawn = {**tile.numbers, **dict.fromkeys(tile.flags, FLAG), **dict.fromkeys(tile.covered, COVERED)}
        for (x, y), value in drawn.items():
            if value:
                cells[places + y * area.width + x] = value
        counts = {len(tile.flags) + len(case.mines) for case in tile.cases}
        total = None if total is None or len(counts) > 1 else total + len(group) * counts.pop()
    cells.flags.writeable = False
    return TiledBoard(
        Board(frame.grid, cells.reshape(area.height, area.width), total), minus((0, 0), area.corner)
    )
