"""The tile sets that ship with the kit, in `sets/GRID`, `sets/GRID-RULE`, and those names with `-NUMBERS`."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import is_built_in
from minesmith.grids.rule import PLAIN, Rule, plain_rule
from minesmith.grids.rules.number_sets import numbers_text, parse_numbers
from minesmith.grids.rules.tables import TABLES_FILE
from minesmith.tiles.files import INDEX, tile_files, tiles_in
from minesmith.tiles.images import originals, with_images
from minesmith.tiles.lemma import SOUND, TileReport, check_tiles
from minesmith.tiles.tile import TileSet

SETS = Path(__file__).parent / "sets"


class ShippedSet(NamedTuple):
    """What a set's index says of it."""

    folder: Path
    grid: Grid
    # The name of its rule, the numbers that it keeps to, and its properties and theorems.
    rules: str
    numbers: frozenset[int] | None
    claims: tuple[str, ...]

    @cache  # noqa: B019
    def load(self) -> TileSet:
        """Its tiles, with their images."""
        return with_images(tiles_in(self.folder, Path.read_text, self.grid))


@cache
def shipped_sets(grid: Grid) -> list[ShippedSet]:
    """A grid's sets. Those for any numbers come first, and then those that prove most."""
    folders = (*SETS.glob(grid.name), *sorted(SETS.glob(f"{grid.name}-*"))) if is_built_in(grid) else ()
    found = []
    for folder in folders:
        index = dict(re.findall(r"(?m)^(\w+): (.*)", (folder / INDEX).read_text()))
        numbers = parse_numbers(index["numbers"]) if "numbers" in index else None
        claims = tuple(index.get("claims", "").split())
        found.append(ShippedSet(folder, grid, index.get("rules", PLAIN), numbers, claims))
    return sorted(found, key=lambda one: (one.numbers is not None, -len(one.claims)))


@cache
def shipped_tiles(rule: Rule | Grid, numbers: frozenset[int] | None = None) -> TileSet | None:
    """A built-in rule's set on a built-in grid, if it has one in which no cell shows other `numbers`."""
    rule = rule if isinstance(rule, Rule) else plain_rule(rule)
    for shipped in () if rule.sources else shipped_sets(rule.grid):
        if shipped.rules != rule.name:
            continue
        if numbers is None or (shipped.numbers is not None and shipped.numbers <= numbers):
            return replace(shipped.load(), numbers=numbers)
        if shipped.numbers is None:
            report = check_tiles(replace(shipped.load(), numbers=numbers))
            if all(flaw.lacks != SOUND for flaw in report.flaws):
                return report.tile_set
    return None


def shipped_files(report: TileReport) -> tuple[str, dict[str, str]]:
    """The name and the files with which a checked set is shipped. Images of other tiles are left out."""
    tile_set = report.tile_set
    numbers = None if tile_set.numbers is None else numbers_text(tile_set.numbers).replace(",", "_")
    words = tile_set.grid.name, None if tile_set.rule.is_plain else tile_set.rule.name, numbers
    kept = replace(tile_set, tiles=tuple(tile_set[name] for name in originals(tile_set)))
    files = tile_files(kept, report.claims)
    # The tables of a built-in rule follow from its name.
    files.pop(TABLES_FILE, None)
    return "-".join(filter(None, words)), files
