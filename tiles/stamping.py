"""Printing an arrangement of tiles as a board."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from minesmith.gadgets.motions import common_period, minus, plus
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import COVERED, FLAG
from minesmith.tiles.diagrams import Slot
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.rim import blank_cells, smallest_board
from minesmith.tiles.tile import Tile, blank_tile


class TiledBoard(NamedTuple):
    """A board of tiles, and its cell at which the tile in slot (0, 0) has its origin."""

    board: Board
    origin: Cell


def board_area(frame: TileFrame, slots: Collection[Slot]) -> Rectangle:
    """The cells that a board needs for tiles in these slots, with their pictures as its margin.

    A flag of the background is proved in its own tile's picture, unless only background lies round that tile.
    So where there are such flags, the pictures of the blank tiles next to these slots are on the board too.
    """
    rule, background, picture = frame.rule, frame.background, frame.bounds
    own = Rectangle.around(map(frame.origin, slots))
    corners = product((own.x, own.right - 1), (own.y, own.bottom - 1))
    beside = [frame.origin(step) for step in product((-1, 1), (-1, 1))] if background.has_flags else [(0, 0)]
    origins = Rectangle.around(plus(corner, step) for corner in corners for step in beside)
    size = origins.width + picture.width - 1, origins.height + picture.height - 1
    area = Rectangle(origins.x + picture.x, origins.y + picture.y, *size)
    if rule.is_plain and not background.has_flags:
        return area.aligned(frame.grid)
    (across, down), least = common_period(rule, background), smallest_board(rule, background)
    left, top = area.x - area.x % across, area.y - area.y % down
    width, height = -((left - area.right) // across) * across, -((top - area.bottom) // down) * down
    return Rectangle(left, top, max(width, least.width), max(height, least.height))


def stamp_tiles(frame: TileFrame, arrangement: Mapping[Slot, Tile]) -> TiledBoard:
    """The board of tiles whose sides match. It has a counter if each tile's mine count is constant.

    Nothing is solved: every cell is background, or is copied from its tile's picture.
    """
    area, blank = board_area(frame, arrangement), _own_cells(blank_tile(frame))
    origins = defaultdict(list)
    for slot, tile in arrangement.items():
        x, y = area.local(frame.origin(slot))
        origins[tile].append(y * area.width + x)
    cells = blank_cells(frame.rule, frame.background, area).ravel()
    total = int(np.count_nonzero(cells == FLAG)) if frame.background.has_flags else 0
    is_balanced = True
    for tile, group in origins.items():
        places = np.array(group)
        for (x, y), value in _own_cells(tile).items():
            if value != blank[x, y]:
                cells[places + y * area.width + x] = value
        counts = {len(tile.flags) + len(case.mines) - len(frame.blank_flags) for case in tile.cases}
        is_balanced &= len(counts) == 1
        total += len(group) * min(counts, default=0)
    cells.flags.writeable = False
    board = Board(
        frame.grid, cells.reshape(area.height, area.width), total if is_balanced else None, frame.rule
    )
    return TiledBoard(board, minus((0, 0), area.corner))


def _own_cells(tile: Tile) -> dict[Cell, int]:
    return {**tile.numbers, **dict.fromkeys(tile.flags, FLAG), **dict.fromkeys(tile.covered, COVERED)}
