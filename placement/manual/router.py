"""Routing one wire between two heads, with a given polarity and mine weight.

A flood from the goal gives the costs that guide an iterative-deepening A* search. Its sets of cells are the
bits of an integer, so each move is tried on all cells at once. The costs are exact but for a wire's running
over itself. Where that misleads the search, the flood's own route is kept up to its first collision, or
from there on, and the rest is routed again with the kept part as an obstacle.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import reduce
from itertools import combinations
from operator import and_, itemgetter
from typing import NamedTuple

from minesmith.gadgets.motions import plus
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.manual.bodies import Heading, heading
from minesmith.placement.manual.moves import WireMove, WireMoves
from minesmith.support.limits import check_limit
from minesmith.support.progress import Progress

MAX_AREA = 250_000
# Unusable columns, which keep a move from wrapping round to the next row.
_GUTTER = 8
# How far the weight so far may stray from the range between 0 and the goal's.
_STRAY = 1
# One search tries so many moves, at up to so much more than the flood's cost.
_MAX_TRIES = 600
_DETOUR = 20
_MAX_SEARCHES = 24


class Tip(NamedTuple):
    """The state of a growing wire: its last cell and heading, and the flip and weight of the moves so far."""

    cell: Cell
    heading: Heading
    flip: int = 0
    weight: int = 0


class RoutingArea:
    """An area's cells as bits, and the rules by which a tip moves in it."""

    def __init__(self, moves: WireMoves, area: Rectangle, weights: range | None) -> None:
        """`weights` are those that a tip may have; None keeps no count."""
        self.moves, self.area, self.weights = moves, area, weights
        check_limit(area.width * area.height, MAX_AREA, "cells to search for one wire")
        self.stride = area.width + _GUTTER
        # One for all the floods of an area, or each of them would report.
        self.progress = Progress("routing a wire")

    def place(self, cell: Cell) -> int:
        x, y = self.area.local(cell)
        return x + y * self.stride

    def all_but(self, cells: Iterable[Cell]) -> int:
        area = self.area
        rows = [(1 << area.width) - 1] * area.height
        for x, y in (area.local(cell) for cell in cells if area.holds(*cell)):
            rows[y] &= ~(1 << x)
        return sum(row << y * self.stride for y, row in enumerate(rows))

    def claim(self, cell: Cell, move: WireMove) -> int:
        place = self.place(cell)
        return sum((1 << length) - 1 << place + dx + dy * self.stride for dx, dy, length in move.claim)

    def added(self, move: WireMove, flip: int) -> int:
        """The weight that a move adds to a tip with this flip."""
        return 0 if self.weights is None else -move.weight if flip else move.weight

    def after(self, tip: Tip, move: WireMove) -> Tip:
        return Tip(
            plus(tip.cell, move.offset),
            move.after,
            tip.flip ^ move.flip,
            tip.weight + self.added(move, tip.flip),
        )


def _shifted(bits: int, places: int) -> int:
    return bits << places if places >= 0 else bits >> -places


# A tip's heading, flip and weight. The flood keeps one set of cells for each.
_State = tuple[Heading, int, int]


class Flood:
    """Dijkstra's distances to some goals through the `free` cells, spread one cost at a time as needed."""

    def __init__(self, space: RoutingArea, free: int, goals: Iterable[Tip]) -> None:
        self._space = space
        # For each length, the cells that begin a free run of it.
        self._runs = [-1, free]
        self._rooms: dict[int, int] = {}
        # For each state: the cells reached, their costs digit by digit, and the cells due at later costs.
        self._seen: dict[_State, int] = defaultdict(int)
        self._digits: dict[_State, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        self._due: dict[int, dict[_State, int]] = defaultdict(lambda: defaultdict(int))
        self._level = 0
        for goal in goals:
            self._due[0][goal[1:]] |= 1 << space.place(goal.cell)

    def room(self, move: WireMove) -> int:
        """The cells at which a head has room for a move."""
        if id(move) not in self._rooms:
            while len(self._runs) <= max(length for _, _, length in move.claim):
                self._runs.append(self._runs[-1] & self._runs[1] >> len(self._runs) - 1)
            stride = self._space.stride
            self._rooms[id(move)] = reduce(
                and_, (_shifted(self._runs[n], -dx - dy * stride) for dx, dy, n in move.claim)
            )
        return self._rooms[id(move)]

    def cost(self, tip: Tip, most: int | None = None) -> int | None:
        """None if no goal can be reached from a tip, or not for `most`."""
        if not self._space.area.holds(*tip.cell):
            return None
        state, place = tip[1:], self._space.place(tip.cell)
        while not self._seen[state] >> place & 1:
            if not self._due or (most is not None and self._level > most):
                return None
            self._spread()
        cost = sum((cells >> place & 1) << digit for digit, cells in self._digits[state].items())
        return cost if most is None or cost <= most else None

    def _spread(self) -> None:
        space, level = self._space, self._level
        self._level += 1
        space.progress.update(f"cost {level}")
        for state, cells in self._due.pop(level, {}).items():
            if not (cells := cells & ~self._seen[state]):
                continue
            self._seen[state] |= cells
            for digit in range(level.bit_length()):
                if level >> digit & 1:
                    self._digits[state][digit] |= cells
            for move in space.moves.arriving[state[0]]:
                dx, dy = move.offset
                if sources := _shifted(cells, -dx - dy * space.stride) & self.room(move):
                    flip = state[1] ^ move.flip
                    weight = state[2] - space.added(move, flip)
                    if space.weights is None or weight in space.weights:
                        self._due[level + move.cost][move.before, flip, weight] |= sources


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
