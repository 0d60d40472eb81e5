"""Finding and listing layouts. A layout is a boolean array `[y, x]` of all the mines, flags included."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, compress, islice
from typing import Any

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import Mask
from minesmith.solver.budget import MEGABYTES, SECONDS, Budget, NoLayout, TooWide
from minesmith.solver.count.circuit.elimination import Elimination
from minesmith.solver.count.circuit.leaf import model_values
from minesmith.solver.count.circuit.network import SolvedCircuit
from minesmith.solver.count.parts import Counting
from minesmith.solver.count.presolve import Presolved, presolve
from minesmith.support import sat
from minesmith.support.cardinality import Adders


def layouts(board: Board, *, seconds: float | None = SECONDS, megabytes: int = MEGABYTES) -> Iterator[Mask]:
    """Every layout of a position, once each and always in the same order. The limits apply to the first.

    >>> from minesmith.grids.board_file import parse_board
    >>> [layout.nonzero()[1].tolist() for layout in layouts(parse_board("7x1x2\\nH1H1HHH"))]
    [[0, 4], [2, 5], [2, 6]]
    """
    budget = Budget(seconds, megabytes)
    try:
        found = Counting(presolve(board), budget).layouts(board.mines)
        first = list(islice(found, 1))
    except NoLayout:
        return iter(())
    budget.deadline = None
    return chain(first, found)


def find_layout(
    board: Board,
    assumptions: Mapping[Cell, bool] | None = None,
    *,
    seconds: float | None = None,
    megabytes: int = MEGABYTES,
) -> Mask | None:
    """One layout, or None if there is none. `assumptions` says of some cells whether they are mines.

    >>> from minesmith.grids.board_file import parse_board
    >>> find_layout(parse_board("7x1x2\\nH1H1HHH"), {(2, 0): False}).nonzero()[1].tolist()
    [0, 4]
    """
    return some_layout(board, assumptions or {}, Budget(seconds, megabytes))


def some_layout(board: Board, assumptions: Mapping[Cell, bool], budget: Budget) -> Mask | None:
    """`find_layout`, within a budget that other work shares."""
    with contextlib.suppress(NoLayout), sat.new_solver() as solver:
        return LayoutSearch(presolve(board, assumptions), solver, budget).layout()
    return None


class LayoutSearch:
    """A position in a SAT solver, as a circuit with relations on its inputs, which are numbered from 1.

    A *point* gives each input a value. The mine total is left out at first, since the numbers often imply
    it, or the interior can take up the difference.
    """

    def __init__(self, presolved: Presolved, solver: Any, budget: Budget) -> None:
        self._presolved, self._solver, self._budget = presolved, solver, budget
        variables = np.setdiff1d(np.arange(1, len(presolved.weights)), presolved.interior, assume_unique=True)
        elimination = Elimination(presolved, presolved.relations, variables.tolist(), budget)
        self._network = network = SolvedCircuit(elimination)
        solver.append_formula(network.clauses(network.inputs))
        # The mines that each input adds when it is 1. On a balanced board they are all 0.
        self._weights = [network.weights[variable] for variable in network.inputs]
        self._room = len(presolved.interior)
        mines = presolved.board.mines
        self._spare = None if mines is None else mines - presolved.base - network.weights[0]
        # A few more variables, whose weights can make each number of mines that the interior can hold.
        shares = [((self._room >> place) + 1) // 2 for place in range(self._room.bit_length())]
        self._shares = range(len(self._weights) + 1, len(self._weights) + len(shares) + 1)
        self._adders = Adders(self._shares.stop - 1)
        weights = dict(enumerate([*self._weights, *shares], 1))
        self._total_clauses = iter(()) if self._spare is None else self._adders.total(weights, self._spare)

    def layout(self) -> Mask | None:
        presolved, point = self._presolved, self._point()
        if point is not None and self._interior_mines(point) is None:
            if not any(self._weights):
                return None
            with contextlib.suppress(TooWide):
                return next(Counting(presolved, self._budget).layouts(presolved.board.mines), None)
            self._add_total()
            point = self._point()
        if point is None:
            return None
        values = np.zeros(len(presolved.weights), bool)
        values[list(self._network.literals)] = self._network.extended(point[None])[0]
        values[presolved.interior[: self._interior_mines(point)]] = True
        return presolved.layout(values)

    def _point(self, assumptions: Sequence[int] = ()) -> Mask | None:
        found = self._budget.satisfiable(self._solver, assumptions)
        return model_values(self._solver, len(self._weights)) if found else None

    def _interior_mines(self, point: Mask) -> int | None:
        """The mines that a point leaves to the interior, if that can hold them."""
        left = 0 if self._spare is None else self._spare - sum(compress(self._weights, point))
        return int(left) if 0 <= left <= self._room else None

    def _add_total(self) -> None:
        """From now on the total holds. Its clauses are an iterator, so they are added only once."""
        self._solver.append_formula(self._total_clauses)
