"""Gadgets as tiles: sliding each onto a frame's wires, in a frame that grows until all have room."""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import permutations
from typing import NamedTuple

from minesmith.gadgets.check.constraints import SECONDS
from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.check.open_field import OpenField
from minesmith.gadgets.gadget import Case, Gadget
from minesmith.gadgets.motions import keeps, minus, plus, within
from minesmith.gadgets.solved import SolvedGadget, solved
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.support.errors import InputError
from minesmith.support.limits import check_limit
from minesmith.tiles.frame import STEPS, TileFrame
from minesmith.tiles.refit import padded
from minesmith.tiles.tile import KINDS, MAX_CASES, Tile, TileSet, kind_of, tile_of


def fitted(tile_set: TileSet, gadgets: Sequence[Gadget]) -> tuple[TileSet, list[Tile]]:
    """The set, padded until each gadget fits in its frame, and the gadgets as tiles of that frame."""
    listed = [(gadget, _cases(gadget)) for gadget in gadgets]
    while True:
        frame = tile_set.frame
        placed = [_placed(frame, gadget, cases) for gadget, cases in listed]
        crowded = {side for placing in placed for side in _crowded_sides(frame, placing)}
        if not crowded:
            return tile_set, [tile_of(frame, sides, whole) for whole, sides, _ in placed]
        east, south, west, north = (int(side in crowded) for side in range(4))
        tile_set = padded(tile_set, (east, south, west, north))


class _Placing(NamedTuple):
    """A gadget on a frame's wires, with their levels as its rows; its sides; and how far they go on."""

    whole: SolvedGadget
    sides: list[int]
    area: Rectangle


def _cases(gadget: Gadget) -> tuple[Case, ...]:
    layouts = Layouts(OpenField(gadget), time.monotonic() + SECONDS)
    check_limit(layouts.count, MAX_CASES, f"layouts of gadget {gadget.name}")
    return layouts.cases()


def _line(frame: TileFrame, side: int, area: Rectangle) -> Wire:
    """The wire that runs towards a side, from where it enters a rectangle round the tile."""
    wire = frame.leaving(side)
    while any(area.holds(*cell) for cell in wire.cells):
        wire = wire.later(-1)
    return wire.later(1).through(area)


def _placed(frame: TileFrame, gadget: Gadget, cases: Sequence[Case]) -> _Placing:
    """Of the slides that make a gadget a tile of some kind, one with fewest negations, near the middle."""
    sides = [port.side for port in gadget.ports if port.side is not None and port.wire is not None]
    if not 0 < len(gadget.ports) == len(set(sides)):
        raise InputError(f"gadget {gadget.name} needs a side of its own for each port, to become a tile")
    if not gadget.rule.is_same_game(frame.rule) or gadget.background != frame.background:
        raise InputError(f"gadget {gadget.name} is no tile: its rule and background must be the set's")
    area = frame.bounds.grown(2 * max(*gadget.bounds[2:], *frame.bounds[2:]))
    (x, y), (middle_x, middle_y) = _middle(gadget.bounds), _middle(frame.bounds)
    slides = [
        (
            sum(negations),
            abs(x + offset[0] - middle_x) + abs(y + offset[1] - middle_y),
            index,
            offset,
            negations,
        )
        for index, (offset, negations) in enumerate(_slides(frame, gadget, sides, area))
        if _has_a_kind(gadget, sides, negations)
    ]
    if not slides:
        cause = f"gadget {gadget.name} is no tile: its wires must be the set's, in line and in phase"
        raise InputError(f"{cause}, and its relation one of {', '.join(KINDS)}")
    *_, offset, negations = min(slides)
    whole = solved(gadget, Rectangle(*minus(area.corner, offset), area.width, area.height), cases)
    slide = partial(plus, offset)
    rows = tuple(
        tuple(value ^ flip for value, flip in zip(row, negations, strict=True)) for row in whole.rows
    )
    peeks = tuple(map(slide, whole.peeks[::-1] if negations[0] else whole.peeks))
    return _Placing(whole.with_cells_mapped(slide, rows=rows, peeks=peeks), sides, area)


def _middle(area: Rectangle) -> Cell:
    return area.x + area.width // 2, area.y + area.height // 2


def _slides(
    frame: TileFrame, gadget: Gadget, sides: Sequence[int], area: Rectangle
) -> Iterator[tuple[Cell, list[int]]]:
    """Each slide that lays a gadget's wires on a frame's, with 1 for each port whose wire is then negated."""
    wires = [port.wire for port in gadget.ports if port.wire is not None]
    theirs = [frame.leaving(side).beyond(area) for side in sides]
    first, _ = next(wires[0].line())
    for offset in (minus(cell, first) for cell in _line(frame, sides[0], area).cells):
        if keeps(frame.rule, frame.background, offset):
            ours = (wire.slid(offset).beyond(area) for wire in wires)
            pairs = zip(ours, theirs, strict=True)
            negations = [flip for one, other in pairs for flip in (0, 1) if one.negated(flip) == other]
            if len(negations) == len(sides):
                yield offset, negations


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
    """The sides at which a gadget has more than its straight wires in the collar, next to it or beyond it."""
    whole, sides, area = placing
    flags, opened = set(whole.flags), set(whole.opened)
    own = flags.union(opened, whole.covered)
    for port, side in enumerate(sides):
        line = _line(frame, side, area.grown(area.width + area.height))
        patterns = [tuple(int(row[port] == level) for row in whole.rows) for level in (0, 1)]
        straight = opened.intersection(line.opened).union(
            cell
            for cell, level in line.cells.items()
            if (cell in flags if level is None else whole.covered.get(cell) == patterns[level])
        )
        own -= {cell for cell in straight if _towards(frame, cell) <= {side}}
    return {side for cell in within(frame.rule, own, frame.collar + 1) for side in _towards(frame, cell)}


def _towards(frame: TileFrame, cell: Cell) -> set[int]:
    """The sides beyond which a cell lies."""
    (column, row), _ = frame.locate(cell)
    return {side for side, (dx, dy) in enumerate(STEPS) if column * dx + row * dy > 0}
