"""Why a position has no layout: a few clues or flags that contradict each other, or a total out of reach."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG, Mask
from minesmith.solver.budget import MEGABYTES, SECONDS, Budget
from minesmith.solver.count.parts import Counting
from minesmith.solver.count.presolve import presolve
from minesmith.solver.count.sums import speaking_cells
from minesmith.solver.deduce.statements import MOST_CELLS, MOST_STATEMENTS, Refuter, Statement, statements
from minesmith.solver.deduce.wording import cell_list, clue_cells, givens, named, pattern_cells
from minesmith.solver.layouts import some_layout
from minesmith.solver.solve import SMALL_BOARD
from minesmith.support import sat
from minesmith.support.cores import minimal_core
from minesmith.support.errors import LimitError


@dataclass(frozen=True)
class Clash:
    """Why a position has no layout.

    `numbers`, `flags` and the rule on each of `patterns` cannot all be right, though without any one of
    them the rest can. If `total` is true it is the mine total that cannot be met, with these `flags` if any
    are named. All are empty if no small set was found.
    """

    numbers: tuple[Cell, ...]
    total: bool
    reason: str
    flags: tuple[Cell, ...] = ()
    patterns: tuple[tuple[Cell, ...], ...] = ()


def find_clash(board: Board, *, seconds: float | None = SECONDS, megabytes: int = MEGABYTES) -> Clash | None:
    """Why the position has no layout, or None if it has one.

    >>> from minesmith.grids.board_file import parse_board
    >>> find_clash(parse_board("3x1\\n1H0")).reason
    'the numbers at 0,0 and 2,0 cannot both be right'
    >>> find_clash(parse_board("3x2\\nFHH\\n111")).reason
    'the flag at 0,0 cannot be right, given the numbers at 1,1 and 2,1'
    """
    budget = Budget(seconds, megabytes)
    if some_layout(board, {}, budget) is not None:
        return None
    if board.mines is not None and some_layout(replace(board, mines=None), {}, budget) is not None:
        return _total_clash(board, budget)
    flags, core = _local_clash(board, budget)
    numbers, patterns = clue_cells(core), pattern_cells(core)
    if flags:
        reason = f"{_wrong('flag', flags)}, given {named(board, core)}"
    elif numbers:
        bans = [one for one in core if not one.is_clue]
        reason = _wrong("number", numbers) + (f", given {named(board, bans)}" if bans else "")
    elif patterns:
        reason = f"{named(board, core)} cannot be met"
    else:
        reason = f"{givens(board)} contradict each other, though no small set of them was found at fault"
    return Clash(numbers, False, reason, tuple(flags), patterns)


def _wrong(noun: str, cells: Sequence[Cell]) -> str:
    if len(cells) == 1:
        return f"the {noun} at {cell_list(cells)} cannot be right"
    together = "both" if len(cells) == 2 else "all"
    return f"the {noun}s at {cell_list(cells)} cannot {together} be right"


def _unflagged(board: Board) -> Board:
    return board.with_cells(np.where(board.cells == FLAG, COVERED, board.cells))


def _total_clash(board: Board, budget: Budget) -> Clash:
    assert board.mines is not None
    reason = f"{givens(board)} agree, but the total of {board.mines} cannot be met"
    flags: list[Cell] = []
    with contextlib.suppress(LimitError):
        least, most = Counting(presolve(board), budget).total_range()
        if not least <= board.mines <= most:
            reason += f": they allow {least if least == most else f'{least} to {most}'}"
        flags = _flags_against_total(board, budget)
    if flags:
        reason += f"; if the total is right, {_wrong('flag', flags)}"
    return Clash((), True, reason, tuple(flags))


def _flags_against_total(board: Board, budget: Budget) -> list[Cell]:
    """A minimal set of flags that no layout has, if the position has a layout without its flags."""
    bare = _unflagged(board)

    def refute(flags: Sequence[Cell]) -> Sequence[Cell] | None:
        return flags if some_layout(bare, dict.fromkeys(flags, True), budget) is None else None

    if board.cells.size > SMALL_BOARD or refute([]) is not None:
        return []
    return minimal_core(cells_of(board.cells == FLAG), refute, MOST_STATEMENTS) or []


def _local_clash(board: Board, budget: Budget) -> tuple[list[Cell], list[Statement]]:
    """The fewest flags that the rest of the position rules out, and a minimal set of statements that does."""
    area = np.ones(board.cells.shape, bool)
    if np.count_nonzero(board.cells == COVERED) > MOST_CELLS:
        area = _suspect_area(board)
    if np.count_nonzero(board.cells[area] >= COVERED) <= MOST_CELLS:
        doubted = statements(_unflagged(board), area)
        read = {cell for statement in doubted for cell in statement.constraint.cells}
        with sat.new_solver() as solver:
            search = Refuter(solver, doubted, budget)
            flags = search.mines_refuted([cell for cell in cells_of(board.cells == FLAG) if cell in read])
            if flags is not None and (core := search.statements_against(dict.fromkeys(flags, True))):
                return flags, core
    if np.count_nonzero(board.cells[area] == COVERED) > MOST_CELLS:
        return [], []
    with sat.new_solver() as solver:
        return [], Refuter(solver, statements(board, area), budget).statements_against({}) or []


def _suspect_area(board: Board) -> Mask:
    """A small rectangle in which `presolve` alone meets a contradiction, or else the whole board."""
    area = np.ones(board.cells.shape, bool)
    speaking = speaking_cells(board, board.cells == COVERED)
    step = 0 if presolve(board).consistent else 1 << max(area.shape).bit_length()
    while (step := step // 2) >= 16:
        for turns in range(4):
            # Cut each side in turn, as the top of a turned view.
            smaller = area.copy()
            rows = np.rot90(smaller, turns)
            rows[: rows.any(axis=1).argmax() + step] = False
            if not presolve(board, at=smaller & speaking).consistent:
                area = smaller
    return area
