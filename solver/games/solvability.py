"""Whether a game with a given layout can be won without a guess.

Opening a safe cell never spoils a proof. So the order of moves does not matter, and it is enough to open
whatever is provably safe until nothing is.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG, Mask
from minesmith.solver.budget import SECONDS, Budget
from minesmith.solver.games.moves import HiddenClues, check_layout, open_cell
from minesmith.solver.provable import provable_masks
from minesmith.solver.unfold.clues import Clues, distinct


@dataclass(frozen=True)
class Solvability:
    """How far a game goes without a guess. True if it is won.

    The cells of each of the `rounds` are provably safe once the earlier rounds are open; zeros cascade.
    `position` is where play ends, with the provable mines flagged.
    """

    won: bool
    rounds: tuple[tuple[Cell, ...], ...]
    position: Board

    def __bool__(self) -> bool:
        return self.won


def solvable(
    board: Board, layout: Mask, *, first_click: Cell | None = None, seconds: float | None = SECONDS
) -> Solvability:
    """Play a position whose mines are `layout`, opening only cells that are provably safe.

    `first_click` is opened beforehand, without a proof.

    >>> from minesmith.grids.board_file import parse_board
    >>> solvable(parse_board("5x1x2\\nHHHHH"), np.array([[0, 0, 1, 0, 1]], bool), first_click=(0, 0)).won
    False
    >>> solvable(parse_board("5x1x1\\nHHHHH"), np.array([[0, 0, 1, 0, 0]], bool), first_click=(0, 0)).rounds
    (((3, 0), (4, 0)),)
    """
    layout = np.asarray(layout, bool)
    check_layout(board, layout)
    if first_click is not None:
        board = open_cell(board, first_click, layout)
    hidden, budget = HiddenClues(board, layout), Budget(seconds)
    rounds: list[tuple[Cell, ...]] = []
    while True:
        if board.rule.is_plain and board.grid.is_mutual:
            # The one- and two-number rules are cheap, and SAT is needed only where they stop.
            clues = Clues(board.with_cells(np.where(layout, FLAG, hidden.clues)), board.cells != COVERED)
            rounds += filter(None, budget.ticking(_simple_rounds(clues), "playing by simple rules"))
            board = board.with_cells(np.where(clues.cropped(clues.known), clues.board.cells, COVERED))
        safe, mines = provable_masks(board, budget)
        board = board.with_cells(np.where(mines, FLAG, board.cells))
        if not safe.any():
            return Solvability(bool((layout | (board.cells < COVERED)).all()), tuple(rounds), board)
        rounds.append(tuple(cells_of(safe)))
        board = hidden.opened(board, rounds[-1])


def _simple_rounds(clues: Clues) -> Iterator[tuple[Cell, ...]]:
    """Settle all that one or two numbers prove, round by round. Yields the safe cells of each."""
    changed = np.flatnonzero(clues.speaks(np.arange(clues.cells.size)))
    while (found := clues.consequences(changed)).size:
        xs, ys = clues.coordinates(found[clues.cells[found] != FLAG])
        yield tuple(zip(xs.tolist(), ys.tolist(), strict=True))
        touched = []
        while found.size:
            touched.append(clues.settle(found))
            near = clues.around(found[clues.cells[found] == 0])
            found = distinct(near[~clues.known[near]])
        changed = distinct(np.concatenate(touched))
        changed = changed[clues.speaks(changed)]
