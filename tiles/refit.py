"""Moving a picture between frames: a tile into a larger tile, a gadget into a tile, a tile into a gadget."""

import time
from collections.abc import Mapping
from itertools import count, product

from minesmith.circuits.relation import Relation, Row
from minesmith.gadgets.check.constraints import SECONDS
from minesmith.gadgets.check.embedding import Embedding
from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.from_rows import labels
from minesmith.gadgets.gadget import Gadget, Label, Port
from minesmith.gadgets.motions import minus, plus
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.tiling import Cell
from minesmith.support.errors import InputError
from minesmith.support.limits import check_limit
from minesmith.tiles.frame import STEPS, TileFrame
from minesmith.tiles.tile import MAX_CASES, Tile, TileSet, make_tile

# How many tiles of wire a gadget's port lists beyond its picture.
_ONWARD_TILES = 3


def padded(tile_set: TileSet, periods: int | tuple[int, int, int, int]) -> TileSet:
    """The set in a larger frame, with so many more periods of wire on the east, south, west and north."""
    frame = tile_set.frame
    east, south, west, north = (periods,) * 4 if isinstance(periods, int) else periods
    (along, _), (shear, down) = (period.step for period in frame.periods)
    offset = west * along + north * shear, north * down
    larger = TileFrame.of_periods(
        frame.grid,
        frame.width + (east + west) * along,
        frame.height + (south + north) * down,
        frame.shear + (south + north) * shear,
        frame.collar,
        [
            (step, {plus(cell, offset): level for cell, level in cells.items()})
            for step, cells in frame.periods
        ],
    )
    reach = max(east, south, west, north)
    return TileSet(larger, tuple(_moved(tile, larger, offset, reach) for tile in tile_set.tiles))


def _moved(tile: Tile, frame: TileFrame, offset: Cell, reach: int) -> Tile:
    covered, layouts = tile.continued(reach)
    return make_tile(
        frame,
        tile.sides,
        [{plus(cell, offset) for cell in layout} for layout in layouts],
        {plus(cell, offset) for cell in covered},
        [plus(cell, offset) for cell in tile.peeks],
        tile.name,
    )


def tile_of(frame: TileFrame, gadget: Gadget, offset: Cell, name: str | None = None) -> Tile:
    """The tile that holds a gadget moved by `offset`, whose plain wires then run on the frame's wires."""
    embedding = Embedding(gadget)
    wires = [wire for wire in embedding.wires if wire is not None and wire.side is not None]
    if len({wire.side for wire in wires}) < len(gadget.ports):
        raise InputError(f"gadget {gadget.name} needs a plain wire on a side of its own for each port")
    area = Rectangle(*minus(frame.bounds.corner, offset), frame.bounds.width, frame.bounds.height)
    onward = {
        cell: (port, value)
        for port, wire in enumerate(wires)
        for cell, value in wire.within(area.grown_by_steps(gadget.grid, 2))
        if cell not in embedding.picture
    }
    listed = Layouts(embedding, time.monotonic() + SECONDS)
    check_limit(listed.count, MAX_CASES, f"layouts of gadget {gadget.name}")
    layouts = []
    for row, found in listed.rows.items():
        steady = (found.base & embedding.picture).difference(*found.groups)
        steady |= {cell for cell, (port, value) in onward.items() if value in (None, row[port])}
        layouts += [steady.union(*patterns) for patterns in product(*found.groups.values())]
    covered = [*gadget.covered, *(cell for cell, (_, value) in onward.items() if value is not None)]
    sides = [wire.side for wire in wires if wire.side is not None]
    moved = [{plus(cell, offset) for cell in layout} for layout in layouts]
    hidden, peeks = {plus(cell, offset) for cell in covered}, [plus(cell, offset) for cell in gadget.peeks]
    return make_tile(frame, sides, moved, hidden, peeks, name)


def letters(tile: Tile, wires: Mapping[Cell, tuple[int, int | None]]) -> dict[Cell, Label]:
    """A label for each covered cell of a tile and of some wire beyond it. Cells that agree share a letter."""
    patterns: dict[Cell, Row] = {
        cell: tuple(int(cell in case.mines) for case in tile.cases) for cell in tile.covered
    }
    for cell, (port, level) in wires.items():
        if level is not None:
            patterns[cell] = tuple(int(case.row[port] == level) for case in tile.cases)
    columns = zip(*(case.row for case in tile.cases), strict=True)
    return labels(patterns, dict(zip(tile.ports, columns, strict=True)))


def gadget_of(tile: Tile) -> Gadget:
    """A tile's picture as a gadget, whose ports are the levels of its wires."""
    frame, wires = tile.frame, tile.frame.beyond_all(tile.sides, _ONWARD_TILES)
    ones = [
        [cell for cell, level in (frame.mouth(side) | frame.beyond(side)).items() if level == 1]
        for side in tile.sides
    ]
    windows = (frame.bounds.grown_by_steps(frame.grid, steps) for steps in count())
    window = next(one for one in windows if all(any(one.holds(*cell) for cell in cells) for cells in ones))
    ports = []
    for index, (name, side) in enumerate(zip(tile.ports, tile.sides, strict=True)):

        def distance(cell: Cell, step: Cell = STEPS[side]) -> int:
            return cell[0] * step[0] + cell[1] * step[1]

        onward = sorted(
            (c for c, (port, _) in wires.items() if port == index and not window.holds(*c)), key=distance
        )
        cell = max((cell for cell in ones[index] if window.holds(*cell)), key=distance)
        ports.append(Port(name, cell, tuple((c, wires[c][1]) for c in onward), side))
    shown = {cell: claim for cell, claim in wires.items() if window.holds(*cell)}
    covered = letters(tile, shown)
    flags = tile.flags.union(shown.keys() - covered.keys())
    mines = tile.continued(_ONWARD_TILES)[1][0]
    numbers = {
        cell: len(mines.intersection(frame.grid.neighbours(cell)))
        for row in window.rows()
        for cell in row
        if cell not in covered and cell not in flags
    }
    relation = Relation(tile.ports, tile.rows)
    return Gadget(tile.name, frame.grid, numbers, flags, covered, tuple(ports), relation, tile.peeks)
