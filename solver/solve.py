"""Exact layout counts and mine probabilities."""

import contextlib
import numbers
from collections.abc import ItemsView, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED
from minesmith.solver.budget import MEGABYTES, SECONDS, Budget, TooWide
from minesmith.solver.count.frontier import frontier_tally
from minesmith.solver.count.parts import prepare_counting
from minesmith.solver.count.presolve import cell_literal, presolve
from minesmith.solver.count.tally import NO_LAYOUT, Tally
from minesmith.solver.first_click import cases
from minesmith.support.errors import InputError
from minesmith.support.exact import chance_text, count_text
from minesmith.support.notebook import Table, Tabled

# Up to this many cells the frontier method is tried first.
SMALL_BOARD = 2500
_LONG_BITS = 4000


@dataclass(frozen=True)
class Solution(Tabled):
    """How many layouts a position has, and the chance of a mine on each cell asked about."""

    layouts: int
    probabilities: Mapping[Cell, Fraction]

    def _table(self) -> Table:
        rows = ((f"{x},{y}", chance_text(chance)) for (x, y), chance in self.probabilities.items())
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
    given = [{}] if first_click is None else cases(board, first_click, rule)
    tallies = (_tally(board, assumptions, named, density, budget) for assumptions in given)
    tally = _sum(list(takewhile(lambda tally: tally.layouts, tallies)))
    if not tally.layouts:
        return Solution(0, {})
    odds = _Probabilities(board, tally)
    return Solution(tally.layouts, odds if named is None else {cell: odds.of(cell) for cell in named})


def chances(board: Board, budget: Budget) -> Mapping[Cell, Fraction] | None:
    """The probabilities of `solve`, within a budget that other work shares. None if there is no layout."""
    tally = _tally(board, {}, None, None, budget)
    return _Probabilities(board, tally) if tally.layouts else None


def _tally(
    board: Board,
    given: Mapping[Cell, bool],
    cells: list[Cell] | None,
    density: Fraction | None,
    budget: Budget,
) -> Tally:
    budget.tick("counting layouts")
    if board.rule.is_plain and board.cells.size <= SMALL_BOARD and density is None:
        with contextlib.suppress(TooWide):
            return frontier_tally(board, given)
    counting = prepare_counting(presolve(board, given), cells, budget)
    return counting.tally(density) if counting else NO_LAYOUT


def _sum(tallies: list[Tally]) -> Tally:
    """The weights added up. The first tally's layouts include those of the others."""
    if len(tallies) < 2:
        return tallies[0] if tallies else NO_LAYOUT
    kinds, kind_of = np.unique(
        np.stack([tally.literals for tally in tallies], 1), axis=0, return_inverse=True
    )
    ones = [0, *(sum(map(Tally.weight, tallies, kind)) for kind in kinds.tolist())]
    total = sum(tally.total for tally in tallies)
    return Tally(tallies[0].layouts, total, tallies[0].covered, 2 * kind_of.ravel() + 2, ones)


class _Probabilities(Mapping[Cell, Fraction]):
    """The covered cells in reading order. Equal cells share one Fraction, reduced when first read."""

    def __init__(self, board: Board, tally: Tally) -> None:
        self._board, self._tally = board, tally
        self._by_weight: dict[int, Fraction] = {}

    def of(self, cell: Cell) -> Fraction:
        return self._fraction(cell_literal(self._board, self._tally.covered, self._tally.literals, cell))

    def __getitem__(self, cell: Cell) -> Fraction:
        if cell not in self._board or self._board[cell] != COVERED:
            raise KeyError(cell)
        return self.of(cell)

    def __len__(self) -> int:
        return len(self._tally.covered)

    def __iter__(self) -> Iterator[Cell]:
        ys, xs = np.divmod(self._tally.covered, self._board.width)
        return zip(xs.tolist(), ys.tolist(), strict=True)

    def __repr__(self) -> str:
        return repr(dict(self.items()))

    def items(self) -> ItemsView[Cell, Fraction]:
        return dict(zip(self, self.values(), strict=True)).items()

    def values(self) -> Any:
        literals = self._tally.literals.tolist()
        fractions = {literal: self._fraction(literal) for literal in set(literals)}
        return [fractions[literal] for literal in literals]

    def _fraction(self, literal: int) -> Fraction:
        weight = self._tally.weight(literal)
        if weight not in self._by_weight:
            self._by_weight[weight] = _ratio(weight, self._tally.total)
        return self._by_weight[weight]


@numbers.Rational.register
class _LowestTerms(NamedTuple):
    """A fraction known to be reduced. `Fraction` copies its terms, which spares Python's quadratic gcd."""

    numerator: int
    denominator: int


def _ratio(numerator: int, denominator: int) -> Fraction:
    if denominator.bit_length() < _LONG_BITS:
        return Fraction(numerator, denominator)
    from flint import fmpq

    reduced = fmpq(numerator, denominator)
    terms: Any = _LowestTerms(int(reduced.p), int(reduced.q))
    return Fraction(terms)
