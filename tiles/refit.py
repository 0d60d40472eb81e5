"""Moving a set's tiles into a larger frame."""

from dataclasses import replace
from functools import partial

from minesmith.gadgets.motions import plus
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.tile import TileSet, tile_of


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
    reach, slide = max(larger.bounds.width, larger.bounds.height), partial(plus, offset)
    moved = (
        tile_of(larger, t.sides, t.solved(reach).with_cells_mapped(slide), t.name) for t in tile_set.tiles
    )
    return replace(tile_set, frame=larger, tiles=tuple(moved))
