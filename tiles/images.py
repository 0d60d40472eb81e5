"""The turned and mirrored images of tiles, so that a set needs to hold only a few pictures."""

from collections.abc import Collection, Container, Iterator
from dataclasses import replace
from functools import cache
from itertools import product

from minesmith.gadgets.from_rows import carried_on
from minesmith.gadgets.motions import Motion, motion, plus
from minesmith.gadgets.standard import STEPS
from minesmith.grids.grid import Cell
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.lemma import SOUND, check_tile
from minesmith.tiles.tile import Tile, TileSet, in_order, kind_of, levels_in, role_of, tile_of

# A map of the cells, and the side to which it takes each side.
_Symmetry = tuple[Motion, list[int]]


@cache
def _symmetries(frame: TileFrame) -> list[_Symmetry]:
    """The symmetries of the grid that take the two wires' lines to each other or to themselves."""
    grid, found = frame.grid, []
    straights = [_far_wire(frame, axis, 0, 1) for axis in (0, 1)]
    starts = [cell for cells in straights for cell in cells]
    pivot = list(straights[0])[len(straights[0]) // 2]
    for mirror, turns, target in product(grid.mirrors, range(grid.turns), dict.fromkeys(starts)):
        if (image := motion(grid, pivot, target, turns, mirror)) and (sides := _moved_sides(frame, image)):
            found.append((image, sides))
    return found


@cache
def _far_wire(frame: TileFrame, side: int, first: int, last: int) -> dict[Cell, bool]:
    """Whether each cell of a side's wire is a flag, from one tile away to just before another."""
    own = frame.wires[side % 2].items()
    flags = {cell: level is None for cell, level in own if level is not None or cell not in frame.blank_flags}
    offsets = [frame.origin((STEPS[side][0] * far, STEPS[side][1] * far)) for far in range(first, last)]
    return {plus(cell, offset): is_flag for offset in offsets for cell, is_flag in flags.items()}


def _moved_sides(frame: TileFrame, image: Motion) -> list[int] | None:
    """Where a map takes the wire of each side, if it takes each onto a wire's line."""
    sides = []
    for side in range(4):
        cells = _far_wire(frame, side, 2, 3)
        (column, row), _ = frame.locate(image(next(iter(cells))))
        step = (column > 0) - (column < 0), (row > 0) - (row < 0)
        if step not in STEPS:
            return None
        sides.append(STEPS.index(step))
        line = _far_wire(frame, sides[-1], 1, 5)
        if any(line.get(image(cell)) != is_flag for cell, is_flag in cells.items()):
            return None
    return sides


def images(tile: Tile, known: Container[object] = ()) -> Iterator[Tile]:
    """A tile's images that are of some kind, but for those whose roles are `known`.

    A symmetry may swap a wire's levels, and so change the relation. It may also move the tile's edge along a
    wire, or change the rule, so an image still has to be checked.
    """
    frame = tile.frame
    whole = carried_on(tile, tile.cases, frame.bounds.grown(max(frame.width, frame.height)))
    whole = replace(whole, flags=frozenset(cell for cell in whole.flags if cell not in frame.background))
    for image, sides in _symmetries(frame):
        turned, layouts = (
            [sides[side] for side in tile.sides],
            (set(map(image, mines)) for _, mines in whole.cases),
        )
        rows, peek = levels_in(frame, turned, layouts), bool(tile.peeks)
        if role_of(turned, rows, peek) not in known and kind_of(*in_order(turned, rows, peek), peek):
            yield tile_of(frame, turned, whole.mapped(image))


def _is_as_good(image: Tile, tile: Tile, numbers: Collection[int] | None) -> bool:
    """Whether an image is sound, and has all its tile's properties."""
    lacking = {flaw.lacks for flaw in check_tile(image, numbers)}
    return not lacking or lacking <= {flaw.lacks for flaw in check_tile(tile, numbers)} - {SOUND}


def with_images(tile_set: TileSet) -> TileSet:
    """The set, and for each role that it lacks a tile's image, if that has all the tile's properties."""
    tiles, roles = {tile.name: tile for tile in tile_set.tiles}, {tile.role for tile in tile_set.tiles}
    for tile in tile_set.tiles:
        for image in images(tile, roles):
            if image.name not in tiles and _is_as_good(image, tile, tile_set.numbers):
                tiles[image.name] = image
                roles.add(image.role)
    return replace(tile_set, tiles=tuple(tiles.values()))


def originals(tile_set: TileSet) -> dict[str, list[str]]:
    """The names of the tiles that are no image of an earlier one, each with the names of its images.

    An image counts only if it has the same clues and `with_images` would take it, so the originals give
    every role back.
    """
    families: dict[str, list[str]] = {}
    left = list(tile_set.tiles)
    while left:
        tile = left.pop(0)
        made = [(image.role, image.states) for image in images(tile)] if left else []
        copies = [
            one for one in left if (one.role, one.states) in made and _is_as_good(one, tile, tile_set.numbers)
        ]
        families[tile.name] = [copy.name for copy in copies]
        left = [other for other in left if other not in copies]
    return families
