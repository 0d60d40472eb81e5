"""The tile sets that ship with the kit: `sets/GRID`, and `sets/GRID-0-K` for numbers up to K."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from minesmith.grids.rule import Rule, plain_rule
from minesmith.grids.tiling import Grid
from minesmith.grids.tilings import is_built_in
from minesmith.tiles.files import read_tiles
from minesmith.tiles.images import with_images
from minesmith.tiles.lemma import check_tile
from minesmith.tiles.tile import TileSet

SETS = Path(__file__).parent / "sets"


@cache
def shipped_tiles(rule: Rule | Grid, numbers: frozenset[int] | None = None) -> TileSet | None:
    """A built-in grid's set, with its images, if it has one in which no cell shows other `numbers`."""
    rule = rule if isinstance(rule, Rule) else plain_rule(rule)
    if not is_built_in(grid := rule.grid) or not rule.is_plain:
        return None
    for folder in (*SETS.glob(grid.name), *sorted(SETS.glob(f"{grid.name}-0-*"), reverse=True)):
        tile_set = read_tiles(folder, grid)
        if numbers is None or not any(check_tile(tile, numbers) for tile in tile_set.tiles):
            return with_images(replace(tile_set, numbers=numbers))
    return None
