"""The exact win probability of any player, by playing it against every layout at once."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from operator import index

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG, Cells
from minesmith.solver.budget import MEGABYTES, SECONDS, Budget
from minesmith.solver.games.moves import cascades
from minesmith.solver.hint import Hint
from minesmith.solver.play.best import MAX_LAYOUTS, best_play
from minesmith.solver.play.game import game_of
from minesmith.support.errors import InputError


@dataclass(frozen=True)
class Rating:
    """A player's chance to `win`, beside that of best play. It wins `won` of the `layouts`."""

    win: Fraction
    best_win: Fraction
    layouts: int
    won: int


def rate_player(
    board: Board,
    player: Callable[[Board], Cell | Hint | None],
    *,
    max_layouts: int = MAX_LAYOUTS,
    seconds: float | None = SECONDS,
    megabytes: int = MEGABYTES,
) -> Rating:
    """The exact chance that a player clears a position, and the chance under best play.

    The player is given a position, and returns a covered cell to open, a `Hint`, or None to give up. It is
    asked once about each position that it can reach, until every safe cell is open. A wrong flag loses.
    A cell that may show any of several clues shows the least.

    >>> from minesmith import hint, parse_board
    >>> rating = rate_player(parse_board("7x1x2\\nH1H1HHH"), hint)
    >>> rating.win, rating.best_win
    (Fraction(2, 3), Fraction(2, 3))
    """
    budget = Budget(seconds, megabytes)
    game = game_of(board, max_layouts, budget)
    if game is None:
        return Rating(Fraction(0), Fraction(0), 0, 0)
    best = best_play(game, game.everything, budget)[0]
    # All layouts have one mine total, so a game is won when that many cells are left unopened.
    is_mine = np.array([~safe & 1 for safe in game.safe])
    mines = int(is_mine[game.literals].sum() + np.count_nonzero(board.cells == FLAG))
    # A position, the layouts that lead to it, and the cells that are about to open.
    pending: list[tuple[Cells, int, list[Cell]]] = [(board.cells, game.everything, [])]
    won = 0
    while pending:
        cells, layouts, opening = pending.pop()
        budget.tick(f"{won:,} of {game.count:,} layouts won so far")
        if opening := [(x, y) for x, y in opening if cells[y, x] == COVERED]:
            cell = opening.pop()
            for number, showing in game.outcomes(cell).items():
                if layouts & showing:
                    cascade = board.neighbours(cell) if cascades(board, cell, number) else []
                    pending.append((_marked(cells, cell, number), layouts & showing, opening + cascade))
        elif np.count_nonzero(cells >= COVERED) == mines:
            won += 1
        elif (move := player(position := board.with_cells(cells))) is not None:
            cell = _covered_cell(position, move.cell if isinstance(move, Hint) else move)
            if not (isinstance(move, Hint) and move.action == "flag"):
                pending.append((cells, layouts, [cell]))
            elif mined := layouts & ~game.safe[game.literal(cell)]:
                pending.append((_marked(cells, cell, FLAG), mined, []))
    return Rating(Fraction(won, game.count), Fraction(best, game.count), game.count, won)


def _marked(cells: Cells, cell: Cell, state: int) -> Cells:
    cells = cells.copy()
    cells[cell[::-1]] = state
    return cells


def _covered_cell(position: Board, move: Cell) -> Cell:
    try:
        x, y = map(index, move)
    except (TypeError, ValueError):
        raise InputError(f"the player returned {move!r}, which is no cell (x, y), Hint or None") from None
    if (x, y) not in position or position[x, y] != COVERED:
        raise InputError(f"the player chose {x},{y}, which is not a covered cell")
    return x, y
