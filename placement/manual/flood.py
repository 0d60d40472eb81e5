"""The cost of reaching a goal from every head in an area, for a wire that could run over itself.

Sets of cells are the bits of an integer, so each move is tried on all cells at once.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from operator import and_
from typing import NamedTuple

from minesmith.gadgets.motions import plus
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.manual.geometry import Heading
from minesmith.placement.manual.moves import WireMove, WireMoves
from minesmith.support.limits import check_limit
from minesmith.support.progress import Progress

MAX_AREA = 250_000
# Unusable columns, which keep a move from wrapping round to the next row.
_GUTTER = 8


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
