"""Making moves on a position whose mines are known."""

import numpy as np

from minesmith.grids.board import COVERED, FLAG, Board, Mask, layout_fault, neighbour_counts
from minesmith.grids.tiling import Cell
from minesmith.support.errors import InputError


def flag_cell(board: Board, cell: Cell, layout: Mask) -> Board:
    """The position after flagging a cell that is a mine in the layout."""
    if not _is_mine(board, cell, layout):
        raise InputError(f"cell {cell[0]},{cell[1]} is not a mine")
    cells = board.cells.copy()
    cells[cell[1], cell[0]] = FLAG
    return Board(board.grid, cells, board.mines)


def _is_mine(board: Board, cell: Cell, layout: Mask) -> bool:
    board.require(cell)
    if fault := layout_fault(board, layout):
        raise InputError(f"the layout does not fit the board: {fault}")
    return bool(layout[cell[1], cell[0]])


def open_cell(board: Board, cell: Cell, layout: Mask) -> Board:
    """The position after opening a cell that is safe in the layout. A zero opens its neighbours, and so on.

    >>> from minesmith.grids.board_file import parse_board
    >>> mines = np.array([[False, False, False, True, False]])
    >>> open_cell(parse_board("5x1x1\\nHHHHH"), (0, 0), mines) == parse_board("5x1x1\\n001HH")
    True
    """
    layout = np.asarray(layout, bool)
    if _is_mine(board, cell, layout):
        raise InputError(f"cell {cell[0]},{cell[1]} is a mine")
    numbers, cells = neighbour_counts(board.grid, layout), board.cells.copy()
    xs, ys = np.array([cell[0]]), np.array([cell[1]])
    while len(xs):
        cells[ys, xs] = numbers[ys, xs]
        zeros = numbers[ys, xs] == 0
        xs, ys = xs[zeros], ys[zeros]
        around = board.grid.step_table[board.grid.kind(xs, ys)]
        xs, ys = xs[:, None] + around[..., 0], ys[:, None] + around[..., 1]
        reached = (ys * board.width + xs)[(xs >= 0) & (xs < board.width) & (ys >= 0) & (ys < board.height)]
        ys, xs = np.divmod(np.unique(reached[cells.ravel()[reached] == COVERED]), board.width)
    return Board(board.grid, cells, board.mines)
