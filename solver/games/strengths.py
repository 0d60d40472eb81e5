"""Playing a game by logic alone, at several strengths."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Protocol

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG, Mask
from minesmith.solver.budget import Budget, TooWide
from minesmith.solver.count.frontier import count_frontier
from minesmith.solver.deduce.bitboard import BitGrid, bit_grid
from minesmith.solver.deduce.knowledge import Knowledge
from minesmith.solver.deduce.rules import pair_proofs
from minesmith.solver.deduce.statements import (
    Statement,
    Verdicts,
    are_nested,
    clue_statement,
    forced,
    forced_together,
    overlapping,
    statements,
)
from minesmith.solver.games.dealing import as_mask
from minesmith.solver.games.moves import shown_clues
from minesmith.solver.provable import certain_cells
from minesmith.support.errors import InputError

# Each strength proves all that those before it do. A forbidden pattern counts as a number.
LOGICS = {
    "single": "one number at a time",
    "subset": "two numbers, if one touches all the covered cells that the other does",
    "pair": "any two numbers",
    "frontier": "all the numbers together",
    "full": "all the numbers and the mine total",
}


def logics_up_to(strongest: str) -> list[str]:
    """A logic and the weaker ones, the weakest first."""
    if strongest not in LOGICS:
        raise InputError(f"unknown logic {strongest!r}: choose from {', '.join(LOGICS)}")
    return list(LOGICS)[: list(LOGICS).index(strongest) + 1]


class Player(Protocol):
    """A game in progress, in which only proved moves are made."""

    @property
    def has_won(self) -> bool: ...

    def advance(self, logic: str) -> bool:
        """Make the moves that a logic proves, once the weaker ones prove none. False if there is no move."""


def new_player(board: Board, layout: int, click: Cell, budget: Budget) -> Player:
    """A game on a covered board, once a safe cell is open. `layout` has a bit for each mine."""
    if board.rule.is_plain:
        return CountPlayer(bit_grid(board.grid, board.width, board.height), layout, click, budget)
    return TablePlayer(board, as_mask(board, layout), click, budget)


def play_out(player: Player, logics: list[str]) -> int | None:
    """The index of the weakest of the logics that wins, or None on getting stuck.

    Knowing more never spoils a proof, so trying the weakest first finds the weakest that is enough.
    """
    needed = 0
    while not player.has_won:
        for level, logic in enumerate(logics):
            if player.advance(logic):
                needed = max(needed, level)
                break
        else:
            return None
    return needed


class TablePlayer:
    """A player under any rule. `board` is the position so far, with proved mines flagged."""

    def __init__(self, board: Board, layout: Mask, click: Cell, budget: Budget) -> None:
        self.board, self._layout, self._budget = board, layout, budget
        self._clues = shown_clues(board, layout)
        self._statements = dict.fromkeys(statements(board))
        self._tried: dict[str, dict[Statement, None]] = {}
        self.settle({click: False})

    @property
    def has_won(self) -> bool:
        return not (self.board.cells[~self._layout] == COVERED).any()

    def advance(self, logic: str) -> bool:
        self._budget.tick("playing by logic")
        verdicts = self._proved(logic)
        if verdicts:
            self.settle(verdicts)
        return bool(verdicts)

    def settle(self, verdicts: Verdicts) -> None:
        """Flag these mines, and open these safe cells."""
        cells = self.board.cells.copy()
        for (x, y), mine in verdicts.items():
            cells[y, x] = FLAG if mine else self._clues[y, x]
        self.board = self.board.with_cells(cells)
        every = [
            one if verdicts.keys().isdisjoint(one.constraint.cells) else one.given(verdicts)
            for one in self._statements
        ]
        every += (clue_statement(self.board, cell) for cell, mine in verdicts.items() if not mine)
        self._statements = dict.fromkeys(one for one in every if not one.constraint.is_trivial)

    def _proved(self, logic: str) -> Verdicts:
        if logic in ("frontier", "full"):
            return _certain(self.board, logic, self._budget)
        tried, self._tried[logic] = self._tried.get(logic, {}), self._statements
        fresh = [one for one in self._statements if one not in tried]
        if logic == "single":
            return _united(forced(one.constraint) for one in fresh)
        pairs = (
            pair for pair in overlapping(fresh, self._statements) if logic == "pair" or are_nested(*pair)
        )
        return _united(forced_together(one.constraint, other.constraint) for one, other in pairs)


def _united(parts: Iterable[Verdicts]) -> Verdicts:
    return {cell: mine for part in parts for cell, mine in part.items()}


def _certain(board: Board, logic: str, budget: Budget) -> Verdicts:
    return certain_cells(board if logic == "full" else replace(board, mines=None), budget) or {}


class CountPlayer:
    """The fast case of `TablePlayer`, for the plain rule."""

    def __init__(self, area: BitGrid, layout: int, click: Cell, budget: Budget) -> None:
        start, self._budget = 1 << area.index(click), budget
        self.known = Knowledge(
            area, area.counts(layout), start, 0, area.everything ^ start, layout.bit_count()
        )
        self._safe_cells = area.width * area.height - layout.bit_count()

    @property
    def has_won(self) -> bool:
        return self.known.opened.bit_count() >= self._safe_cells

    def advance(self, logic: str) -> bool:
        safe, mines = self.known.forced() if logic == "single" else self._proved(logic)
        self.known.settle(safe, mines)
        self.known.opened |= safe
        return bool(safe or mines)

    def _proved(self, logic: str) -> tuple[int, int]:
        """The cells that two numbers or more show to be safe, and to be mines."""
        known, safe, mines = self.known, 0, 0
        if logic in ("subset", "pair"):
            for proof in pair_proofs(known, known.clues()):
                if logic in ("pair", proof.rule):
                    safe, mines = safe | proof.safe, mines | proof.mines
            return safe, mines
        try:
            layouts, groups = count_frontier(known, known.total if logic == "full" else None)
        except TooWide:
            certain = _certain(known.board(), logic, self._budget)
            layouts, groups = 1, [(1 << known.area.index(cell), int(mine)) for cell, mine in certain.items()]
        return sum(c for c, mined in groups if not mined), sum(c for c, mined in groups if mined == layouts)
