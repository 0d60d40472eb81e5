"""The room that pieces and wires claim, in half units. Claims may touch but not overlap."""

from abc import ABC, abstractmethod
from fractions import Fraction
from functools import lru_cache

from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.placement.finish.drawing import Drawing
from minesmith.placement.finish.inline import inline_pieces_for
from minesmith.placement.finish.stock import SideRelation, Stock, StockPiece, bulk

_JUT_PRICE = 60
_PLAIN_BONUS = 12


class Room(ABC):
    """The lattice on which one family of pieces stands, and what they claim of it."""

    def __init__(self, steps: tuple[Cell, Cell], period: int, wire: int) -> None:
        # One period of wire along each axis: in cells, in units and in half units.
        self.steps, self.period, self.step = steps, period, 2 * period
        # A wire's claim on each side of its axis.
        self.wire = wire
        # 1 if the board's side slants by about half a period to the west with each period to the south.
        self.shear = int(Fraction(steps[1][0], steps[0][0]) > Fraction(1, 4))

    def periods(self, half_units: int) -> int:
        return -(-half_units // self.step)

    @abstractmethod
    def claim(self, piece: StockPiece) -> tuple[int, ...]:
        """A piece's claim towards each side."""

    @abstractmethod
    def bounds(self, drawing: Drawing) -> Rectangle:
        """The smallest board that holds a drawing."""

    def images(self, drawing: Drawing) -> list[Drawing]:
        """The drawings that the pieces' symmetries make of one, where they may give a smaller board."""
        return [drawing]


class Pitch:
    """A stock in its room, with the size of a site, which is that of the crossover."""

    def __init__(self, stock: Stock, room: Room) -> None:
        self.stock, self.room = stock, room
        self._juts: dict[StockPiece, list[int]] = {}
        self._claim = room.claim(inline_pieces_for(stock).crossover)
        # In periods of wire, along each axis.
        self.periods = tuple(room.periods(self._claim[axis] + self._claim[axis + 2]) for axis in (0, 1))
        # In columns and rows of cells.
        self.cells = tuple(room.steps[axis][axis] * self.periods[axis] for axis in (0, 1))

        curve = stock.matches(SideRelation((NORTH, EAST), ((0, 0), (1, 1))))[0].piece
        # Whether most pieces are far smaller than a site.
        self.is_uneven = _area(self._claim) > 2 * _area(room.claim(curve))

    def jut(self, piece: StockPiece) -> list[int]:
        """How many more sites a piece reaches into, on each side."""
        if piece not in self._juts:
            claim = self.room.claim(piece)
            self._juts[piece] = [
                max(0, -((self._claim[side] - claim[side]) // (self.periods[side % 2] * self.room.step)))
                for side in range(4)
            ]
        return self._juts[piece]

    def price(self, piece: StockPiece) -> int:
        """What fitting pays for a piece. One that juts out of its site pushes others aside."""
        return bulk(piece) + _JUT_PRICE * sum(self.jut(piece)) - _PLAIN_BONUS * (piece.name == "wire")


def _area(claim: tuple[int, ...]) -> int:
    return (claim[EAST] + claim[WEST]) * (claim[SOUTH] + claim[NORTH])


@lru_cache(maxsize=8)
def pitch_for(stock: Stock, room: Room) -> Pitch:
    return Pitch(stock, room)
