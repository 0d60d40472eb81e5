"""Why a position has no layout: a few numbers that contradict each other, or a total out of reach."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import isqrt

import numpy as np

from minesmith.grids.board import COVERED, Board
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.tiling import Cell
from minesmith.solver.budget import MEGABYTES, SECONDS, Budget
from minesmith.solver.count.circuit.elimination import TableConstraint
from minesmith.solver.count.circuit.tables import equation_table
from minesmith.solver.count.parts import prepare_counting
from minesmith.solver.count.presolve import clue_equations, presolve
from minesmith.solver.deduce.cropping import cropped
from minesmith.solver.layouts import find_layout
from minesmith.support import sat
from minesmith.support.cores import minimal_core
from minesmith.support.errors import LimitError

# Beyond these the contradiction is a theorem about the whole board, as an unsatisfiable formula's is.
_MOST_COVERED = 30_000
_MOST_NUMBERS = 400


@dataclass(frozen=True)
class Clash:
    """Why a position has no layout.

    `numbers` cannot all be right, though without any one of them the rest can. It
    is empty if the mine total is at fault, or if no small set of numbers was found.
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
        return Clash(numbers, False, f"the number at {cell_list(numbers)} cannot be right")
    how_many = "both" if len(numbers) == 2 else "all"
    return Clash(numbers, False, f"the numbers at {cell_list(numbers)} cannot {how_many} be right")


def cell_list(cells: Sequence[Cell]) -> str:
    """Cells for a sentence."""
    *most, last = (f"{x},{y}" for x, y in cells)
    return f"{' '.join(most)} and {last}" if most else last


def clashing_numbers(board: Board, assumptions: Mapping[Cell, bool]) -> tuple[Cell, ...]:
    """A minimal set of numbers that contradict each other or the assumptions, if a small one can be found."""
    left, top = 0, 0
    if np.count_nonzero(board.cells == COVERED) > _MOST_COVERED:
        area = _suspect_area(board, assumptions)
        (left, top), board = area.corner, cropped(board, area)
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
            for cube in TableConstraint(table, scope).forbidden():
                solver.add_clause([-first - row, *(at >> 1 if at & 1 else -(at >> 1) for at in cube)])
        else:
            switches = range(first, first + len(starts) - 1)
            core = minimal_core(switches, partial(sat.quick_core, solver), _MOST_NUMBERS)
            rows = [switch - first for switch in core or ()]
    ys, xs = np.divmod(system.clues[rows], board.width)
    return tuple(zip((xs + left).tolist(), (ys + top).tolist(), strict=True))


def _suspect_area(board: Board, assumptions: Mapping[Cell, bool]) -> Rectangle:
    """A rectangle about the assumption, or else one in which `presolve` alone meets the contradiction."""
    area = board.bounds
    if assumptions:
        radius = isqrt(_MOST_COVERED) // 2 - max(board.grid.period)
        return Rectangle.around([next(iter(assumptions))]).grown(radius).within(area).aligned(board.grid)
    if presolve(board).consistent:
        return area
    step = 1 << max(board.width, board.height).bit_length()
    while (step := step // 2) >= 16:
        for dx, dy in ((step, 0), (0, step), (-step, 0), (0, -step)):
            smaller = area.within(area._replace(x=area.x + dx, y=area.y + dy))
            if min(smaller.width, smaller.height) > 0:
                smaller = smaller.aligned(board.grid)
                if not presolve(cropped(board, smaller)).consistent:
                    area = smaller
    return area
