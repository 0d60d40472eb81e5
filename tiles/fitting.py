"""Gadgets as tiles: sliding each onto a frame's wires, in a frame that grows until all have room."""

import time
from collections.abc import Sequence
from itertools import permutations, product
from typing import NamedTuple

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.constraints import SECONDS, row_values
from minesmith.gadgets.check.embedding import Embedding
from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.gadget import Gadget, Port
from minesmith.gadgets.motions import minus, plus
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.tiling import Cell
from minesmith.support.errors import InputError
from minesmith.support.limits import check_limit
from minesmith.tiles.frame import STEPS, TileFrame, WireCells
from minesmith.tiles.refit import padded
from minesmith.tiles.tile import KINDS, MAX_CASES, Tile, TileSet, kind_of, make_tile

# How many tiles away from its own a gadget may stand while the frame is still too small for it.
_TILES_AWAY = 8


def fitted(tile_set: TileSet, gadgets: Sequence[Gadget]) -> tuple[TileSet, list[Tile]]:
    """The set, padded until each gadget fits in its frame, and the gadgets as tiles of that frame."""
    while True:
        frame = tile_set.frame
        placed = [_best_placing(frame, gadget) for gadget in gadgets]
        crowded = {side for placing in placed for side in _crowded_sides(frame, placing)}
        if not crowded:
            break
        east, south, west, north = (int(side in crowded) for side in range(4))
        tile_set = padded(tile_set, (east, south, west, north))
    return tile_set, [_tile(frame, placing) for placing in placed]


class _Placing(NamedTuple):
    """A gadget, its sides, a slide that lays its wires on a frame's, and 1 for each port so negated."""

    gadget: Gadget
    sides: list[int]
    offset: Cell
    negations: list[int]


def _line(frame: TileFrame, side: int) -> WireCells:
    """The wire of a side's axis, through the tile and far beyond it both ways."""
    return {**frame.beyond(side, _TILES_AWAY), **frame.wires[side % 2], **frame.beyond(side ^ 2, _TILES_AWAY)}


def _best_placing(frame: TileFrame, gadget: Gadget) -> _Placing:
    """Of the slides that make a gadget a tile of some kind, one with fewest negations, near the middle."""
    sides = [port.side for port in gadget.ports if port.side is not None]
    if not 0 < len(gadget.ports) == len(set(sides)):
        raise InputError(f"gadget {gadget.name} needs a side of its own for each port, to become a tile")
    lines = [_line(frame, side) for side in sides]
    first = next(cell for cell, value in gadget.ports[0].onward if value is not None)
    placings = []
    for offset in (minus(cell, first) for cell in lines[0]):
        found = (_negation(port, line, offset) for port, line in zip(gadget.ports, lines, strict=True))
        negations = [negated for negated in found if negated is not None]
        keeps_grid = frame.grid.parity(offset) == frame.grid.parity((0, 0))
        if keeps_grid and len(negations) == len(sides) and _has_a_kind(gadget, sides, negations):
            placings.append(_Placing(gadget, sides, offset, negations))
    if not placings:
        cause = f"gadget {gadget.name} is no tile: its wires must be the set's, in line and in phase"
        raise InputError(f"{cause}, and its relation one of {', '.join(KINDS)}")
    (x, y), (middle_x, middle_y) = _middle(gadget.bounds), _middle(frame.bounds)
    return min(
        placings,
        key=lambda one: (
            sum(one.negations),
            abs(x + one.offset[0] - middle_x) + abs(y + one.offset[1] - middle_y),
        ),
    )


def _middle(area: Rectangle) -> Cell:
    return area.x + area.width // 2, area.y + area.height // 2


def _negation(port: Port, line: WireCells, offset: Cell) -> int | None:
    """0 if a port's wire, slid, is the line, 1 if it is the line negated, and None if it is neither."""
    for negated in (0, 1):
        wanted = {
            plus(cell, offset): value if value is None else value ^ negated for cell, value in port.onward
        }
        if wanted.items() <= line.items():
            return negated
    return None


def _has_a_kind(gadget: Gadget, sides: Sequence[int], negations: Sequence[int]) -> bool:
    rows = gadget.relation.rows if gadget.relation else ()
    return any(
        kind_of(
            [sides[port] for port in order],
            [tuple(row[port] ^ negations[port] for port in order) for row in rows],
            bool(gadget.peeks),
        )
        for order in permutations(range(len(sides)))
    )


def _crowded_sides(frame: TileFrame, placing: _Placing) -> set[int]:
    """The sides at which a gadget has more than plain wire in the collar, next to it or beyond it."""
    gadget, sides, offset, negations = placing
    values = row_values(gadget)
    own: dict[Cell, Row | None] = {
        plus(cell, offset): values.get(cell) for cell in (*gadget.flags, *gadget.covered)
    }
    rows = gadget.relation.rows if gadget.relation else ()
    for index, (side, negated) in enumerate(zip(sides, negations, strict=True)):
        for cell, level in _line(frame, side).items():
            plain = None if level is None else tuple(int(row[index] ^ negated == level) for row in rows)
            if own.get(cell, ()) == plain and _towards(frame, cell) <= {side}:
                del own[cell]
    near = (other for cell in own for other in frame.grid.ball(cell, frame.collar + 1))
    return {side for cell in near for side in _towards(frame, cell)}


def _tile(frame: TileFrame, placing: _Placing) -> Tile:
    """The tile that holds a gadget, with a case for each layout, and the frame's wires from there on."""
    gadget, sides, offset, negations = placing
    embedding = Embedding(gadget)
    listed = Layouts(embedding, time.monotonic() + SECONDS)
    check_limit(listed.count, MAX_CASES, f"layouts of gadget {gadget.name}")
    onward = {}
    for index, (port, side) in enumerate(zip(gadget.ports, sides, strict=True)):
        start = _distance(plus(port.cell, offset), side)
        for cell, level in _line(frame, side).items():
            if _distance(cell, side) >= start and minus(cell, offset) not in embedding.picture:
                onward[cell] = index, level
    layouts = []
    for row, found in listed.rows.items():
        steady = (found.base & embedding.picture).difference(*found.groups)
        wires = {
            cell for cell, (port, level) in onward.items() if level in (None, row[port] ^ negations[port])
        }
        for patterns in product(*found.groups.values()):
            layouts.append(wires.union(plus(cell, offset) for cell in steady.union(*patterns)))
    covered = [plus(cell, offset) for cell in gadget.covered]
    covered += [cell for cell, (_, level) in onward.items() if level is not None]
    return make_tile(frame, sides, layouts, covered, [plus(cell, offset) for cell in gadget.peeks])


def _distance(cell: Cell, side: int) -> int:
    """How far towards a side a cell lies."""
    return cell[0] * STEPS[side][0] + cell[1] * STEPS[side][1]


def _towards(frame: TileFrame, cell: Cell) -> set[int]:
    """The sides beyond which a cell lies."""
    return {side for side in range(4) if _distance(frame.locate(cell)[0], side) > 0}
