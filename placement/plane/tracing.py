"""Drawing a settled floor: a station for every gate, corner, branch and wire's end, fitted and compacted."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from minesmith.gadgets.standard import EAST, SOUTH, WEST
from minesmith.placement.drawing import Floorplan
from minesmith.placement.finish.compaction import compacted
from minesmith.placement.finish.fitting import fit
from minesmith.placement.finish.sketch import Station, linked
from minesmith.placement.plane.fabric import INLINE, NOBODY, PORT_SHIFT, SHARED_TRACK, is_straight
from minesmith.placement.plane.floor import Floor
from minesmith.placement.plane.gates import Pose
from minesmith.placement.supply.stock import CROSSING, joining
from minesmith.support.progress import Progress
from minesmith.tiles.diagrams import stepped


def drawn(floor: Floor) -> tuple[Floorplan[Any], set[tuple[int, int]]]:
    """A floor's floorplan, and the gates and pins nearest to the inline pieces that had no site."""
    logic, lattice = floor.circuit.logic, floor.circuit.lattice
    progress, gates, terminals = Progress("tracing the routes"), {}, []
    for number, (bar, (spot, pose)) in enumerate(zip(floor.circuit.bars, floor.standing(), strict=True)):
        signals, jut = tuple(bar.literals[pin] for pin in pose.pins), (pose.jut[WEST], pose.jut[EAST])
        gates[Station(spot, pose.relation, signals, bar.role, pose.alternatives, jut=jut)] = number, pose
        for side, pin in zip(pose.relation.sides, pose.pins, strict=True):
            if bar.nets[pin] == NOBODY:
                end = stepped(spot, side, 1 + pose.jut[side])
                terminals.append(Station(end, joining(side ^ 2), (bar.literals[pin],)))
    progress.update("wires")
    sketch = linked(_with_wires(floor, [*gates, *terminals]))
    progress.update(f"{len(sketch):,} stations")
    for station, (_, pose) in gates.items():
        for side in station.links:
            # Where two gates meet with no room for an inverter, the annealer chose pieces that agree.
            if next(one for one in station.onwards(side) if one.relation is not CROSSING) in gates:
                station.matches = (pose.match,)
    sketch, inline = fit(sketch, lattice)
    pieces, runs = compacted(sketch, lattice, lattice.shear)
    cramped = {pin for station in inline for pin in _nearest_pin(station, gates)}
    return Floorplan(pieces, runs, lattice.bounds(pieces), logic.circuit, logic.images), cramped


def _with_wires(floor: Floor, stations: list[Station]) -> list[Station]:
    """Those and the stations that wires need, with a spare on each wire that has a site to itself."""
    pins = (pin for bar in floor.circuit.bars for pin in zip(bar.nets, bar.literals, strict=True))
    literals, states = {net: literal & ~1 for net, literal in pins}, floor.sites["states"]
    ys, xs, _ = taken = np.nonzero((states != 0) & (states >> PORT_SHIFT == 0))
    users = floor.sites["users"][ys, xs, :SHARED_TRACK].sum(axis=1)
    # The literal of each site's straight wire, or None if something else takes the other track.
    straight: dict[tuple[int, int], int | None] = {}
    for x, y, net, bits, count in np.stack(
        (xs, ys, floor.sites["nets"][taken], states[taken], users), 1
    ).tolist():
        if is_straight(bits):
            straight[x, y] = literals[net] if count == 1 else None
        else:
            sides = [side for side in range(4) if bits >> side & 1]
            signals = (literals[net],) * len(sides)
            stations.append(Station((x, y), joining(*sides), signals, optional=bool(bits & INLINE)))
    for station in [station for station in stations if not station.optional]:
        for side in {EAST, SOUTH}.intersection(station.relation.sides):
            spot = stepped(station.spot, side)
            while spot in straight and straight[spot] is None:
                spot = stepped(spot, side)
            if (literal := straight.get(spot)) is not None:
                stations.append(Station(spot, joining(side, side ^ 2), (literal, literal), optional=True))
    return stations


def _nearest_pin(inline: Station, gates: dict[Station, tuple[int, Pose]]) -> Iterator[tuple[int, int]]:
    """The nearest gate on the wire of an inline piece, and its pin there."""
    # Stations with the sides by which the search reaches them.
    pending = [(inline.links[side], side ^ 2) for side in inline.relation.sides]
    for here, entry in pending:
        if here in gates:
            number, pose = gates[here]
            yield number, pose.pins[here.relation.sides.index(entry)]
            return
        onward = [entry ^ 2] if here.relation is CROSSING else sorted(here.links.keys() - {entry})
        pending += [(here.links[side], side ^ 2) for side in onward]
