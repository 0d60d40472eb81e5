"""Dealing mines at random, under a first-click rule and round the patterns that the game forbids."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from random import Random
from typing import Any

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, Mask, Rule
from minesmith.solver.bits import Ints
from minesmith.solver.budget import Budget, TooWide
from minesmith.solver.count.parts import Counting
from minesmith.solver.count.presolve import presolve
from minesmith.solver.deduce.statements import statements
from minesmith.solver.first_click import check_protection, protected
from minesmith.solver.layouts import find_layout
from minesmith.support import sat
from minesmith.support.errors import InputError, LimitError
from minesmith.support.limits import MAX_CELLS, check_limit

PRESETS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (30, 16, 99)}
STARTS = ("centre", "corner", "random")
MOST_CELLS = 1 << 16
# So many fair deals are tried, in the hope that one has no forbidden pattern.
_FAIR_DEALS = 30
_STEPS_WITHOUT_GAIN = 400
_COUNTING_MEGABYTES = 100


def game_size(size: str | tuple[int, int, int]) -> tuple[int, int, int]:
    """Width, height and mines, from a preset's name or from `WIDTHxHEIGHTxMINES`."""
    if not isinstance(size, str):
        return size
    if match := re.fullmatch(r"(\d{1,12})x(\d{1,12})x(\d{1,12})", size.lower()):
        return int(match[1]), int(match[2]), int(match[3])
    if size.lower() not in PRESETS:
        raise InputError(f"unknown size {size!r}: write WIDTHxHEIGHTxMINES, or one of {', '.join(PRESETS)}")
    return PRESETS[size.lower()]


def check_playable(cells: int) -> None:
    if cells > MOST_CELLS:
        raise LimitError(
            f"games are played by logic, or dealt round forbidden patterns, on at most {MOST_CELLS:,} cells"
        )


def below(chance: Random, limit: int) -> int:
    """A random integer from 0 to `limit` - 1. Only `Random.random` is promised to repeat in every Python."""
    return int(chance.random() * limit)


