"""The turned and mirrored images of tiles, so that a set needs to hold only a few pictures."""

from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import chain, product
from math import gcd

from minesmith.gadgets.from_rows import carried_on, negated
from minesmith.gadgets.motions import Motion, motion
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid import Cell
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.lemma import SOUND, check_tile
from minesmith.tiles.tile import Tile, TileSet, in_order, kind_of, role_of, tile_of


@lru_cache(maxsize=16)
def _symmetries(frame: TileFrame) -> list[tuple[Motion, list[tuple[int, int]]]]:
    """The symmetries of the grid that take each side's wire to a side's, each with its `_moved_sides`.

    They need not keep the background, on which an image is laid afresh.
    """
    grid, found = frame.grid, []
    wires = [replace(frame.leaving(side), opened=frozenset()) for side in range(4)]
    straights = [
        [c for c in wire if wire[c] is not None or c not in frame.blank_flags] for wire in frame.wires
    ]
    pivot = straights[0][len(straights[0]) // 2]
    targets = dict.fromkeys(chain(*straights))
    for mirror, turns, target in product(grid.mirrors, range(grid.turns), targets):
        if (image := motion(grid, pivot, target, turns, mirror)) and (sides := _moved_sides(wires, image)):
            found.append((image, sides))
    return found


def _moved_sides(wires: Sequence[Wire], image: Motion) -> list[tuple[int, int]] | None:
    """If a map takes each side's wire onto a side's: that side for each, and 1 if it is then negated."""
    directions = [_direction(wire) for wire in wires]
    sides = []
    for wire in (wire.mapped(image) for wire in wires):
        if _direction(wire) not in directions:
            return None
        other = wires[side := directions.index(_direction(wire))]
        # Their periods may differ in length.
        times = Fraction(gcd(*other.step), gcd(*wire.step))
        phase = wire.repeated(times.numerator).phase_to(other.repeated(times.denominator))
        if phase is None:
            return None
        sides.append((side, phase))
    return sides


def _direction(wire: Wire) -> Cell:
    return wire.step[0] // gcd(*wire.step), wire.step[1] // gcd(*wire.step)


def images(tile: Tile, known: Container[object] = ()) -> Iterator[Tile]:
    """A tile's images that are of some kind, but for those whose roles are `known`.

    A symmetry may swap a wire's levels, and so change the relation. It may also move the tile's edge along a
    wire, or change the rule, so an image still has to be checked.
    """
    frame, peek = tile.frame, bool(tile.peeks)
    whole = None
    for image, along in _symmetries(frame):
        sides = [along[side][0] for side in tile.sides]
        rows = negated(tile.rows, [along[side][1] for side in tile.sides])
        if role_of(sides, rows, peek) not in known and kind_of(*in_order(sides, rows, peek), peek):
            whole = whole or carried_on(tile, frame.bounds.grown(max(frame.width, frame.height)))
            yield tile_of(frame, sides, whole.mapped(image))


def _is_as_good(image: Tile, tile: Tile, numbers: Collection[int] | None) -> bool:
    """Whether an image is sound, and has all its tile's properties."""
    lacking = {flaw.lacks for flaw in check_tile(image, numbers)}
    return not lacking or lacking <= {flaw.lacks for flaw in check_tile(tile, numbers)} - {SOUND}


def with_images(tile_set: TileSet) -> TileSet:
    """The set, and for each role that it lacks a tile's image, if that has all the tile's properties."""
    tiles = {tile.name: tile for tile in tile_set.tiles}
    roles = {tile.role for tile in tile_set.tiles}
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
