"""A sketch: stations joined by straight wires, in order but without coordinates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from minesmith.gadgets.standard import EAST, SOUTH
from minesmith.placement.logic import NO_ROLE, Role
from minesmith.placement.supply.stock import CROSSING, Match, SideRelation, StockPiece, joining


@dataclass(eq=False, slots=True)
class Station:
    """A place that needs one piece: a gate, a crossing, a corner, a branch or an end of wire."""

    # Its column and row. An inverter or ballast that fitting puts in lies between two whole ones.
    spot: tuple[int | Fraction, int | Fraction]
    relation: SideRelation
    # The literal at each of the relation's sides. A crossing has those of its wires.
    signals: tuple[int, ...] = ()
    role: Role = NO_ROLE
    # The pieces that it may have, if not all that match.
    matches: tuple[Match, ...] = ()
    # True for a place on a straight wire that gets an inverter or ballast only if one is needed.
    optional: bool = False
    # How many columns to the west and east are kept for its piece.
    jut: tuple[int, int] = (0, 0)
    # The next station on each side that has one.
    links: dict[int, "Station"] = field(default_factory=dict)
    # What fitting has chosen: a piece, and for each side the literal that is its port's level.
    piece: StockPiece = field(init=False)
    levels: dict[int, int] = field(default_factory=dict)

    def join(self, side: int, other: "Station") -> None:
        self.links[side], other.links[side ^ 2] = other, self

    def wire(self, side: int) -> "StraightWire":
        """The wire that leaves it by a side."""
        crossings = []
        end = self.links[side]
        while end.relation is CROSSING:
            crossings.append(end)
            end = end.links[side]
        return StraightWire(self, side, tuple(crossings), end)


class StraightWire(NamedTuple):
    """A wire from one station to the next that is no crossing."""

    start: Station
    side: int
    crossings: tuple[Station, ...]
    end: Station


def wire_station(
    spot: tuple[int, int], sides: Sequence[int], literal: int, optional: bool = False
) -> Station:
    """A terminal, a straight piece, a curve or a splitter."""
    return Station(spot, joining(*sides), (literal,) * len(sides), optional=optional)


def linked(stations: Iterable[Station]) -> list[Station]:
    """Join each port to the next station that way, with a crossing wherever two wires meet."""
    sketch: list[Station] = []
    # For each column, the station whose wire is on its way south.
    above: dict[int | Fraction, Station] = {}

    def add(station: Station, west: Station | None) -> Station:
        if west is not None:
            west.join(EAST, station)
        if station.spot[0] in above:
            above.pop(station.spot[0]).join(SOUTH, station)
        if SOUTH in station.relation.sides:
            above[station.spot[0]] = station
        sketch.append(station)
        return station

    for station in sorted(stations, key=lambda one: one.spot[::-1]):
        x, y = station.spot
        west = None
        if sketch and sketch[-1].spot[1] == y and EAST in sketch[-1].relation.sides:
            west = sketch[-1]
            for column in filter(above.__contains__, range(int(west.spot[0]) + 1, int(x))):
                west = add(Station((column, y), CROSSING), west)
        add(station, west)
    return sketch
