"""Printing an arrangement of tiles as a board."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from minesmith.gadgets.motions import common_period, corners, minus, plus, snapped
from minesmith.grids.background import Background
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import FLAG, Cells, Rule
from minesmith.tiles.diagrams import Slot
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.tile import Tile, blank_tile


class TiledBoard(NamedTuple):
    """A board of tiles, and its cell at which the tile in slot (0, 0) has its origin."""

    board: Board
    origin: Cell


def smallest_board(rule: Rule, background: Background) -> Rectangle:
    """A board with a whole period of cells that are two steps from both of its opposite edges."""
    sides = zip(rule.reach, common_period(rule, background), strict=True)
    width, height = (-(-(4 * reach + period) // period) * period for reach, period in sides)
    return Rectangle(0, 0, width, height)


def blank_cells(rule: Rule, background: Background, area: Rectangle) -> Cells:
    """A board of background alone, on which each open cell shows its least clue."""
    if rule.counts_neighbours and not background.has_flags:
        return np.zeros((area.height, area.width), np.uint8)
    flags = background.mask(area)
    cells = rule.numbers(flags)
    cells[flags] = FLAG
    return cells


def board_area(frame: TileFrame, slots: Collection[Slot]) -> Rectangle:
    """The cells that a board needs for tiles in these slots, with their pictures as its margin.

    A flag of the background is proved in its own tile's picture, unless only background lies round that tile.
    So where there are such flags, the pictures of the blank tiles next to these slots are on the board too.
    """
    rule, background, picture = frame.rule, frame.background, frame.bounds
    own = Rectangle.around(map(frame.origin, slots))
    beside = [frame.origin(step) for step in product((-1, 1), (-1, 1))] if background.has_flags else [(0, 0)]
    origins = Rectangle.around(plus(corner, step) for corner in corners(own) for step in beside)
    area = Rectangle.around(map(plus, corners(origins), corners(picture)))
    if rule.is_plain and not background.has_flags:
        return area.aligned(frame.grid)
    (across, down), least = common_period(rule, background), smallest_board(rule, background)
    left, top, width, height = snapped(area, (across, down))
    width, height = width + -width % across, height + -height % down
    return Rectangle(left, top, max(width, least.width), max(height, least.height))


def stamp_tiles(frame: TileFrame, arrangement: Mapping[Slot, Tile]) -> TiledBoard:
    """The board of tiles whose sides match. It has a counter if each tile's mine count is constant.

    Nothing is solved: every cell is background, or is copied from its tile's picture.
    """
    area = board_area(frame, arrangement)
    blank = blank_tile(frame).states
    origins = defaultdict(list)
    for slot, tile in arrangement.items():
        x, y = area.local(frame.origin(slot))
        origins[tile].append(y * area.width + x)
    cells = blank_cells(frame.rule, frame.background, area).ravel()
    total = int(np.count_nonzero(cells == FLAG)) if frame.background.has_flags else 0
    is_balanced = True
    for tile, group in origins.items():
        places = np.array(group)
        for (x, y), value in tile.states.items():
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
