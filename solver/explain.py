"""The counting behind the probabilities, laid out for a class: frontier patterns and their weights."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG
from minesmith.solver.budget import MEGABYTES, SECONDS, Budget, NoLayout
from minesmith.solver.count.parts import Counting
from minesmith.solver.count.presolve import presolve
from minesmith.solver.count.tally import binomials

PATTERNS = 50


class Pattern(NamedTuple):
    """A way to satisfy the numbers. Its weight is the number of ways to place the other mines."""

    mines: tuple[Cell, ...]
    weight: int


class PatternGroup(NamedTuple):
    """All the patterns with one number of mines, and the weight of each."""

    mines: int
    patterns: int
    weight: int


@dataclass(frozen=True)
class Explanation:
    """The covered cells that a clue or the rule constrains, how many others there are, and their patterns.

    `groups` accounts for every pattern. `patterns` lists the first few that the mine total allows.
    """

    frontier: tuple[Cell, ...]
    interior: int
    groups: tuple[PatternGroup, ...]
    patterns: tuple[Pattern, ...]


def explain(
    board: Board, *, patterns: int = PATTERNS, seconds: float | None = SECONDS, megabytes: int = MEGABYTES
) -> Explanation:
    """Tabulate the frontier's patterns. The layouts are the sum of all their weights.

    >>> from minesmith.grids.board_file import parse_board
    >>> explain(parse_board("7x1x2\\nH1H1HHH")).patterns
    (Pattern(mines=((2, 0),), weight=2), Pattern(mines=((0, 0), (4, 0)), weight=1))
    """
    covered = board.cells == COVERED
    frontier = covered.copy()
    frontier[covered] = ~presolve(board, merge=False).is_loose[1:]
    interior = int(np.count_nonzero(covered ^ frontier))
    flags = int(np.count_nonzero(board.cells == FLAG))
    # No constraint reads the interior, so flagging it takes it out of the count and changes nothing else.
    alone = replace(board, cells=np.where(covered ^ frontier, FLAG, board.cells), mines=None)
    try:
        counting = Counting(presolve(alone), Budget(seconds, megabytes))
    except NoLayout:
        return Explanation(tuple(cells_of(frontier)), interior, (), ())
    totals = {total - flags - interior: count for total, count in counting.totals().items()}
    least, length = min(totals), max(totals) - min(totals) + 1
    if board.mines is None:
        weights = [1 << interior] * length
    else:
        weights = binomials(interior, board.mines - flags - least, length)
    groups = tuple(PatternGroup(mines, count, weights[mines - least]) for mines, count in totals.items())
    found = (
        Pattern(tuple(cells_of(layout & frontier)), group.weight)
        for group in groups
        if group.weight
        for layout in counting.layouts(group.mines + flags + interior)
    )
    return Explanation(tuple(cells_of(frontier)), interior, groups, tuple(islice(found, patterns)))
