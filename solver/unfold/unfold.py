"""Unfolding: reaching a position from a covered board by local reasoning alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import COVERED, FLAG, Mask
from minesmith.grids.windows import neighbour_counts
from minesmith.solver.unfold.clues import Clues, Places, batches, distinct
from minesmith.solver.unfold.padded import OUTSIDE
from minesmith.solver.unfold.zeros import ZeroRegions, ranges
from minesmith.support.cardinality import exactly
from minesmith.support.errors import InputError
from minesmith.support.progress import Progress
from minesmith.support.sat import new_solver, solve

# A step may use the open numbers that are this many steps from the cell that it settles.
RADIUS = 4
NEVER = -1
_WINDOWS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class Unfolding:
    """How a position opens by local reasoning.

    `order[y, x]` is the step that settled a cell, or -1. Step 0 is the first click and its cascade.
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
    _check_plain(board)
    if not isinstance(start, np.ndarray):
        if board[start] >= COVERED:
            raise InputError(f"the first click, {start[0]},{start[1]}, is not an open cell of the position")
        given = np.zeros(board.cells.shape, np.bool_)
        given[start[1], start[0]] = True
    elif start.shape == board.cells.shape:
        given = start.astype(np.bool_, copy=False)
    else:
        raise InputError("the mask of settled cells does not have the board's size")
    return _Unfolder(board).run(given, exact)


def unfolding_zeros(board: Board, start: Cell) -> int:
    """From how many zeros the whole position unfolds, given that it does from the zero at `start`.

    >>> from minesmith.grids.board_file import parse_board
    >>> unfolding_zeros(parse_board("8x3\\n00000000\\n11101110\\n1F101F10"), (0, 0))
    12
    """
    _check_plain(board)
    core = _without_padding(board, start)
    regions, unfolds = _regions_that_unfold(core, start)
    zeros = int(np.count_nonzero(regions.painted(unfolds)))
    padding = board.cells.size - core.cells.size
    return zeros + padding if padding and unfolds[regions.at(core.width - 1, core.height - 1)] else zeros


def _check_plain(board: Board) -> None:
    needs = "unfolding from one click needs"
    if not board.rule.is_plain:
        raise InputError(f"{needs} the plain rule, and this board's is {board.rule.name}")
    if not board.grid.is_mutual:
        raise InputError(f"{needs} mutual neighbours, which the {board.grid.name} grid lacks")


def _without_padding(board: Board, start: Cell) -> Board:
    """The board with its zeros to the east and south cut down to a strip, if that keeps them one region."""
    grid = board.grid
    if not (grid.always_has((1, 0)) and grid.always_has((0, 1))):
        return board
    columns, rows = (np.flatnonzero(board.cells.any(axis=axis)) for axis in (0, 1))
    width = int(columns.max(initial=start[0])) + 1 + grid.reach[0]
    height = int(rows.max(initial=start[1])) + 1 + grid.reach[1]
    return Board(grid, board.cells[:height, :width], None)


def _regions_that_unfold(board: Board, start: Cell) -> tuple[ZeroRegions, Mask]:
    """The regions of zeros, and for each whether a click on it leads to `start`, and so to all the rest."""
    # Clicks that stall may each open much the same vast area, so one player keeps what they opened.
    # A click that stalls even with that help stalls alone too.
    helped, alone = _Unfolder(board), _Unfolder(board)
    regions, progress = alone.regions, Progress("trying first clicks")
    unfolds, stalls = np.zeros((2, regions.count), np.bool_)
    unfolds[regions.at(*start)] = True
    # Gadgets pass an unfolding on to the south-east, so the regions there are decided first.
    for done, region in enumerate(reversed(range(regions.count)), 1):
        if unfolds[region] or stalls[region]:
            continue
        opened = helped.click(region, unfolds)
        if opened is None:
            opened = alone.click(region, unfolds)
            alone.take_back(0)
        if opened is None:
            unfolds[region] = True
        else:
            stalls[opened] = True
        progress.update(f"{done:,} of {regions.count:,} regions")
    return regions, unfolds


