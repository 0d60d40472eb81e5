"""Finding and listing layouts. A layout is a boolean array `[y, x]` of all the mines, flags included."""

import copy
from collections.abc import Iterator, Mapping
from itertools import chain

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import Mask
from minesmith.solver.budget import MEGABYTES, SECONDS, Budget, TooWide
from minesmith.solver.count.circuit.listing import models
from minesmith.solver.count.circuit.position import PositionCircuit
from minesmith.solver.count.constraints import Ints
from minesmith.solver.count.parts import prepare_counting
from minesmith.solver.count.presolve import Presolved, presolve
from minesmith.support.cardinality import Adders


def layouts(board: Board, *, seconds: float | None = SECONDS, megabytes: int = MEGABYTES) -> Iterator[Mask]:
    """Every layout of a position, once each and always in the same order. The limits apply to the first.

    >>> from minesmith.grids.board_file import parse_board
    >>> [layout.nonzero()[1].tolist() for layout in layouts(parse_board("7x1x2\\nH1H1HHH"))]
    [[0, 4], [2, 5], [2, 6]]
    """
    counting = prepare_counting(presolve(board), (), Budget(seconds, megabytes))
    return counting.layouts(board.mines) if counting else iter(())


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
    presolved = presolve(board, assumptions)
    circuit = PositionCircuit.of(presolved, budget)
    if circuit is None:
        return None
    network, interior, clauses = circuit.network, circuit.interior, list(circuit.number_clauses())

    def search(extra: Iterator[list[int]]) -> Ints | None:
        point = next(models(chain(clauses, extra), len(network.inputs), budget), None)
        if point is None:
            return None
        values = np.zeros(len(presolved.weights), bool)
        values[circuit.variables] = network.extended(point[None])[0]
        return values

    # The counter is left out at first: the numbers often imply it, or the interior can absorb the difference.
    values = search(iter(()))
    if values is None:
        return None
    layout = _filled(presolved, values, interior)
    if layout is not None or not any(circuit.input_weights):
        return layout
    try:
        # Listing lifts the deadline of the budget that it is given.
        counting = prepare_counting(presolved, (), copy.copy(budget))
        return next(counting.layouts(board.mines), None) if counting else None
    except TooWide:
        values = search(circuit.total_clauses(Adders(len(network.inputs) + len(circuit.interior_shares))))
        return None if values is None else _filled(presolved, values, interior)


def _filled(presolved: Presolved, values: Ints, interior: Ints) -> Mask | None:
    """The layout, if the interior can take the mines that the other variables leave."""
    if presolved.board.mines is not None:
        rest = presolved.board.mines - presolved.base - int(presolved.weights[values].sum())
        if not 0 <= rest <= len(interior):
            return None
        values[interior[:rest]] = True
    return presolved.layout(values)
