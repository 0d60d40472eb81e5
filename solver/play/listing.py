"""Listing every layout of a position at once: for each variable, the set of layouts where it is 1."""

import copy
from collections.abc import Iterable
from math import log10

import numpy as np

from minesmith.grids.board import Board
from minesmith.solver.budget import Budget
from minesmith.solver.count.circuit.assignment_sets import TruthTables
from minesmith.solver.count.circuit.elimination import Elimination
from minesmith.solver.count.circuit.evaluation import Network, packed
from minesmith.solver.count.parts import prepare_counting
from minesmith.solver.count.presolve import Presolved, presolve
from minesmith.solver.deduce.bitboard import to_bits, to_flags
from minesmith.solver.play.game import ListedGame
from minesmith.support.errors import InputError, LimitError

# Each variable's set of layouts, and how many layouts there are.
_Listing = tuple[Iterable[int], int]

_NONE: _Listing = ((), 0)
_TABLE_INPUTS = 22
_TOTALS_DIFFER = "the layouts differ in their number of mines: give the total in the header, or with --mines"


def game_of(board: Board, max_layouts: int, budget: Budget) -> ListedGame | None:
    """The game, or None if the position has no layout."""
    position = presolve(board)
    if not position.consistent:
        return None
    mines, count = _all_at_once(position, max_layouts, budget) or _one_by_one(position, max_layouts, budget)
    return ListedGame(board, position.covered, position.literals, mines, count) if count else None


def size_text(count: int) -> str:
    """A number of layouts, exactly unless it is too long to read."""
    return f"{count} layouts" if count < 10**40 else f"about 10^{round(log10(count))} layouts"


def _check_size(count: int, max_layouts: int) -> None:
    if count > max_layouts:
        raise LimitError(f"the game has {size_text(count)}; the limit is {max_layouts}: raise --max-layouts")


def _all_at_once(position: Presolved, max_layouts: int, budget: Budget) -> _Listing | None:
    """Turn the numbers into a circuit and simulate it, unless it has too many inputs."""
    most_inputs = max(_TABLE_INPUTS, min(max_layouts, budget.bytes >> 8).bit_length())
    if len(position.loose) > most_inputs:
        return None
    variables = range(len(position.weights))
    elimination = Elimination(position.constraints(), variables[1:], position, budget)
    elimination.unravel()
    if not elimination.consistent:
        return _NONE
    if len(elimination.remaining) > most_inputs:
        return None
    network = Network(elimination, variables, budget)
    space = TruthTables(network, [], np.ones((1, 0), bool))
    by_total = network.solutions(space.inputs, space.everything)
    if position.board.mines is not None:
        kept = by_total.get(position.board.mines - position.base, 0)
    elif len(by_total) > 1:
        raise InputError(_TOTALS_DIFFER)
    else:
        kept = sum(by_total.values())
    count, size = kept.bit_count(), space.everything.bit_length()
    _check_size(count, max_layouts)
    flags = to_flags(kept, size)
    inputs = {variable: to_bits(to_flags(table, size)[flags]) for variable, table in space.inputs.items()}
    return _simulated(network, inputs, count, budget), count


def _simulated(network: Network, inputs: dict[int, int], count: int, budget: Budget) -> Iterable[int]:
    everything = (1 << count) - 1
    wanted = {literal >> 1 for literal in network.literals.values()}
    # Every crossover repeats the signals that pass through it, so equal values share their memory.
    distinct: dict[int, int] = {}
    values = {}
    for variable, value in network.evaluate(inputs, everything, wanted):
        values[variable] = distinct.setdefault(value, value)
        budget.require(len(distinct) * count // 2)
    return (values[at >> 1] ^ everything if at & 1 else values[at >> 1] for at in network.literals.values())


def _one_by_one(position: Presolved, max_layouts: int, budget: Budget) -> _Listing:
    """List the layouts singly, for when the counter or a constraint rules out nearly all inputs."""
    # Listing lifts the deadline of the budget that it is given.
    counting = prepare_counting(position, (), copy.copy(budget))
    if counting is None:
        return _NONE
    if position.board.mines is None and len(set(counting.total_range())) > 1:
        raise InputError(_TOTALS_DIFFER)
    count = sum(counting.totals().values()) if position.board.mines is None else counting.tally(None).layouts
    _check_size(count, max_layouts)
    budget.require(count * len(position.weights))
    values = np.zeros((count, len(position.weights)), bool)
    cells, flipped = position.covered[position.first_cells], position.literals[position.first_cells] & 1
    for row, layout in zip(values, counting.layouts(position.board.mines), strict=True):
        budget.tick(f"listing {count:,} layouts")
        row[1:] = layout.ravel()[cells] != flipped
    return packed(values), count
