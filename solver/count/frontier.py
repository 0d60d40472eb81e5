"""Counting a plain game's position by dynamic programming along its frontier.

This is the tree method on a path, stripped of all set-up: frontiers in play are short and thin. Cells that
touch the same numbers form a group. A state packs the mines still owed to each number begun, and a
polynomial in the number of mines is one integer with its coefficients side by side.
"""

from collections.abc import Iterable, Mapping
from math import comb, prod

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.grid import MAX_DEGREE, Cell
from minesmith.solver.bits import LARGEST_SUM, SUM_FIELD, SUM_GUARD, members
from minesmith.solver.budget import NoLayout, TooWide
from minesmith.solver.count.tally import Tally, binomials, weigh_interior
from minesmith.solver.deduce.knowledge import Clue, Knowledge

# A move on a long polynomial counts for more.
_MOST_MOVES = 30_000
_BITS_A_MOVE = 500
_WAYS = [[comb(cells, mines) for mines in range(cells + 1)] for cells in range(MAX_DEGREE + 1)]

# A state, the polynomial of the ways to reach it, the next state, the mines laid, and the ways to lay them.
_Move = tuple[int, int, int, int, int]
_Layers = list[tuple[int, list[_Move]]]
# Connected groups: their moves group by group, their polynomial over x^low, and low.
_Part = tuple[_Layers, int, int]


def frontier_tally(board: Board, assumptions: Mapping[Cell, bool]) -> Tally:
    """The tally of a plain position, given that some cells are mines or safe."""
    known = Knowledge.of(board)
    covered = known.area.mask(known.unknown).ravel().nonzero()[0]
    known.propagate(assumptions)
    layouts, groups = count_frontier(known, board.mines)
    # The interior is variable 1.
    literals = np.where(known.area.mask(known.unknown), 2, known.area.mask(known.mines)).ravel()
    for variable, (cells, _) in enumerate(groups[1:], 2):
        for index in members(cells):
            literals[index] = 2 * variable
    ones = [0, *(mined for _, mined in groups)]
    return Tally(board, covered, literals[covered], layouts, layouts, ones)


