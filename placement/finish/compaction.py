"""Giving a fitted sketch its coordinates: push every row of stations north, then every column west."""

from collections.abc import Mapping

from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST
from minesmith.placement.drawing import Placed, Run
from minesmith.placement.finish.sketch import Station
from minesmith.placement.supply.lattice import Lattice
from minesmith.placement.supply.stock import StockPiece
from minesmith.support.progress import Progress


def compacted(
    sketch: list[Station], lattice: Lattice, shear: int = 0
) -> tuple[list[Placed[StockPiece]], list[Run]]:
    """The stations' pieces, in their order, and the wires. With `shear` the board's west side slants."""
    claims = {station: lattice.claim(station.piece) for station in sketch}
    spans = {}
    for station in sketch:
        column = round(station.spot[0])
        spans[station] = slice(column - station.jut[0], column + station.jut[1] + 1)
    souths = _pushed(NORTH, claims, spans, lattice, 0)
    for station, claim in claims.items():
        middle = souths[station] * lattice.step
        spans[station] = slice(middle - claim[NORTH], middle + claim[SOUTH])
    easts = _pushed(WEST, claims, spans, lattice, shear)
    runs = []
    for axis, along, across in ((EAST, easts, souths), (SOUTH, souths, easts)):
        for station in sketch:
            if after := station.links.get(axis):
                first = along[station] * lattice.period + station.piece.box[axis] + 1
                last = along[after] * lattice.period - after.piece.box[axis + 2] - 1
                runs.append(Run(axis, across[station], first, last, station.levels[axis]))
    return [Placed(one.piece, (easts[one], souths[one]), one.levels, one.role) for one in sketch], runs


def _pushed(
    side: int,
    claims: Mapping[Station, tuple[int, ...]],
    spans: Mapping[Station, slice],
    lattice: Lattice,
    shear: int,
) -> dict[Station, int]:
    """Each station's distance from a side, in periods, given the stretch of that side which lies before it.

    Stations that wires join across the push move together, as a chain.
    """
    axis = side % 2
    progress = Progress("compacting")
    across = 1 - axis
    firsts = [station for station in spans if across + 2 not in station.links]
    # How far from the side all that is pushed so far reaches.
    wall = [-shear * place // 2 for place in range(max(span.stop for span in spans.values()))]
    distances: dict[Station, int] = {}
    for first in sorted(firsts, key=lambda station: station.spot[axis]):
        chain = [first]
        while across in chain[-1].links:
            chain.append(chain[-1].links[across])
        whole = slice(spans[first].start, spans[chain[-1]].stop)
        needed = max(max(wall[spans[station]]) + claims[station][side] for station in chain)
        if len(chain) > 1:
            needed = max(needed, max(wall[whole]) + lattice.wire)
        distance = lattice.periods(needed)
        wall[whole] = [distance * lattice.step + lattice.wire] * (whole.stop - whole.start)
        # Where two stations have one stretch, the larger claim counts.
        for station in sorted(chain, key=lambda one: claims[one][axis]):
            span = spans[station]
            wall[span] = [distance * lattice.step + claims[station][axis]] * (span.stop - span.start)
            distances[station] = distance
        progress.update(f"{len(distances):,} of {len(claims):,} stations")
    return distances
