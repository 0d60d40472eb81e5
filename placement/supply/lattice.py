"""A stock with the lattice on which its pieces stand, and the room that they claim of it.

Claims are in half units, and may touch but not overlap. A *site* is the room of a crossover.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST
from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.drawing import Floorplan, Placed
from minesmith.placement.supply.stock import CROSSING, Match, Stock, StockPiece, bulk, joining
from minesmith.support.errors import InputError

_JUT_PRICE = 60
_PLAIN_BONUS = 12


class Lattice(ABC):
    """All that differs between a catalogue and a tile set, from placing to naming the cells of a board."""

    stock: Stock

    def __init__(self, steps: tuple[Cell, Cell], period: int, wire: int) -> None:
        # One period of wire along each axis: in cells, in units and in half units.
        self.steps = steps
        self.period = period
        self.step = 2 * period
        # A wire's claim on each side of its axis.
        self.wire = wire
        # 1 if the board's side slants by about half a period to the west with each period to the south.
        self.shear = int(Fraction(steps[1][0], steps[0][0]) > Fraction(1, 4))

    @abstractmethod
    def claim(self, piece: Any) -> tuple[int, ...]:
        """A piece's claim towards each side."""

    @abstractmethod
    def bounds(self, pieces: Sequence[Placed[Any]]) -> Rectangle:
        """The smallest board that holds some pieces."""

    @abstractmethod
    def printed(self, floorplan: Floorplan[Any]) -> tuple[Board, list[tuple[Placed[Any], Cell]]]:
        """A floorplan's board and its parts, each with the cell that its own cells are counted from."""

    @abstractmethod
    def mouths(self, piece: Any) -> Sequence[tuple[Cell, int]]:
        """For each port, the covered cell that stands for it, and 1 if that is a mine at level 0."""

    @abstractmethod
    def followers(self, piece: Any, port: int, negated: int) -> Iterator[Cell]:
        """Covered cells that are mines exactly when a port's level, or its negation, is 1."""

    def images(self, floorplan: Floorplan[Any]) -> list[Floorplan[Any]]:
        """The floorplans that the pieces' symmetries make of one, where they may give a smaller board."""
        return [floorplan]

    def periods(self, half_units: int) -> int:
        return -(-half_units // self.step)

    @cached_property
    def crossover(self) -> Match:
        """The smallest crossover whose weights do not pile up along a wire."""

        def drifts(match: Match) -> bool:
            return any(weight and not flip for flip, weight in (_passing(match, side) for side in (0, 1)))

        if not (matches := self.stock.matches(CROSSING)):
            raise InputError("the circuit needs a crossover, and there is none in stock")
        return min(matches, key=lambda match: (drifts(match), bulk(match.piece)))

    def crossed(self, side: int, phase: int, crossings: int) -> tuple[int, int]:
        """The phase after so many crossings towards a side, and the weight that they add."""
        flip, weight = _passing(self.crossover, side)
        # The weight changes sign with the phase.
        return phase ^ (flip & crossings), (1 - 2 * phase) * weight * (crossings % 2 if flip else crossings)

    @cached_property
    def _site_claim(self) -> tuple[int, ...]:
        return self.claim(self.crossover.piece)

    def site_periods(self, axis: int) -> int:
        """The periods of wire along an axis in a site."""
        return self.periods(self._site_claim[axis] + self._site_claim[axis + 2])

    @property
    def site(self) -> tuple[int, ...]:
        """The columns and rows of cells in a site."""
        return tuple(self.steps[axis][axis] * self.site_periods(axis) for axis in (0, 1))

    @cached_property
    def is_uneven(self) -> bool:
        """Whether most pieces are far smaller than a site."""
        curve = self.stock.matches(joining(NORTH, EAST))[0].piece
        return _area(self._site_claim) > 2 * _area(self.claim(curve))

    def jut(self, piece: StockPiece) -> list[int]:
        """How many more sites a piece reaches into, on each side."""
        juts = []
        for side, reach in enumerate(self.claim(piece)):
            beyond = max(reach - self._site_claim[side], 0)
            site = self.site_periods(side % 2) * self.step
            juts.append(-(-beyond // site))
        return juts

    def price(self, piece: StockPiece) -> int:
        """What fitting pays for a piece. One that juts out of its site pushes others aside."""
        is_plain = piece.name.partition("-")[0] == "wire"
        return bulk(piece) + _JUT_PRICE * sum(self.jut(piece)) - _PLAIN_BONUS * is_plain


def _passing(crossover: Match, side: int) -> tuple[int, int]:
    """The change of phase and the weight of one crossing towards a side, for a wire that comes in phase 0."""
    entry = CROSSING.sides.index(side ^ 2)
    leaving = CROSSING.sides.index(side)
    _, phases, weights = crossover
    weight = weights[entry] + weights[leaving]
    return phases[entry] ^ phases[leaving], -weight if phases[entry] else weight


def _area(claim: tuple[int, ...]) -> int:
    return (claim[EAST] + claim[WEST]) * (claim[SOUTH] + claim[NORTH])
