"""The chance that a first click is a zero from which the position unfolds.

The builder counts those zeros with one player who takes moves back. This count shares only the rules with
that one: it plays each region of zeros afresh, on a piece of the board.
"""

from fractions import Fraction

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import COVERED
from minesmith.solver.unfold.unfold import NEVER, RADIUS, unfold
from minesmith.solver.unfold.zeros import ZeroRegions
from minesmith.support.progress import Progress
from minesmith.verifier.forms import Integers

_FIRST_STEPS = 12


def first_click_chance(board: Board, start: Cell) -> Fraction:
    """The share of the cells that are zeros which lead to `start`, from where the whole position unfolds."""
    regions, progress = ZeroRegions(board), Progress("checking first clicks")
    labels = regions.painted(np.arange(regions.count, dtype=np.int32))
    samples = np.zeros(regions.count, np.int64)
    samples[labels] = np.flatnonzero(board.cells == 0)
    good, decided = np.zeros((2, regions.count), np.bool_)
    good[regions.at(*start)] = decided[regions.at(*start)] = True
    # Unfoldings mostly run to the south-east, so a click there soonest meets a region that is decided.
    for done, region in enumerate(reversed(range(regions.count)), 1):
        y, x = divmod(int(samples[region]), board.width)
        steps = _FIRST_STEPS
        while not decided[region]:
            zeros, is_whole = _zeros_opened(board, (x, y), steps)
            reached = regions.at(*zeros)
            if good[reached].any():
                good[region] = decided[region] = True
            elif is_whole:
                decided[reached] = True
            steps *= 2
        progress.update(f"{done:,} of {regions.count:,} regions")
    return Fraction(int(np.count_nonzero(good[labels])), board.cells.size)


def _zeros_opened(board: Board, click: Cell, steps: int) -> tuple[tuple[Integers, Integers], bool]:
    """The columns and rows of the zeros that a click opens with only the cells within so many steps.

    Also whether the rest of the board would open no more, because the unfolding stayed clear of it.
    """
    grid, at_click = board.grid, Rectangle(*click, 1, 1)
    clear, kept, piece = (
        at_click.grown_by_steps(grid, reach).within(board.bounds)
        for reach in (steps - RADIUS - 2, steps, steps + 1)
    )
    piece = piece.aligned(grid)
    # The piece's rim is covered, so that every number in it still has all its neighbours.
    cells = np.full((piece.height, piece.width), COVERED, np.uint8)
    cells[Rectangle(*piece.local(kept.corner), kept.width, kept.height).slices] = board.cells[kept.slices]
    settled = unfold(Board(grid, cells, None), piece.local(click)).order != NEVER
    ys, xs = np.nonzero(settled)
    is_zero, xs, ys = cells[ys, xs] == 0, xs + piece.x, ys + piece.y
    return (xs[is_zero], ys[is_zero]), bool(np.all(clear.holds(xs, ys)))
