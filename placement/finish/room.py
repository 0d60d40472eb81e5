"""The room that pieces and wires claim, in half units.

Each piece claims half of the line of numbers around it, and each wire its own rim. Claims may touch but
not overlap.
"""

from functools import cache, lru_cache

from minesmith.gadgets.piece import Piece
from minesmith.gadgets.standard import Standard
from minesmith.placement.finish.inline import inline_pieces_for
from minesmith.placement.finish.stock import Stock, bulk

_JUT_PRICE = 60
_PLAIN_BONUS = 12


class Room:
    """The claims on one grid. `corridors` keeps zeros around everything, for one click to follow."""

    def __init__(self, standard: Standard, corridors: bool) -> None:
        self.standard, self.corridors = standard, corridors
        self.step = 2 * standard.period
        self.wire = max(3, 2 * standard.wire_reach + 2) + corridors * (1 + standard.wire_reach)
        # 1 if the board's side slants by half a period to the west with each period to the south.
        self.shear = 2 * standard.steps[1][0] // standard.steps[0][0]

    def periods(self, half_units: int) -> int:
        return -(-half_units // self.step)

    def claim(self, piece: Piece) -> tuple[int, ...]:
        """A piece's claim towards each side."""
        return _claim(piece, self.corridors)


@cache
def room_for(standard: Standard, corridors: bool) -> Room:
    return Room(standard, corridors)


@cache
def _claim(piece: Piece, corridors: bool) -> tuple[int, ...]:
    if corridors:
        return tuple(2 * reach + 4 for reach in piece.box)
    # A box always holds the centre, but a terminal's cells may all lie to one side of that.
    standard = piece.standard
    cells = [*piece.flags, *(near for cell in piece.covered for near in standard.grid.neighbours(cell))]
    return tuple(
        max(2 * min(pair) + 2, 0) for pair in zip(piece.box, standard.box_around(cells), strict=True)
    )


class Pitch:
    """The size of a site, which is that of the stock's crossover."""

    def __init__(self, stock: Stock, room: Room) -> None:
        self.room = room
        self._juts: dict[Piece, list[int]] = {}
        self._claim = room.claim(inline_pieces_for(stock).crossover)
        # In periods of wire, along each axis.
        self.periods = tuple(room.periods(self._claim[axis] + self._claim[axis + 2]) for axis in (0, 1))
        # In columns and rows of cells.
        self.cells = tuple(room.standard.steps[axis][axis] * self.periods[axis] for axis in (0, 1))

    def jut(self, piece: Piece) -> list[int]:
        """How many more sites a piece reaches into, on each side."""
        if piece not in self._juts:
            claim = self.room.claim(piece)
            self._juts[piece] = [
                max(0, -((self._claim[side] - claim[side]) // (self.periods[side % 2] * self.room.step)))
                for side in range(4)
            ]
        return self._juts[piece]

    def price(self, piece: Piece) -> int:
        """What fitting pays for a piece. One that juts out of its site pushes others aside."""
        return bulk(piece) + _JUT_PRICE * sum(self.jut(piece)) - _PLAIN_BONUS * (piece.name == "wire")


@lru_cache(maxsize=8)
def pitch_for(stock: Stock, room: Room) -> Pitch:
    return Pitch(stock, room)
