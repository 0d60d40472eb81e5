from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
from arrangements import assert_the_lemma_holds, layouts_of, random_arrangement
from random_rules import random_rule_text
from ruled_tiles import CHOICE, WHOLE_SETS, under
from tile_samples import files_of, frozen_tiles, write_tiles

from minesmith.checkers import tile_set as checker
from minesmith.gadgets.check.theorems import BOARD_PROPERTIES
from minesmith.grids.background import EMPTY, parse_background
from minesmith.grids.board import Board
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import FLAG
from minesmith.grids.rules.named import parse_rules, rule_named
from minesmith.placement.adapt.loading import checked_tiles
from minesmith.support.errors import InputError
from minesmith.tiles.files import read_tiles
from minesmith.tiles.fitting import fitted, padded
from minesmith.tiles.frame import TileFrame
from minesmith.tiles.images import originals, with_images
from minesmith.tiles.lemma import check_rim, check_tile, check_tiles
from minesmith.tiles.search.find import TileOptions
from minesmith.tiles.stamping import blank_cells, smallest_board, stamp_tiles
from minesmith.tiles.tile import blank_tile, make_tile

each_set = pytest.mark.parametrize("make", WHOLE_SETS.values(), ids=WHOLE_SETS)


def load_tiles(**given):
    return checked_tiles(**given, options=TileOptions()).tile_set


@each_set
def test_both_checkers_accept_a_set_and_it_is_read_as_it_was_written(make, tmp_path):
    tiles = make()
    report, files = check_tiles(tiles), files_of(tiles)
    assert not report.flaws and files["tileset.txt"].startswith("format: 2\n")
    assert checker.check(files.__getitem__)
    write_tiles(tmp_path, tiles)
    assert read_tiles(tmp_path) == tiles


@each_set
def test_its_boards_have_the_four_properties(make):
    tiles, rng = make(), Random(1)
    placings = [random_arrangement(tiles.tiles, rng, 3) for _ in range(4)]
    assert len({assert_the_lemma_holds(tiles.frame, placed, BOARD_PROPERTIES) for placed in placings}) > 1


@pytest.mark.parametrize("rules", ["liar", "quad"])
def test_boards_of_the_shipped_sets_have_the_four_properties(rules):
    tiles, rng = load_tiles(rules=rules), Random(2)
    placings = [random_arrangement(tiles.tiles, rng, 3) for _ in range(3)]
    assert sum(assert_the_lemma_holds(tiles.frame, placed, BOARD_PROPERTIES) for placed in placings) > 0


def test_a_wire_opens_the_flags_of_the_background_in_its_way():
    tiles = WHOLE_SETS["a flag that the wire opens"]()
    assert tiles.frame.periods[0].opened == {(0, 5)} and not tiles.frame.periods[1].opened
    larger = padded(replace(tiles, tiles=tiles.tiles[:3]), (1, 0, 0, 1))
    assert not check_tiles(larger).flaws and larger.frame.width == 24
    assert not check_tile(fitted(tiles, [tiles["inverter-we"].pictured])[1][0])


@pytest.mark.parametrize("rules", ["liar", "wall", "modulo", "triplet", 3, 9])
def test_whichever_tiles_pass_under_a_rule_make_boards_with_what_they_are_said_to_have(rules):
    rule = rule_named(rules) if isinstance(rules, str) else parse_rules(random_rule_text(rules))
    tiles, rng = under(rule), Random(0)
    lacks = {tile: {flaw.lacks for flaw in check_tile(tile)} for tile in tiles.tiles}
    sound = [tile for tile in tiles.tiles if "sound" not in lacks[tile]]
    assert len(sound) > 1 and not check_rim(rule, EMPTY)
    assert (len(sound) == len(tiles.tiles)) == (rules == "modulo")
    placings = [
        placed for _ in range(4) if (placed := random_arrangement([*sound, blank_tile(tiles.frame)], rng, 3))
    ]
    for placed in placings:
        kept = set(BOARD_PROPERTIES).difference(*(lacks.get(tile, ()) for tile in placed.values()))
        assert_the_lemma_holds(tiles.frame, placed, kept)


def test_a_clue_that_stands_in_two_pictures_is_the_same_in_both():
    tiles = under(parse_rules(CHOICE), collar=2)
    wire, shared = tiles["wire-we"], tiles.frame.shared_clues(tiles["wire-we"].sides)
    assert (0, 5) in shared and (4, 5) not in shared

    def with_other_clue(cell):
        numbers = {**wire.numbers, cell: wire.numbers[cell] + 1}
        return check_tile(replace(wire, numbers=numbers))

    assert not with_other_clue((4, 5)) and "the next tile too" in with_other_clue((0, 5))[0].detail


def test_a_tile_is_an_image_only_if_it_would_come_back_as_it_is():
    tiles = under(parse_rules(CHOICE))
    curves = replace(tiles, tiles=(tiles["curve-ne"], tiles["curve-ws"]))
    assert originals(curves) == {"curve-ne": ["curve-ws"]}
    other_clue = replace(tiles["curve-ws"], numbers={**tiles["curve-ws"].numbers, (3, 3): 1})
    assert list(originals(replace(tiles, tiles=(tiles["curve-ne"], other_clue)))) == ["curve-ne", "curve-ws"]
    # No unsound image is taken, so such a tile must be kept.
    broken = replace(curves, numbers=frozenset({0, 1}))
    assert len(originals(broken)) == len(with_images(broken).tiles) == 2


