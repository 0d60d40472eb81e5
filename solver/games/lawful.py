"""Random layouts with a given number of mines, where the rule forbids most of them."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import Mask
from minesmith.solver.bits import Ints
from minesmith.solver.budget import Budget, TooWide
from minesmith.solver.count.parts import Counting
from minesmith.solver.count.presolve import presolve
from minesmith.solver.deduce.statements import statements
from minesmith.support import sat
from minesmith.support.errors import InputError, LimitError

_STEPS_WITHOUT_GAIN = 400
_COUNTING_MEGABYTES = 100


def lawful_layout(board: Board, spared: Sequence[Cell], chance: Random, budget: Budget) -> Mask:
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
        changed = others[np.argsort(_draws(chance, len(others)))[: max(1, abs(gap) >> 1 + stalled)]]
        wanted = layout.copy()
        wanted[changed] = gap > 0
        nearby = repaired(wanted, changed[:1])
        left = np.inf if nearby is None else abs(mines - int(nearby.sum()))
        stalled = 0 if left < abs(gap) else stalled + 1
        layout = nearby if left <= abs(gap) else layout
    return layout
