"""Moving a picture between frames: a tile into a larger tile, and a tile into a gadget."""

from collections.abc import Mapping
from itertools import count

from minesmith.circuits.relation import Relation, Row
from minesmith.gadgets.from_rows import labels
from minesmith.gadgets.gadget import Gadget, Label, Port
from minesmith.gadgets.motions import plus
from minesmith.grids.tiling import Cell
from minesmith.tiles.frame import STEPS, TileFrame
from minesmith.tiles.tile import Tile, TileSet, make_tile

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
