"""The few statements that rule something out: minimal unsatisfiable cores, by SAT."""

from collections.abc import Mapping, Sequence
from typing import Any

from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG
from minesmith.solver.budget import Budget
from minesmith.solver.deduce.statements import Statement
from minesmith.support import sat
from minesmith.support.cardinality import Adders
from minesmith.support.cores import minimal_core

# Beyond these a contradiction is a theorem about the whole board, as an unsatisfiable formula's is.
MOST_CELLS = 30_000
MOST_STATEMENTS = 400


class Refuter:
    """Statements in a SAT solver. Statement i holds only while variable i + 1 is assumed."""

    def __init__(self, solver: Any, statements: Sequence[Statement], budget: Budget) -> None:
        self._solver, self._statements, self._budget = solver, statements, budget
        self._switches = list(range(1, len(statements) + 1))
        self._variables: dict[Cell, int] = {}
        for switch, (_, _, constraint) in enumerate(statements, 1):
            for clause in constraint.clauses([self._variable(cell) for cell in constraint.cells]):
                solver.add_clause([-switch, *clause])

    def require_total(self, board: Board) -> None:
        """From now on the mine total of the statements' board holds too, if it has one."""
        if board.mines is not None:
            weights = dict.fromkeys(map(self._variable, cells_of(board.cells == COVERED)), 1)
            adders = Adders(len(self._switches) + len(self._variables))
            spare = board.mines - int((board.cells == FLAG).sum())
            self._solver.append_formula(list(adders.total(weights, spare)))

    def statements_against(self, assumptions: Mapping[Cell, bool]) -> list[Statement] | None:
        """A minimal set of statements that rule out the assumptions, if a small one is found."""
        literals = [self._variable(cell) * (1 if mine else -1) for cell, mine in assumptions.items()]
        core = self._core(self._switches, literals)
        return None if core is None else [self._statements[switch - 1] for switch in core]

    def mines_refuted(self, cells: Sequence[Cell]) -> list[Cell] | None:
        """A minimal set of these cells that cannot all be mines, if a small one is found."""
        core = self._core(list(map(self._variable, cells)), self._switches)
        return None if core is None else [cell for cell in cells if self._variables[cell] in core]

    def _core(self, candidates: Sequence[int], fixed: Sequence[int]) -> list[int] | None:
        def refute(some: Sequence[int]) -> list[int] | None:
            self._budget.tick("looking for the few clues that matter")
            core = sat.quick_core(self._solver, [*fixed, *some])
            return None if core is None else sorted(set(core).intersection(some))

        return minimal_core(candidates, refute, MOST_STATEMENTS)

    def _variable(self, cell: Cell) -> int:
        return self._variables.setdefault(cell, len(self._switches) + len(self._variables) + 1)
