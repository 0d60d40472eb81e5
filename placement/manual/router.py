"""Routing one wire between two heads, with a given polarity and mine weight.

The flood's costs guide an iterative-deepening A* search. They are exact but for a wire's running over
itself. Where that misleads the search, the flood's own route is kept up to its first collision, or
from there on, and the rest is routed again with the kept part as an obstacle.
"""

from collections.abc import Collection, Iterator
from itertools import combinations
from operator import itemgetter
from typing import NamedTuple

from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.manual.flood import Flood, RoutingArea, Tip
from minesmith.placement.manual.geometry import heading
from minesmith.placement.manual.moves import WireMove, WireMoves

# How far the weight so far may stray from the range between 0 and the goal's.
_STRAY = 1
# One search tries so many moves, at up to so much more than the flood's cost.
_MAX_TRIES = 600
_DETOUR = 20
_MAX_SEARCHES = 24

Route = list[tuple[Tip, WireMove]]


class Destination(NamedTuple):
    """Where a wire must end. None leaves the flip, or the weight, free; both are as in `WireMove`."""

    head: Wire
    flip: int | None = None
    weight: int | None = None


def route(
    moves: WireMoves, area: Rectangle, blocked: Collection[Cell], start: Wire, goal: Destination
) -> Route | None:
    """The moves of a wire that stays in an area and touches no blocked cell, each with the tip before it."""
    weight = goal.weight or 0
    weights = range(min(weight, 0) - _STRAY, max(weight, 0) + _STRAY + 1)
    space = RoutingArea(moves, area, None if goal.weight is None else weights)
    goals = [
        Tip(goal.head.cell, heading(moves.grid, goal.head), flip, weight)
        for flip in (0, 1)
        if goal.flip in (None, flip)
    ]
    whole = _Gap(space, space.all_but(blocked), Tip(start.cell, heading(moves.grid, start)), goals, [], [])
    queue: list[tuple[int, _Gap]] = []
    spares: list[_Gap] = []
    gaps = [whole]
    for _ in range(_MAX_SEARCHES):
        queue += [(cost, gap) for gap in gaps if (cost := gap.least_cost()) is not None]
        if queue:
            queue.sort(key=itemgetter(0))
            gap = queue.pop(0)[1]
            if (found := gap.closed()) is not None:
                return found
            gaps, others = gap.narrowed()
            spares += others
        elif spares:
            gaps = [spares.pop(0)]
        else:
            break
    return None


class _Gap:
    """What is left to route between the moves kept at a wire's two ends."""

    def __init__(
        self, space: RoutingArea, free: int, start: Tip, goals: list[Tip], first: Route, last: Route
    ) -> None:
        self._space, self._free, self._start, self._goals = space, free, start, goals
        self._first, self._last = first, last
        self._flood = Flood(space, free, goals)
        self._tries = 0

    def least_cost(self) -> int | None:
        cost = self._flood.cost(self._start)
        return None if cost is None else cost + sum(move.cost for _, move in self._first + self._last)

    def closed(self) -> Route | None:
        """The whole wire, if a short search finds it."""
        least = self._flood.cost(self._start) or 0
        for budget in range(least, least + _DETOUR):
            if (found := self._search(budget)) is not None:
                return self._first + found + self._last
        return None

    def narrowed(self) -> tuple[list["_Gap"], list["_Gap"]]:
        """The two ways to keep part of the flood's route, and as spares other moves at its collision."""
        space, tip, budget = self._space, self._start, self._flood.cost(self._start) or 0
        moves: Route = []
        while budget:
            moves.append((tip, next(self._moves(tip, budget))))
            tip, budget = space.after(*moves[-1]), budget - moves[-1][1].cost
        claims = [space.claim(tip.cell, move) for tip, move in moves]
        clashes = [(i, j) for i, j in combinations(range(len(moves)), 2) if claims[i] & claims[j]]
        if not clashes:
            return [self._after(moves)], []
        first, last = min(i for i, _ in clashes), max(j for _, j in clashes)
        free = self._free & ~sum(claims[last:])
        ending = _Gap(space, free, self._start, [moves[last][0]], self._first, moves[last:] + self._last)
        tip, used = moves[first][0], sum(claims[:first])
        others = [
            move
            for move in self._moves(tip, (self._flood.cost(tip) or 0) + 3 * _DETOUR)
            if not space.claim(tip.cell, move) & used
        ]
        spares = [self._after([*moves[:first], (tip, move)]) for move in reversed(others)]
        return [self._after(moves[: first + 1]), ending], spares

    def _after(self, moves: Route) -> "_Gap":
        space = self._space
        free = self._free & ~sum(space.claim(tip.cell, move) for tip, move in moves)
        return _Gap(space, free, space.after(*moves[-1]), self._goals, self._first + moves, self._last)

    def _moves(self, tip: Tip, budget: int) -> Iterator[WireMove]:
        """The moves after which the flood puts the goal within a budget."""
        place = self._space.place(tip.cell)
        for move in self._space.moves.leaving[tip.heading]:
            if (
                self._flood.room(move) >> place & 1
                and self._flood.cost(self._space.after(tip, move), budget - move.cost) is not None
            ):
                yield move

    def _search(self, budget: int) -> Route | None:
        if self._start in self._goals:
            return []
        moves: Route = []
        stack = [(self._start, budget, 0, self._moves(self._start, budget))]
        tried = set()
        while stack and self._tries < _MAX_TRIES:
            tip, left, used, options = stack[-1]
            if (move := next(options, None)) is None:
                stack.pop()
            elif (tip, id(move)) not in tried and not (claim := self._space.claim(tip.cell, move)) & used:
                tried.add((tip, id(move)))
                self._tries += 1
                moves[len(stack) - 1 :] = [(tip, move)]
                if (later := self._space.after(tip, move)) in self._goals:
                    return moves
                stack.append((later, left - move.cost, used | claim, self._moves(later, left - move.cost)))
        return None
