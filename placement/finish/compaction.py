"""Giving a fitted sketch its coordinates: push every row north and every column west, then to and fro."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import cycle

from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST
from minesmith.placement.drawing import Placed, Run
from minesmith.placement.finish.sketch import Station
from minesmith.placement.supply.lattice import Lattice
from minesmith.placement.supply.stock import StockPiece
from minesmith.support.progress import Progress

# Each station's place along one axis, in periods.
_Places = dict[Station, int]


def compactions(
    sketch: list[Station], lattice: Lattice, tops: Sequence[int] = ()
) -> Iterator[tuple[list[Placed[StockPiece]], list[Run]]]:
    """The stations' pieces, in their order, and the wires.

    With `tops`, the row of sites at which each column begins, it keeps within the board's slanting sides.
    Each further answer is pushed along both axes again, which may move pieces out of each other's way.
    """
    press = _Press(sketch, lattice)

    def top(column: int) -> int:
        return tops[column] * lattice.site_periods(SOUTH) * lattice.step if tops else 0

    def slant(south: int) -> int:
        return -lattice.shear * south // 2 if tops else 0

    # At first no station has a place across, but only its column.
    spans = {}
    for station in sketch:
        column = round(station.spot[0])
        spans[station] = range(column - station.jut[0], column + station.jut[1] + 1)
    souths = press.pushed(NORTH, spans, top)
    easts = press.pushed(WEST, press.spans(SOUTH, souths), slant)
    for upright, level in cycle(((SOUTH, EAST), (NORTH, EAST), (SOUTH, WEST), (NORTH, WEST))):
        pieces = [Placed(one.piece, (easts[one], souths[one]), one.levels, one.role) for one in sketch]
        yield pieces, [*press.runs(EAST, easts, souths), *press.runs(SOUTH, souths, easts)]
        souths = press.pushed(upright, press.spans(EAST, easts), lambda _: 0)
        easts = press.pushed(level, press.spans(SOUTH, souths), slant)


class _Press:
    """Pushes the stations of one sketch. Those that wires join across a push move together, as a chain."""

    def __init__(self, sketch: list[Station], lattice: Lattice) -> None:
        self._lattice = lattice
        self._claims = {station: lattice.claim(station.piece) for station in sketch}
        self._progress = Progress("compacting")
        # The columns from west to east, and the rows from north to south.
        self._chains: tuple[list[list[Station]], ...] = [], []
        for axis, onward in ((EAST, SOUTH), (SOUTH, EAST)):
            firsts = [station for station in sketch if onward + 2 not in station.links]
            for first in sorted(firsts, key=lambda station: station.spot[axis]):
                chain = [first]
                while onward in chain[-1].links:
                    chain.append(chain[-1].links[onward])
                self._chains[axis].append(chain)

    def spans(self, axis: int, places: _Places) -> dict[Station, range]:
        """The half units that each station takes along an axis."""
        spans = {}
        for station, claim in self._claims.items():
            middle = places[station] * self._lattice.step
            spans[station] = range(middle - claim[axis + 2], middle + claim[axis])
        return spans

    def pushed(self, side: int, spans: Mapping[Station, range], edge: Callable[[int], int]) -> _Places:
        """The places after a push towards a side. `spans` run along that side, and `edge` is its course."""
        lattice, claims, chains = self._lattice, self._claims, self._chains[side % 2]
        sign = 1 if side >= WEST else -1
        first = min(span.start for span in spans.values())
        last = max(span.stop for span in spans.values())
        # How far from the side all that is pushed so far reaches.
        wall = [sign * edge(place) for place in range(first, last)]
        places: _Places = {}
        for chain in chains[::sign]:
            own = {
                station: slice(spans[station].start - first, spans[station].stop - first) for station in chain
            }
            whole = slice(own[chain[0]].start, own[chain[-1]].stop)
            needed = max(max(wall[own[station]]) + claims[station][side] for station in chain)
            if len(chain) > 1:
                needed = max(needed, max(wall[whole]) + lattice.wire)
            distance = lattice.periods(needed)
            wall[whole] = [distance * lattice.step + lattice.wire] * (whole.stop - whole.start)
            # Where two stations have one stretch, the larger claim counts.
            for station in sorted(chain, key=lambda one: claims[one][side ^ 2]):
                wall[own[station]] = [distance * lattice.step + claims[station][side ^ 2]] * len(
                    spans[station]
                )
                places[station] = sign * distance
            self._progress.update(f"{len(places):,} of {len(claims):,} stations")
        chains.sort(key=lambda chain: places[chain[0]])
        return places

    def runs(self, axis: int, along: _Places, across: _Places) -> Iterator[Run]:
        """The plain wire along an axis."""
        for station, place in along.items():
            if after := station.links.get(axis):
                first = place * self._lattice.period + station.piece.box[axis] + 1
                last = along[after] * self._lattice.period - after.piece.box[axis + 2] - 1
                yield Run(axis, across[station], first, last, station.levels[axis])
