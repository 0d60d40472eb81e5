from dataclasses import replace
from itertools import permutations

import pytest

from minesmith.grids.grid_file import grid_named
from minesmith.solver.solve import solve
from minesmith.support.errors import InputError
from minesmith.tiles.blocks import MATRIX_BLOCKS, PEEK_BLOCKS, Blocks, diagrams_text
from minesmith.tiles.diagrams import Diagram, flattened, port_slot, stepped
from minesmith.tiles.shipped import shipped_tiles
from minesmith.tiles.stamping import stamp_tiles
from minesmith.tiles.tile import KINDS, TileSet

SQUARE_TILES = shipped_tiles(grid_named("square"))


def one_of_each_kind(tile_set):
    tiles = {tile.name if tile.kind in ("wire", "curve") else tile.kind: tile for tile in tile_set.tiles}
    return TileSet(tile_set.frame, tuple(tiles.values()))


def rows_by_side(block, letters):
    order = [block.sides.index("eswn".index(letter)) for letter in letters]
    return sorted(tuple(case.row[port] for port in order) for case in block.cases)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in ("wire", "curve", "crossover")])
def test_one_orientation_gives_all_with_one_case_a_row(kind):
    blocks = Blocks(one_of_each_kind(SQUARE_TILES))
    for letters in map("".join, permutations("eswn", len(KINDS[kind][0]))):
        block = blocks[f"{kind}-{letters}"]
        assert rows_by_side(block, letters) == sorted(KINDS[kind])
        assert kind != "peek" or block.sides[0] == "eswn".index(letters[0])


def test_an_and_can_do_the_work_of_the_junction():
    tile_set = one_of_each_kind(shipped_tiles(grid_named("hex")))
    kept = tuple(tile for tile in tile_set.tiles if tile.kind not in ("junction", "adder", "crossover"))
    blocks = Blocks(replace(tile_set, tiles=kept))
    assert rows_by_side(blocks["adder-wes"], "wes") == sorted(KINDS["adder"])
    assert rows_by_side(blocks["crossover-wens"], "wens") == sorted(KINDS["crossover"])


@pytest.mark.parametrize("grid", ["square", "hex", "knight"])
def test_a_crossover_between_terminals_has_its_cases_as_layouts(grid):
    blocks = Blocks(shipped_tiles(grid_named(grid)))
    crossover, ends = blocks["crossover-wens"], {(2, 1): "w", (1, 2): "n", (0, 1): "e", (1, 0): "s"}
    table = {(1, 1): crossover, **{slot: blocks[f"terminal-{side}"] for slot, side in ends.items()}}
    closed = Diagram("closed", table, (), (1, 1), blocks.wires)
    board = stamp_tiles(blocks.frame, closed.tiles).board
    assert solve(board).layouts == len(closed.cases) == 4
    assert {len(closed.flags) + len(case.mines) for case in closed.cases} == {board.mines}


def test_every_inner_side_of_a_diagram_matches():
    blocks = Blocks(one_of_each_kind(SQUARE_TILES))
    for name in (*MATRIX_BLOCKS, *PEEK_BLOCKS):
        block = blocks[name]
        tiles = flattened([((0, 0), block)])
        ports = {(slot, side) for slot, tile in tiles.items() for side in tile.sides}
        unmatched = {(slot, side) for slot, side in ports if (stepped(slot, side), side ^ 2) not in ports}
        assert unmatched == {(port_slot((0, 0), block, side), side) for side in block.sides}


def test_the_text_defines_each_name_once_and_before_its_use():
    tile_set = one_of_each_kind(SQUARE_TILES)
    known = {".", *(tile.name for tile in tile_set.tiles)}
    for paragraph in diagrams_text(tile_set).split("\n\n"):
        _, name, *used = paragraph.split()
        assert name not in known and known.issuperset(used)
        known.add(name)
    assert Blocks(tile_set)["crossover-wens"].name in known


def test_what_a_set_lacks_is_named():
    def without(kind):
        return TileSet(SQUARE_TILES.frame, tuple(tile for tile in SQUARE_TILES.tiles if tile.kind != kind))

    with pytest.raises(InputError, match="lacks splitter"):
        Blocks(without("splitter"))
    with pytest.raises(InputError, match="no peek"):
        Blocks(without("peek"))["peek-we"]
