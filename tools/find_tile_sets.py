"""Search for the tile sets of built-in rules and grids, and write them to `tiles/sets`.

    python tools/find_tile_sets.py liar quad knight [--numbers SET] [--effort N] [--least-side N]

A name is a grid's, or a rule's on the square grid.
"""

import argparse
import logging
import shutil
from contextlib import suppress
from pathlib import Path

from minesmith.grids.grid_file import BUILT_IN_GRIDS
from minesmith.grids.rules.named import rule_named
from minesmith.grids.rules.number_sets import parse_numbers
from minesmith.support.writing import write_files
from minesmith.tiles.files import checked_files
from minesmith.tiles.lemma import check_tiles
from minesmith.tiles.search.axes import Axes, WirePair
from minesmith.tiles.search.find import ALL_TILES, Attempt, TileOptions, find_tiles
from minesmith.tiles.search.partial_sets import PartialSet, SetSearch
from minesmith.tiles.search.pieces import serves_as
from minesmith.tiles.shipped import shipped_files, shipped_tiles

SETS = Path(__file__).resolve().parents[1] / "tiles" / "sets"


def ship(tile_set):
    report = check_tiles(tile_set)
    checked_files(report)
    name, files = shipped_files(report)
    shutil.rmtree(SETS / name, ignore_errors=True)
    (SETS / name / "tiles").mkdir(parents=True)
    write_files({SETS / name / path: text for path, text in files.items()})
    print(
        name, tile_set.frame, report, *report.properties, *(tile.name for tile in tile_set.tiles), flush=True
    )


def extended(tile_set, options):
    """A universal set with what more is found for it: a peek, and tiles that make boards smaller."""
    frame, properties = tile_set.frame, frozenset(check_tiles(tile_set).properties)
    axes = Axes(frame.rule, tile_set.numbers, properties, frame.background)
    found = {name: tile for name in ALL_TILES for tile in tile_set.tiles[::-1] if serves_as(name, tile)}
    attempt = Attempt(frame.rule, tile_set.numbers, options)
    attempt.best = PartialSet(axes, WirePair(frame.periods, frame.collar), frame, options.seed, found)
    with suppress(TimeoutError):
        attempt.improve(SetSearch(axes, attempt.runner))
    return attempt.best.tile_set()


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("names", nargs="+")
    add("--numbers", type=parse_numbers, metavar="SET", help="all that a cell may show")
    add("--effort", type=int, default=1, help="on a peek, on optional tiles, and on simplifying")
    add("--least-side", type=int, default=0, metavar="N", help="larger tiles have room for more gates")
    add("--no-peek", dest="theorem", action="store_const", const="np", help="spend no time on a peek")
    add(
        "--properties", type=lambda text: frozenset(text.split(",")), metavar="P,P", help="ask for just these"
    )
    add("--extend", action="store_true", help="keep the shipped set, and look for more tiles")
    add("--seed", type=int, default=0)
    add("--seconds", type=float, default=24 * 3600)
    add("--jobs", type=int, default=1)
    add("--journal", type=Path, metavar="DIR", help="keep results here, for a later run")
    options = vars(parser.parse_args())
    names, numbers, journal, extend = (options.pop(key) for key in ("names", "numbers", "journal", "extend"))
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    for name in names:
        rule = rule_named(grid=name) if name in BUILT_IN_GRIDS else rule_named(name)
        if extend:
            ship(extended(shipped_tiles(rule, numbers), TileOptions(**options)))
        else:
            ship(find_tiles(rule, numbers, TileOptions(**options), journal and journal / name))


if __name__ == "__main__":
    main()
