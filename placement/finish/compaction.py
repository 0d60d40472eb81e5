"""Giving a fitted sketch its coordinates: push every bar up, then every net to the west."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from minesmith.gadgets.piece import Piece
from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST
from minesmith.placement.finish.room import Room
from minesmith.placement.finish.sketch import Fitted, Sketch, Station

_FEW_STATIONS = 300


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


class _Footprint(NamedTuple):
    """A station with its inline pieces: its claim towards each side, and their distances in periods."""

    claim: tuple[int, ...]
    distances: dict[int, list[int]]


def compacted(sketch: Sketch, room: Room, shear: int = 0) -> Drawing:
    """The sketch with coordinates. With `shear` it is pushed against the board's slanting west side."""
    standard, footprints = room.standard, _Footprints(room)
    prints = {station: footprints.footprint(station) for bar in sketch.bars for station in bar}
    # Claims need not end on the lattice, so a small drawing can gain from where the edge lies.
    edges = range(0, room.step, 2) if len(prints) < _FEW_STATIONS else [0]

    def extent(axis: int, places: Iterable[int]) -> int:
        claims = [
            (place * room.step, claim) for place, (claim, _) in zip(places, prints.values(), strict=True)
        ]
        return max(at + claim[axis] for at, claim in claims) - min(
            at - claim[axis + 2] for at, claim in claims
        )

    souths = min(
        (_push_up(sketch, prints, room, edge) for edge in edges),
        key=lambda souths: extent(SOUTH, map(souths.__getitem__, prints)),
    )
    easts = min(
        (_push_west(sketch, prints, souths, room, shear, edge) for edge in edges[: 1 if shear else None]),
        key=lambda easts: extent(EAST, (easts[station.net] for station in prints)),
    )
    pieces: list[DrawnPiece] = []
    # For each station and side, the outermost piece there.
    ends: dict[tuple[Station, int], DrawnPiece] = {}
    runs = []

    def run(axis: int, before: DrawnPiece, after: DrawnPiece) -> None:
        first = before.point[axis] * standard.period + before.fitted.piece.box[axis] + 1
        last = after.point[axis] * standard.period - after.fitted.piece.box[axis + 2] - 1
        runs.append(Run(axis, before.point[1 - axis], first, last, before.fitted.levels[axis]))

    for station, footprint in prints.items():
        assert station.fitted is not None
        x, y = easts[station.net], souths[station]
        centre = DrawnPiece(station.fitted, (x, y), station)
        pieces.append(centre)
        for side in station.relation.sides:
            outer = centre
            for fitted, distance in zip(
                station.inline.get(side, ()), footprint.distances.get(side, ()), strict=True
            ):
                step = distance if side < WEST else -distance
                inner, outer = outer, DrawnPiece(fitted, (x, y + step) if side % 2 else (x + step, y), None)
                pieces.append(outer)
                run(side % 2, *((inner, outer) if side < WEST else (outer, inner)))
            neighbour = station.links[side]
            if side < WEST:
                ends[station, side] = outer
            elif neighbour is not None:
                run(side % 2, ends.pop((neighbour, side ^ 2)), outer)
    return Drawing(pieces, runs)


class _Footprints:
    """The footprints of stations. Those with no inline pieces are shared."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._plain: dict[Piece, _Footprint] = {}

    def footprint(self, station: Station) -> _Footprint:
        assert station.fitted is not None
        room, centre = self._room, station.fitted.piece
        if not station.inline and centre in self._plain:
            return self._plain[centre]
        own = room.claim(centre)
        claim = list(own)
        distances: dict[int, list[int]] = {}
        for side, row in station.inline.items():
            edge = own[side]
            distances[side] = []
            for piece, _ in row:
                reaches = list(room.claim(piece))
                distances[side].append(room.periods(edge + reaches[side ^ 2]))
                reaches[side] = edge = distances[side][-1] * room.step + reaches[side]
                reaches[side ^ 2] = 0
                claim = list(map(max, claim, reaches))
        footprint = _Footprint(tuple(claim), distances)
        if not station.inline:
            self._plain[centre] = footprint
        return footprint


def _push_up(sketch: Sketch, prints: dict[Station, _Footprint], room: Room, edge: int) -> dict[Station, int]:
    floor = [edge + ceiling for ceiling in sketch.ceilings or [0] * (max(sketch.columns) + 1)]
    souths = {}
    for bar in sketch.bars:
        columns = [sketch.columns[station.net] for station in bar]
        low, high = columns[0], columns[-1] + 1
        spans = [slice(c - one.jut[0], c + one.jut[1] + 1) for c, one in zip(columns, bar, strict=True)]
        needed = max(
            max(floor[span]) + prints[one].claim[NORTH] for span, one in zip(spans, bar, strict=True)
        )
        if len(bar) > 1:
            needed = max(needed, max(floor[low:high]) + room.wire)
        south = room.periods(needed)
        floor[low:high] = [south * room.step + room.wire] * (high - low)
        for span, station in zip(spans, bar, strict=True):
            floor[span] = [south * room.step + prints[station].claim[SOUTH]] * len(floor[span])
            souths[station] = south
    return souths


def _push_west(
    sketch: Sketch,
    prints: dict[Station, _Footprint],
    souths: dict[Station, int],
    room: Room,
    shear: int,
    edge: int,
) -> dict[int, int]:
    nets: dict[int, list[tuple[int, int, tuple[int, ...]]]] = defaultdict(list)
    for station, (claim, _) in prints.items():
        middle = souths[station] * room.step
        nets[station.net].append((middle - claim[NORTH], middle + claim[SOUTH], claim))
    wall = [edge - shear * south // 2 for south in range(max(spans[-1][1] for spans in nets.values()))]
    easts = {}
    for net in sorted(nets, key=sketch.columns.__getitem__):
        spans = nets[net]
        top, bottom = spans[0][0], spans[-1][1]
        needed = max(max(wall[low:high]) + claim[WEST] for low, high, claim in spans)
        if len(spans) > 1:
            needed = max(needed, max(wall[top:bottom]) + room.wire)
        easts[net] = room.periods(needed)
        wall[top:bottom] = [easts[net] * room.step + room.wire] * (bottom - top)
        for low, high, claim in spans:
            wall[low:high] = [easts[net] * room.step + claim[EAST]] * (high - low)
    return easts


def transposed(drawing: Drawing) -> Drawing:
    """The drawing with its axes exchanged."""
    pieces = [
        DrawnPiece(
            Fitted(piece.transposed, {side ^ 1: level for side, level in levels.items()}), (y, x), station
        )
        for (piece, levels), (x, y), station in drawing.pieces
    ]
    return Drawing(pieces, [run._replace(axis=1 - run.axis) for run in drawing.runs])
