"""A position as constraints, with forced cells fixed and tied cells merged.

Each round reads every forced value and every tie off single constraints, joins them all at once as
connected components, and substitutes. A wire of any length thus goes in one round. The constraints are
tables; under the plain rule they are held as a sparse matrix of equations, which is quicker.

A literal is 2v for variable v and 2v + 1 for its complement. Variable 0 is the constant 0.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG, Mask
from minesmith.solver.count.constraints import Ints, VariableConstraint
from minesmith.solver.count.equation_rows import EquationSystem
from minesmith.solver.count.table_rows import TableSystem
from minesmith.solver.count.windows import window_rows
from minesmith.support.progress import Progress
from minesmith.support.tied_literals import merge_tied_literals

# A chain of gates gives up one link a round. Past this effort the rest is left to the later stages.
_SLOW_ROUNDS = 100
_ENTRIES_WORTH_A_VARIABLE = 1000


@dataclass(frozen=True, eq=False)
class Presolved:
    """A position as constraints on variables.

    Its layouts, the counter aside, are one to one the 0/1 solutions of `constraints()`. Such a layout has
    `base + weights @ x` mines, and no weight is negative. `covered` holds the flat indices of the covered
    cells, which `literals` follows. If `consistent` is false there is no layout, and the rest means nothing.
    """

    board: Board
    consistent: bool
    covered: Ints
    literals: Ints
    weights: Ints
    base: int
    _system: EquationSystem | TableSystem

    @cached_property
    def sizes(self) -> Ints:
        """How many cells each variable stands for."""
        return np.bincount(self.literals >> 1, minlength=len(self.weights))

    def literal(self, cell: Cell) -> int:
        """The literal that is true when the cell is a mine."""
        return cell_literal(self.board, self.covered, self.literals, cell)

    def layout(self, values: Ints) -> Mask:
        """The mines when the variables have these values."""
        mines = self.board.cells == FLAG
        mines.ravel()[self.covered] = values[self.literals >> 1] != (self.literals & 1)
        return mines

    @cached_property
    def first_cells(self) -> Ints:
        """For each variable but the constant, the index in `covered` of its first cell."""
        variables, firsts = np.unique(self.literals >> 1, return_index=True)
        return firsts[variables > 0]

    def first_cell(self, variable: int) -> Cell:
        y, x = divmod(int(self.covered[self.first_cells[variable - 1]]), self.board.width)
        return x, y

    @cached_property
    def loose(self) -> Ints:
        """The variables that are in no constraint."""
        loose = np.ones(len(self.weights), bool)
        loose[0] = False
        for variables in self._system.scopes():
            loose[variables] = False
        return np.flatnonzero(loose)

    def constraints(self) -> list[VariableConstraint]:
        """The distinct constraints, for work that is not done on arrays."""
        return list(dict.fromkeys(self._system.listed()))


def cell_literal(board: Board, covered: Ints, literals: Ints, cell: Cell) -> int:
    """A covered cell's entry in `literals`; 1 for a flag and 0 for an open cell."""
    if board[cell] != COVERED:
        return int(board[cell] == FLAG)
    return int(literals[covered.searchsorted(cell[1] * board.width + cell[0])])


def presolve(board: Board, assumptions: Mapping[Cell, bool] | None = None) -> Presolved:
    """Simplify a position's constraints, given that some cells are mines or safe. The counter is not used."""
    covered, literals, system = _as_given(board)
    count = len(covered) + 1
    given = [(cell_literal(board, covered, literals, at), mine) for at, mine in (assumptions or {}).items()]
    ties = [np.array(given, np.int32).reshape(-1, 2).T]
    progress = Progress("merging tied cells")
    slow_rounds = 0
    while slow_rounds < _SLOW_ROUNDS:
        ties += system.ties()
        if not any(pairs.size for pairs in ties):
            break
        renaming, consistent = merge_tied_literals(np.concatenate(ties, axis=1), count)
        if not consistent:
            return _finished(board, covered, literals, system, count, consistent=False)
        ties, before, count = [], count, int(renaming.max() >> 1) + 1
        literals = renaming[literals >> 1] ^ (literals & 1)
        system.substitute(renaming, count)
        entries = sum(map(len, system.scopes()))
        slow_rounds += (before - count) * _ENTRIES_WORTH_A_VARIABLE < entries or before - count < 10
        progress.update(f"{count - 1:,} classes left")
    return _finished(board, covered, literals, system, count, consistent=True)


def unmerged(board: Board) -> Presolved:
    """The constraints as the rule gives them: variable v is the v-th covered cell."""
    covered, literals, system = _as_given(board)
    return _finished(board, covered, literals, system, len(covered) + 1, consistent=True)


def _as_given(board: Board) -> tuple[Ints, Ints, EquationSystem | TableSystem]:
    covered = np.flatnonzero(board.cells == COVERED)
    literals = np.arange(2, 2 * len(covered) + 2, 2, dtype=np.int32)
    system = (
        EquationSystem(board, covered) if board.rule.is_plain else TableSystem(window_rows(board, covered))
    )
    return covered, literals, system


def _finished(
    board: Board,
    covered: Ints,
    literals: Ints,
    system: EquationSystem | TableSystem,
    count: int,
    *,
    consistent: bool,
) -> Presolved:
    """Complement the variables whose truth would lower the number of mines."""
    cells = np.bincount(literals, minlength=2 * count)
    weights = cells[::2] - cells[1::2]
    weights[0] = 0
    renaming = 2 * np.arange(count, dtype=np.int32) + (weights < 0)
    literals = renaming[literals >> 1] ^ (literals & 1)
    system.substitute(renaming, count)
    base = int(np.count_nonzero(board.cells == FLAG) + np.count_nonzero(literals & 1))
    return Presolved(board, consistent, covered, literals, np.abs(weights), base, system)
