"""The share of random games that logic alone clears."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from math import sqrt
from random import Random
from statistics import NormalDist

from minesmith.grids.grid import Cell, Grid
from minesmith.grids.grid_file import SQUARE
from minesmith.grids.rule import PLAIN, Rule
from minesmith.grids.rules.named import rule_named
from minesmith.solver.budget import Budget
from minesmith.solver.first_click import RULES
from minesmith.solver.games.dealing import PRESETS, Dealer, check_playable, game_size
from minesmith.solver.games.strengths import LOGICS, CountPlayer, TablePlayer, logics_up_to
from minesmith.support.errors import InputError
from minesmith.support.parallel import ordered_map
from minesmith.support.progress import Progress
from minesmith.support.reading import PathLike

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
    """How many of a sample of games one strength of logic cleared. The share is an estimate.

    `rule` is the first-click rule, and `rules` the name of the game's.
    """

    grid: str
    size: str
    rule: str
    logic: str
    games: int
    cleared: int
    rules: str = PLAIN

    @property
    def share(self) -> Fraction:
        return Fraction(self.cleared, self.games)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% confidence interval."""
        z = NormalDist().inv_cdf((1 + _CONFIDENCE) / 2)
        games, cleared = self.games, self.cleared
        middle, spread = cleared + z * z / 2, z * sqrt(cleared * (games - cleared) / games + z * z / 4)
        scale = games + z * z
        return max(0.0, (middle - spread) / scale), min(1.0, (middle + spread) / scale)

    @property
    def published(self) -> Fraction | None:
        return PUBLISHED.get(self.size) if (self.grid, self.rules) == (SQUARE.name, PLAIN) else None

    @property
    def agrees(self) -> bool | None:
        """Whether the interval holds the published rate, if there is one."""
        low, high = self.interval
        return None if self.published is None else low <= self.published <= high


def study(
    sizes: Sequence[str] = tuple(PRESETS),
    *,
    grid: Grid | str | None = None,
    rules: Rule | PathLike | Sequence[str] | None = None,
    first_click_rules: Sequence[str] | None = None,
    logics: Sequence[str] = tuple(LOGICS),
    first_click: Cell | str = "centre",
    games: int = GAMES,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
) -> list[ClearRate]:
    """Play `games` seeded games for each size and first-click rule, and count what each logic clears.

    By default every first-click rule is played that the game's `rules` allow. A list as `rules` names
    first-click rules, since the rules of a game are one name.

    >>> [rate.cleared for rate in study(["3x3x0"], first_click_rules=["safe"], logics=["single"], games=5)]
    [5]
    """
    if games < 1 or not logics:
        raise InputError("a study needs at least one game and one logic")
    if isinstance(rules, Sequence) and not isinstance(rules, str):
        rules, first_click_rules = None, rules
    strongest = max(map(logics_up_to, logics), key=len)
    game_rule = rule_named(rules, grid)
    dealers = {
        (size.lower(), dealer.protection): dealer
        for size in sizes
        for dealer in _dealers(Dealer(game_rule, *game_size(size), "any", first_click), first_click_rules)
    }
    starts = range(0, games, _BATCH)
    batches = (
        (one, seed, range(games)[at : at + _BATCH], strongest) for one in dealers.values() for at in starts
    )
    rates, progress = [], Progress("study")
    with closing(ordered_map(_play_batch, batches, jobs=jobs, scheduler=scheduler)) as results:
        for size, rule in dealers:
            needed: Counter[str | None] = Counter()
            for start in starts:
                progress.update(f"{size}, rule {rule}: {start:,} of {games:,} games")
                needed.update(next(results))
            for logic in dict.fromkeys(logics):
                won = sum(needed[weaker] for weaker in logics_up_to(logic))
                rates.append(ClearRate(game_rule.grid.name, size, rule, logic, games, won, game_rule.name))
    return rates


def _dealers(dealer: Dealer, protections: Sequence[str] | None) -> list[Dealer]:
    """The dealer under each first-click rule that is named, or else under each that the game allows."""
    check_playable(dealer.width * dealer.height)
    if protections is not None:
        return [replace(dealer, protection=protection) for protection in protections]
    click = replace(dealer, start="centre" if dealer.start == "random" else dealer.start).click(Random(0))
    every = (replace(dealer, protection=one) for one in RULES if one != "moved" or not dealer.rule.forbids)
    return [one for one in every if one.protection == "any" or one.can_protect(click)]


def _play_batch(batch: tuple[Dealer, int, range, list[str]]) -> list[str | None]:
    """The logic, if any, that cleared each game. Each game has its own seed, whoever plays it."""
    dealer, seed, games, logics = batch
    player = CountPlayer if dealer.rule.is_plain else TablePlayer
    budget, needed = Budget(None), []
    for game in games:
        chance = Random(f"study {seed} {game}")
        x, y = click = dealer.click(chance)
        layout = dealer.deal(click, chance, budget)
        if not layout[y, x]:
            needed.append(player(dealer.board, layout, click, budget).play_out(logics))
    return needed
