"""The turned and mirrored images of tiles, so that a set needs to hold only a few pictures."""

from collections.abc import Callable, Container, Iterator
from dataclasses import replace
from functools import cache
from itertools import product

from minesmith.gadgets.motions import motion, plus
from minesmith.grids.grid import Cell
from minesmith.tiles.flaw import SOUND
from minesmith.tiles.frame import STEPS, TileFrame
from minesmith.tiles.lemma import check_tile
from minesmith.tiles.tile import Tile, TileSet, levels_in, role_of, tile_of

# A map of the cells, and the side to which it takes each side.
_Symmetry = tuple[Callable[[Cell], Cell], list[int]]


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


def _moved_sides(frame: TileFrame, image: Callable[[Cell], Cell]) -> list[int] | None:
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
    whole = tile.solved(max(frame.width, frame.height))
    for image, sides in _symmetries(frame):
        turned, moved = [sides[side] for side in tile.sides], whole.with_cells_mapped(image)
        role = role_of(turned, levels_in(frame, turned, moved), bool(tile.peeks))
        if role not in known and (result := tile_of(frame, turned, moved)).kind is not None:
            yield result


def with_images(tile_set: TileSet) -> TileSet:
    """The set, and for each role that it lacks a tile's image, if that has all the tile's properties."""
    tiles = {tile.role: tile for tile in tile_set.tiles}
    added: list[Tile] = []

    def lacks(tile: Tile) -> set[str]:
        return {flaw.lacks for flaw in check_tile(tile, tile_set.numbers)}

    for tile in tile_set.tiles:
        for image in images(tile, tiles):
            if any(other.name == image.name for other in (*tile_set.tiles, *added)):
                continue
            if not (lacking := lacks(image)) or lacking <= lacks(tile) - {SOUND}:
                tiles[image.role] = image
                added.append(image)
    return replace(tile_set, tiles=(*tile_set.tiles, *added))


def originals(tile_set: TileSet) -> dict[str, list[str]]:
    """The names of the tiles that are no image of an earlier one, each with the names of its images."""
    families: dict[str, list[str]] = {}
    source: dict[object, str] = {}
    for tile in tile_set.tiles:
        if (key := (tile.flags, tile.covered, tile.role)) in source:
            families[source[key]].append(tile.name)
        else:
            families[tile.name] = []
            source = {(one.flags, one.covered, one.role): tile.name for one in images(tile)} | source
    return families
