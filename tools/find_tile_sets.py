"""Search for built-in grids' tile sets, and write them to `tiles/sets`.

    python tools/find_tile_sets.py square knight [--numbers K] [--effort N] [--no-peek] [--journal DIR]

Only the pictures that are no turn or mirror image of another are kept.
"""

import argparse
import logging
import shutil
from pathlib import Path

from minesmith.grids.tilings import grid_named
from minesmith.tiles.files import write_tiles
from minesmith.tiles.images import originals
from minesmith.tiles.search.find import find_tiles
from minesmith.tiles.tile import TileSet

SETS = Path(__file__).resolve().parents[1] / "tiles" / "sets"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("grids", nargs="+", type=grid_named)
    parser.add_argument("--numbers", type=int, metavar="K", help="the highest number that a cell may show")
    parser.add_argument("--effort", type=int, default=1, help="on optional tiles, and on simplifying")
    parser.add_argument("--no-peek", dest="peek", action="store_false", help="spend no time on a peek")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--journal", type=Path, metavar="DIR", help="keep results here, for a later run")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    for grid in args.grids:
        name = grid.name if args.numbers is None else f"{grid.name}-0-{args.numbers}"
        settings = {"numbers": args.numbers, "seed": args.seed, "effort": args.effort, "jobs": args.jobs}
        found = find_tiles(
            grid, args.journal and args.journal / name, **settings, peek=args.peek, seconds=24 * 3600
        )
        kept = TileSet(found.frame, tuple(found[one] for one in originals(found)))
        shutil.rmtree(SETS / name, ignore_errors=True)
        write_tiles(SETS / name, kept)
        print(
            kept, *(f"{tile.name}:{len(tile.covered)}+{len(tile.flags)}" for tile in kept.tiles), flush=True
        )


if __name__ == "__main__":
    main()
