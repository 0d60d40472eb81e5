"""Reasoning under any rule, from one or two of a position's statements: its clues and forbidden patterns."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, reduce
from operator import and_, or_
from typing import NamedTuple

import numpy as np

from minesmith.grids.board import Board, cells_of
from minesmith.grids.constraint import Constraint
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, COVERED, FLAG, Mask

# Cells that are proved to be mines (True) or safe.
Verdicts = dict[Cell, bool]


class Statement(NamedTuple):
    """What a clue or a forbidden pattern still says of the covered cells.

    `place` is the clue's cell, or the cells of the pattern.
    """

    is_clue: bool
    place: tuple[Cell, ...]
    constraint: Constraint

    def given(self, known: Mapping[Cell, int]) -> "Statement":
        return Statement(self.is_clue, self.place, self.constraint.given(known))


def statements(board: Board, area: Rectangle | None = None) -> list[Statement]:
    """The statements made at the cells of an area that are not trivially true, in reading order."""
    chosen = np.zeros(board.cells.shape, bool)
    chosen[(area or board.bounds).slices] = True
    found = []
    for cell in cells_of(chosen & _may_speak(board)):
        if board[cell] < BLANK:
            found.append(clue_statement(board, cell))
        for ban in board.rule.forbidden(cell, board.bounds):
            found.append(Statement(False, ban.cells, ban.given(_known(board, ban.cells))))
    return [one for one in dict.fromkeys(found) if not one.constraint.is_trivial]


def _may_speak(board: Board) -> Mask:
    """The cells that have a covered cell within reach, or where the flags alone break the rule."""
    from scipy.ndimage import maximum_filter

    rule, flags = board.rule, board.cells == FLAG
    near = maximum_filter(board.cells == COVERED, [2 * reach + 1 for reach in reversed(rule.reach)])
    return near | rule.contradicted(board.cells, flags) | rule.broken(flags)


def _known(board: Board, cells: Iterable[Cell]) -> Verdicts:
    """Those of the cells that are not covered. Cells off the board are safe."""
    values = ((cell, board.cells.item(cell[::-1]) if cell in board else BLANK) for cell in cells)
    return {cell: value == FLAG for cell, value in values if value != COVERED}


def clue_statement(board: Board, cell: Cell) -> Statement:
    clue = board.rule.clue(cell, board[cell])
    return Statement(True, (cell,), clue.given(_known(board, clue.cells)))


def forced(constraint: Constraint) -> Verdicts:
    """The cells that are the same in all the patterns of a constraint."""
    return _verdicts(constraint, _bounds(constraint.patterns))


def forced_together(first: Constraint, second: Constraint) -> Verdicts:
    """The cells that are the same in all the patterns that two constraints allow between them."""
    verdicts: Verdicts = {}
    for one, other in ((first, second), (second, first)):
        shared = tuple(
            (at, other.cells.index(cell)) for at, cell in enumerate(one.cells) if cell in other.cells
        )
        verdicts |= _verdicts(one, _bounds_beside(one.allowed, other.allowed, shared))
    return verdicts


def _verdicts(constraint: Constraint, bounds: tuple[int, int]) -> Verdicts:
    always, ever = bounds
    return {
        cell: bool(always >> at & 1) for at, cell in enumerate(constraint.cells) if (always | ~ever) >> at & 1
    }


def _bounds(patterns: tuple[int, ...]) -> tuple[int, int]:
    """The mines of all the patterns, and of any. No pattern at all proves nothing."""
    return (reduce(and_, patterns), reduce(or_, patterns)) if patterns else (0, -1)


@lru_cache(maxsize=1 << 16)
def _bounds_beside(allowed: int, other: int, shared: tuple[tuple[int, int], ...]) -> tuple[int, int]:
    """The bounds of the patterns that agree with one of the other table's, on these pairs of positions."""
    mask = sum(1 << own for own, _ in shared)
    theirs = {
        sum((pattern >> at & 1) << own for own, at in shared) for pattern in Constraint((), other).patterns
    }
    return _bounds(tuple(pattern for pattern in Constraint((), allowed).patterns if pattern & mask in theirs))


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
