"""A rule shown by a small board that obeys it, and by a change that breaks it."""

import random
from typing import NamedTuple

import numpy as np

from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import FLAG, Mask, Rule
from minesmith.grids.rules.obeying import obeying_layout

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
        cells = [cell for row in Rectangle(0, 0, width, height).rows() for cell in row]
        wanted = {cell for cell in cells if chance.random() < _DENSITY}
        mines = obeying_layout(rule, Rectangle(0, 0, width, height), cells, near=wanted)
        if mines is not None:
            layout = np.array([cell in mines for cell in cells]).reshape(height, width)
            board = Board(rule.grid, np.where(layout, FLAG, rule.numbers(layout)), len(mines), rule)
            telling = max(cells_of(~layout), key=lambda at: len(mines & set(rule.sees(at))), default=None)
            return RuleExample(
                board, telling, next((at for at in cells if _is_fixed(rule, layout, at)), None)
            )
    return None


def _is_fixed(rule: Rule, layout: Mask, cell: Cell) -> bool:
    changed = layout.copy()
    changed[cell[::-1]] ^= True
    return bool(rule.broken(changed).any())
