"""What a straight wire does to phase and weight: through inverters and ballast, and through crossings.

A wire's *phase* is 0 where its level is its node, and 1 where it is the node's negation.
"""

import heapq
from functools import cached_property, lru_cache

from minesmith.gadgets.standard import EAST, WEST
from minesmith.placement.finish.stock import SideRelation, Stock, StockPiece, bulk
from minesmith.placement.logic.pin_uses import CROSSING
from minesmith.support.errors import InputError

_Chain = tuple[int, list[tuple[StockPiece, int]]]


class InlinePieces:
    """The inverters, ballast and crossover of a stock, looked up by their effect on a straight wire."""

    def __init__(self, stock: Stock) -> None:
        self._stock = stock
        straight = stock.matches(SideRelation((WEST, EAST), ((0, 0), (1, 1))))
        # The weights that are tried on every wire. Any rest is cancelled on one. Tiles have no weights.
        self.weights = (0, 1, -1) if any(any(match.weights) for match in straight) else (0,)
        self._chains: dict[tuple[int, int, int, int], _Chain] = {}
        self._passes: dict[tuple[int, int], tuple[int, int]] = {}

    def cost(self, side: int, phase: int, flip: int, weight: int) -> int:
        return self._chain(side, phase, flip, weight)[0]

    def pieces(self, side: int, phase: int, flip: int, weight: int) -> list[tuple[StockPiece, int]]:
        """The smallest row of pieces with this effect, each with its own change of phase."""
        return self._chain(side, phase, flip, weight)[1]

    def _chain(self, side: int, phase: int, flip: int, weight: int) -> _Chain:
        key = side, phase, flip, weight
        if key not in self._chains:
            self._chains[key] = self._shortest(side, phase, (phase ^ flip, weight))
        return self._chains[key]

    def _shortest(self, side: int, phase: int, goal: tuple[int, int]) -> _Chain:
        matches = self._stock.matches(SideRelation((side ^ 2, side), ((0, 0), (1, 1))))
        queue: list[tuple[int, tuple[int, int], tuple[int, ...]]] = [(0, (phase, 0), ())]
        seen = set()
        while queue:
            cost, state, path = heapq.heappop(queue)
            if state == goal:
                return cost, [(matches[i].piece, matches[i].phases[0] ^ matches[i].phases[1]) for i in path]
            if state not in seen and abs(state[1]) <= abs(goal[1]) + 4:
                seen.add(state)
                for index, (piece, phases, weights) in enumerate(matches):
                    if phases[0] == state[0]:
                        after = phases[1], state[1] + sum(weights)
                        heapq.heappush(queue, (cost + bulk(piece), after, (*path, index)))
        raise InputError("the stock lacks an inverter or ballast that the circuit needs")

    @cached_property
    def crossover(self) -> StockPiece:
        """The smallest crossover whose weights do not pile up along a wire."""
        matches = self._stock.matches(CROSSING)
        if not matches:
            raise InputError("the circuit needs a crossover, and there is none in stock")

        def drift(piece: StockPiece) -> list[int]:
            return [
                abs(weight) * (1 - flip) for flip, weight in (_passing(piece, side, 0) for side in (0, 1))
            ]

        return min((match.piece for match in matches), key=lambda piece: (any(drift(piece)), bulk(piece)))

    def crossed(self, side: int, phase: int, crossings: int) -> tuple[int, int]:
        """The phase after so many crossings towards a side, and the weight that they add."""
        if not crossings:
            return phase, 0
        if (side, phase) not in self._passes:
            self._passes[side, phase] = _passing(self.crossover, side, phase)
        flip, weight = self._passes[side, phase]
        # The weight changes sign with the phase.
        return phase ^ (flip & crossings), weight * (crossings % 2 if flip else crossings)


@lru_cache(maxsize=8)
def inline_pieces_for(stock: Stock) -> InlinePieces:
    return InlinePieces(stock)


def _passing(crossover: StockPiece, side: int, phase: int) -> tuple[int, int]:
    """The change of phase and the weight of one crossing."""
    entry, leaving = crossover.sides.index(side ^ 2), crossover.sides.index(side)
    flip = crossover.rows[0][entry] ^ crossover.rows[0][leaving]
    weights = crossover.mine_formula[1:]
    return flip, (weights[entry] + weights[leaving] * (1 - 2 * flip)) * (1 - 2 * phase)
