"""Reasoning under any rule, from a few of a position's statements: its clues and forbidden patterns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from operator import and_, or_
from typing import Any, NamedTuple

from minesmith.grids.board import Board, cells_of
from minesmith.grids.constraint import Constraint
from minesmith.grids.grid import Cell
from minesmith.grids.rule import BLANK, COVERED, FLAG, Mask
from minesmith.solver.budget import Budget
from minesmith.solver.count.sums import speaking_cells
from minesmith.support import sat
from minesmith.support.cardinality import Adders
from minesmith.support.cores import minimal_core

# Cells that are proved to be mines (True) or safe.
Verdicts = dict[Cell, bool]

# Beyond these a contradiction is a theorem about the whole board, as an unsatisfiable formula's is.
MOST_CELLS = 30_000
MOST_STATEMENTS = 400
_ALWAYS = Constraint((), 1)


class Statement(NamedTuple):
    """What a clue or a forbidden pattern still says of the covered cells.

    `place` is the clue's cell, or the cells of the pattern.
    """

    is_clue: bool
    place: tuple[Cell, ...]
    constraint: Constraint

    def given(self, known: Verdicts) -> "Statement":
        is_touched = not known.keys().isdisjoint(self.constraint.cells)
        return Statement(self.is_clue, self.place, self.constraint.given(known)) if is_touched else self


def statements(board: Board, at: Mask | None = None) -> list[Statement]:
    """The statements that are not trivially true, in reading order: all, or those made at some cells."""
    speaking = speaking_cells(board, board.cells == COVERED)
    found = []
    for cell in cells_of(speaking if at is None else speaking & at):
        if board[cell] < BLANK:
            found.append(clue_statement(board, cell))
        for ban in board.rule.forbidden(cell, board.bounds) if board.rule.forbids else ():
            found.append(Statement(False, ban.cells, ban.given(_known(board, ban.cells))))
    return [one for one in dict.fromkeys(found) if not one.constraint.is_trivial]


def _known(board: Board, cells: Iterable[Cell]) -> Verdicts:
    """Those of the cells that are not covered. Cells off the board are safe."""
    values = ((cell, board.cells.item(cell[::-1]) if cell in board else BLANK) for cell in cells)
    return {cell: value == FLAG for cell, value in values if value != COVERED}


def clue_statement(board: Board, cell: Cell) -> Statement:
    clue = board.rule.clue(cell, board[cell])
    return Statement(True, (cell,), clue.given(_known(board, clue.cells)))


def forced(constraint: Constraint, other: Constraint = _ALWAYS) -> Verdicts:
    """The cells that are the same in all the patterns of a constraint, or in all that another allows too."""
    cells = constraint.cells
    shared = tuple((at, other.cells.index(cell)) for at, cell in enumerate(cells) if cell in other.cells)
    found = _forced(len(cells), constraint.allowed, other.allowed, shared)
    return {cells[at]: mine for at, mine in found}


@lru_cache(maxsize=1 << 16)
def _forced(size: int, own: int, other: int, shared: tuple[tuple[int, int], ...]) -> list[tuple[int, bool]]:
    """As `forced`, on two tables that share these pairs of positions. No pattern at all proves nothing."""
    mask = sum(1 << here for here, _ in shared)
    theirs = set()
    for pattern in Constraint((), other).patterns:
        theirs.add(sum((pattern >> there & 1) << here for here, there in shared))
    patterns = [pattern for pattern in Constraint((), own).patterns if pattern & mask in theirs]
    if not patterns:
        return []
    varying = reduce(or_, patterns) ^ reduce(and_, patterns)
    return [(at, bool(patterns[0] >> at & 1)) for at in range(size) if not varying >> at & 1]


def forced_together(first: Statement, second: Statement) -> Verdicts:
    return forced(first.constraint, second.constraint) | forced(second.constraint, first.constraint)


def overlapping(
    some: Iterable[Statement], every: Iterable[Statement]
) -> Iterator[tuple[Statement, Statement]]:
    """Each pair of one of `some` and one of `every` that share two cells or more, once.

    Sharing one cell proves nothing, unless one of the pair settles it alone.
    """
    holders: dict[Cell, dict[Statement, None]] = {}
    for statement in every:
        for cell in statement.constraint.cells:
            holders.setdefault(cell, {})[statement] = None
    for statement in some:
        shared: dict[Statement, int] = {}
        for cell in statement.constraint.cells:
            del holders[cell][statement]
            for other in holders[cell]:
                shared[other] = shared.get(other, 0) + 1
        yield from ((statement, other) for other, count in shared.items() if count > 1)


def are_nested(first: Statement, second: Statement) -> bool:
    """Whether one reads all the covered cells that the other does."""
    cells, others = set(first.constraint.cells), set(second.constraint.cells)
    return cells <= others or others <= cells


class Refuter:
    """Statements in a SAT solver, for minimal cores. Statement i holds while variable i + 1 is assumed."""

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
