"""Which covered cells are provable: the backbone of a position, found by SAT and without counting."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, Mask
from minesmith.solver.bits import packed
from minesmith.solver.budget import SECONDS, Budget, NoLayout
from minesmith.solver.count.presolve import Presolved, presolve
from minesmith.solver.layouts import LayoutSearch
from minesmith.solver.solve import SMALL_BOARD, count
from minesmith.support import sat

_FIRST_BATCH = 16
_LARGEST_BATCH = 128


@dataclass(frozen=True)
class Provable:
    """The covered cells that are safe in every layout, and those that are mines, in reading order."""

    safe: tuple[Cell, ...]
    mines: tuple[Cell, ...]


def provable(board: Board, *, seconds: float | None = SECONDS) -> Provable | None:
    """Every covered cell that is the same in all layouts. None if there is no layout.

    Nothing is counted, so this reaches positions that are too entangled for `solve`.

    >>> from minesmith.grids.board_file import parse_board
    >>> provable(parse_board("5x1x1\\nH1HHH"))
    Provable(safe=((3, 0), (4, 0)), mines=())
    """
    with contextlib.suppress(NoLayout):
        safe, mines = provable_masks(board, Budget(seconds))
        return Provable(tuple(cells_of(safe)), tuple(cells_of(mines)))
    return None


def certain_cells(board: Board, budget: Budget) -> dict[Cell, bool]:
    """The provable cells, and whether each is a mine. May raise NoLayout."""
    if board.rule.is_plain and np.count_nonzero(board.cells == COVERED) <= SMALL_BOARD:
        # Counting a few plain numbers is quicker than starting a SAT solver, and does not mind a tight total.
        odds = count(board, budget, {})
        return {cell: bool(chance) for cell, chance in odds.items() if chance.denominator == 1}
    masks = provable_masks(board, budget)
    return {cell: mine for mine in (False, True) for cell in cells_of(masks[mine])}


def provable_masks(board: Board, budget: Budget) -> tuple[Mask, Mask]:
    """The provably safe cells and the provable mines, as masks. May raise NoLayout."""
    presolved = presolve(board)
    with sat.new_solver() as solver:
        always = _BackboneSearch(presolved, solver, budget).always_true()
    safe, mines = np.zeros((2, *board.cells.shape), bool)
    safe.ravel()[presolved.covered] = always[presolved.literals ^ 1]
    mines.ravel()[presolved.covered] = always[presolved.literals]
    return safe, mines


class _BackboneSearch(LayoutSearch):
    """Iterative SAT with model filtering: each layout found rules out every candidate that it contradicts.

    Gates are given to the solver only when it is asked about them.
    """

    def __init__(self, presolved: Presolved, solver: Any, budget: Budget) -> None:
        super().__init__(presolved, solver, budget)
        self._numbers = {variable: number for number, variable in enumerate(self._network.inputs, 1)}
        # With a later variable in it, the solver gives values even to the inputs that it has not met.
        self._encoded(0)
        # Later searches start from the first layout, with this share of the inputs flipped.
        self._first = np.zeros(len(self._weights), bool)
        self._flipped, self._chance = 0.5, np.random.default_rng(0)
        self._interior_totals: set[int] = set()
        first = self._layout([], vary=False)
        if first is None:
            raise NoLayout
        self._first = first

    def always_true(self) -> Mask:
        """Whether each literal of the presolved position is true in every layout."""
        always = np.zeros(2 * len(self._presolved.weights), bool)
        backbone = {1, *self._backbone()}
        for variable, literal in {0: 0, **self._network.literals}.items():
            always[2 * variable : 2 * variable + 2] = literal in backbone, literal ^ 1 in backbone
        if self._room and self._spare is not None:
            always[2 * self._presolved.interior] = not self._interior_can_be(mine=False)
            always[2 * self._presolved.interior + 1] = not self._interior_can_be(mine=True)
        return always

    def _backbone(self) -> set[int]:
        """The literals of the network that are true in every layout."""
        variables = {literal >> 1 for literal in self._network.literals.values()} - {0}
        candidates = self._unrefuted({2 * v + sign for v in variables for sign in (0, 1)}, [self._first])
        proved, batch = set(), _FIRST_BATCH
        while candidates:
            points: list[Mask] = []
            # Neighbours in the list tend to fall to one layout, so the questions are spread over it.
            for literal in self._chance.permutation(sorted(candidates)).tolist():
                candidates.remove(literal)
                point = self._layout([-self._encoded(literal)], vary=True)
                if point is None:
                    proved.add(literal)
                    self._solver.add_clause([self._encoded(literal)])
                else:
                    points.append(point)
                if len(points) == batch:
                    break
            candidates, batch = self._unrefuted(candidates, points), min(2 * batch, _LARGEST_BATCH)
        return proved

    def _interior_can_be(self, mine: bool) -> bool:
        """Whether some layout has a mine in the interior, or else a safe cell there."""
        if self._interior_totals - {0 if mine else self._room}:
            return True
        self._add_total()
        switch = self._fresh()
        self._solver.add_clause([-switch, *(share if mine else -share for share in self._shares)])
        return self._layout([switch], vary=False) is not None

    def _unrefuted(self, candidates: set[int], points: Sequence[Mask]) -> set[int]:
        """The candidates that are true at all of these values of the inputs."""
        if not candidates or not points:
            return candidates
        everything = (1 << len(points)) - 1
        inputs = dict(zip(self._network.inputs, packed(np.array(points)), strict=True))
        values = dict(self._network.evaluate(inputs, everything, {literal >> 1 for literal in candidates}))
        return {
            literal for literal in candidates if values[literal >> 1] == (0 if literal & 1 else everything)
        }

    def _layout(self, assumptions: list[int], *, vary: bool) -> Mask | None:
        """The inputs' values in a layout that meets the assumptions, if there is one."""
        size = len(self._first)
        flips = self._chance.random(size) < self._flipped * vary
        numbers = np.arange(1, size + 1)
        self._solver.set_phases(np.where(self._first ^ flips, numbers, -numbers).tolist())
        point = self._point(assumptions)
        if point is None:
            return None
        if (left := self._interior_mines(point)) is not None:
            self._interior_totals.add(left)
            return point
        if vary:
            self._flipped /= 2
        else:
            self._add_total()
        return self._layout(assumptions, vary=False)

    def _encoded(self, literal: int) -> int:
        """A literal's DIMACS number. Adds the Tseitin clauses of the gates that it rests on."""
        pending = [literal >> 1]
        while pending:
            variable = pending.pop()
            if variable in self._numbers:
                continue
            if missing := [source for source in self._network.reads(variable) if source not in self._numbers]:
                pending += [variable, *missing]
            else:
                cubes = [list(map(self._number, cube)) for cube in self._network.gates[variable]]
                self._numbers[variable] = -self._conjunction([-self._conjunction(cube) for cube in cubes])
        return self._number(literal)

    def _number(self, literal: int) -> int:
        return -self._numbers[literal >> 1] if literal & 1 else self._numbers[literal >> 1]

    def _conjunction(self, numbers: list[int]) -> int:
        if len(numbers) == 1:
            return numbers[0]
        result = self._fresh()
        self._solver.add_clause([result, *(-one for one in numbers)])
        self._solver.append_formula([-result, one] for one in numbers)
        return result

    def _fresh(self) -> int:
        self._adders.variables += 1
        return self._adders.variables
