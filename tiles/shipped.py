"""The tile sets that ship with the kit: `sets/GRID`, and `sets/GRID-0-K` for numbers up to K."""

from functools import cache
from pathlib import Path

from minesmith.grids.tiling import Grid
from minesmith.grids.tilings import is_built_in
from minesmith.tiles.files import read_tiles
from minesmith.tiles.images import with_images
from minesmith.tiles.lemma import largest_number
from minesmith.tiles.tile import TileSet

SETS = Path(__file__).parent / "sets"


@cache
def shipped_tiles(grid: Grid, numbers: int | None = None) -> TileSet | None:
    """A built-in grid's set, with its images, if it has one in which no cell shows more than `numbers`."""
    if not is_built_in(grid):
        return None
    for folder in (*SETS.glob(grid.name), *sorted(SETS.glob(f"{grid.name}-0-*"), reverse=True)):
        tile_set = read_tiles(folder, grid)
        if numbers is None or max(map(largest_number, tile_set.tiles)) <= numbers:
            return with_images(tile_set)
    return None
