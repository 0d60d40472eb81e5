"""The shipped tile sets, and boards built from those of the grids with no catalogue."""

import random
from fractions import Fraction

import pytest
from plain_sat import PlainBoard
from theorems import chance_of_one, pp_win, pspace_win, random_circuit, random_formula

from minesmith import play, reduce, rule_named, verify
from minesmith.grids.board_file import board_bytes
from minesmith.grids.grid_file import BUILT_IN_GRIDS, GRIDS, SQUARE
from minesmith.tiles.lemma import check_tiles, numbers_shown
from minesmith.tiles.search.topology import is_two_colourable
from minesmith.tiles.shipped import SETS, shipped_files, shipped_sets, shipped_tiles

NEWER = [name for name in BUILT_IN_GRIDS if name not in GRIDS]
LOCAL_RULES = [
    *("multiple", "liar", "wall", "negation", "partition", "pair", "modulo"),
    *("quad", "triplet", "dual", "beside", "flowers", "alike"),
]


@pytest.mark.parametrize("grid", BUILT_IN_GRIDS.values(), ids=BUILT_IN_GRIDS)
def test_each_built_in_grid_has_a_flawless_set_with_a_peek_if_one_can_exist(grid):
    report = check_tiles(shipped_tiles(grid))
    assert not report.flaws and report.theorems["inference"]
    assert report.theorems["pspace"] != is_two_colourable(report.tile_set.rule)
    assert len(list((SETS / grid.name / "tiles").iterdir())) <= 32


@pytest.mark.parametrize("rules", ["liar", "quad"])
def test_a_set_is_shipped_as_it_is_stored(rules):
    name, files = shipped_files(check_tiles(shipped_tiles(rule_named(rules))))
    stored = (path for path in (SETS / name).rglob("*") if path.is_file())
    assert files == {path.relative_to(SETS / name).as_posix(): path.read_text() for path in stored}


def test_the_square_grid_has_a_set_with_no_number_above_three():
    tile_set = shipped_tiles(SQUARE, frozenset(range(4)))
    assert numbers_shown(tile_set) == {0, 1, 2, 3} and not check_tiles(tile_set).flaws
    assert not tile_set.missing() and shipped_tiles(SQUARE, frozenset({0, 2})) is None
    assert shipped_tiles(SQUARE, frozenset(range(9))).frame == shipped_tiles(SQUARE).frame


@pytest.mark.parametrize("grid", NEWER)
def test_boards_have_the_layouts_of_their_circuits(grid):
    circuit = random_circuit(random.Random(1), 2)
    for kind, layouts in (("count", 4), ("np", 4 * chance_of_one(circuit))):
        made = reduce(kind, circuit, grid=grid, effort=0)
        found = PlainBoard(board_bytes(made.board).decode()).layouts()
        assert verify(made) and len(found) == layouts
        assert all(len(mines) == made.board.mines for mines in found)


@pytest.mark.parametrize("grid", ["cross", "octagon", "cairo"])
def test_games_are_won_as_often_as_the_theorems_say(grid):
    formula = random_formula(random.Random(grid), ["exists", Fraction(1, 2)])
    assert play(reduce("pp", formula.circuit, grid=grid, effort=0).board).win == pp_win(formula.circuit)
    assert play(reduce("pspace", formula, grid=grid, effort=0).board).win == pspace_win(formula)


@pytest.mark.parametrize("name", LOCAL_RULES)
def test_each_local_rule_of_the_games_has_a_set_that_proves_what_it_claims(name):
    rule = rule_named(name)
    shipped = next(one for one in shipped_sets(SQUARE) if one.rules == name)
    report = check_tiles(shipped_tiles(rule))
    assert report.tile_set.rule == rule and report.theorems["count"]
    assert list(shipped.claims) == report.claims


@pytest.mark.parametrize("name", ["parity", "any"])
def test_no_set_is_shipped_for_an_easy_rule(name):
    assert shipped_tiles(rule_named(name)) is None
