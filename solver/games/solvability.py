"""Whether a game with a given layout can be won without a guess.

Opening a safe cell never spoils a proof. So the order of moves does not matter, and it is enough to open
whatever is provably safe until nothing is.
"""

from dataclasses import dataclass

import numpy as np

from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG, Mask
from minesmith.solver.budget import SECONDS, Budget
from minesmith.solver.games.moves import HiddenClues, check_layout, open_cell, shown_clues
from minesmith.solver.provable import provable_masks
from minesmith.solver.unfold.clues import Clues, Places, distinct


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
    player = _play_counts if board.rule.is_plain and board.grid.is_mutual else _play_tables
    rounds, position = player(board, layout, Budget(seconds))
    return Solvability(bool((layout | (position.cells < COVERED)).all()), tuple(rounds), position)


def _play_tables(board: Board, layout: Mask, budget: Budget) -> tuple[list[tuple[Cell, ...]], Board]:
    """The rounds of a game under any rule, and the position where they end."""
    hidden = HiddenClues(board, layout)
    rounds: list[tuple[Cell, ...]] = []
    while True:
        masks = provable_masks(board, budget)
        assert masks is not None
        safe, board = cells_of(masks[0]), board.with_cells(np.where(masks[1], FLAG, board.cells))
        if not safe:
            return rounds, board
        rounds.append(tuple(safe))
        board = hidden.opened(board, safe)


def _play_counts(board: Board, layout: Mask, budget: Budget) -> tuple[list[tuple[Cell, ...]], Board]:
    """The fast case of `_play_tables`, for the plain rule."""
    rounds: list[tuple[Cell, ...]] = []
    truth = board.with_cells(np.where(layout, FLAG, shown_clues(board, layout)))
    clues = Clues(truth, board.cells != COVERED)
    changed = np.flatnonzero(clues.speaks(np.arange(clues.cells.size)))
    while True:
        budget.tick(f"{len(rounds):,} rounds played")
        # The one- and two-number rules are cheap, and SAT is needed only where they stop.
        found = clues.consequences(changed)
        is_last = False
        if not found.size:
            found = _all_provable(clues, budget)
            is_last = (clues.cells[found] == FLAG).all()
        xs, ys = clues.coordinates(found[clues.cells[found] != FLAG])
        if xs.size:
            rounds.append(tuple(zip(xs.tolist(), ys.tolist(), strict=True)))
        changed = _settle(clues, found)
        if is_last:
            return rounds, _position(clues)


def _position(clues: Clues) -> Board:
    truth = clues.board
    return truth.with_cells(np.where(clues.cropped(clues.known), truth.cells, COVERED))


def _all_provable(clues: Clues, budget: Budget) -> Places:
    masks = provable_masks(_position(clues), budget)
    assert masks is not None
    return np.flatnonzero(clues.spread(masks[0] | masks[1], False))


def _settle(clues: Clues, places: Places) -> Places:
    """Open or flag places, let zeros cascade, and return the clues that changed."""
    changed = [places[:0]]
    while places.size:
        changed.append(clues.settle(places))
        near = clues.around(places[clues.cells[places] == 0])
        places = distinct(near[~clues.known[near]])
    touched = distinct(np.concatenate(changed))
    return touched[clues.speaks(touched)]
