"""Drawing a settled floor: a station for every gate, corner, branch and wire's end, fitted and compacted."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from minesmith.gadgets.standard import EAST, SOUTH, WEST
from minesmith.placement.drawing import Floorplan
from minesmith.placement.finish.compaction import compactions
from minesmith.placement.finish.fitting import fit
from minesmith.placement.finish.sketch import Station, linked, wire_station
from minesmith.placement.plane.fabric import INLINE, NOBODY, is_straight
from minesmith.placement.plane.floor import Floor
from minesmith.placement.plane.gates import Pose
from minesmith.support.progress import Progress
from minesmith.tiles.diagrams import Slot, stepped

# The stations of the gates, each with its gate's number and pose.
_Gates = dict[Station, tuple[int, Pose]]


def drawn(floor: Floor, rounds: int) -> tuple[Floorplan[Any], set[tuple[int, int]]]:
    """The best of so many compactions, and the gates and pins nearest to inline pieces that had no site."""
    logic = floor.circuit.logic
    lattice = floor.circuit.lattice
    progress = Progress("tracing the routes")
    stations, gates = _gate_stations(floor)
    progress.update("wires")
    _add_wires(floor, stations)
    progress.update(f"joining {len(stations):,} stations")
    sketch = linked(stations.values())
    for station, (_, pose) in gates.items():
        # Where two gates meet with no room for an inverter, the annealer chose pieces that agree.
        if any(station.wire(side).end in gates for side in station.links):
            station.matches = (pose.match,)
    sketch, inline = fit(sketch, lattice)
    floorplans = (
        Floorplan(pieces, runs, lattice.bounds(pieces), logic.circuit, logic.images)
        for pieces, runs in islice(compactions(sketch, lattice, floor.tops()), rounds)
    )
    cramped = {next(_nearest_pins(station, gates)) for station in inline}
    return min(floorplans, key=lambda floorplan: floorplan.cells), cramped


def _gate_stations(floor: Floor) -> tuple[dict[Slot, Station], _Gates]:
    """The stations of the gates and of their terminals."""
    stations, gates = {}, {}
    for number, (spot, pose) in enumerate(floor.standing()):
        bar = floor.circuit.bars[number]
        signals = tuple(bar.literals[pin] for pin in pose.pins)
        station = stations[spot] = Station(spot, pose.relation, signals, bar.role, pose.alternatives)
        station.jut = pose.jut[WEST], pose.jut[EAST]
        gates[station] = number, pose
        for side, pin in zip(pose.relation.sides, pose.pins, strict=True):
            if bar.nets[pin] == NOBODY:
                end = stepped(spot, side, 1 + pose.jut[side])
                stations[end] = wire_station(end, [side ^ 2], bar.literals[pin])
    return stations, gates


def _add_wires(floor: Floor, stations: dict[Slot, Station]) -> None:
    """Add the stations that wires need, and a spare on each straight wire that has a site to itself."""
    literals: dict[int, int] = {}
    for bar in floor.circuit.bars:
        literals.update(zip(bar.nets, bar.literals, strict=True))
    # The literal of each site's straight wire, or None if something else takes the other track.
    straight: dict[Slot, int | None] = {}
    for x, y, net, bits, users in floor.wires():
        if is_straight(bits):
            straight[x, y] = literals[net] if users == 1 else None
        else:
            sides = [side for side in range(4) if bits >> side & 1]
            stations[x, y] = wire_station((x, y), sides, literals[net], optional=bool(bits & INLINE))
    for start, station in list(stations.items()):
        for side in (EAST, SOUTH):
            if station.optional or side not in station.relation.sides:
                continue
            spot = stepped(start, side)
            while spot in straight and straight[spot] is None:
                spot = stepped(spot, side)
            if (literal := straight.get(spot)) is not None:
                stations[spot] = wire_station(spot, [side, side ^ 2], literal, optional=True)


def _nearest_pins(inline: Station, gates: _Gates) -> Iterator[tuple[int, int]]:
    """The gates on the wire of an inline piece, nearest first, each with its pin there."""
    pending = [inline.wire(side) for side in inline.relation.sides]
    for _, side, _, end in pending:
        if end in gates:
            number, pose = gates[end]
            yield number, pose.pins[end.relation.sides.index(side ^ 2)]
        else:
            pending += [end.wire(onward) for onward in sorted(end.links) if onward != side ^ 2]