@dataclass(frozen=True)
class Dealer:
    """The settings of a game. Cells are flat indices here.

    `protection` is the first-click rule, and `start` the first click or one of STARTS.
    """

    rule: Rule
    width: int
    height: int
    mines: int
    protection: str
    start: Cell | str

    def __post_init__(self) -> None:
        check_protection(self.protection, self.rule)
        if self.width < 1 or self.height < 1 or self.mines < 0:
            raise InputError("a game needs at least one row and one column, and no fewer than 0 mines")
        check_limit(self.width * self.height, MAX_CELLS, "cells")
        if self.rule.forbids:
            check_playable(self.width * self.height)
        if not isinstance(self.start, str):
            self.board.require(self.start)
        elif self.start not in STARTS:
            raise InputError(f"unknown first click {self.start!r}: write X,Y or one of {', '.join(STARTS)}")

    @cached_property
    def board(self) -> Board:
        """The board before the first click."""
        cells = np.full((self.height, self.width), COVERED, np.uint8)
        return Board(self.rule.grid, cells, self.mines, self.rule)

    def mask(self, mines: Sequence[int]) -> Mask:
        layout = np.zeros((self.height, self.width), bool)
        layout.ravel()[list(mines)] = True
        return layout

    def click(self, chance: Random) -> Cell:
        """The cell of the first click."""
        if self.start == "random":
            return below(chance, self.width), below(chance, self.height)
        if isinstance(self.start, str):
            return (0, 0) if self.start == "corner" else (self.width // 2, self.height // 2)
        return self.start

    def spared(self, click: Cell) -> list[int]:
        """The cells that hold no mine once the click is made."""
        return sorted(y * self.width + x for x, y in protected(self.board, click, self.protection))

    def can_protect(self, click: Cell) -> bool:
        """Whether the rule lets all the spared cells be safe, with some number of mines."""
        safe = dict.fromkeys(protected(self.board, click, self.protection), False)
        return not self.rule.forbids or find_layout(replace(self.board, mines=None), safe) is not None

    def deal(self, click: Cell, chance: Random, budget: Budget) -> Mask:
        """Random mines that obey the rule and the first-click rule."""
        for _ in range(_FAIR_DEALS):
            layout = self.mask(self._fair_deal(click, chance))
            if not (self.rule.forbids and self.rule.broken(layout).any()):
                return layout
        return _lawful_layout(self.board, protected(self.board, click, self.protection), chance, budget)

    def _fair_deal(self, click: Cell, chance: Random) -> list[int]:
        size, spared = self.width * self.height, self.spared(click)
        if self.mines > (room := size - len(spared)):
            raise InputError(
                f"{self.mines} mines do not fit: the rule {self.protection!r} leaves {room} cells"
            )
        # A partial shuffle of a deck that is stored only where it differs from 0, 1, 2 and so on.
        deck: dict[int, int] = {}
        for cell in reversed([] if self.protection == "moved" else spared):
            size -= 1
            deck[cell] = deck.get(size, size)
        mines = []
        for left in range(size, size - self.mines, -1):
            drawn = below(chance, left)
            mines.append(deck.get(drawn, drawn))
            deck[drawn] = deck.get(left - 1, left - 1)
        if self.protection == "moved" and spared[0] in (taken := set(mines)):
            mines[mines.index(spared[0])] = next(cell for cell in range(size) if cell not in taken)
        return mines


def _lawful_layout(board: Board, spared: Sequence[Cell], chance: Random, budget: Budget) -> Mask:
    """A layout of a covered board in which the spared cells are safe. Not all are equally likely.

    A SAT solver repairs a random deal, and then one random change after another, until the total is met.
    """
    assert board.mines is not None
    # The solver decides variables in the order of their numbers, so those are dealt at random too.
    variables = 1 + np.argsort(_draws(chance, board.cells.size))
    numbers = [0, *variables.tolist()]
    clauses = [[numbers[at] if at > 0 else -numbers[-at] for at in clause] for clause in _clauses(board)]
    clauses += [[-numbers[1 + y * board.width + x]] for x, y in spared]
    # The solver's model has only the variables that it has met.
    clauses.append([len(variables), -len(variables)])
    with sat.new_solver(clauses, "Minisat22") as solver:
        layout = _walk(solver, variables, board.mines, chance, budget)
    where = f"obeys the rule {board.rule.name} on a {board.width}x{board.height} board"
    where += " with the first click protected" if spared else ""
    if layout is None:
        raise InputError(f"no layout {where}")
    if layout.sum() == board.mines:
        return layout.reshape(board.cells.shape)
    # The total leaves hardly any layout, so counting has to settle whether there is one.
    mines, presolved = board.mines, presolve(board, dict.fromkeys(spared, False))
    try:
        counting = Counting(presolved, Budget(budget.seconds, _COUNTING_MEGABYTES))
        totals = counting.totals()
    except TooWide:
        cause = f"no layout of {mines} mines was found that {where}; the nearest had {layout.sum()}"
        raise LimitError(cause) from None
    if mines not in totals:
        nearest = min(totals, key=lambda total: abs(total - mines))
        allowed = f"such layouts have {min(totals)} to {max(totals)} mines; try {nearest}"
        raise InputError(f"no layout of {mines} mines {where}: {allowed}")
    return next(counting.layouts(mines))


@lru_cache(maxsize=4)
def _clauses(board: Board) -> list[list[int]]:
    clauses = []
    for _, _, constraint in statements(board):
        clauses += constraint.clauses([1 + y * board.width + x for x, y in constraint.cells])
    return clauses


def _draws(chance: Random, count: int) -> Ints:
    return np.random.PCG64(int(chance.random() * 2**53)).random_raw(count)


def _walk(solver: Any, variables: Ints, mines: int, chance: Random, budget: Budget) -> Mask | None:
    """The layout nearest to the total that is met, in reading order. None if there is no layout at all."""

    def repaired(wanted: Mask, insisted: Ints) -> Mask | None:
        literals = np.where(wanted, variables, -variables)
        solver.set_phases(literals.tolist())
        if not budget.satisfiable(solver, literals[insisted].tolist()):
            return None
        return np.array(solver.get_model())[variables - 1] > 0

    layout = repaired(np.argsort(_draws(chance, len(variables))) < mines, variables[:0])
    stalled = 0
    while layout is not None and (gap := mines - int(layout.sum())) and stalled < _STEPS_WITHOUT_GAIN:
        others = np.flatnonzero(layout != (gap > 0))
        # Changes that fail together are tried in smaller batches.
        batch = max(1, abs(gap) >> 1 + stalled)
        changed = others[np.argsort(_draws(chance, len(others)))[:batch]]
        wanted = layout.copy()
        wanted[changed] = gap > 0
        nearby = repaired(wanted, changed[:1])
        left = np.inf if nearby is None else abs(mines - int(nearby.sum()))
        stalled = 0 if left < abs(gap) else stalled + 1
        layout = nearby if left <= abs(gap) else layout
    return layout
