"""A position as DIMACS CNF, whose models are its layouts, one to one."""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED
from minesmith.solver.budget import MEGABYTES, Budget, NoLayout
from minesmith.solver.count.circuit.elimination import Elimination
from minesmith.solver.count.presolve import presolve
from minesmith.solver.count.tables import BitRelation, Table
from minesmith.support.cardinality import Adders
from minesmith.support.errors import InputError, LimitError
from minesmith.support.version import VERSION

_BYTES_A_CELL = 1000


@dataclass(frozen=True)
class Cnf:
    """A DIMACS file. Variable v is true when `cells[v - 1]` is a mine; later ones are auxiliary."""

    text: str
    variables: int
    clauses: int
    cells: tuple[Cell, ...]


def export(board: Board, *, total: bool | None = None, megabytes: int = MEGABYTES) -> Cnf:
    """The position as CNF. The mine total is included if the board has one, unless `total` is False.

    >>> from minesmith.grids.board_file import parse_board
    >>> export(parse_board("3x1\\nH1H")).text.splitlines()[-5:]
    ['c cell 1 0,0', 'c cell 2 2,0', 'p cnf 2 2', '-1 -2 0', '1 2 0']
    """
    if total and board.mines is None:
        raise InputError("the board has no mine total to include")
    budget = Budget(None, megabytes)
    if np.count_nonzero(board.cells == COVERED) * _BYTES_A_CELL > budget.bytes:
        raise LimitError("the board is too large to export in the memory allowed; raise --megabytes")
    cells = tuple(cells_of(board.cells == COVERED))
    adders = Adders(len(cells))
    relations = presolve(board, merge=False).relations
    pieces = [_template(table, len(scope)).format(*scope) for table, scope, _ in relations]
    counted = total is not False and board.mines is not None
    if counted:
        # If the numbers have no layout, their clauses say so already.
        with contextlib.suppress(NoLayout):
            pieces += map(_line, _counter_clauses(board, adders, budget))
    if _line([]) in pieces:
        # Not every tool reads an empty clause.
        adders.variables += 1
        pieces = [piece for piece in pieces if piece != _line([])]
        pieces += _line([adders.variables]), _line([-adders.variables])
    body = "".join(pieces)
    clauses = body.count("\n")
    game = board.grid.name if board.rule.is_plain else f"{board.grid.name} {board.rule.name}"
    head = [
        f"c minesmith {VERSION}, export format 1: a {board.width}x{board.height} {game} board\n",
        f"c the mine total is {board.mines}\n" if counted else "c the mine total is left open\n",
        *(f"c cell {variable} {x},{y}\n" for variable, (x, y) in enumerate(cells, 1)),
        f"p cnf {adders.variables} {clauses}\n",
    ]
    return Cnf("".join(head) + body, adders.variables, clauses, cells)


def _line(literals: Iterable[object]) -> str:
    return "".join(f"{literal} " for literal in literals) + "0\n"


@cache
def _template(table: Table, size: int) -> str:
    """A constraint's clauses as a format string, with a field for each of its cells."""
    clauses = list(BitRelation(table, tuple(range(size))).clauses(range(1, size + 1)))
    clauses.sort(key=lambda clause: (clause[:1] > [0], *map(abs, clause)))
    fields = {number + 1: f"{{{number}}}" for number in range(size)}
    fields |= {-literal: f"-{field}" for literal, field in fields.items()}
    return "".join(_line(map(fields.get, clause)) for clause in clauses)


def _counter_clauses(board: Board, adders: Adders, budget: Budget) -> Iterable[list[int]]:
    """The total, less what the numbers already imply of it. On a balanced board that leaves nothing."""
    assert board.mines is not None
    presolved = presolve(board)
    elimination = Elimination(presolved, presolved.relations, range(1, len(presolved.weights)), budget)
    weights = {}
    for variable in sorted(elimination.holders):
        # Any one cell of a class can stand for it.
        first = int(presolved.first_cells[variable])
        weights[-first - 1 if presolved.literals[first] & 1 else first + 1] = elimination.weights[variable]
    return adders.total(weights, board.mines - presolved.base - elimination.weights[0])
