"""A position's clues and forbidden patterns as table constraints, read from its rule on whole arrays."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.constraint import Constraint
from minesmith.grids.grid import Cell
from minesmith.grids.rule import BLANK, COVERED, FLAG, Mask
from minesmith.solver.count.constraints import Ints
from minesmith.solver.count.table_rows import TableRows
from minesmith.solver.count.tables import Table

_MOST_ROWS = 1 << 19


def window_rows(board: Board, covered: Ints) -> Iterator[TableRows]:
    """Each constraint that reads a covered cell, or that the flags break. Variable v is `covered[v - 1]`."""
    rule, flags = board.rule, board.cells == FLAG
    windows = _Windows(board, covered)
    contradicted, broken = rule.contradicted(board.cells, flags), rule.broken(flags)
    columns, rows = rule.period
    for (x, y), (steps, _), bans in zip(rule.kinds, rule.tables, rule.all_bans, strict=True):
        own = np.s_[y::rows, x::columns]
        chosen = (board.cells[own] < BLANK) & (windows.read_covered((x, y), steps) | contradicted[own])
        codes, kinds = np.unique(board.cells[own][chosen], return_inverse=True)
        tables = [_table(rule.clue((x, y), code).allowed) for code in codes.tolist()]
        yield from _in_blocks(TableRows(tables, kinds, windows.literals((x, y), steps, chosen)))
        ys, xs = np.ogrid[y : board.height : rows, x : board.width : columns]
        for ban in bans:
            chosen = ban.applies(xs, ys, board.bounds) & (
                windows.read_covered((x, y), ban.steps) | broken[own]
            )
            literals = windows.literals((x, y), ban.steps, chosen)
            yield from _in_blocks(TableRows([_table(ban.allowed)], np.zeros(len(literals), int), literals))


@lru_cache(maxsize=1 << 12)
def _table(allowed: int) -> Table:
    return frozenset(Constraint((), allowed).patterns)


def _in_blocks(rows: TableRows) -> Iterator[TableRows]:
    for start in range(0, len(rows.kinds), _MOST_ROWS):
        block = slice(start, start + _MOST_ROWS)
        yield TableRows(rows.tables, rows.kinds[block], rows.literals[block])


class _Windows:
    """The literals round all the cells of one kind. Open cells and those off the board are the constant 0."""

    def __init__(self, board: Board, covered: Ints) -> None:
        self._board = board
        literals = (board.cells == FLAG).astype(np.int32)
        literals.ravel()[covered] = np.arange(2, 2 * len(covered) + 2, 2)
        reach_x, reach_y = board.rule.reach
        padding = ((reach_y, reach_y), (reach_x, reach_x))
        self._literals, self._covered = np.pad(literals, padding), np.pad(board.cells == COVERED, padding)

    def read_covered(self, kind: Cell, steps: Sequence[Cell]) -> Mask:
        reads = np.zeros(self._covered[self._at(kind, (0, 0))].shape, bool)
        for step in steps:
            reads |= self._covered[self._at(kind, step)]
        return reads

    def literals(self, kind: Cell, steps: Sequence[Cell], chosen: Mask) -> Ints:
        places = np.nonzero(chosen)
        literals = np.empty((len(places[0]), len(steps)), np.int32)
        for position, step in enumerate(steps):
            literals[:, position] = self._literals[self._at(kind, step)][places]
        return literals

    def _at(self, kind: Cell, step: Cell) -> tuple[slice, slice]:
        board, (columns, rows) = self._board, self._board.rule.period
        left, top = (reach + length for reach, length in zip(board.rule.reach, step, strict=True))
        return np.s_[top + kind[1] : top + board.height : rows, left + kind[0] : left + board.width : columns]
