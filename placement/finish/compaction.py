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
    columns = {one: (round(one.spot[0]) - one.jut[0], round(one.spot[0]) + one.jut[1] + 1) for one in sketch}
    souths = _pushed(NORTH, claims, columns, lattice, 0)
    heights = {
        station: (
            south * lattice.step - claims[station][NORTH],
            south * lattice.step + claims[station][SOUTH],
        )
        for station, south in souths.items()
    }
    easts = _pushed(WEST, claims, heights, lattice, shear)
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
    spans: Mapping[Station, tuple[int, int]],
    lattice: Lattice,
    shear: int,
) -> dict[Station, int]:
    """Each station's distance from a side, in periods, given the stretch of that side which lies before it.

    Stations that wires join across the push move together, as a chain.
    """
    axis, progress = side % 2, Progress("compacting")
    across = 1 - axis
    firsts = [station for station in spans if across + 2 not in station.links]
    # How far from the side all that is pushed so far reaches.
    wall = [-shear * place // 2 for place in range(max(high for _, high in spans.values()))]
    distances: dict[Station, int] = {}
    for first in sorted(firsts, key=lambda station: station.spot[axis]):
        chain = [first, *first.onwards(across)]
        whole = slice(spans[first][0], spans[chain[-1]][1])
        needed = max(max(wall[slice(*spans[station])]) + claims[station][side] for station in chain)
        if len(chain) > 1:
            needed = max(needed, max(wall[whole]) + lattice.wire)
        distance = lattice.periods(needed)
        wall[whole] = [distance * lattice.step + lattice.wire] * (whole.stop - whole.start)
        # Where two stations have one stretch, the larger claim counts.
        for station in sorted(chain, key=lambda one: claims[one][axis]):
            low, high = spans[station]
            wall[low:high] = [distance * lattice.step + claims[station][axis]] * (high - low)
            distances[station] = distance
        progress.update(f"{len(distances):,} of {len(claims):,} stations")
    return distances
