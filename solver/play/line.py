"""One game under best play, in which every guess comes off."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from minesmith.grids.grid import Cell
from minesmith.solver.budget import Budget
from minesmith.solver.play.best import best_play
from minesmith.solver.play.game import ListedGame


class Reveal(NamedTuple):
    """A cell was opened and showed a number. The sets hold the layouts possible before and after."""

    cell: Cell
    number: int
    before: int
    after: int


def winning_line(
    game: ListedGame, favourites: Sequence[Cell], seed: int, budget: Budget, first: Cell | None = None
) -> Iterator[Reveal]:
    """The moves up to the point where one layout is left. Numbers are drawn with their true odds.

    Safe cells that teach something come first. Between equal moves, an earlier favourite is taken.
    `first` is a first click that is known to be safe.
    """
    chance = random.Random(seed)
    layouts = game.everything if first is None else game.safe[game.class_of(first)]
    while first or layouts.bit_count() > 1:
        cell, first = first or _next_cell(game, layouts, favourites, budget), None
        outcomes = {number: layouts & shown for number, shown in game.outcomes(cell).items()}
        (number,) = chance.sample(list(outcomes), 1, counts=[part.bit_count() for part in outcomes.values()])
        yield Reveal(cell, number, layouts, outcomes[number])
        layouts = outcomes[number]


def _next_cell(game: ListedGame, layouts: int, favourites: Sequence[Cell], budget: Budget) -> Cell:
    telling = {
        cell: move
        for cell in dict.fromkeys([*favourites, *game.informative])
        if (move := game.informative.get(cell)) and move.tells_apart(layouts)
    }
    for cell, move in telling.items():
        if layouts & move.safe == layouts:
            return cell
    best = best_play(game, layouts, budget)[1]
    is_best = set(best)
    return next(
        cell
        for cell in (*telling, *favourites, *best)
        if cell in is_best and layouts & game.safe[game.class_of(cell)] != layouts
    )
