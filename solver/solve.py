"""Exact layout counts and mine probabilities."""

import contextlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell, cell_name
from minesmith.solver.budget import MEGABYTES, SECONDS, Budget, NoLayout, TooWide
from minesmith.solver.count.frontier import frontier_tally
from minesmith.solver.count.parts import Counting
from minesmith.solver.count.presolve import presolve
from minesmith.solver.count.tally import Tally
from minesmith.solver.first_click import cases
from minesmith.support.errors import InputError
from minesmith.support.exact import chance_text, count_text
from minesmith.support.notebook import Table, Tabled

# Up to this many cells the frontier method is tried first.
SMALL_BOARD = 2500


@dataclass(frozen=True)
class Solution(Tabled):
    """How many layouts a position has, and the chance of a mine on each cell asked about."""

    layouts: int
    probabilities: Mapping[Cell, Fraction]

    def _table(self) -> Table:
        rows = ((cell_name(cell), chance_text(chance)) for cell, chance in self.probabilities.items())
        return Table(f"layouts: {count_text(self.layouts)}", ("cell", "chance of a mine"), rows)


def solve(
    board: Board,
    *,
    cells: Iterable[Cell] | None = None,
    density: Fraction | None = None,
    first_click: Cell | None = None,
    rule: str = "safe",
    seconds: float | None = SECONDS,
    megabytes: int = MEGABYTES,
) -> Solution:
    """Count a position's layouts, and give the exact mine probability of its covered cells or of `cells`.

    On a board with no counter, `density` is each cell's prior chance of a mine. `first_click` and `rule`
    say how the game protected its first move. With no layout there are no probabilities. Raises LimitError
    rather than estimate.

    >>> from minesmith.grids.board_file import parse_board
    >>> solution = solve(parse_board("7x1x2\\nH1H1HHH"))
    >>> solution.layouts, solution.probabilities[2, 0]
    (3, Fraction(2, 3))
    """
    budget = Budget(seconds, megabytes)
    named = None if cells is None else [(x, y) for x, y in cells]
    for cell in named or ():
        board.require(cell)
    if density is not None:
        density = Fraction(str(density))
        if board.mines is not None:
            raise InputError("a density stands in for the mine total, and this board has one")
        if not 0 < density < 1:
            raise InputError("the density must lie between 0 and 1")
    tally = None
    with contextlib.suppress(NoLayout):
        for given in [{}] if first_click is None else cases(board, first_click, rule):
            case = count(board, budget, given, named, density)
            tally = case if tally is None else tally.plus(case)
    if tally is None:
        return Solution(0, {})
    if named is None:
        return Solution(tally.layouts, tally)
    return Solution(tally.layouts, {cell: tally.chance(tally.literal(cell)) for cell in named})


def suits_frontier(board: Board) -> bool:
    return board.rule.is_plain and board.cells.size <= SMALL_BOARD


def count(
    board: Board,
    budget: Budget,
    given: Mapping[Cell, bool],
    cells: list[Cell] | None = None,
    density: Fraction | None = None,
) -> Tally:
    """The tally of the layouts in which the given cells are mines or safe. May raise NoLayout."""
    budget.tick("counting layouts")
    if suits_frontier(board) and density is None:
        with contextlib.suppress(TooWide):
            return frontier_tally(board, given)
    return Counting(presolve(board, given), budget, cells).tally(density)