def count_frontier(known: Knowledge, total: int | None) -> tuple[int, list[tuple[int, int]]]:
    """The layouts, and disjoint sets of unknown cells, each with the layouts that mine any one of them.

    The first set is the interior. The layouts have `total` mines, or any number. Raises NoLayout, or TooWide
    if it is no quick job.
    """
    clues = list(dict.fromkeys(known.clues().values()))
    if any(not 0 <= mines <= cells.bit_count() for cells, mines in clues):
        raise NoLayout
    groups = _groups(clues)
    interior = known.unknown & ~sum(cells for cells, _ in groups)
    size = interior.bit_count()
    # Without a counter the coefficients may as well lie on top of each other.
    slot = 0 if total is None else known.unknown.bit_count() - size + 4
    parts = _forward(clues, groups, slot)
    whole = prod(poly for _, poly, _ in parts)
    if total is None:
        outside = [1 << size]
        layouts, inside = whole << size, whole << size >> 1
    else:
        spare = total - known.mines.bit_count() - sum(low for _, _, low in parts)
        counts = _coefficients(whole, slot)
        outside = binomials(size, spare, len(counts))
        layouts, inside = weigh_interior(counts, outside, size, spare)
    result = [(interior, inside)]
    for layers, poly, low in parts:
        others = _coefficients(whole // poly, slot)
        length = len(outside) - len(others) + 1
        weights = [sum(map(int.__mul__, others, outside[k:])) for k in range(length)]
        result += _backward(layers, weights, low, slot)
    return layouts, result


def _groups(clues: list[Clue]) -> list[tuple[int, list[int]]]:
    """Each group's cells and clues, in an order that keeps few clues unfinished at a time."""
    touching: dict[int, list[int]] = {}
    for number, (cells, _) in enumerate(clues):
        while cells:
            cell = cells & -cells
            touching.setdefault(cell, []).append(number)
            cells ^= cell
    left = [cells for cells, _ in clues]
    groups, waiting = [], dict.fromkeys(range(len(clues)))
    while waiting:
        first = next(iter(waiting))
        begun = {first: left[first].bit_count()}
        while begun:
            cells = left[min(begun, key=begun.__getitem__)]
            numbers = touching[cells & -cells]
            group = 0
            while cells:
                cell = cells & -cells
                if touching[cell] == numbers:
                    group |= cell
                cells ^= cell
            groups.append((group, numbers))
            for number in numbers:
                left[number] ^= group
                if left[number]:
                    begun[number] = left[number].bit_count()
                else:
                    begun.pop(number, None)
                    del waiting[number]
    return groups


def _forward(clues: list[Clue], groups: list[tuple[int, list[int]]], slot: int) -> list[_Part]:
    """The connected parts. Each coefficient of a polynomial takes `slot` bits."""
    parts = []
    layers: _Layers = []
    polys = {0: 1}
    room = [cells.bit_count() for cells, _ in clues]
    shifts: dict[int, int] = {}
    fields, allowed = 0, _MOST_MOVES
    for cells, numbers in groups:
        size = cells.bit_count()
        owed = units = over = 0
        for number in numbers:
            if number not in shifts:
                shifts[number], fields = fields, fields + SUM_FIELD
                owed |= clues[number][1] << shifts[number]
            room[number] -= size
            units |= 1 << shifts[number]
            over |= (LARGEST_SUM - room[number]) << shifts[number]
            if not room[number]:
                del shifts[number]
        moves, reached = _lay_mines(polys, size, owed, units, over, slot)
        if not moves:
            raise NoLayout
        allowed -= len(moves) * (1 + moves[-1][1].bit_length() // _BITS_A_MOVE)
        if allowed < 0:
            raise TooWide
        layers.append((cells, moves))
        polys = reached
        if not shifts:
            poly = polys[0]
            low = ((poly & -poly).bit_length() - 1) // slot if slot else 0
            parts.append((layers, poly >> low * slot, low))
            layers, polys, fields = [], {0: 1}, 0
    return parts


def _lay_mines(
    polys: dict[int, int], size: int, owed: int, units: int, over: int, slot: int
) -> tuple[list[_Move], dict[int, int]]:
    """Every way to lay mines on one group of `size` cells, and the polynomials of the states reached.

    `owed` starts the debts of new numbers, and `units` has a 1 in the field of each number touched. A field's
    top bit is lost if its debt goes below zero, and is set by adding `over` if the debt cannot be paid.
    """
    guards = units * SUM_GUARD
    reached: dict[int, int] = {}
    moves = []
    for state, poly in polys.items():
        after = state + owed + guards
        for mines, ways in enumerate(_WAYS[size]):
            if after & guards != guards:
                break
            target = after ^ guards
            if not (target + over) & guards:
                reached[target] = reached.get(target, 0) + (poly * ways << mines * slot)
                moves.append((state, poly, target, mines, ways))
            after -= units
    return moves, reached


def _backward(layers: _Layers, weights: list[int], low: int, slot: int) -> Iterable[tuple[int, int]]:
    """Each group's mined layouts, where a pattern of this part with `low + k` mines weighs `weights[k]`."""
    later = {0: 1}
    for cells, moves in reversed(layers):
        earlier: dict[int, int] = {}
        mined = 0
        for state, poly, target, mines, ways in moves:
            if target in later:
                rest = later[target] * ways << mines * slot
                earlier[state] = earlier.get(state, 0) + rest
                if mines:
                    mined += poly * mines * rest
        later = earlier
        counts = _coefficients(mined >> low * slot, slot)
        yield cells, sum(map(int.__mul__, counts, weights)) // cells.bit_count()


def _coefficients(poly: int, slot: int) -> list[int]:
    if not slot:
        return [poly]
    mask = (1 << slot) - 1
    return [poly >> shift & mask for shift in range(0, poly.bit_length(), slot)]
