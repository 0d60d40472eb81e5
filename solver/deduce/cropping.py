"""Parts of a large board. What follows from a part's numbers holds for the whole."""

from collections.abc import Iterator

from minesmith.grids.board import COVERED, Board
from minesmith.grids.tiling import Cell
from minesmith.solver.deduce.bitboard import to_bits
from minesmith.solver.deduce.knowledge import Knowledge

# Left, top, right and bottom. Left and top must be even, or the tiling would shift.
Area = tuple[int, int, int, int]

_TILE = 64
_OVERLAP = 10


def cropped(board: Board, area: Area) -> Board:
    """Part of a board, with no counter. Numbers that may see past a cut are covered."""
    left, top, right, bottom = area
    reach_x, reach_y = board.grid.reach
    cells = board.cells[top:bottom, left:right].copy()
    for cut, rim in (
        (left > 0, cells[:, :reach_x]),
        (top > 0, cells[:reach_y]),
        (right < board.width, cells[:, -reach_x:]),
        (bottom < board.height, cells[-reach_y:]),
    ):
        if cut:
            rim[rim < COVERED] = COVERED
    return Board(board.grid, cells, None)


def tiles(board: Board) -> Iterator[tuple[Cell, Knowledge]]:
    """Small overlapping parts, with their corners. Any two numbers that share a cell are in one of them."""
    for top in range(0, max(board.height - _OVERLAP, 1), _TILE):
        for left in range(0, max(board.width - _OVERLAP, 1), _TILE):
            right, bottom = left + _TILE + _OVERLAP, top + _TILE + _OVERLAP
            cells = board.cells[top:bottom, left:right]
            if (cells == COVERED).any():
                known = Knowledge.of(Board(board.grid, cells, None))
                known.opened = to_bits(cropped(board, (left, top, right, bottom)).cells < COVERED)
                yield (left, top), known
