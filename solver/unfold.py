"""Unfolding: reaching a position from a covered board by local reasoning alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.board import COVERED, FLAG, Board, Mask, neighbour_counts
from minesmith.grids.tiling import Cell
from minesmith.solver.unfold_clues import OUTSIDE, Clues, Places, batches, distinct, exactly
from minesmith.solver.unfold_zeros import ZeroRegions, ranges
from minesmith.support.errors import InputError
from minesmith.support.progress import Progress
from minesmith.support.sat import new_solver, solve

# A step may use the open numbers that are this many steps from the cell that it settles.
RADIUS = 4
NEVER = -1


@dataclass(frozen=True, eq=False)
class Unfolding:
    """`order[y, x]` is the step that settled a cell, or -1. Step 0 is the first click and its cascade.

    A step settles every cell that one use of a rule gives from the steps before it.
    """

    board: Board
    order: NDArray[np.int32]

    @cached_property
    def stuck(self) -> Mask:
        """The open cells and flags that were never settled."""
        return (self.order == NEVER) & (self.board.cells != COVERED)

    @property
    def complete(self) -> bool:
        return not self.stuck.any()

    @property
    def steps(self) -> int:
        return max(int(self.order.max()), 0)


def unfold(board: Board, start: Cell | Mask, *, exact: bool = True) -> Unfolding:
    """Open a position's open cells and find its flags, from one click or from a mask of settled cells.

    Every step follows from the open numbers within 4 steps of the cell that it settles. Cells that
    the position leaves covered stay unknown. Without `exact`, a step uses at most two numbers.

    >>> from minesmith.grids.board_file import parse_board
    >>> unfold(parse_board("3x3x1\\n000\\n011\\n01F"), (0, 0)).order.tolist()
    [[0, 0, 0], [0, 0, 0], [0, 0, 1]]
    """
    if not isinstance(start, np.ndarray):
        if board[start] >= COVERED:
            raise InputError(f"the first click, {start[0]},{start[1]}, is not an open cell of the position")
        given = np.zeros(board.cells.shape, np.bool_)
        given[start[1], start[0]] = True
    elif start.shape == board.cells.shape:
        given = start.astype(np.bool_, copy=False)
    else:
        raise InputError("the mask of settled cells does not have the board's size")
    return _Player(board).run(given, exact)


class _Player:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._regions = ZeroRegions(board)
        self._opened = np.full(self._regions.count, NEVER, np.int32)
        # Only a region's own zeros see its inner ones, so those are left out as if off the board.
        self._zeros = board.cells == 0
        shore = self._zeros & (neighbour_counts(board.grid, ~self._zeros) > 0)
        self._clues = clues = Clues(board, self._zeros & ~shore)
        clues.cells[clues.known] = OUTSIDE
        ys, xs = np.nonzero(shore)
        regions = self._regions.at(xs, ys)
        self._shores = clues.place(xs, ys)[np.argsort(regions, kind="stable")]
        self._shore_bounds = np.append(0, np.bincount(regions, minlength=self._regions.count).cumsum())
        self._order = np.full(clues.cells.size, NEVER, np.int32)
        self._step = 0
        self._left = int(np.count_nonzero(~clues.known & (clues.cells != COVERED)))
        self._ball = clues.ball(RADIUS)
        self._verdicts: dict[bytes, bool] = {}

    def run(self, given: Mask, exact: bool) -> Unfolding:
        clues, progress = self._clues, Progress("unfolding")
        first = np.flatnonzero(clues.spread(given & (self._board.cells != COVERED), False))
        changed = self._settle(first)
        untried = [changed]
        while self._left:
            self._step += 1
            found = clues.consequences(changed)
            if exact and not found.size:
                found, untried = self._exact_consequences(distinct(np.concatenate(untried))), []
            if not found.size:
                break
            changed = self._settle(found)
            untried.append(changed)
            progress.update(f"{self._left:,} cells to go")
        order = clues.cropped(self._order)
        order[self._zeros] = self._regions.painted(self._opened)
        return Unfolding(self._board, order)

    def _settle(self, places: Places) -> Places:
        """Settle places, let zeros cascade, and return the clues that changed."""
        clues = self._clues
        zeros = (clues.cells[places] == 0) | (clues.cells[places] == OUTSIDE)
        if zeros.any():
            regions = distinct(self._regions.at(*clues.coordinates(places[zeros])))
            self._opened[regions] = self._step
            shore = self._shores[ranges(self._shore_bounds[regions], self._shore_bounds[regions + 1])]
            places = distinct(np.concatenate([places[~zeros], *map(self._cascade, batches(shore))]))
        self._order[places] = self._step
        self._left -= len(places)
        return clues.settle(places)

    def _cascade(self, zeros: Places) -> Places:
        near = np.append(zeros, self._clues.around(zeros))
        return distinct(near[~self._clues.known[near] & (self._clues.cells[near] < COVERED)])

    def _exact_consequences(self, changed: Places) -> Places:
        """The cells that follow from all the numbers near them, among those near a changed clue."""
        clues = self._clues
        ball, found = self._ball, [changed[:0]]
        for batch in batches(changed[clues.speaks(changed)]):
            near = batch[:, None] + ball[clues.parity(batch)]
            found.append(distinct(near[~clues.known[near] & (clues.cells[near] != COVERED)]))
        fringe = distinct(np.concatenate(found))
        fringe = fringe[clues.speaks(clues.around(fringe)).any(axis=1)]
        return np.array([place for place in fringe.tolist() if self._follows(place)], np.int64)

    def _follows(self, place: int) -> bool:
        clues = self._clues
        window = place + self._ball[clues.parity(place)]
        speaking, mine = window[clues.speaks(window)], bool(clues.cells[place] == FLAG)
        picture = (speaking - place, clues.unknown[speaking], clues.need[speaking])
        key = bytes((mine, clues.parity(place))) + np.concatenate(picture).tobytes()
        if key not in self._verdicts:
            variables = {place: 1}
            with new_solver() as solver:
                for clue in speaking.tolist():
                    cells = [variables.setdefault(near, len(variables) + 1) for near in clues.subjects(clue)]
                    solver.append_formula(exactly(int(clues.need[clue]), cells))
                # Numbers that contradict each other prove nothing.
                self._verdicts[key] = not solve(solver, [-1 if mine else 1]) and bool(solve(solver))
        return self._verdicts[key]
