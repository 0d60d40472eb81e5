"""The tile set that `prove` checks and `reduce` builds from."""

from dataclasses import replace

from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import grid_named
from minesmith.grids.rule import Rule
from minesmith.grids.rules.named import rule_named
from minesmith.grids.rules.number_sets import Numbers, parse_numbers
from minesmith.support.errors import InputError
from minesmith.support.reading import PathLike
from minesmith.tiles.files import read_tiles
from minesmith.tiles.lemma import TileReport, check_tiles
from minesmith.tiles.search.find import TileOptions, find_tiles, tiles_for
from minesmith.tiles.search.topology import require_connected, why_no_peek
from minesmith.tiles.tile import TileSet


def checked_tiles(
    grid: Grid | str | None = None,
    rules: Rule | PathLike | None = None,
    *,
    tiles: TileSet | PathLike | None = None,
    gadgets: PathLike | None = None,
    numbers: Numbers | None = None,
    options: TileOptions,
    search: bool = False,
    folder: PathLike | None = None,
) -> TileReport:
    """The report on the set `tiles`, or else on a shipped or a new one, with the folder `gadgets` in it.

    Given tiles bring their own grid, rule and numbers. They are refused if `grid` or `rules` names another,
    and are held to `numbers` instead of their own. The time limit is that of routing the gadgets' wires too.
    `search` passes over the shipped sets, and `folder` holds the search's journal.
    """
    wanted = None if numbers is None else parse_numbers(numbers)
    if tiles is None:
        rule = rule_named(rules, grid)
        require_connected(rule, grid)
        tile_set = (find_tiles if search else tiles_for)(rule, wanted, options, folder)
    elif isinstance(tiles, TileSet):
        tile_set = _for_this_game(tiles, grid, rules)
    else:
        tile_set = read_tiles(tiles, grid, rules)
    if wanted is not None:
        tile_set = replace(tile_set, numbers=wanted)
    if gadgets is not None:
        from minesmith.placement.adapt.as_tiles import tiles_with_gadgets

        tile_set = tiles_with_gadgets(tile_set, gadgets, options.seconds)
    report = check_tiles(tile_set)
    if tiles is None and "pp" in report.reasons:
        return replace(report, no_peek=why_no_peek(tile_set.rule))
    return report


def _for_this_game(tile_set: TileSet, grid: Grid | str | None, rules: Rule | PathLike | None) -> TileSet:
    if grid is not None and not (wanted := grid_named(grid)).has_neighbours_of(tile_set.grid):
        raise InputError(f"the tiles are for the {tile_set.grid.name} grid, not {wanted.name}")
    if rules is not None:
        rule = rules if isinstance(rules, Rule) and grid is None else rule_named(rules, tile_set.grid)
        if not rule.is_same_game(tile_set.rule):
            own, other = (f"the rule {one.name} on the {one.grid.name} grid" for one in (tile_set.rule, rule))
            raise InputError(f"the tiles are for {own}, not {other}")
    return tile_set
