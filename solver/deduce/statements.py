"""Reasoning under any rule, from one or two of a position's statements: its clues and forbidden patterns."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from operator import and_, or_
from typing import NamedTuple

from minesmith.grids.board import Board, cells_of
from minesmith.grids.constraint import Constraint
from minesmith.grids.grid import Cell
from minesmith.grids.rule import BLANK, COVERED, FLAG, Mask
from minesmith.solver.count.sums import speaking_cells

# Cells that are proved to be mines (True) or safe.
Verdicts = dict[Cell, bool]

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
    speaking, found = speaking_cells(board, board.cells == COVERED), []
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
    return {cells[at]: mine for at, mine in _forced(len(cells), constraint.allowed, other.allowed, shared)}


@lru_cache(maxsize=1 << 16)
def _forced(size: int, own: int, other: int, shared: tuple[tuple[int, int], ...]) -> list[tuple[int, bool]]:
    """As `forced`, on two tables that share these pairs of positions. No pattern at all proves nothing."""
    mask = sum(1 << here for here, _ in shared)
    theirs = {
        sum((one >> there & 1) << here for here, there in shared) for one in Constraint((), other).patterns
    }
    patterns = [pattern for pattern in Constraint((), own).patterns if pattern & mask in theirs]
    always, ever = (reduce(and_, patterns), reduce(or_, patterns)) if patterns else (0, -1)
    return [(at, bool(always >> at & 1)) for at in range(size) if (always | ~ever) >> at & 1]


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
