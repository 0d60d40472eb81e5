"""Seeded games, and games that need no guess."""

from dataclasses import dataclass
from itertools import count
from random import Random

import numpy as np

from minesmith.grids.board import COVERED, Board, Mask
from minesmith.grids.tiling import Cell, Grid
from minesmith.grids.tilings import grid_named
from minesmith.solver.budget import SECONDS, Budget
from minesmith.solver.deduce.bitboard import bit_grid, members, to_flags
from minesmith.solver.deduce.knowledge import Knowledge
from minesmith.solver.games.dealing import Dealer, below, game_size
from minesmith.solver.games.moves import open_cell
from minesmith.solver.games.strengths import check_playable, first_position, play_out, strength

# Fresh deals make every no-guess game equally likely, so they are tried first, up to this many cells in all.
_CELLS_DEALT = 200_000


@dataclass(frozen=True, eq=False)
class Game:
    """The position after the first click, all covered if that hit a mine, and where the mines are."""

    board: Board
    layout: Mask
    first_click: Cell


def generate(
    size: str | tuple[int, int, int] = "beginner",
    *,
    grid: Grid | str = "square",
    seed: int = 0,
    first_click: Cell | str = "centre",
    rule: str = "zero",
    no_guess: bool = False,
    logic: str = "full",
    seconds: float | None = SECONDS,
) -> Game:
    """Deal a game. `size` is a preset's name, or width, height and mines.

    A no-guess game has been cleared from the first click by `logic` alone.

    >>> game = generate("expert", no_guess=True, seed=7)
    >>> game.board, game.first_click
    (<Board 30x16 square, mines=99>, (15, 8))
    """
    dealer = Dealer(grid_named(grid), *game_size(size), rule, first_click)
    strongest, chance = strength(logic), Random(f"game {seed}")
    x, y = click = dealer.click(chance)
    layout = np.zeros((dealer.height, dealer.width), bool)
    mines = (
        _no_guess(dealer, click, chance, strongest, Budget(seconds))
        if no_guess
        else dealer.deal(click, chance)
    )
    layout.ravel()[mines] = True
    board = Board(dealer.grid, np.full(layout.shape, COVERED, np.uint8), dealer.mines)
    return Game(board if layout[y, x] else open_cell(board, click, layout), layout, click)


def _no_guess(dealer: Dealer, click: Cell, chance: Random, strongest: int, budget: Budget) -> list[int]:
    """Deal until logic clears a game. Where that is rare, move mines from where it gets stuck."""
    cells = dealer.width * dealer.height
    check_playable(cells)
    area = bit_grid(dealer.grid, dealer.width, dealer.height)
    start = area.index(click)
    spared = sum(1 << cell for cell in {start, *dealer.spared(click)})
    layout = 0
    for attempt in count():
        budget.tick(f"{attempt:,} games tried")
        if attempt * cells <= _CELLS_DEALT or layout >> start & 1:
            layout = sum(1 << cell for cell in dealer.deal(click, chance))
        if not layout >> start & 1:
            known = first_position(area, layout, start)
            if play_out(known, strongest) is not None:
                break
            if (attempt + 1) * cells > _CELLS_DEALT:
                layout = _mended(known, layout, spared, chance, strongest, budget)
    return list(members(layout))


def _mended(
    known: Knowledge, layout: int, spared: int, chance: Random, strongest: int, budget: Budget
) -> int:
    """Move mines off the frontier until play reaches the end. Numbers change, so it must then be replayed."""
    area = known.area
    while True:
        budget.tick("moving mines to where they need no guess")
        frontier = area.spread(known.opened) & known.unknown
        hidden = known.unknown & ~frontier & ~layout & ~spared
        # With no mine on the frontier, a wall of known mines is in the way.
        source = frontier & layout or area.spread(known.unknown) & layout
        target = hidden or area.everything & ~layout & ~spared
        if not source or not target:
            return layout
        moved = _one_of(source, chance)
        layout ^= moved | _one_of(target, chance)
        if not hidden:
            return layout
        known.numbers, known.mines, known.unknown = (
            area.counts(layout),
            known.mines & ~moved,
            known.unknown | moved,
        )
        if play_out(known, strongest) is not None:
            return layout


def _one_of(cells: int, chance: Random) -> int:
    return 1 << int(np.flatnonzero(to_flags(cells, cells.bit_length()))[below(chance, cells.bit_count())])
