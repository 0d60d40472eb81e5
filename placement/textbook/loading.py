"""The tile set that `prove` checks and `reduce` builds from."""

from collections.abc import Callable
from dataclasses import replace

from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import grid_named
from minesmith.grids.rule import Rule
from minesmith.grids.rules.named import rule_named
from minesmith.grids.rules.number_sets import Numbers, numbers_text, parse_numbers
from minesmith.support.errors import InputError
from minesmith.support.reading import PathLike
from minesmith.tiles.files import read_tiles
from minesmith.tiles.shipped import shipped_tiles
from minesmith.tiles.tile import TileSet

# What gives a set for a rule and some numbers, if there is one.
TileSource = Callable[[Rule, frozenset[int] | None], TileSet | None]


def load_tiles(
    grid: Grid | str | None = None,
    rules: Rule | PathLike | None = None,
    *,
    tiles: TileSet | PathLike | None = None,
    gadgets: PathLike | None = None,
    numbers: Numbers | None = None,
    source: TileSource = shipped_tiles,
    seconds: float | None = None,
) -> TileSet:
    """The set `tiles`, or else the one from `source`, with the folder `gadgets` in it. It is not checked yet.

    Given tiles bring their own grid, rule and numbers. They are refused if `grid` or `rules` names another,
    and are held to `numbers` instead of their own. `seconds` limits the routing of the gadgets' wires.
    """
    wanted = None if numbers is None else parse_numbers(numbers)
    if tiles is None:
        tile_set = _from_source(source, rule_named(rules, grid), wanted)
    elif isinstance(tiles, TileSet):
        tile_set = _for_this_game(tiles, grid, rules)
    else:
        tile_set = read_tiles(tiles, grid, rules)
    if wanted is not None:
        tile_set = replace(tile_set, numbers=wanted)
    if gadgets is None:
        return tile_set
    from minesmith.placement.adapt.wrapping import SECONDS
    from minesmith.placement.textbook.wrapping import tiles_with_gadgets

    return tiles_with_gadgets(tile_set, gadgets, SECONDS if seconds is None else seconds)


def _from_source(source: TileSource, rule: Rule, numbers: frozenset[int] | None) -> TileSet:
    if (tile_set := source(rule, numbers)) is not None:
        return tile_set
    game = f"the {rule.grid.name} grid" + ("" if rule.is_plain else f" and the rule {rule.name}")
    game += "" if numbers is None else f" with the numbers {numbers_text(numbers)}"
    advice = "let `minesmith prove -o DIR` find one for the same options, and give --tiles DIR"
    raise InputError(f"the kit has no tile set for {game}: {advice}")


def _for_this_game(tile_set: TileSet, grid: Grid | str | None, rules: Rule | PathLike | None) -> TileSet:
    if grid is not None and not (wanted := grid_named(grid)).has_neighbours_of(tile_set.grid):
        raise InputError(f"the tiles are for the {tile_set.grid.name} grid, not {wanted.name}")
    if rules is not None:
        rule = rules if isinstance(rules, Rule) and grid is None else rule_named(rules, tile_set.grid)
        if not rule.is_same_game(tile_set.rule):
            own, other = (f"the rule {one.name} on the {one.grid.name} grid" for one in (tile_set.rule, rule))
            raise InputError(f"the tiles are for {own}, not {other}")
    return tile_set
