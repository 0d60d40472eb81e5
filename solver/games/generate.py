"""Seeded games, and games that need no guess."""

from dataclasses import dataclass, replace
from itertools import combinations, count
from math import comb
from random import Random

import numpy as np

from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid import Cell, Grid, cell_name
from minesmith.grids.rule import COVERED, Mask, Rule
from minesmith.grids.rules.named import rule_named
from minesmith.grids.windows import neighbour_counts
from minesmith.solver.bits import to_bits, to_flags
from minesmith.solver.budget import SECONDS, Budget
from minesmith.solver.games.dealing import Dealer, below, check_playable, game_size
from minesmith.solver.games.moves import HiddenClues
from minesmith.solver.games.strengths import CountPlayer, TablePlayer, logics_up_to
from minesmith.support.errors import InputError, LimitError
from minesmith.support.reading import PathLike

# Fresh deals make every no-guess game equally likely, so they are tried first, up to this many cells in all.
_CELLS_DEALT = 200_000
_CELLS_DEALT_UNDER_TABLES = 1000
# A board with no more layouts than this has them all tried, once as many random games have failed.
_FEW_LAYOUTS = 200_000
_LEAST_ATTEMPTS = 1000


@dataclass(frozen=True, eq=False)
class Game:
    """The position after the first click, all covered if that hit a mine, and where the mines are.

    `given` are the other cells that were opened for a no-guess game, where the first click was not enough.
    """

    board: Board
    layout: Mask
    first_click: Cell
    given: tuple[Cell, ...] = ()


def generate(
    size: str | tuple[int, int, int] = "beginner",
    *,
    grid: Grid | str | None = None,
    rules: Rule | PathLike | None = None,
    seed: int = 0,
    first_click: Cell | str = "centre",
    rule: str | None = None,
    no_guess: bool = False,
    logic: str = "full",
    seconds: float | None = SECONDS,
) -> Game:
    """Deal a game. `size` is a preset's name, or width, height and mines.

    `rules` are the game's, and `rule` protects the first click: by default "zero", or "safe" if the rules
    allow no zero there. A no-guess game has been cleared from its position by `logic` alone.

    >>> game = generate("expert", no_guess=True, seed=7)
    >>> game.board, game.first_click
    (<Board 30x16 square, mines=99>, (15, 8))
    """
    dealer = Dealer(rule_named(rules, grid), *game_size(size), rule or "zero", first_click)
    logics = logics_up_to(logic)
    chance, budget = Random(f"game {seed}"), Budget(seconds)
    x, y = click = dealer.click(chance)
    if rule is None and not dealer.can_protect(click):
        dealer = replace(dealer, protection="safe")
    if no_guess:
        layout, given = _NoGuessSearch(dealer, click, logics, chance, budget).game()
    else:
        layout, given = dealer.deal(click, chance, budget), []
    opened = [] if layout[y, x] else [click, *given]
    return Game(HiddenClues(dealer.board, layout).opened(dealer.board, opened), layout, click, tuple(given))


class _NoGuessSearch:
    """The search for a game that logic clears."""

    def __init__(
        self, dealer: Dealer, click: Cell, logics: list[str], chance: Random, budget: Budget
    ) -> None:
        self._dealer, self._click, self._chance, self._budget = dealer, click, chance, budget
        self._cells = dealer.width * dealer.height
        check_playable(self._cells)
        # Only whether the game is cleared matters, so the total is used as soon as all the numbers are.
        self._logics = [logic for logic in logics if logic != "frontier" or "full" not in logics]
        self._free = ~dealer.mask(dealer.spared(click))
        self._free[click[::-1]] = False

    def game(self) -> tuple[Mask, list[Cell]]:
        """The mines, and the cells that must be given beside the first click."""
        if self._dealer.mines >= self._cells:
            raise InputError("the first click cannot be safe: every cell is a mine")
        if not self._dealer.rule.is_plain:
            return self._with_given_cells()
        try:
            return self._from_one_click(), []
        except LimitError as error:
            cause = f"no game without a guess was found, and there may be none ({error.cause})"
            raise LimitError(cause) from None

    def _from_one_click(self) -> Mask:
        """Deal until logic clears a game. Where that is rare, move mines from where it gets stuck."""
        dealer, click, budget = self._dealer, self._click, self._budget
        free = np.flatnonzero(self._free).tolist()
        layouts = comb(len(free), dealer.mines)
        mended = None
        for attempt in range(max(layouts, _LEAST_ATTEMPTS)) if layouts <= _FEW_LAYOUTS else count():
            budget.tick(f"{attempt:,} games tried")
            layout = dealer.deal(click, self._chance, budget) if mended is None else mended
            if not layout[click[::-1]]:
                player = CountPlayer(dealer.board, layout, click, budget)
                if player.play_out(self._logics):
                    return layout
                if (attempt + 1) * self._cells > _CELLS_DEALT:
                    mended = player.known.area.mask(self._mended(player, to_bits(layout)))
        every = sorted(combinations(free, dealer.mines), key=lambda _: self._chance.random())
        for layout in map(dealer.mask, budget.ticking(every, "trying every layout")):
            if CountPlayer(dealer.board, layout, click, budget).play_out(self._logics):
                return layout
        raise InputError(
            f"no such game exists: {self._logics[-1]} logic needs a guess in every layout "
            f"that the first click at {cell_name(click)} allows ({layouts:,} in all)"
        )

    def _mended(self, player: CountPlayer, layout: int) -> int:
        """Move mines off the frontier until play reaches the end. It must then be replayed."""
        known, area = player.known, player.known.area
        free = to_bits(self._free)
        while True:
            self._budget.tick("moving mines to where they need no guess")
            frontier = area.seen(known.opened) & known.unknown
            hidden = known.unknown & ~frontier & ~layout & free
            # With no mine on the frontier, a wall of known mines is in the way.
            source = frontier & layout or area.spread(known.unknown) & layout
            target = hidden or free & ~layout
            if not source or not target:
                return layout
            moved = self._one_of(source)
            layout ^= moved | self._one_of(target)
            if not hidden:
                return layout
            known.numbers = area.counts(layout)
            known.mines &= ~moved
            known.unknown |= moved
            if player.play_out(self._logics):
                return layout

    def _one_of(self, cells: int) -> int:
        indices = np.flatnonzero(to_flags(cells, cells.bit_length()))
        return 1 << int(indices[below(self._chance, len(indices))])

    def _with_given_cells(self) -> tuple[Mask, list[Cell]]:
        """Under many rules one clue proves nothing. If a few deals fail, open a cell wherever play sticks."""
        dealer, click, budget = self._dealer, self._click, self._budget
        for attempt in count(1):
            while (layout := dealer.deal(click, self._chance, budget))[click[::-1]]:
                budget.tick("dealing until the first click is safe")
            player = TablePlayer(dealer.board, layout, click, budget)
            if player.play_out(self._logics) or attempt * self._cells >= _CELLS_DEALT_UNDER_TABLES:
                break
        given = []
        while not player.has_won:
            safe = (player.board.cells == COVERED) & ~layout
            nearby = safe & (neighbour_counts(dealer.rule.grid, player.board.cells != COVERED) > 0)
            choices = cells_of(nearby) or cells_of(safe)
            given.append(choices[below(self._chance, len(choices))])
            player.settle({given[-1]: False})
            player.play_out(self._logics)
        return layout, given
