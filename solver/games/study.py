"""The share of random games that logic alone clears."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt
from random import Random
from statistics import NormalDist

from minesmith.grids.tiling import Cell, Grid
from minesmith.grids.tilings import SQUARE, grid_named
from minesmith.solver.deduce.bitboard import bit_grid
from minesmith.solver.first_click import RULES
from minesmith.solver.games.dealing import PRESETS, Dealer, game_size
from minesmith.solver.games.strengths import LOGICS, check_playable, first_position, play_out, strength
from minesmith.support.errors import InputError
from minesmith.support.parallel import ordered_map
from minesmith.support.progress import Progress

GAMES = 1000
_BATCH = 100
_CONFIDENCE = 0.95

# LK Forge, "How the Minesweeper AI Solver Works": square grid, first click safe.
PUBLISHED = {
    "beginner": Fraction(806, 1000),
    "intermediate": Fraction(532, 1000),
    "expert": Fraction(39, 1000),
}


@dataclass(frozen=True)
class ClearRate:
    """How many of a sample of games one strength of logic cleared. The share is an estimate."""

    grid: str
    size: str
    rule: str
    logic: str
    games: int
    cleared: int

    @property
    def share(self) -> Fraction:
        return Fraction(self.cleared, self.games)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% confidence interval."""
        z, games, cleared = NormalDist().inv_cdf((1 + _CONFIDENCE) / 2), self.games, self.cleared
        middle, spread = cleared + z * z / 2, z * sqrt(cleared * (games - cleared) / games + z * z / 4)
        return max(0.0, (middle - spread) / (games + z * z)), min(1.0, (middle + spread) / (games + z * z))

    @property
    def published(self) -> Fraction | None:
        return PUBLISHED.get(self.size) if self.grid == SQUARE.name else None

    @property
    def agrees(self) -> bool | None:
        """Whether the interval holds the published rate, if there is one."""
        low, high = self.interval
        return None if self.published is None else low <= self.published <= high


def study(
    sizes: Sequence[str] = tuple(PRESETS),
    *,
    grid: Grid | str = "square",
    rules: Sequence[str] = tuple(RULES),
    logics: Sequence[str] = tuple(LOGICS),
    first_click: Cell | str = "centre",
    games: int = GAMES,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
) -> list[ClearRate]:
    """Play `games` seeded games for each size and first-click rule, and count what each logic clears.

    >>> [rate.cleared for rate in study(["3x3x0"], rules=["safe"], logics=["single"], games=5)]
    [5]
    """
    if games < 1 or not logics:
        raise InputError("a study needs at least one game and one logic")
    levels = {logic: strength(logic) for logic in logics}
    tiling = grid_named(grid)
    dealers = {
        (size.lower(), rule): Dealer(tiling, *game_size(size), rule, first_click)
        for size in sizes
        for rule in rules
    }
    for dealer in dealers.values():
        check_playable(dealer.width * dealer.height)
    starts = range(0, games, _BATCH)
    batches = (
        (dealer, seed, range(start, min(start + _BATCH, games)), max(levels.values()))
        for dealer in dealers.values()
        for start in starts
    )
    rates, progress = [], Progress("study")
    with closing(ordered_map(_play_batch, batches, jobs=jobs, scheduler=scheduler)) as results:
        for size, rule in dealers:
            needed: Counter[int] = Counter()
            for start in starts:
                progress.update(f"{size}, rule {rule}: {start:,} of {games:,} games")
                needed.update(next(results))
            for logic, level in levels.items():
                cleared = sum(needed[weaker] for weaker in range(level + 1))
                rates.append(ClearRate(tiling.name, size, rule, logic, games, cleared))
    return rates


def _play_batch(batch: tuple[Dealer, int, range, int]) -> list[int]:
    """The strength that each cleared game needed. Each game has its own seed, whoever plays it."""
    dealer, seed, games, strongest = batch
    area = bit_grid(dealer.grid, dealer.width, dealer.height)
    needed = []
    for game in games:
        chance = Random(f"study {seed} {game}")
        click = dealer.click(chance)
        layout = sum(1 << cell for cell in dealer.deal(click, chance))
        if not layout >> area.index(click) & 1:
            needed.append(play_out(first_position(area, layout, area.index(click)), strongest))
    return [level for level in needed if level is not None]
