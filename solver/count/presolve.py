"""A position as constraints, with forced cells fixed and tied cells merged.

Each round reads every forced value and every tie off single constraints, joins them all at once as
connected components, and substitutes. A wire of any length thus goes in one round.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import BLANK, COVERED, FLAG, Mask
from minesmith.solver.bits import Ints
from minesmith.solver.budget import NoLayout
from minesmith.solver.count.sums import CellLiterals, Sums, speaking_cells
from minesmith.solver.count.tables import BitRelation
from minesmith.support.progress import Progress
from minesmith.support.tied_literals import merge_tied_literals

# A chain of gates gives up one link a round. Past this effort the rest is left to the later stages.
_SLOW_ROUNDS = 100
_ENTRIES_WORTH_A_VARIABLE = 1000
# Working in blocks bounds the size of temporary arrays.
_BLOCK_CELLS = 1 << 19


@dataclass(frozen=True, eq=False)
class Presolved(CellLiterals):
    """A position as relations on variables.

    Its layouts, the counter aside, are one to one the solutions of `relations`. Such a layout has
    `base + weights @ x` mines, and no weight is negative. If `consistent` is false there is no layout, and
    the rest means nothing.
    """

    consistent: bool
    weights: Ints
    base: int
    _blocks: list[Sums]

    @cached_property
    def relations(self) -> list[BitRelation]:
        """The distinct relations, for work that is not done on arrays. Raises NoLayout if not consistent."""
        if not self.consistent:
            raise NoLayout
        return list(dict.fromkeys(relation for block in self._blocks for relation in block.relations()))

    @cached_property
    def sizes(self) -> Ints:
        """How many cells each variable stands for."""
        return np.bincount(self.literals >> 1, minlength=len(self.weights))

    @cached_property
    def first_cells(self) -> Ints:
        """For each variable, the index in `covered` of its first cell. The constant's means nothing."""
        return np.unique(np.append(self.literals >> 1, 0), return_index=True)[1]

    @cached_property
    def is_loose(self) -> Mask:
        """Which variables are in no relation."""
        loose = np.arange(len(self.weights)) > 0
        for block in self._blocks:
            loose[block.scopes] = False
        return loose

    @cached_property
    def interior(self) -> Ints:
        """The loose variables that weigh one mine. There may be millions, and they are all alike."""
        return np.flatnonzero(self.is_loose & (self.weights == 1))

    def layout(self, values: Mask) -> Mask:
        """The mines when the variables have these values."""
        mines = self.board.cells == FLAG
        mines.ravel()[self.covered] = values[self.literals >> 1] != (self.literals & 1)
        return mines


def presolve(
    board: Board,
    assumptions: Mapping[Cell, bool] | None = None,
    *,
    at: Mask | None = None,
    merge: bool = True,
) -> Presolved:
    """Simplify a position's constraints, given that some cells are mines or safe. The counter is not used.

    With `at`, only the constraints of those cells count. Without `merge`, variable v is covered cell v.
    """
    covered = np.flatnonzero(board.cells == COVERED)
    count = len(covered) + 1
    literals = np.arange(2, 2 * count, 2, dtype=np.int32)
    position = CellLiterals(board, covered, literals)
    at = speaking_cells(board, board.cells == COVERED) if at is None else at
    places = np.flatnonzero(at & ((board.cells < BLANK) | board.rule.forbids))
    starts = range(0, len(places), _BLOCK_CELLS)
    blocks = [Sums.made_at(places[start : start + _BLOCK_CELLS], position) for start in starts]
    given = [(position.literal(cell), mine) for cell, mine in (assumptions or {}).items()]
    assumed = np.array(given, np.int32).reshape(-1, 2).T
    progress, consistent, slow_rounds = Progress("merging tied cells"), True, 0
    while merge and slow_rounds < _SLOW_ROUNDS:
        ties = np.concatenate([assumed, *map(Sums.ties, blocks)], axis=1)
        if not ties.size:
            break
        renaming, consistent = merge_tied_literals(ties, count)
        if not consistent:
            break
        assumed = assumed[:, :0]
        before, count = count, int(renaming.max() >> 1) + 1
        literals = renaming[literals >> 1] ^ (literals & 1)
        blocks = [block.substituted(renaming) for block in blocks]
        entries = sum(int(np.count_nonzero(block.scopes)) for block in blocks)
        slow_rounds += (before - count) * _ENTRIES_WORTH_A_VARIABLE < entries or before - count < 10
        progress.update(f"{count - 1:,} classes left")
    cells = np.bincount(literals, minlength=2 * count)
    weights = np.append(0, cells[2::2] - cells[3::2])
    # Variables whose truth would lower the number of mines are complemented.
    renaming = 2 * np.arange(count, dtype=np.int32) + (weights < 0)
    literals = renaming[literals >> 1] ^ (literals & 1)
    base = int(np.count_nonzero(board.cells == FLAG) + np.count_nonzero(literals & 1))
    blocks = [block.substituted(renaming) for block in blocks]
    return Presolved(board, covered, literals, consistent, np.abs(weights), base, blocks)
