"""Gadgets as tiles: sliding each onto a frame's wires, in a frame that grows until all have room."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter

from minesmith.gadgets.check.embedding import OpenField
from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.from_rows import carried_on, negated
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.motions import holding, keeps, minus, plus, within
from minesmith.gadgets.standard import STEPS
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.support.errors import InputError
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.tile import KINDS, Tile, TileSet, in_order, kind_of, tile_of


def padded(tile_set: TileSet, periods: int | tuple[int, int, int, int]) -> TileSet:
    """The set in a larger frame, with so many more periods of wire on the east, south, west and north."""
    frame = tile_set.frame
    east, south, west, north = (periods,) * 4 if isinstance(periods, int) else periods
    (along, _), (shear, down) = (period.step for period in frame.periods)
    offset = west * along + north * shear, north * down
    larger = TileFrame.of_periods(
        frame.rule,
        frame.width + (east + west) * along,
        frame.height + (south + north) * down,
        frame.shear + (south + north) * shear,
        frame.collar,
        [wire.slid(offset) for wire in frame.periods],
        frame.background,
    )
    area = frame.bounds.grown(max(larger.bounds.width, larger.bounds.height))
    slide = partial(plus, offset)
    moved = (tile_of(larger, t.sides, carried_on(t, area).mapped(slide), t.name) for t in tile_set.tiles)
    return replace(tile_set, frame=larger, tiles=tuple(moved))


def fitted(tile_set: TileSet, gadgets: Sequence[Gadget]) -> tuple[TileSet, list[Tile]]:
    """The set, padded until each gadget fits in its frame, and the gadgets as tiles of that frame."""
    sketches = []
    for gadget in gadgets:
        cases = gadget.cases or Layouts(OpenField(gadget)).cases()
        sketches.append(replace(gadget, sketched_from=cases))
    while True:
        frame = tile_set.frame
        placed = [_placed(frame, sketch) for sketch in sketches]
        crowded = {side for whole in placed for side in _crowded_sides(frame, whole)}
        if not crowded:
            return tile_set, [tile_of(frame, whole.sides, whole) for whole in placed]
        east, south, west, north = (int(side in crowded) for side in range(4))
        tile_set = padded(tile_set, (east, south, west, north))


def _placed(frame: TileFrame, sketch: Gadget) -> Gadget:
    """A sketch with long wires, slid onto a frame's so that it is a tile of some kind.

    Of the slides that do so, it takes one that negates the fewest wires, near the middle of its first wire.
    """
    sides = sketch.sides
    wires = list(sketch.wires.values())
    peek = bool(sketch.peeks)
    if not 0 < len(sketch.ports) == len(set(sides)) == len(wires):
        raise InputError(f"gadget {sketch.name} needs a side of its own for each port, to become a tile")
    if not sketch.rule.is_same_game(frame.rule) or sketch.background != frame.background:
        raise InputError(f"gadget {sketch.name} is no tile: its rule and background must be the set's")
    area = frame.bounds.grown(max(sketch.bounds[2:]))
    axis = sides[0] % 2
    first, _ = next(wires[0].line())
    # In a sheared frame, the middle of a wire need not be that of the frame.
    straight = Rectangle.around(cell for cell, level in frame.wires[axis].items() if level is not None)
    centring = minus(_middle(straight), _middle(sketch.bounds))[axis]
    lines = [frame.leaving(side) for side in sides]
    slides = []
    for offset in (minus(cell, first) for cell in lines[0].across(area).cells):
        phases = (wire.slid(offset).phase_to(line) for wire, line in zip(wires, lines, strict=True))
        flips = [phase for phase in phases if phase is not None]
        is_tile = len(flips) == len(sides) and kind_of(
            *in_order(sides, negated(sketch.rows, flips), peek), peek
        )
        if is_tile and keeps(frame.rule, frame.background, offset):
            slides.append((sum(flips), abs(offset[axis] - centring), offset, flips[0]))
    if not slides:
        cause = f"gadget {sketch.name} is no tile: its wires must be the set's, in line and in phase"
        raise InputError(f"{cause}, and its relation one of {', '.join(KINDS)}")
    *_, offset, is_guard_negated = min(slides, key=itemgetter(0, 1))
    moved = sketch.mapped(partial(plus, offset))
    whole = carried_on(moved, holding(area, moved.picture))
    return replace(whole, peeks=whole.peeks[::-1]) if is_guard_negated else whole


def _middle(area: Rectangle) -> Cell:
    return area.x + area.width // 2, area.y + area.height // 2


def _crowded_sides(frame: TileFrame, whole: Gadget) -> set[int]:
    """The sides at which a sketch has more than its straight wires in the collar, next to it or beyond it."""
    own = {*whole.flags, *whole.covered, *filter(frame.background.is_mine, whole.numbers)}
    for index, port in enumerate(whole.ports):
        assert port.wire is not None
        line = port.wire.across(whole.bounds)
        straight = line.opened.union(
            cell for cell, level in line.cells.items() if whole.follows(cell, index, level)
        )
        own -= {cell for cell in straight if _towards(frame, cell) <= {port.side}}
    return {side for cell in within(frame.rule, own, frame.collar + 1) for side in _towards(frame, cell)}


def _towards(frame: TileFrame, cell: Cell) -> set[int]:
    """The sides beyond which a cell lies."""
    (column, row), _ = frame.locate(cell)
    return {side for side, (dx, dy) in enumerate(STEPS) if column * dx + row * dy > 0}
