"""Why a position has no layout: a few numbers that contradict each other, or a total out of reach."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import isqrt
from typing import Any

import numpy as np

from minesmith.grids.board import COVERED, Board
from minesmith.grids.tiling import Cell
from minesmith.solver.budget import MEGABYTES, SECONDS, Budget
from minesmith.solver.count.circuit.elimination import Relation
from minesmith.solver.count.circuit.tables import equation_table
from minesmith.solver.count.parts import prepare_counting
from minesmith.solver.count.presolve import clue_equations, presolve
from minesmith.solver.deduce.cropping import Area, cropped
from minesmith.solver.layouts import find_layout
from minesmith.support import sat
from minesmith.support.errors import LimitError

# Beyond these the contradiction is a theorem about the whole board, as an unsatisfiable formula's is.
_MOST_COVERED = 30_000
_MOST_NUMBERS = 400


@dataclass(frozen=True)
class Clash:
    """`numbers` cannot all be right, though without any one of them the rest can.

    It is empty if the mine total is at fault, or if no small set of numbers was found.
    """

    numbers: tuple[Cell, ...]
    total: bool
    reason: str


def find_clash(board: Board, *, seconds: float | None = SECONDS, megabytes: int = MEGABYTES) -> Clash | None:
    """Why the position has no layout, or None if it has one.

    >>> from minesmith.grids.board_file import parse_board
    >>> find_clash(parse_board("3x1\\n1H0")).reason
    'the numbers at 0,0 and 2,0 cannot both be right'
    """
    if find_layout(board, seconds=seconds, megabytes=megabytes) is not None:
        return None
    uncounted = replace(board, mines=None)
    if board.mines is not None and find_layout(uncounted, seconds=seconds, megabytes=megabytes) is not None:
        reason = f"the numbers agree, but the total of {board.mines} cannot be met"
        with contextlib.suppress(LimitError):
            counting = prepare_counting(presolve(board), (), Budget(seconds, megabytes))
            assert counting is not None
            least, most = counting.total_range()
            if not least <= board.mines <= most:
                reason += f": they allow {least if least == most else f'{least} to {most}'}"
        return Clash((), True, reason)
    numbers = clashing_numbers(board, {})
    if not numbers:
        return Clash(
            (), False, "the numbers contradict each other, though no small set of them was found at fault"
        )
    if len(numbers) == 1:
        return Clash(numbers, False, f"the number at {listed(numbers)} cannot be right")
    how_many = "both" if len(numbers) == 2 else "all"
    return Clash(numbers, False, f"the numbers at {listed(numbers)} cannot {how_many} be right")


def listed(cells: Sequence[Cell]) -> str:
    """Cells for a sentence."""
    *most, last = (f"{x},{y}" for x, y in cells)
    return f"{' '.join(most)} and {last}" if most else last


def clashing_numbers(board: Board, assumptions: Mapping[Cell, bool]) -> tuple[Cell, ...]:
    """A minimal set of numbers that contradict each other or the assumptions, if a small one can be found."""
    left, top = 0, 0
    if np.count_nonzero(board.cells == COVERED) > _MOST_COVERED:
        left, top, right, bottom = _suspect_area(board, assumptions)
        board = cropped(board, (left, top, right, bottom))
        if np.count_nonzero(board.cells == COVERED) > _MOST_COVERED:
            return ()
    system = clue_equations(board)
    starts, first = system.matrix.indptr.tolist(), len(system.weights)
    with sat.new_solver() as solver:
        for (x, y), mine in assumptions.items():
            variable = system.literal((x - left, y - top)) >> 1
            solver.add_clause([variable if mine else -variable])
        # Number i holds only while variable `first + i` is assumed.
        for row, mines in enumerate(system.targets.tolist()):
            scope = tuple(system.matrix.indices[starts[row] : starts[row + 1]].tolist())
            table = equation_table((1,) * len(scope), mines)
            if not table:
                rows = [row]
                break
            for cube in Relation(table, scope).forbidden():
                solver.add_clause([-first - row, *(at >> 1 if at & 1 else -(at >> 1) for at in cube)])
        else:
            rows = [switch - first for switch in _minimal_core(solver, range(first, first + len(starts) - 1))]
    ys, xs = np.divmod(system.clues[rows], board.width)
    return tuple(zip((xs + left).tolist(), (ys + top).tolist(), strict=True))


def _minimal_core(solver: Any, switches: Sequence[int]) -> list[int]:
    def core(assumed: Sequence[int]) -> list[int] | None:
        # With its deadline past, the search gets one slice of conflicts.
        return sorted(solver.get_core()) if sat.solve(solver, assumed, deadline=0.0) is False else None

    needed = core(switches) or []
    if len(needed) > _MOST_NUMBERS:
        return []
    for switch in reversed(needed):
        if switch in needed:
            needed = core([other for other in needed if other != switch]) or needed
    return needed


def _suspect_area(board: Board, assumptions: Mapping[Cell, bool]) -> Area:
    """A rectangle about the assumption, or else one in which `presolve` alone meets the contradiction."""
    area = (0, 0, board.width, board.height)
    if assumptions:
        (x, y), reach = next(iter(assumptions)), isqrt(_MOST_COVERED) // 2 - 1
        return max(0, x - reach) & ~1, max(0, y - reach) & ~1, x + reach, y + reach
    if presolve(board).consistent:
        return area
    step = 1 << max(board.width, board.height).bit_length()
    while (step := step // 2) >= 16:
        for side, move in enumerate((step, step, -step, -step)):
            left, top, right, bottom = (edge + move * (index == side) for index, edge in enumerate(area))
            smaller = (left, top, right, bottom)
            if left < right and top < bottom and not presolve(cropped(board, smaller)).consistent:
                area = smaller
    return area
