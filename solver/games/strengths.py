"""Playing a game by logic alone, at several strengths."""

from abc import ABC, abstractmethod
from dataclasses import replace

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG, Mask
from minesmith.solver.bits import to_bits
from minesmith.solver.budget import Budget, TooWide
from minesmith.solver.count.frontier import count_frontier
from minesmith.solver.deduce.knowledge import Knowledge, bit_grid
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


class Player(ABC):
    """A game in progress on a covered board, from one safe click, in which only proved moves are made."""

    @property
    @abstractmethod
    def has_won(self) -> bool: ...

    @abstractmethod
    def advance(self, logic: str) -> bool:
        """Make the moves that a logic proves, once the weaker ones prove none. False if there is no move."""

    def play_out(self, logics: list[str]) -> str | None:
        """The weakest of the logics that wins, or None on getting stuck.

        Knowing more never spoils a proof, so trying the weakest first finds the weakest that is enough.
        """
        needed = 0
        while not self.has_won:
            for level, logic in enumerate(logics):
                if self.advance(logic):
                    needed = max(needed, level)
                    break
            else:
                return None
        return logics[needed]


class TablePlayer(Player):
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
        tried, self._tried[logic] = self._tried.get(logic, {}), self._statements
        fresh = [one for one in self._statements if one not in tried]
        if logic == "single":
            found = [forced(one.constraint) for one in fresh]
        elif logic in ("subset", "pair"):
            pairs = overlapping(fresh, self._statements)
            found = [forced_together(*pair) for pair in pairs if logic == "pair" or are_nested(*pair)]
        else:
            board = self.board if logic == "full" else replace(self.board, mines=None)
            found = [certain_cells(board, self._budget)]
        if verdicts := {cell: mine for some in found for cell, mine in some.items()}:
            self.settle(verdicts)
        return bool(verdicts)

    def settle(self, verdicts: Verdicts) -> None:
        """Flag these mines, and open these safe cells."""
        cells = self.board.cells.copy()
        for (x, y), mine in verdicts.items():
            cells[y, x] = FLAG if mine else self._clues[y, x]
        self.board = self.board.with_cells(cells)
        every = [one.given(verdicts) for one in self._statements]
        every += (clue_statement(self.board, cell) for cell, mine in verdicts.items() if not mine)
        self._statements = dict.fromkeys(one for one in every if not one.constraint.is_trivial)


class CountPlayer(Player):
    """The fast case of `TablePlayer`, for the plain rule."""

    def __init__(self, board: Board, layout: Mask, click: Cell, budget: Budget) -> None:
        area = bit_grid(board.grid, board.width, board.height)
        mines, start = to_bits(layout), 1 << area.index(click)
        self.known = Knowledge(area, area.counts(mines), start, 0, area.everything ^ start)
        self._total = mines.bit_count()
        self._cells, self._budget = layout.size, budget

    @property
    def has_won(self) -> bool:
        return self.known.opened.bit_count() + self._total >= self._cells

    def advance(self, logic: str) -> bool:
        if logic == "single":
            safe, mines = self.known.forced()
        elif logic in ("subset", "pair"):
            safe, mines = self.known.forced_in_pairs(nested=logic == "subset")
        else:
            safe, mines = self._certain(self._total if logic == "full" else None)
        self.known.settle(safe, mines)
        self.known.opened |= safe
        return bool(safe or mines)

    def _certain(self, total: int | None) -> tuple[int, int]:
        try:
            layouts, groups = count_frontier(self.known, total)
        except TooWide:
            certain = certain_cells(self.known.board(total), self._budget)
            groups = [(1 << self.known.area.index(cell), mine) for cell, mine in certain.items()]
            layouts = 1
        return sum(c for c, mined in groups if not mined), sum(c for c, mined in groups if mined == layouts)
