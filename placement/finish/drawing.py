"""A layout with coordinates: pieces on a lattice, and the plain wire between them."""

from dataclasses import dataclass
from typing import NamedTuple

from minesmith.placement.finish.sketch import Fitted, Station


class DrawnPiece(NamedTuple):
    """A piece at a lattice point. Inline pieces have no station."""

    fitted: Fitted
    point: tuple[int, int]
    station: Station | None


class Run(NamedTuple):
    """Plain wire along an axis, on a line of the lattice, between two units inclusive."""

    axis: int
    line: int
    first: int
    last: int
    level: int


@dataclass(frozen=True)
class Drawing:
    """Pieces at lattice points, and the plain wire between them."""

    pieces: list[DrawnPiece]
    runs: list[Run]
