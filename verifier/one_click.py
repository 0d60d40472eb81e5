"""The position unfolds from the manifest's start, and a first click does so as often as it says.

The builder counts the good first clicks with one player who takes moves back. The count here shares only the
rules with that one: it plays each region of zeros afresh, on a piece of the board.
"""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell, cell_name
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, COVERED
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest
from minesmith.solver.unfold.unfold import NEVER, RADIUS, Unfolding, unfold
from minesmith.solver.unfold.zeros import ZeroRegions
from minesmith.support.progress import Progress
from minesmith.support.text import counted
from minesmith.verifier.conditions import Integers
from minesmith.verifier.wording import Refusal

_FIRST_STEPS = 12


def claims_one_click(manifest: Manifest) -> bool:
    keys = manifest.start, manifest.first_click_chance, manifest.options.first_click
    return manifest.options.one_click or any(key is not None for key in keys)


def check_one_click(construction: Construction, record: Callable[[Unfolding], None]) -> str:
    """`record` is given the unfolding, even if that gets stuck."""
    board = construction.board
    manifest = construction.manifest
    start = manifest.start
    if start is None:
        raise Refusal("the manifest promises one click, but has no start")
    if not board.rule.is_plain or not board.grid.is_mutual or BLANK in board.cells:
        raise Refusal("one click is proved only of plain boards with mutual neighbours and no `-` cell")
    if board[start] != 0:
        raise Refusal("the start is not a zero", start)
    unfolding = unfold(board, start)
    record(unfolding)
    if not unfolding.complete:
        y, x = divmod(int(unfolding.stuck.argmax()), board.width)
        left = counted(int(np.count_nonzero(unfolding.stuck)), "cell")
        raise Refusal(
            f"from {cell_name(start)}, local reasoning never reaches this cell ({left} in all)", (x, y)
        )
    steps = f"{counted(unfolding.steps, 'step')}, each from the numbers within {RADIUS} cells"
    detail = f"from {cell_name(start)} the position opens in {steps}"
    claimed, asked = manifest.first_click_chance, manifest.options.first_click
    if claimed is None and asked is None:
        return detail
    chance = first_click_chance(board, start)
    finding = f"a random first click is a zero that unfolds it with chance {chance}"
    if claimed != chance:
        raise Refusal(f"{finding}, and the manifest says {claimed}", start)
    if asked is not None and chance < asked:
        raise Refusal(f"{finding}, less than the {asked} asked for", start)
    return f"{detail}; {finding}"


def first_click_chance(board: Board, start: Cell) -> Fraction:
    """The share of the cells that are zeros which lead to `start`, from where the whole position unfolds."""
    regions = ZeroRegions(board)
    progress = Progress("checking first clicks")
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
    grid = board.grid
    at_click = Rectangle(*click, 1, 1)
    clear, kept, piece = (
        at_click.grown_by_steps(grid, reach).within(board.bounds)
        for reach in (steps - RADIUS - 2, steps, steps + 1)
    )
    piece = piece.aligned(grid)
    # The piece's rim is covered, so that every number in it still has all its neighbours.
    cells = np.full((piece.height, piece.width), COVERED, np.uint8)
    inner = Rectangle(*piece.local(kept.corner), kept.width, kept.height)
    cells[inner.slices] = board.cells[kept.slices]
    settled = unfold(Board(grid, cells, None), piece.local(click)).order != NEVER
    ys, xs = np.nonzero(settled)
    is_zero = cells[ys, xs] == 0
    xs = xs + piece.x
    ys = ys + piece.y
    return (xs[is_zero], ys[is_zero]), bool(np.all(clear.holds(xs, ys)))
