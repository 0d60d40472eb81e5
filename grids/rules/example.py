"""Small boards that obey a rule: whether there is any, and one that shows the rule at work."""

import random
from collections.abc import Collection, Iterable
from itertools import product
from typing import NamedTuple

import numpy as np

from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid import Cell, cells_in_block
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import FLAG, Mask, Rule
from minesmith.support.sat import new_solver, solve

_SIZES = ((6, 4), (7, 5), (4, 4), (3, 3), (2, 2), (1, 1))
_DENSITY = 0.3


class RuleExample(NamedTuple):
    """A board with all its mines flagged and all its clues shown."""

    board: Board
    # An open cell whose clue is worth a closer look, if there is an open cell.
    telling: Cell | None
    # A cell that cannot change from mine to safe or back without breaking the rule, if there is one.
    fixed: Cell | None


def rule_example(rule: Rule) -> RuleExample | None:
    """None if no board of the few small sizes tried obeys the rule.

    >>> from minesmith.grids.rules.named import rule_named
    >>> example = rule_example(rule_named("dual"))
    >>> example.board, example.fixed is not None
    (<Board 6x4 square dual, mines=4>, True)
    """
    for width, height in _SIZES:
        chance = random.Random(0)
        cells = cells_in_block(width, height)
        wanted = {cell for cell in cells if chance.random() < _DENSITY}
        if (mines := _obeying(rule, (width, height), cells, near=wanted)) is not None:
            layout = np.array([cell in mines for cell in cells]).reshape(height, width)
            board = Board(rule.grid, np.where(layout, FLAG, rule.numbers(layout)), len(mines), rule)
            telling = max(cells_of(~layout), key=lambda at: len(mines & set(rule.sees(at))), default=None)
            fixed = next((at for at in cells if _is_fixed(rule, layout, at)), None)
            return RuleExample(board, telling, fixed)
    return None


def can_be_obeyed(rule: Rule) -> bool:
    """False if the cells at the top left break the rule on a board of any size, whatever their mines."""
    columns, rows = (reach + 1 for reach in rule.reach)
    # Seen from those cells, the last size stands for all larger ones.
    for width, height in product(range(1, 2 * columns + 1), range(1, 2 * rows + 1)):
        corner = cells_in_block(min(width, columns), min(height, rows))
        if _obeying(rule, (width, height), corner) is not None:
            return True
    return False


def _obeying(rule: Rule, size: Cell, cells: Iterable[Cell], near: Collection[Cell] = ()) -> set[Cell] | None:
    """Mines that break nothing round these cells of a board, and are much like `near`; or None."""
    constraints = [one for cell in cells for one in rule.forbidden(cell, Rectangle(0, 0, *size))]
    if all(one.holds(near) for one in constraints):
        return set(near)
    variables = {cell: number for number, cell in enumerate(cells_in_block(*size), 1)}
    clauses = [clause for one in constraints for clause in one.clauses([variables[at] for at in one.cells])]
    if [] in clauses:
        return None
    with new_solver(clauses) as solver:
        if not solve(solver):
            return None
        kept: list[int] = []
        for cell, variable in variables.items():
            literal = variable if cell in near else -variable
            kept.append(literal if solve(solver, [*kept, literal]) else -literal)
    return {cell for cell, literal in zip(variables, kept, strict=True) if literal > 0}


def _is_fixed(rule: Rule, layout: Mask, cell: Cell) -> bool:
    changed = layout.copy()
    changed[cell[::-1]] ^= True
    return bool(rule.broken(changed).any())
