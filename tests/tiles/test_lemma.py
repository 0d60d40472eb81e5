from dataclasses import replace
from itertools import product
from random import Random

import pytest
from arrangements import assert_the_lemma_holds, random_arrangement
from tile_samples import cut_at_the_seam, frozen_tiles, odd_tiles, with_tile

from minesmith.circuits.relation import Relation
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.check.theorems import BOARD_PROPERTIES
from minesmith.gadgets.files.gadget_file import gadget_text, parse_gadget
from minesmith.grids.grid_file import GRIDS, grid_named
from minesmith.grids.rule import BLANK
from minesmith.tiles.fitting import fitted, padded
from minesmith.tiles.images import originals
from minesmith.tiles.lemma import check_tile, check_tiles, numbers_shown
from minesmith.tiles.shipped import shipped_tiles
from minesmith.tiles.tile import TileSet, make_tile, wire_tile

LOST = {
    "sound": "np count inference solvable pp pspace",
    "parsimonious": "count inference solvable pp pspace",
    "silent": "inference solvable pp pspace",
    "balanced": "solvable pp pspace",
    "self-evident": "",
}


@pytest.mark.parametrize("fault", odd_tiles())
def test_a_flawed_tile_loses_just_the_theorems_that_need_what_it_lacks(fault):
    tile, lacks = odd_tiles()[fault]
    report = check_tiles(with_tile(tile))
    assert [(flaw.tile, flaw.lacks) for flaw in report.flaws] == [("odd", lacks)]
    assert [theorem for theorem, holds in report.theorems.items() if not holds] == LOST[lacks].split()
    assert all("tile odd, cell" in reason for reason in report.reasons.values())


def test_nothing_beyond_a_picture_is_assumed():
    [flaw] = check_tile(cut_at_the_seam()["wire-we"])
    assert flaw.lacks == "sound" and "no number ties the" in flaw.detail and flaw.layouts


def test_a_row_that_is_not_declared_is_found():
    junction = frozen_tiles()["junction-wes"]
    [flaw] = check_tile(replace(junction, relation=Relation(junction.port_names, junction.rows[1:])))
    assert flaw.lacks == "sound" and "they allow a=0 b=0 c=1" in flaw.detail


def test_a_tile_that_was_read_long_ago_gets_the_whole_time_for_its_check():
    tile = replace(frozen_tiles()["curve-ne"], name="old")
    tile.layouts.embedding.deadline = 0
    assert not check_tile(tile)


def test_every_open_cell_of_a_tile_needs_a_number():
    wire = frozen_tiles()["wire-we"]
    [flaw] = check_tile(replace(wire, numbers={**wire.numbers, (3, 3): BLANK}))
    assert (flaw.lacks, flaw.cell, flaw.detail) == ("sound", (4, 4), "this cell needs a number")


def test_two_ports_may_not_share_a_side():
    end = frozen_tiles()["terminal-s"]
    [flaw] = check_tile(make_tile(end.frame, end.sides * 2, map(end.layout, end.cases)))
    assert flaw.lacks == "sound" and "a side of its own" in flaw.detail


def test_a_case_must_have_each_wire_at_one_level():
    # The wire is said to have one more cell, which flags hide from every number.
    frame = frozen_tiles().frame
    walled = dict.fromkeys(product((0, 1, 2), (9, 10, 11))) | {(1, 10): 1}
    frame = replace(frame, height=24, collar=3, wires=({**frame.wires[0], **walled}, {}))
    [flaw] = check_tile(wire_tile(frame, 0))
    assert flaw.lacks == "sound" and "not at one level" in flaw.detail


def test_a_wire_may_not_run_through_a_corner_and_a_picture_may_not_reach_far():
    frame = frozen_tiles().frame
    edge = {(x, 0): level for (x, _), level in frame.wires[0].items()}
    assert "collar" in check_tile(wire_tile(replace(frame, wires=(edge, frame.wires[1])), 0))[0].detail
    narrow = replace(frame, width=3, collar=4, wires=({(0, 6): 1, (2, 6): 0}, {}))
    assert "too small" in check_tile(wire_tile(narrow, 0))[0].detail


def test_a_set_that_lacks_a_tile_proves_nothing():
    for kind in ("wire", "curve", "inverter", "splitter", "terminal", "constant", "junction"):
        kept = tuple(tile for tile in frozen_tiles().tiles if tile.kind != kind)
        report = check_tiles(TileSet(frozen_tiles().frame, kept))
        assert not report and f"lacks {kind}" in report.reasons["np"]


def test_a_limit_on_the_numbers_counts_what_covered_cells_would_show():
    terminal = frozen_tiles()["terminal-s"]
    assert (max(terminal.numbers.values()), max(numbers_shown(TileSet(terminal.frame, (terminal,))))) == (
        3,
        5,
    )
    assert [len(check_tile(terminal, range(most + 1))) for most in (4, 5)] == [1, 0]


def test_images_complete_a_set_and_are_told_from_its_pictures():
    families = originals(frozen_tiles())
    assert "curve-ws" in families["curve-ne"] and len(families) == 10 < len(frozen_tiles().tiles)


@pytest.mark.parametrize("grid", ["hex", "tri", "knight"])
def test_a_padded_set_proves_the_same(grid):
    tiles = shipped_tiles(grid_named(grid))
    few = TileSet(tiles.frame, tiles.tiles[:4])
    larger = padded(few, (1, 0, 2, 1))
    assert len(larger.frame.cells) > len(few.frame.cells) and not check_tiles(larger).flaws
    assert [tile.role for tile in larger.tiles] == [tile.role for tile in few.tiles]


def test_a_gadget_is_fitted_to_the_middle_of_its_wire_in_a_sheared_frame():
    tiles = shipped_tiles(grid_named("hex"))
    tall = padded(TileSet(tiles.frame, ()), (2, 0, 2, 20))
    larger, [inverter] = fitted(tall, [tiles["inverter-we"].pictured])
    assert larger.frame == tall.frame and not check_tile(inverter)


@pytest.mark.parametrize("grid", ["square", "hex", "tri", "knight", "cairo"])
def test_a_tile_is_a_gadget_that_can_be_saved_and_checked(grid):
    tile = next(tile for tile in shipped_tiles(grid_named(grid)).tiles if tile.kind == "junction")
    gadget = parse_gadget(gadget_text(tile.pictured))
    report = check_gadget(gadget, unfolding=False)
    assert report and report.relation.rows == tile.rows and report.good_for["pspace"]
    first, *others = gadget.ports
    for wrong in (first._replace(wire=first.wire.negated()), first._replace(side=first.side ^ 2)):
        assert not check_gadget(replace(gadget, ports=(wrong, *others)), unfolding=False)


@pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
def test_random_arrangements_have_the_four_properties(grid):
    tiles, rng = shipped_tiles(grid), Random(grid.name)
    placings = [random_arrangement(tiles.tiles, rng) for _ in range(5)]
    assert len({assert_the_lemma_holds(tiles.frame, placed, BOARD_PROPERTIES) for placed in placings}) > 1
