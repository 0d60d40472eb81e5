"""A layout as stations joined by wires, before it has coordinates."""

from dataclasses import dataclass, field
from typing import NamedTuple

from minesmith.circuits.circuit import Circuit
from minesmith.gadgets.piece import Piece
from minesmith.placement.finish.stock import Match, SideRelation, StockPiece


class Fitted(NamedTuple):
    """A piece chosen for a place, and for each side the literal that is its port's level."""

    piece: StockPiece
    levels: dict[int, int]

    @property
    def catalogue_piece(self) -> Piece:
        """The piece, in a stock of the catalogue's kind."""
        assert isinstance(self.piece, Piece)
        return self.piece


@dataclass(eq=False, slots=True)
class Station:
    """A place that needs one piece: a gate, a crossing, a corner, a branch or an end of wire."""

    net: int
    relation: SideRelation
    # The literal at each of the relation's sides.
    signals: tuple[int, ...]
    gate: int | None = None
    tie: int | None = None
    peek: int | None = None
    port: int | None = None
    # The pieces that it may have, if not all that match.
    matches: list[Match] | None = None
    # True for a place on a straight wire that gets an inverter or ballast only if one is needed.
    optional: bool = False
    # How many columns to the west and east are kept for its piece.
    jut: tuple[int, int] = (0, 0)
    # The next station to the east, south, west and north.
    links: list["Station | None"] = field(default_factory=lambda: [None] * 4)
    fitted: Fitted | None = None
    # Inverters and ballast on the wire that leaves by a side, nearest first.
    inline: dict[int, list[Fitted]] = field(default_factory=dict)

    def join(self, side: int, other: "Station") -> None:
        self.links[side], other.links[side ^ 2] = other, self


@dataclass(frozen=True)
class Sketch:
    """Stations joined by straight wires, in order but without coordinates."""

    # The stations of each bar from west to east, the bars from top to bottom.
    bars: list[list[Station]]
    columns: list[int]
    netlist: Circuit
    # The netlist's literal for each node of the circuit that still has one.
    images: dict[int, int]
    # For each column, how many half units below the top its first station must stay. By default none.
    ceilings: list[int] | None = None