def test_a_constant_shows_in_its_collar_what_fits_both_levels():
    # A liar in this wire's gaps has one mine round it at one level, and three at the other.
    wire = {(x, y): 1 for x in range(0, 12, 3) for y in (5, 6, 7)} | {(x, 6): 0 for x in range(2, 12, 3)}
    frame = TileFrame(rule_named("liar"), 12, 12, 0, 3, (wire, {}))
    for level, inside in ((0, 0), (1, 2)):
        constant = make_tile(frame, [2], [{cell for cell in wire if wire[cell] == level}], wire)
        assert (constant.numbers[1, 6], constant.numbers[4, 6]) == (2, inside)


def test_a_pattern_is_used_only_if_the_picture_holds_all_that_it_reads():
    rule = parse_rules("format: 1\nname: far\nforbid: mine(0,0) and mine(3,0) and not mine(6,0)")
    frame = under(rule).frame
    cells = {cell for _, one in under(rule)["wire-we"].layouts.embedding.forbidden for cell in one.cells}
    assert cells and cells <= frame.picture and max(x for x, _ in frame.picture) == 17


@pytest.mark.parametrize(
    ("rules", "background", "numbers", "lacks"),
    [
        ("quad", ".", None, "sound"),
        ("quad", "*. ..", None, None),
        ("alike", "*. .*", None, None),
        ("dual", ".**", None, "sound"),
        ("beside", "*.*", None, "sound"),
        ("beside", "**. ...", None, None),
        ("plain", "*", {3, 4}, "self-evident"),
        ("plain", "*. .*", {3, 4}, "sound"),
        ("plain", "*. .*", {2, 3, 4}, None),
        ("parity", "*. .*", None, "self-evident"),
    ],
)
def test_the_rim_is_judged_as_larger_boards_bear_out(rules, background, numbers, lacks):
    rule, background = rule_named(rules), parse_background(background)
    assert [flaw.lacks for flaw in check_rim(rule, background, numbers)] == [lacks] * bool(lacks)
    least = smallest_board(rule, background)
    for columns, rows in product((1, 2), repeat=2):
        cells = blank_cells(rule, background, Rectangle(0, 0, columns * least.width, rows * least.height))
        board = Board(rule.grid, cells, None, rule)
        is_legal = bool(layouts_of(board, 1, True)) and set(np.unique(cells)) <= {
            FLAG,
            *(numbers or range(9)),
        }
        assert is_legal == (lacks != "sound")
        assert lacks or len(layouts_of(board, 2, False)) == 1


def test_a_board_is_cut_at_whole_periods_round_the_pictures_of_the_blanks_next_to_its_tiles():
    tiles = WHOLE_SETS["flags in the corners"]()
    board, origin = stamp_tiles(tiles.frame, {(0, 0): tiles["terminal-s"]})
    assert (board.width, board.height, origin, board.rule) == (60, 60, (24, 24), tiles.rule)


def test_the_numbers_go_with_a_set_and_hold_for_the_blank_too(tmp_path, cli):
    tiles = replace(frozen_tiles(), numbers=frozenset(range(8)))
    write_tiles(tmp_path, tiles)
    assert check_tiles(read_tiles(tmp_path)) and read_tiles(tmp_path).numbers == tiles.numbers
    ran = cli("prove", "--tiles", tmp_path, "--numbers", "1-8")
    assert ran.status == 1 and "tile blank" in ran.out and "not among 1-8" in ran.out


def test_a_set_for_one_rule_is_refused_under_another(tmp_path):
    tiles = under(parse_rules(CHOICE))
    write_tiles(tmp_path, tiles)
    assert load_tiles(tiles=tmp_path, rules=tmp_path / "choice.rules") == load_tiles(tiles=tiles) == tiles
    twin = parse_rules(CHOICE.replace("+ 1", "+ 3"))
    for given, rules in product((tiles, tmp_path), ("plain", "liar", twin)):
        with pytest.raises(InputError, match="tiles are for the rule choice"):
            load_tiles(tiles=given, rules=rules)
    with pytest.raises(InputError, match="for the rule plain.* not .*triplet"):
        load_tiles(tiles=frozen_tiles(), rules="triplet")


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("tileset.txt", "format: 2", "format: 1", "`rules` needs `format: 2`"),
        ("tileset.txt", "rules: choice", "rules: absent", "unknown rule 'absent'"),
        ("tileset.txt", "rules: choice", "rules: choice\nbackground: *....", "does not keep the background"),
        ("tileset.txt", "rules: choice", "rules: choice\nnumbers: many", "not a set of numbers"),
        ("rule.txt", "shows 0 1", "shows 0", "not the tables of the rule choice"),
        ("choice.rules", "+ 1", "+ 3", "not the tables of the rule choice"),
    ],
)
def test_faults_of_the_second_format_get_file_and_cause(name, old, new, cause, tmp_path):
    write_tiles(tmp_path, under(parse_rules(CHOICE)))
    (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=cause) as caught:
        read_tiles(tmp_path)
    assert caught.value.file.startswith(str(tmp_path))
