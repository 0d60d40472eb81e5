"""The frozen square tiles under other rules and backgrounds."""

from dataclasses import replace
from functools import cache

from tile_samples import frozen_tiles

from minesmith.gadgets.motions import within
from minesmith.grids.background import EMPTY, Background
from minesmith.grids.rules.named import parse_rules, rule_named
from minesmith.tiles.tile import TileSet, make_tile

CHOICE = "format: 1\nname: choice\nclue: {2 * count, 2 * count + 1}"
HALVES = "format: 1\nname: halves\nclue: (count // 2, count % 2)"
NO_CROWD = "format: 1\nname: no-crowd\nforbid: mine(0,0) and count > 7"


def with_flags(*cells):
    return Background(tuple("".join(".*"[(x, y) in cells] for x in range(12)) for y in range(12)))


@cache
def under(rule, background=EMPTY, collar=1):
    """The frozen square tiles' mines under another rule, with the background wherever they leave it room."""
    plain = frozen_tiles()
    frame = replace(plain.frame, rule=rule, background=background, collar=collar)

    def with_background(cells):
        return frame.blank_flags - within(plain.rule, cells, 2)

    wires = tuple({**dict.fromkeys(with_background(wire)), **wire} for wire in frame.wires)
    frame = replace(frame, wires=wires)
    tiles = []
    for tile in plain.tiles:
        extra = with_background([*tile.flags, *tile.covered, *tile.surroundings])
        layouts = [extra.union(tile.flags, case.mines) for case in tile.cases]
        tiles.append(make_tile(frame, tile.sides, layouts, tile.covered, tile.peeks, tile.name))
    return TileSet(frame, tuple(tiles))


WHOLE_SETS = {
    "a choice of clues": lambda: under(parse_rules(CHOICE)),
    "tuples": lambda: under(parse_rules(HALVES)),
    "a forbidden pattern": lambda: under(parse_rules(NO_CROWD)),
    "flags in the corners": lambda: under(parse_rules(CHOICE), with_flags((0, 0), (11, 0))),
    "a flag that the wire opens": lambda: under(rule_named(), with_flags((0, 0), (0, 5))),
}
