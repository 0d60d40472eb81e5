"""Reading a settled floor as a sketch: a station for every gate, corner, branch, crossing and wire's end."""

from functools import cache
from operator import le

import numpy as np

from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST
from minesmith.placement.finish.sketch import Sketch, Station
from minesmith.placement.finish.stock import Match, SideRelation
from minesmith.placement.logic.bars import Bar
from minesmith.placement.logic.pin_uses import CROSSING
from minesmith.placement.plane.fabric import INLINE, NOBODY, NORTH_SOUTH, PORT_SHIFT, SIDE_BITS, WEST_EAST
from minesmith.placement.plane.floor import Floor
from minesmith.placement.plane.poses import STEPS, Pose
from minesmith.support.progress import Progress

# A site's row and column.
_Spot = tuple[int, int]
_STRAIGHT = (WEST_EAST, NORTH_SOUTH)


@cache
def _joining(bits: int) -> SideRelation:
    """The relation of a piece of wire that leaves by the sides in these bits."""
    sides = tuple(side for side in range(4) if bits >> side & 1)
    return SideRelation(sides, ((0,) * len(sides), (1,) * len(sides)))


def sketch_of_floor(floor: Floor) -> tuple[Sketch, dict[Station, Pose]]:
    """The sketch of a floor on which nothing is overused, and the poses of its gates, in order."""
    stations: dict[_Spot, Station] = {}
    progress = Progress("tracing the routes")
    poses = _add_gates(floor, stations)
    progress.update("wires")
    plain = _add_wires(floor, stations)
    progress.update(f"joining {len(stations):,} stations")
    _link(stations)
    _keep_relied_poses(poses)
    progress.update("finding room for inverters")
    _add_spares(plain, stations)
    bars, columns = _chains(stations)
    pitch, circuit = floor.blocks.pitch, floor.blocks.logic.circuit
    # On a sheared grid the westmost columns begin far down.
    firsts = np.maximum(np.argmax(floor.sites["wall"] == 0, axis=0) - floor.margin - 1, 0)
    ceilings = (firsts * pitch.periods[1] * pitch.room.step).tolist()
    return Sketch(bars, columns, circuit, floor.blocks.images, ceilings), poses


def cramped_pins(sketch: Sketch, poses: dict[Station, Pose]) -> list[tuple[int, int]]:
    """For each inline piece of a fitted sketch that has no site, the nearest gate on its wire, and pin."""
    numbers = {station: number for number, station in enumerate(poses)}
    pins = []
    for station in (one for bar in sketch.bars for one in bar):
        for side in station.inline:
            # Stations with the sides by which the search reaches them.
            pending = [(station, side), (station.links[side], side ^ 2)]
            for here, entry in pending:
                assert here is not None
                if here in poses:
                    pins.append((numbers[here], poses[here].pins[here.relation.sides.index(entry)]))
                    break
                onward = [entry ^ 2] if here.relation is CROSSING else set(here.relation.sides) - {entry}
                pending += [(here.links[way], way ^ 2) for way in sorted(onward)]
    return pins


def _add_gates(floor: Floor, stations: dict[_Spot, Station]) -> dict[Station, Pose]:
    """Add a station for each gate and each terminal. Returns the gates' poses."""
    blocks, poses = floor.blocks, {}
    # For each pose, the pieces that need no more room than it.
    alternatives: dict[int, list[Match]] = {}
    numbers = (floor.gates["pose"] - floor.gates["first_pose"]).tolist()
    for index, site in enumerate(floor.gates["site"].tolist()):
        y, x = divmod(site, floor.sites.shape[1])
        pose, signals = blocks.poses[index][numbers[index]], blocks.signals[index]
        station = stations[y, x] = _gate(blocks.bars[index], signals, pose)
        poses[station], jut = pose, blocks.pitch.jut(pose.match.piece)
        station.jut = jut[WEST], jut[EAST]
        if id(pose) not in alternatives:
            matches = blocks.pitch.stock.matches(pose.relation)
            alternatives[id(pose)] = [
                one for one in matches if all(map(le, blocks.pitch.jut(one.piece), jut))
            ]
        station.matches = alternatives[id(pose)]
        for side, pin in zip(pose.relation.sides, pose.pins, strict=True):
            if blocks.pin_nets[index][pin] == NOBODY:
                dx, dy = (delta * (1 + jut[side]) for delta in STEPS[side])
                stations[y + dy, x + dx] = Station(0, _joining(1 << (side ^ 2)), (signals[pin],))
    return poses


