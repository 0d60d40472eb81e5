"""Giving a fitted sketch its coordinates: push every bar up and every column west, then to and fro."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST
from minesmith.placement.finish.drawing import Drawing, DrawnPiece, Run
from minesmith.placement.finish.room import Room
from minesmith.placement.finish.sketch import Sketch, Station
from minesmith.placement.finish.stock import StockPiece
from minesmith.support.progress import Progress

_FEW_STATIONS = 300

# Each station's place along one axis, in periods.
_Places = dict[Station, int]


class _Footprint(NamedTuple):
    """A station with its inline pieces: its claim towards each side, and their distances in periods."""

    claim: tuple[int, ...]
    distances: dict[int, list[int]]


def compacted(sketch: Sketch, room: Room, shear: int = 0, rounds: int = 0) -> Drawing:
    """The sketch with coordinates. With `shear` it is pushed against the board's slanting west side.

    Each of the further `rounds` pushes along both axes again, which moves pieces out of each other's way.
    """
    footprints = _Footprints(room)
    prints = {station: footprints.footprint(station) for bar in sketch.bars for station in bar}
    press = _Press(sketch, prints, room, shear)
    best = places = press.first_places()
    least = press.area(*best) if rounds else 0
    for turn in range(rounds):
        souths = press.pushed(NORTH if turn & 1 else SOUTH, *places[::-1])
        places = press.pushed(WEST if turn & 2 else EAST, places[0], souths), souths
        if (area := press.area(*places)) < least:
            best, least = places, area
    return _drawing(prints, *best, room.period)


class _Press:
    """Pushes the stations of one sketch. Those that wires join across a push move together, as a chain."""

    def __init__(self, sketch: Sketch, prints: dict[Station, _Footprint], room: Room, shear: int) -> None:
        self._sketch, self._room, self._shear = sketch, room, shear
        self._claims = {station: footprint.claim for station, footprint in prints.items()}
        columns = defaultdict(list)
        for station in prints:
            columns[station.net].append(station)
        self._chains = [columns[net] for net in sorted(columns, key=sketch.columns.__getitem__)], sketch.bars
        # Claims need not end on the lattice, so a small drawing can gain from where the edge lies.
        self._edges = range(0, room.step, 2) if len(prints) < _FEW_STATIONS else range(1)
        self._progress = Progress("compacting")

    def first_places(self) -> tuple[_Places, _Places]:
        souths = self._narrowest(SOUTH, map(self._pushed_up, self._edges))
        edges = self._edges[: 1 if self._shear else None]
        pushes = (self._push(WEST, self._chains[0], souths, edge) for edge in edges)
        return self._narrowest(EAST, pushes), souths

    def pushed(self, side: int, along: _Places, across: _Places) -> _Places:
        """New places `along` an axis, after a push towards one of its sides."""
        chains = sorted(self._chains[side % 2], key=lambda chain: along[chain[0]], reverse=side < WEST)
        pushes = (self._push(side, chains, across, edge) for edge in self._edges)
        return self._narrowest(side % 2, pushes, across)

    def area(self, easts: _Places, souths: _Places) -> int:
        return self._extent(EAST, easts, souths) * self._extent(SOUTH, souths)

    def _narrowest(self, axis: int, choices: Iterable[_Places], across: _Places | None = None) -> _Places:
        return min(choices, key=lambda places: self._extent(axis, places, across))

    def _extent(self, axis: int, places: _Places, across: _Places | None = None) -> int:
        """In half units. With the places across, it is measured between the board's slanting sides."""
        step, slant = self._room.step, self._shear * self._room.period if axis == EAST else 0
        centres = {one: at * step + (slant * across[one] if across else 0) for one, at in places.items()}
        last = max(at + self._claims[one][axis] for one, at in centres.items())
        return last - min(at - self._claims[one][axis + 2] for one, at in centres.items())

    def _pushed_up(self, edge: int) -> _Places:
        """The first push, when no station has a place across, but only its column."""
        sketch, room, claims = self._sketch, self._room, self._claims
        floor = [edge + ceiling for ceiling in sketch.ceilings or [0] * (max(sketch.columns) + 1)]
        souths: _Places = {}
        for bar in sketch.bars:
            columns = [sketch.columns[station.net] for station in bar]
            low, high = columns[0], columns[-1] + 1
            spans = [slice(c - one.jut[0], c + one.jut[1] + 1) for c, one in zip(columns, bar, strict=True)]
            needed = max(max(floor[span]) + claims[one][NORTH] for span, one in zip(spans, bar, strict=True))
            if len(bar) > 1:
                needed = max(needed, max(floor[low:high]) + room.wire)
            south = room.periods(needed)
            floor[low:high] = [south * room.step + room.wire] * (high - low)
            for span, station in zip(spans, bar, strict=True):
                floor[span] = [south * room.step + claims[station][SOUTH]] * len(floor[span])
                souths[station] = south
            self._progress.update(f"{len(souths):,} of {len(claims):,} stations")
        return souths

    def _push(self, side: int, chains: list[list[Station]], across: _Places, edge: int) -> _Places:
        """Push the chains, in this order, towards a side."""
        room, claims, other = self._room, self._claims, 1 - side % 2
        sign = 1 if side >= WEST else -1
        first = min(at * room.step - claims[one][other + 2] for one, at in across.items())
        last = max(at * room.step + claims[one][other] for one, at in across.items())
        # How far from the side all that is pushed so far reaches, at each half unit across.
        wall = [edge - sign * other * self._shear * at // 2 for at in range(first, last)]
        places: _Places = {}
        for chain in chains:
            middles = [across[station] * room.step - first for station in chain]
            spans = [
                (middle - claims[station][other + 2], middle + claims[station][other], claims[station])
                for middle, station in zip(middles, chain, strict=True)
            ]
            start, end = spans[0][0], spans[-1][1]
            needed = max(max(wall[low:high]) + claim[side] for low, high, claim in spans)
            if len(chain) > 1:
                needed = max(needed, max(wall[start:end]) + room.wire)
            distance = room.periods(needed)
            wall[start:end] = [distance * room.step + room.wire] * (end - start)
            for low, high, claim in spans:
                wall[low:high] = [distance * room.step + claim[side ^ 2]] * (high - low)
            places.update(dict.fromkeys(chain, sign * distance))
            self._progress.update(f"{len(places):,} of {len(claims):,} stations")
        return places


def _drawing(prints: dict[Station, _Footprint], easts: _Places, souths: _Places, period: int) -> Drawing:
    pieces: list[DrawnPiece] = []
    # For each station and side, the outermost piece there.
    ends: dict[tuple[Station, int], DrawnPiece] = {}
    runs = []

    def run(axis: int, before: DrawnPiece, after: DrawnPiece) -> None:
        first = before.point[axis] * period + before.fitted.piece.box[axis] + 1
        last = after.point[axis] * period - after.fitted.piece.box[axis + 2] - 1
        runs.append(Run(axis, before.point[1 - axis], first, last, before.fitted.levels[axis]))

    for station, footprint in prints.items():
        assert station.fitted is not None
        x, y = easts[station], souths[station]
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
        self._plain: dict[StockPiece, _Footprint] = {}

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
