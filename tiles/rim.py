"""A board's rim, where the background is cut off: the lemma's one hypothesis that is about no tile.

A board's corner and sides are multiples of the common period, so all boards look alike near their edges.
One small board of background shows every way in which a cell can stand to them.
"""

from collections.abc import Collection
from functools import cache
from math import inf

import numpy as np

from minesmith.gadgets.check.constraints import LayoutSolver
from minesmith.gadgets.check.theorems import SELF_EVIDENT
from minesmith.gadgets.motions import common_period
from minesmith.grids.background import Background
from minesmith.grids.board import cells_of
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import FLAG, Cells, Rule
from minesmith.grids.rules.number_sets import codes_within, numbers_text
from minesmith.tiles.flaw import SOUND, Flaw

# The name that stands for a tile's in a flaw of the rim.
RIM = "rim"


def smallest_board(rule: Rule, background: Background) -> Rectangle:
    """A board with a whole period of cells that are two steps from both of its opposite edges."""
    sides = zip(rule.reach, common_period(rule, background), strict=True)
    width, height = (-(-(4 * reach + period) // period) * period for reach, period in sides)
    return Rectangle(0, 0, width, height)


def blank_cells(rule: Rule, background: Background, area: Rectangle) -> Cells:
    """A board of background alone, on which each open cell shows its least clue."""
    if rule.counts_neighbours and not background.has_flags:
        return np.zeros((area.height, area.width), np.uint8)
    flags = background.mask(area)
    cells = rule.numbers(flags)
    cells[flags] = FLAG
    return cells


def check_rim(rule: Rule, background: Background, numbers: Collection[int] | None = None) -> list[Flaw]:
    """The flaw that makes a background unfit for any board, or else the one that costs self-evidence."""
    board = smallest_board(rule, background)
    size, cells = f"a {board.width}x{board.height} board of background", blank_cells(rule, background, board)
    for cell in cells_of(rule.broken(cells == FLAG)):
        return [Flaw(RIM, SOUND, cell, f"{size} breaks the rule {rule.name} here")]
    for x, y in cells_of(~np.isin(cells, [FLAG, *codes_within(rule, numbers)])):
        shown, allowed = rule.clue_text(cells[y, x]), numbers_text(numbers or ())
        return [Flaw(RIM, SOUND, (x, y), f"on {size} it shows {shown}, which is not among {allowed}")]
    if (doubtful := _unproved_flag(rule, background)) is not None:
        return [Flaw(RIM, SELF_EVIDENT, doubtful, f"on {size}, what reads this flag does not prove it")]
    return []


@cache
def _unproved_flag(rule: Rule, background: Background) -> Cell | None:
    """A flag that could be safe, for all that the clues and forbidden patterns which read it say."""
    board = smallest_board(rule, background)
    cells = blank_cells(rule, background, board)
    flags = cells_of(cells == FLAG)
    for flag in flags:
        nearby = [cell for cell in (flag, *rule.near(flag)) if board.holds(*cell)]
        constraints = [one for cell in nearby for one in rule.forbidden(cell, board)]
        constraints += [rule.clue((x, y), int(cells[y, x])) for x, y in nearby if cells[y, x] != FLAG]
        with LayoutSolver(flags, (), (one for one in constraints if flag in one.cells), inf) as solver:
            if solver.layout([solver.literal(flag, False)]) is not None:
                return flag
    return None
