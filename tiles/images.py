"""The turned and mirrored images of tiles, so that a set needs to hold only a few pictures."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import product

from minesmith.gadgets.motions import motion
from minesmith.grids.tiling import Cell
from minesmith.tiles.frame import STEPS, TileFrame
from minesmith.tiles.lemma import check_tile
from minesmith.tiles.tile import Tile, TileSet, make_tile

# A map of the cells, and the side to which it takes each side.
_Symmetry = tuple[Callable[[Cell], Cell], list[int]]


@cache
def _symmetries(frame: TileFrame) -> list[_Symmetry]:
    """The symmetries of the grid that take the two wires' lines to each other or to themselves."""
    grid, found = frame.grid, []
    starts = [cell for wire in frame.wires for cell in wire]
    pivot = list(frame.wires[0])[len(frame.wires[0]) // 2]
    for mirror, turns, target in product(grid.mirrors, range(grid.turns), dict.fromkeys(starts)):
        if (image := motion(grid, pivot, target, turns, mirror)) and (sides := _moved_sides(frame, image)):
            found.append((image, sides))
    return found


def _moved_sides(frame: TileFrame, image: Callable[[Cell], Cell]) -> list[int] | None:
    """Where a map takes the wire of each side, if it takes each onto a wire's line."""
    sides = []
    for side in range(4):
        cells = list(frame.beyond(side, 2).items())[len(frame.wires[side % 2]) :]
        (column, row), _ = frame.locate(image(cells[0][0]))
        step = (column > 0) - (column < 0), (row > 0) - (row < 0)
        if step not in STEPS:
            return None
        sides.append(STEPS.index(step))
        line = frame.beyond(sides[-1], 4)
        if any(
            image(cell) not in line or (line[image(cell)] is None) != (level is None) for cell, level in cells
        ):
            return None
    return sides


def images(tile: Tile) -> Iterator[Tile]:
    """A tile's images that are of some kind. A symmetry may swap a wire's levels, and so change the relation.

    It may also move the tile's edge along a wire, so an image still has to be checked.
    """
    frame, (covered, layouts) = tile.frame, tile.continued(1)
    for image, sides in _symmetries(frame):
        moved = [set(map(image, layout)) for layout in layouts]
        turned, peeks = [sides[side] for side in tile.sides], [*map(image, tile.peeks)]
        result = make_tile(frame, turned, moved, set(map(image, covered)), peeks)
        if result.kind is not None:
            yield result


def with_images(tile_set: TileSet) -> TileSet:
    """The set, and a flawless image for each role that it lacks and one of its tiles can take."""
    tiles = {tile.role: tile for tile in tile_set.tiles}
    added: list[Tile] = []
    for tile in tile_set.tiles:
        for image in images(tile):
            taken = any(other.name == image.name for other in (*tile_set.tiles, *added))
            if image.role not in tiles and not taken and not check_tile(image):
                tiles[image.role] = image
                added.append(image)
    return TileSet(tile_set.frame, (*tile_set.tiles, *added))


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
