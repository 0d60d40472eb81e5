"""Build adders that unfold from one click, out of three junctions and a curve.

    python tools/find_composites.py tri

They are rings with room inside for zeros, for a grid where no search has found such an adder in one
piece. Run `find_catalogue.py GRID --unfolds` first.
"""

import argparse
import contextlib
from dataclasses import replace
from itertools import product

from wanted import rings

from minesmith.circuits.circuit import Circuit
from minesmith.circuits.relation import Relation
from minesmith.gadgets.piece import piece_of
from minesmith.gadgets.standard import standard_for
from minesmith.grids.grid_file import grid_named
from minesmith.placement.finish.compaction import compactions
from minesmith.placement.finish.fitting import fit
from minesmith.placement.finish.sketch import Station, linked
from minesmith.placement.relation_gadget import drawn_gadget
from minesmith.placement.supply.catalogue import CatalogueLattice
from minesmith.placement.supply.stock import SideRelation, catalogue_stock
from minesmith.support.errors import InputError

# A tile is a kind, then its signals to the east, south, west and north; "." is none.
# "=" is a curve, and "1" a junction (exactly one).
KINDS = {"=": lambda values: len(set(values)) == 1, "1": lambda values: sum(values) == 1}
ADDER = ["1rpa. 1bqr.", "=p..p 1.cpq"]


def images(rows):
    """A map and its mirror images. Each needs its own pieces, since unfolding has a direction."""
    tiles = [row.split() for row in rows]
    across = [[tile[0] + tile[3] + tile[2] + tile[1] + tile[4] for tile in row[::-1]] for row in tiles]
    for one in (tiles, across):
        yield one
        yield [[tile[:2] + tile[4] + tile[3] + tile[2] for tile in row] for row in one[::-1]]


def sketched(tiles):
    """The stations of a map, and the value of each literal in each solution."""
    names = sorted({letter for row in tiles for tile in row for letter in tile[1:]} - {"."})
    literal = {name: 2 * node for node, name in enumerate(names, 1)}
    stations = []
    for y, row in enumerate(tiles):
        for x, tile in enumerate(row):
            sides = tuple(side for side in range(4) if tile[1 + side] != ".")
            rows = tuple(filter(KINDS[tile[0]], product((0, 1), repeat=len(sides))))
            signals = tuple(literal[tile[1 + side]] for side in sides)
            stations.append(Station((x, y), SideRelation(sides, rows), signals))
    circuit = Circuit(tuple(names), (), ())
    values = [
        signals
        for signals in map(circuit.simulate, product((0, 1), repeat=len(names)))
        if all(tuple(signals[s] for s in one.signals) in one.relation.rows for one in stations)
    ]
    return linked(stations), values


def built(name, tiles, grid, corridors):
    standard = standard_for(grid)
    sketch, values = sketched(tiles)
    lattice = CatalogueLattice(grid, catalogue_stock(grid, True), corridors)
    sketch, _ = fit(sketch, lattice)
    drawing = next(compactions(sketch, lattice))
    ports, signals = [], []
    for station, placed in zip(sketch, drawing[0], strict=True):
        for side, signal in zip(station.relation.sides, station.signals, strict=False):
            if side not in station.links:
                ports.append((placed, side))
                signals.append(signal)
    values.sort(key=lambda row: [row[signal] for signal in signals])
    relation = Relation(tuple("abcd"[: len(ports)]), tuple(tuple(row[s] for s in signals) for row in values))
    centre = [next(placed.point[axis] for placed, side in ports if side % 2 != axis) for axis in (0, 1)]
    gadget = drawn_gadget(name, relation, drawing, values, ports)
    command = f"python tools/find_composites.py {grid.name}"
    return replace(gadget, centre=standard.point(*centre), notes={"found": command})


def smallest_that_unfolds(name, tiles, grid):
    found = []
    for corridors in (False, True):
        with contextlib.suppress(InputError):
            found.append(built(name, tiles, grid, corridors))
    passing = (gadget for gadget in found if piece_of(gadget).unfolds)
    return min(passing, key=lambda gadget: len(gadget.numbers), default=None)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grid", type=grid_named)
    grid = parser.parse_args().grid
    for row, tiles in zip(rings(), images(ADDER), strict=True):
        gadget = smallest_that_unfolds(row.family, tiles, grid)
        print(row.file_stem(True), gadget and tuple(piece_of(gadget).box), flush=True)
        if gadget:
            row.save(gadget, True, "one-click")


if __name__ == "__main__":
    main()
