"""Parts of a large board. What follows from a part's numbers holds for the whole."""

from collections.abc import Iterator
from dataclasses import replace

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, COVERED
from minesmith.solver.deduce.bitboard import to_bits
from minesmith.solver.deduce.knowledge import Knowledge

_PART_SIDE = 64


def cropped(board: Board, area: Rectangle) -> Board:
    """Part of a board, with no counter. Clues that may see past a cut are covered.

    The area must be aligned to the rule's period. Forbidden patterns take a cut for the board's rim.
    """
    assert board.rule.kind(*area.corner) == 0
    reach_x, reach_y = board.rule.reach
    cells = board.cells[area.slices].copy()
    for cut, rim in (
        (area.x > 0, cells[:, :reach_x]),
        (area.y > 0, cells[:reach_y]),
        (area.right < board.width, cells[:, ::-1][:, :reach_x]),
        (area.bottom < board.height, cells[::-1][:reach_y]),
    ):
        if cut:
            rim[rim < COVERED] = COVERED
    return replace(board, cells=cells, mines=None)


def overlapping_parts(board: Board) -> Iterator[tuple[Cell, Knowledge]]:
    """Small parts of a board, with their corners. Any two numbers that share a cell are in one of them.

    The clues must be counts. Forbidden patterns are left out, so what a part proves still holds.
    """
    assert board.rule.counts_neighbours
    board = Board(board.grid, board.cells, None)
    across, down = board.grid.aligned((_PART_SIDE, _PART_SIDE))
    # Such numbers are two steps apart at most, and each sees one step further.
    overlap_x, overlap_y = (4 * reach for reach in board.grid.reach)
    for top in range(0, max(board.height - overlap_y, 1), down):
        for left in range(0, max(board.width - overlap_x, 1), across):
            area = Rectangle(left, top, across + overlap_x, down + overlap_y)
            cells = board.cells[area.slices]
            if (cells == COVERED).any():
                known = Knowledge.of(Board(board.grid, cells, None))
                known.opened = to_bits(cropped(board, area).cells < BLANK)
                yield area.corner, known
