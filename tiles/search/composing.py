"""Tiles that are not found in one piece, composed of a hub and a fitting on some of its wires.

The hub may have any port negated, and any affine mine count, which makes it far easier to find. A fitting
is a straight tile that puts one port right. By the composition lemma the two together are a larger tile.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from operator import mul
from typing import NamedTuple

from minesmith.circuits.relation import Row
from minesmith.gadgets.motions import plus
from minesmith.grids.tiling import Cell
from minesmith.tiles.frame import STEPS, TileFrame
from minesmith.tiles.refit import padded
from minesmith.tiles.search.pieces import TileSpec
from minesmith.tiles.tile import Tile, TileSet, make_tile, wire_tile

_WEIGHTS = (0, 1, -1, 2, -2)


class Composite(NamedTuple):
    """A hub, and the fitting beyond each of some sides. With no fittings it is a tile in one piece."""

    hub: Tile
    fittings: Mapping[int, Tile]


def hub_specs(spec: TileSpec) -> list[TileSpec]:
    """Ever weaker demands on a hub. A peek is the same with a port negated."""
    balanced = spec._replace(any_phases=not spec.peek)
    return [one for one in (balanced, balanced._replace(weights=None)) if one != spec]


def fitting_choices(spec: TileSpec, hub: Tile) -> list[dict[int, TileSpec]]:
    """The ways to balance a hub and make it meet a spec, as fittings by side. The fewest come first."""
    counts = {_levels(hub, case.row, spec.sides): len(case.mines) for case in hub.cases}
    choices = []
    for flips in _negations(spec, counts):
        for weights in product(_WEIGHTS, repeat=len(spec.sides)):
            totals = {counts[_flipped(row, flips)] + sum(map(mul, weights, row)) for row in spec.rows}
            if len(totals) == 1:
                ports = zip(spec.sides, flips, weights, strict=True)
                choices.append(
                    {side: _fitting(side, flip, weight) for side, flip, weight in ports if flip or weight}
                )
    return sorted(choices, key=len)


def _levels(tile: Tile, row: Row, sides: Sequence[int]) -> Row:
    return tuple(row[tile.sides.index(side)] for side in sides)


def _flipped(row: Row, flips: Row) -> Row:
    return tuple(value ^ flip for value, flip in zip(row, flips, strict=True))


def _negations(spec: TileSpec, counts: Mapping[Row, int]) -> Iterator[Row]:
    for flips in product((0,) if spec.peek else (0, 1), repeat=len(spec.sides)):
        if {_flipped(row, flips) for row in spec.rows} == counts.keys():
            yield flips


def _fitting(side: int, flip: int, weight: int) -> TileSpec:
    """The straight tile beyond a side, which adds `weight` mines when its outer port is 1."""
    return TileSpec((side, side ^ 2), ((0, flip), (1, 1 - flip)), (weight, None))


def in_one_frame(frame: TileFrame, composites: Sequence[Composite]) -> TileSet:
    """The composites as tiles of a frame that is one tile larger towards each side with a fitting."""
    used = {side for composite in composites for side in composite.fittings}
    periods = [
        (frame.width, frame.height)[axis] // period.step[axis] for axis, period in enumerate(frame.periods)
    ]
    east, south, west, north = (periods[side % 2] * (side in used) for side in range(4))
    larger = padded(TileSet(frame, ()), (east, south, west, north)).frame
    middle = frame.origin((int(west > 0), int(north > 0)))
    return TileSet(larger, tuple(_joined(composite, larger, middle) for composite in composites))


def _joined(composite: Composite, larger: TileFrame, middle: Cell) -> Tile:
    hub, frame = composite.hub, composite.hub.frame
    layouts = [{plus(cell, middle) for cell in hub.flags | case.mines} for case in hub.cases]
    covered = {plus(cell, middle) for cell in hub.covered}
    for port, side in enumerate(hub.sides):
        beyond = composite.fittings.get(side) or wire_tile(frame, side % 2)
        offset, inner = plus(middle, frame.origin(STEPS[side])), beyond.sides.index(side ^ 2)
        covered.update(plus(cell, offset) for cell in beyond.covered)
        for layout, case in zip(layouts, hub.cases, strict=True):
            mines = next(other.mines for other in beyond.cases if other.row[inner] == case.row[port])
            layout.update(plus(cell, offset) for cell in beyond.flags | mines)
    return make_tile(larger, hub.sides, layouts, covered, [plus(cell, middle) for cell in hub.peeks])