def _gate(bar: Bar, signals: tuple[int, ...], pose: Pose) -> Station:
    """A gate's station, with what the manifest says of it."""
    station = Station(0, pose.relation, tuple(signals[pin] for pin in pose.pins))
    if bar.kind in ("and", "xor"):
        station.gate = signals[0] // 2
    elif bar.kind == "peek":
        station.peek = bar.subject
    elif bar.kind == "clause":
        station.tie = 2 * bar.subject + 1
    elif bar.kind == "constant":
        station.gate, station.tie = (0, None) if bar.subject else (None, signals[0])
    return station


def _add_wires(floor: Floor, stations: dict[_Spot, Station]) -> dict[_Spot, int]:
    """Add the stations that wires need. Returns the axis of each site that has only straight wire."""
    literals = {
        net: signal & ~1
        for nets, signals in zip(floor.blocks.pin_nets, floor.blocks.signals, strict=True)
        for net, signal in zip(nets, signals, strict=True)
    }
    states = floor.sites["states"]
    ys, xs, slots = np.nonzero((states != 0) & (states >> PORT_SHIFT == 0))
    plain: dict[_Spot, int] = {}
    first: dict[_Spot, int] = {}
    wires = zip(
        ys.tolist(),
        xs.tolist(),
        floor.sites["nets"][ys, xs, slots].tolist(),
        states[ys, xs, slots].tolist(),
        strict=True,
    )
    for y, x, net, bits in wires:
        spot, literal = (y, x), literals[net]
        if bits not in _STRAIGHT:
            relation = _joining(bits & SIDE_BITS)
            stations[spot] = Station(
                0, relation, (literal,) * len(relation.sides), optional=bool(bits & INLINE)
            )
        elif spot in plain:
            across, down = (literal, first[spot]) if plain.pop(spot) else (first[spot], literal)
            stations[spot] = Station(0, CROSSING, (across, across, down, down))
        else:
            plain[spot], first[spot] = _STRAIGHT.index(bits), literal
    return plain


def _link(stations: dict[_Spot, Station]) -> None:
    """Join each port to the next station that way. Only straight wire lies between the two."""
    above: dict[int, Station] = {}
    before = None
    for (_, x), station in sorted(stations.items(), key=lambda item: item[0]):
        if before is not None and WEST in station.relation.sides:
            before.join(EAST, station)
        if NORTH in station.relation.sides:
            above[x].join(SOUTH, station)
        before = above[x] = station


def _keep_relied_poses(poses: dict[Station, Pose]) -> None:
    """Where two gates meet with no room for an inverter, the annealer chose pieces that agree."""
    for station, pose in poses.items():
        for side in pose.relation.sides:
            other = station.links[side]
            while other is not None and other.relation is CROSSING:
                other = other.links[side]
            if other in poses:
                station.matches = [pose.match]


def _add_spares(plain: dict[_Spot, int], stations: dict[_Spot, Station]) -> None:
    """Offer a site for an inverter or ballast on each wire that has one free."""
    for (y, x), station in list(stations.items()):
        if station.relation is CROSSING or station.optional:
            continue
        for side in (EAST, SOUTH):
            (dx, dy), spot, before = STEPS[side], (y, x), station
            while (after := before.links[side]) is not None and not after.optional:
                spot = spot[0] + dy, spot[1] + dx
                if spot in plain:
                    literal = station.signals[station.relation.sides.index(side)]
                    stations[spot] = Station(0, _joining(_STRAIGHT[side]), (literal, literal), optional=True)
                    before.join(side, stations[spot])
                    stations[spot].join(side, after)
                    break
                if after.relation is not CROSSING:
                    break
                before = after


def _chains(stations: dict[_Spot, Station]) -> tuple[list[list[Station]], list[int]]:
    """The stations that wires join across, from top to bottom, and the column of each that they join down."""
    bars: list[list[Station]] = []
    columns: list[int] = []
    for (_, x), station in sorted(stations.items(), key=lambda item: item[0]):
        if station.links[WEST] is None:
            bars.append([])
        bars[-1].append(station)
        if (above := station.links[NORTH]) is None:
            columns.append(x)
        station.net = len(columns) - 1 if above is None else above.net
    return bars, columns
