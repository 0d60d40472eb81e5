"""Making moves on a position whose mines are known."""

import zlib
from collections.abc import Sequence

import numpy as np

from minesmith.grids.board import Board, layout_fault
from minesmith.grids.grid import Cell, cell_name
from minesmith.grids.rule import BLANK, COVERED, FLAG, Cells, Mask
from minesmith.grids.windows import neighbour_counts
from minesmith.solver.bits import equal_rows
from minesmith.solver.deduce.statements import forced
from minesmith.support.errors import InputError


def flag_cell(board: Board, cell: Cell, layout: Mask) -> Board:
    """The position after flagging a cell that is a mine in the layout."""
    if not _is_mine(board, cell, layout):
        raise InputError(f"cell {cell_name(cell)} is not a mine")
    cells = board.cells.copy()
    cells[cell[1], cell[0]] = FLAG
    return board.with_cells(cells)


def open_cell(board: Board, cell: Cell, layout: Mask) -> Board:
    """The position after opening a cell that is safe in the layout. A zero opens its neighbours, and so on.

    >>> from minesmith.grids.board_file import parse_board
    >>> mines = np.array([[False, False, False, True, False]])
    >>> open_cell(parse_board("5x1x1\\nHHHHH"), (0, 0), mines) == parse_board("5x1x1\\n001HH")
    True
    """
    layout = np.asarray(layout, bool)
    if _is_mine(board, cell, layout):
        raise InputError(f"cell {cell_name(cell)} is a mine")
    return HiddenClues(board, layout).opened(board, [cell])


def check_layout(board: Board, layout: Mask) -> None:
    if fault := layout_fault(board, layout):
        raise InputError(f"the layout does not fit the board: {fault}")


def _is_mine(board: Board, cell: Cell, layout: Mask) -> bool:
    board.require(cell)
    check_layout(board, layout)
    return bool(layout[cell[1], cell[0]])


def shown_clues(board: Board, layout: Mask) -> Cells:
    """What each safe cell shows once it is open. Those that are open keep what they show.

    Where the rule leaves a choice, as a liar's does, the layout seeds it. So a game's lies are the same
    whoever plays it, and in whatever order.
    """
    rule = board.rule
    if all(len(codes) <= 1 for codes in rule.clue_sets):
        clues = rule.numbers(layout)
    else:
        outcomes = rule.outcomes(layout)
        sets = [sorted(codes) or [BLANK] for codes in rule.clue_sets]
        sizes = np.array(list(map(len, sets)))
        # NumPy promises that a bit generator's raw stream repeats in every version.
        draws = np.random.PCG64(zlib.crc32(np.packbits(layout).tobytes())).random_raw(layout.shape) >> 1
        picks = (sizes.cumsum() - sizes)[outcomes] + draws.astype(np.int64) % sizes[outcomes]
        clues = np.concatenate(sets).astype(np.uint8)[picks]
    return np.where(board.cells < COVERED, board.cells, clues)


def cascades(board: Board, cell: Cell, code: int) -> bool:
    """Whether this clue at this cell proves every neighbour safe, as a plain zero does."""
    if code == BLANK:
        return False
    clue = board.rule.clue(cell, code)
    verdicts = forced(clue.given({at: 0 for at in clue.cells if at == cell or at not in board}))
    return all(verdicts.get(near) is False for near in board.neighbours(cell))


class HiddenClues:
    """The clues of a game whose mines are known, and which of them cascade."""

    def __init__(self, board: Board, layout: Mask) -> None:
        self.clues = shown_clues(board, layout)
        if board.rule.counts_neighbours:
            self._cascading = self.clues == 0
            return
        self._cascading = ~layout & (neighbour_counts(board.grid, layout) == 0)
        # Cells of one kind with one clue are alike, but for how near they are to the rim.
        ys, xs = np.nonzero(self._cascading)
        reach = max(*board.rule.reach, *board.grid.reach)
        gaps = np.minimum([xs, ys, board.width - 1 - xs, board.height - 1 - ys], reach)
        traits = [board.rule.kind(xs, ys), self.clues[ys, xs], *gaps]
        samples, sample_of = equal_rows(traits, len(xs))
        cells = zip(xs[samples].tolist(), ys[samples].tolist(), strict=True)
        verdicts = [cascades(board, (x, y), int(self.clues[y, x])) for x, y in cells]
        self._cascading[ys, xs] = np.array(verdicts, bool)[sample_of]

    def opened(self, board: Board, safe: Sequence[Cell]) -> Board:
        """A position of the game after opening these safe cells, and the cascade from them."""
        cells = board.cells.copy()
        xs, ys = np.array(safe, int).reshape(-1, 2).T
        while len(xs):
            cells[ys, xs] = self.clues[ys, xs]
            zeros = self._cascading[ys, xs]
            xs, ys = xs[zeros], ys[zeros]
            around = board.grid.step_table[board.grid.kind(xs, ys)]
            xs, ys = xs[:, None] + around[..., 0], ys[:, None] + around[..., 1]
            reached = (ys * board.width + xs)[board.bounds.holds(xs, ys)]
            ys, xs = np.divmod(np.unique(reached[cells.ravel()[reached] == COVERED]), board.width)
        return board.with_cells(cells)
