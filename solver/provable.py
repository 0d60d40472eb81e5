"""Which covered cells are provable: the backbone of a position, found by SAT and without counting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import compress
from typing import Any

import numpy as np

from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid import Cell
from minesmith.grids.rule import Mask
from minesmith.solver.budget import SECONDS, Budget
from minesmith.solver.count.circuit.evaluation import packed
from minesmith.solver.count.circuit.listing import satisfiable
from minesmith.solver.count.circuit.position import PositionCircuit
from minesmith.solver.count.presolve import presolve
from minesmith.solver.solve import chances
from minesmith.support import sat
from minesmith.support.cardinality import Adders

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
    masks = provable_masks(board, Budget(seconds))
    return None if masks is None else Provable(*(tuple(cells_of(mask)) for mask in masks))


def certain_cells(board: Board, budget: Budget) -> dict[Cell, bool] | None:
    """The provable cells, and whether each is a mine. None if there is no layout."""
    if board.rule.is_plain:
        # Counting plain numbers is quicker than starting a SAT solver, and does not mind a tight total.
        odds = chances(board, budget)
        return None if odds is None else certain_among(odds)
    masks = provable_masks(board, budget)
    return masks and {cell: mine for mine in (False, True) for cell in cells_of(masks[mine])}


def certain_among(odds: Mapping[Cell, Fraction]) -> dict[Cell, bool]:
    return {cell: bool(chance) for cell, chance in odds.items() if chance.denominator == 1}


def provable_masks(board: Board, budget: Budget) -> tuple[Mask, Mask] | None:
    """The provably safe cells and the provable mines, as masks."""
    presolved = presolve(board)
    circuit = PositionCircuit.of(presolved, budget)
    if circuit is None:
        return None
    with sat.new_solver() as solver:
        search = _BackboneSearch(circuit, solver, budget)
        if not search.has_layout():
            return None
        # Whether each literal of the presolved position is true in every layout.
        always = np.zeros(2 * len(presolved.weights), bool)
        backbone = {1, *search.backbone()}
        for variable, literal in {0: 0, **circuit.network.literals}.items():
            always[2 * variable : 2 * variable + 2] = literal in backbone, literal ^ 1 in backbone
        for mine in (False, True) if len(circuit.interior) else ():
            always[2 * circuit.interior + mine] = not search.interior_can_be(mine)
    safe, mines = np.zeros((2, *board.cells.shape), bool)
    safe.ravel()[presolved.covered] = always[presolved.literals ^ 1]
    mines.ravel()[presolved.covered] = always[presolved.literals]
    return safe, mines


class _BackboneSearch:
    """Iterative SAT with model filtering: each layout found rules out every candidate that it contradicts.

    Gates are given to the solver only when it is asked about them, and the mine total only once a model of
    the numbers misses it.
    """

    def __init__(self, circuit: PositionCircuit, solver: Any, budget: Budget) -> None:
        self._circuit, self._network, self._solver, self._budget = circuit, circuit.network, solver, budget
        inputs = len(circuit.network.inputs)
        self._shares = range(inputs + 1, inputs + 1 + len(circuit.interior_shares))
        self._adders = Adders(self._shares.stop - 1)
        self._numbers = {variable: number for number, variable in enumerate(circuit.network.inputs, 1)}
        self._numbers[0] = self._fresh()
        solver.append_formula([[-self._numbers[0]], *circuit.number_clauses()])
        self._weights = circuit.input_weights
        self._has_total = circuit.presolved.board.mines is not None
        self._total_added = False
        # Later searches start from the first layout, with this share of the inputs flipped.
        self._first = np.zeros(inputs, bool)
        self._flipped, self._chance = 0.5, np.random.default_rng(0)
        self._interior_values: set[bool] = set()

    def has_layout(self) -> bool:
        point = self._layout([], vary=False)
        if point is not None:
            self._first = point
        return point is not None

    def backbone(self) -> set[int]:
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

    def interior_can_be(self, mine: bool) -> bool:
        """Whether some layout has a mine in the interior, or else a safe cell there."""
        if not self._has_total or mine in self._interior_values:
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
        self._solver.set_phases((np.arange(1, size + 1) * np.where(self._first ^ flips, 1, -1)).tolist())
        if not satisfiable(self._solver, self._budget, assumptions):
            return None
        point = np.array(self._solver.get_model()[:size]) > 0
        if not self._has_total:
            return point
        left, room = (
            self._circuit.spare_mines - sum(compress(self._weights, point)),
            len(self._circuit.interior),
        )
        if 0 <= left <= room:
            self._interior_values.update(compress((True, False), (left > 0, left < room)))
            return point
        if vary:
            self._flipped /= 2
        else:
            self._add_total()
        return self._layout(assumptions, vary=False)

    def _add_total(self) -> None:
        if not self._total_added:
            self._total_added = True
            self._solver.append_formula(list(self._circuit.total_clauses(self._adders)))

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
                cubes = [
                    self._conjunction(list(map(self._number, cube))) for cube in self._network.gates[variable]
                ]
                self._numbers[variable] = -self._conjunction([-cube for cube in cubes])
        return self._number(literal)

    def _number(self, literal: int) -> int:
        return -self._numbers[literal >> 1] if literal & 1 else self._numbers[literal >> 1]

    def _conjunction(self, numbers: list[int]) -> int:
        if len(numbers) == 1:
            return numbers[0]
        result = self._fresh()
        self._solver.append_formula(
            [[result, *(-one for one in numbers)], *([-result, one] for one in numbers)]
        )
        return result

    def _fresh(self) -> int:
        self._adders.variables += 1
        return self._adders.variables
