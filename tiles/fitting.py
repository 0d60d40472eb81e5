"""Gadgets as tiles: sliding each onto a frame's wires, in a frame that grows until all have room."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.constraints import row_values
from minesmith.gadgets.gadget import Gadget, Port
from minesmith.gadgets.motions import minus, plus
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.tiling import Cell
from minesmith.support.errors import InputError
from minesmith.tiles.frame import STEPS, TileFrame, WireCells
from minesmith.tiles.refit import padded, tile_of
from minesmith.tiles.tile import KINDS, Tile, TileSet, kind_of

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
    return tile_set, [tile_of(frame, placing.gadget, placing.offset) for placing in placed]


class _Placing(NamedTuple):
    """A gadget, a slide that lays its wires on a frame's, and 1 for each port that this negates."""

    gadget: Gadget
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
            placings.append(_Placing(gadget, offset, negations))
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
    gadget, offset, negations = placing
    values = row_values(gadget)
    own: dict[Cell, Row | None] = {
        plus(cell, offset): values.get(cell) for cell in (*gadget.flags, *gadget.covered)
    }
    rows = gadget.relation.rows if gadget.relation else ()
    for index, (port, negated) in enumerate(zip(gadget.ports, negations, strict=True)):
        for cell, level in _line(frame, port.side or 0).items():
            plain = None if level is None else tuple(int(row[index] ^ negated == level) for row in rows)
            if own.get(cell, ()) == plain and _towards(frame, cell) <= {port.side}:
                del own[cell]
    near = (other for cell in own for other in frame.grid.ball(cell, frame.collar + 1))
    return {side for cell in near for side in _towards(frame, cell)}


def _towards(frame: TileFrame, cell: Cell) -> set[int]:
    """The sides beyond which a cell lies."""
    (column, row), _ = frame.locate(cell)
    return {side for side, (dx, dy) in enumerate(STEPS) if column * dx + row * dy > 0}
