"""The gadget that a user's word names: a file, one of the catalogue, a tile or a diagram of tiles."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.files.gadget_file import read_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import BUILT_IN_GRIDS
from minesmith.grids.rule import Rule
from minesmith.grids.rules.named import rule_named
from minesmith.support.errors import InputError
from minesmith.support.reading import PathLike, suffix_of
from minesmith.tiles.blocks import MATRIX_BLOCKS, Blocks
from minesmith.tiles.files import read_tiles
from minesmith.tiles.shipped import shipped_tiles
from minesmith.tiles.tile import KINDS, LETTERS, TileSet


def gadget_named(
    word: str, *, grid: Grid | str | None = None, rules: Rule | PathLike | None = None, **reading: str | None
) -> Gadget:
    """The gadget in a file, or else the kit's `and` or `hex:and`. The options are `read_gadget`'s."""
    if suffix_of(word) == ".tile":
        return _read_tile(Path(word), grid, rules)
    match = re.fullmatch(rf"(?:({'|'.join(BUILT_IN_GRIDS)}):)?(\w[\w-]*)", word.lower())
    if not match or (os.path.exists(word) and not os.path.isdir(word)):
        return read_gadget(word, grid=grid, rules=rules, **reading)
    rule = rule_named(rules, match[1] or grid)
    if (gadget := shipped_gadget(rule, match[2])) is None:
        game = rule.grid.name if rule.is_plain else rule.name
        names = ", ".join(shipped_gadgets(rule))
        advice = f"choose from {names}" if names else "the kit has none"
        raise InputError(f"no such file, and no such {game} gadget: {advice}", word)
    return gadget


def shipped_gadgets(rule: Rule, variants: bool = False) -> Mapping[str, Gadget]:
    """The kit's gadgets for a grid and rule: its catalogue, or else its tiles."""
    if rule.is_plain and (gadgets := catalogue(rule.grid, variants=variants)):
        return gadgets
    return {tile.name: tile.pictured for tile in tile_set.tiles} if (tile_set := shipped_tiles(rule)) else {}


def shipped_gadget(rule: Rule, name: str) -> Gadget | None:
    """The gadget of this name in the catalogue, or else in the tile set."""
    if rule.is_plain and name in (gadgets := catalogue(rule.grid, variants=True)):
        return gadgets[name]
    if name.partition("-")[0] in KINDS and (tile_set := shipped_tiles(rule)):
        return block_named(tile_set, name)
    return None


def block_named(tile_set: TileSet, name: str) -> Gadget | None:
    """A tile or diagram by its name, such as `and-wes`, or the first of a kind, such as `and`."""
    for tile in tile_set.tiles:
        if name in (tile.name, tile.kind):
            return tile.pictured
    name = next((block for block in MATRIX_BLOCKS if block.startswith(f"{name}-")), name)
    kind, _, letters = name.partition("-")
    is_block = kind in KINDS and len(set(letters) & set(LETTERS)) == len(letters) == len(KINDS[kind][0])
    return Blocks(tile_set)[name].pictured if is_block else None


def _read_tile(path: Path, grid: Grid | str | None = None, rules: Rule | PathLike | None = None) -> Gadget:
    """The picture in a file `DIR/tiles/NAME.tile`, which has a meaning only within its set."""
    for tile in read_tiles(path.absolute().parent.parent, grid, rules).tiles:
        if tile.name == path.stem:
            return tile.pictured
    raise InputError("its tile set does not list this tile", str(path))