class _Unfolder:
    """Plays a position from a covered board, step by step, and can take steps back."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self.regions = ZeroRegions(board)
        self._opened = np.full(self.regions.count, NEVER, np.int32)
        # Only a region's own zeros see its inner ones, so those are left out as if off the board.
        self._zeros = board.cells == 0
        shore = self._zeros & (neighbour_counts(board.grid, ~self._zeros) > 0)
        self._clues = clues = Clues(board, self._zeros & ~shore)
        clues.cells[clues.known] = OUTSIDE
        ys, xs = np.nonzero(shore)
        regions = self.regions.at(xs, ys)
        self._shores = clues.place(xs, ys)[np.argsort(regions, kind="stable")]
        self._shore_bounds = np.append(0, np.bincount(regions, minlength=self.regions.count).cumsum())
        self._order = np.full(clues.cells.size, NEVER, np.int32)
        self._step = 0
        self._settled: list[Places] = []
        self._left = int(np.count_nonzero(~clues.known & (clues.cells != COVERED)))
        self._ball = clues.ball(RADIUS)
        self._verdicts: dict[bytes, bool] = {}

    def run(self, given: Mask, exact: bool) -> Unfolding:
        clues, progress = self._clues, Progress("unfolding")
        first = np.flatnonzero(clues.spread(given & (self._board.cells != COVERED), False))
        for step, _ in enumerate(self._steps(first, exact)):
            self._step = step
            progress.update(f"{self._left:,} cells to go")
        order = clues.cropped(self._order)
        order[self._zeros] = self.regions.painted(self._opened)
        return Unfolding(self._board, order)

    def click(self, region: int, goals: Mask) -> Places | None:
        """Play on from a region of zeros, and return the regions opened.

        If it reaches a region among `goals`, all of it is taken back and the result is None.
        """
        before, opened = len(self._settled), [np.array([region])]
        shore = self._shores[self._shore_bounds[region] : self._shore_bounds[region + 1]]
        for found in self._steps(shore[:1], exact=True):
            opened.append(self._regions_among(found))
            if goals[opened[-1]].any():
                self.take_back(before)
                return None
        return np.concatenate(opened)

    def take_back(self, steps_kept: int) -> None:
        while len(self._settled) > steps_kept:
            places = self._settled.pop()
            self._left += len(places)
            self._clues.forget(places)

    def _steps(self, found: Places, exact: bool) -> Iterator[Places]:
        """Unfold from these places. Yields what each step has found, just before it is settled."""
        untried = []
        while found.size:
            yield found
            changed = self._settle(found)
            if not self._left:
                return
            untried.append(changed)
            found = self._clues.consequences(changed)
            if exact and not found.size:
                found, untried = self._exact_consequences(distinct(np.concatenate(untried))), []

    def _are_zeros(self, places: Places) -> Mask:
        return (self._clues.cells[places] == 0) | (self._clues.cells[places] == OUTSIDE)

    def _regions_among(self, places: Places) -> Places:
        return distinct(self.regions.at(*self._clues.coordinates(places[self._are_zeros(places)])))

    def _settle(self, places: Places) -> Places:
        """Settle places, let zeros cascade, and return the clues that changed."""
        zeros = self._are_zeros(places)
        if zeros.any():
            regions = self._regions_among(places)
            self._opened[regions] = self._step
            shore = self._shores[ranges(self._shore_bounds[regions], self._shore_bounds[regions + 1])]
            places = distinct(np.concatenate([places[~zeros], *map(self._cascade, batches(shore))]))
        self._order[places] = self._step
        self._left -= len(places)
        self._settled.append(places)
        return self._clues.settle(places)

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
        return np.concatenate([fringe[:0], *map(self._following, batches(fringe, _WINDOWS_AT_ONCE))])

    def _following(self, places: Places) -> Places:
        """The places that follow from the numbers near them. Gadgets repeat, so each view is solved once."""
        clues, parities = self._clues, self._clues.parity(places)
        windows = places[:, None] + self._ball[parities]
        speaking = clues.speaks(windows)
        pictures = np.where(speaking, clues.unknown[windows] | clues.need[windows].astype(np.uint16) << 12, 0)
        pictures = np.column_stack((pictures, parities, clues.cells[places] == FLAG)).astype(np.uint16)
        keys = pictures.view(f"V{pictures.shape[1] * pictures.itemsize}").ravel().tolist()
        for index, key in enumerate(keys):
            if key not in self._verdicts:
                self._verdicts[key] = self._follows(int(places[index]), windows[index][speaking[index]])
        return places[[self._verdicts[key] for key in keys]]

    def _follows(self, place: int, speaking: Places) -> bool:
        clues, variables = self._clues, {place: 1}
        with new_solver() as solver:
            for clue in speaking.tolist():
                cells = [variables.setdefault(near, len(variables) + 1) for near in clues.subjects(clue)]
                solver.append_formula(exactly(cells, int(clues.need[clue])))
            # Numbers that contradict each other prove nothing.
            return not solve(solver, [-1 if clues.cells[place] == FLAG else 1]) and bool(solve(solver))
