import random
from dataclasses import replace
from fractions import Fraction

import pytest
from theorems import chance_of_one, pp_win, random_circuit
from tile_samples import write_tiles

from minesmith import Assembly, Board, load, play, reduce, solve
from minesmith.gadgets.files.gadget_file import gadget_text
from minesmith.grids.grid_file import grid_named
from minesmith.placement.adapt.as_tiles import tiles_with_gadgets
from minesmith.support.errors import InputError, LimitError, MinesmithError
from minesmith.tiles.fitting import padded
from minesmith.tiles.lemma import UnsoundTile, check_tiles
from minesmith.tiles.shipped import shipped_tiles
from minesmith.tiles.tile import TileSet, make_tile
from minesmith.verifier.verify import verify

SQUARE_TILES = shipped_tiles(grid_named("square"))


@pytest.mark.parametrize("grid", ["square", "hex", "tri", "knight", "cairo"])
def test_layouts_are_the_models(grid):
    for seed in range(3):
        circuit = random_circuit(random.Random(f"{grid}{seed}"), 3)
        made = reduce("np", circuit, grid=grid, textbook=True)
        assert verify(made, against=circuit).ok
        assert solve(made.board).layouts == 8 * chance_of_one(circuit)


@pytest.mark.parametrize(
    "kind, source, options",
    [
        ("count", "(a ^ b) & (b | c) & (a ^ ~c)", {}),
        ("count", "a | b", {"fix": {"a": 1}}),
        ("count", "1", {}),
        ("np", "a & ~a", {}),
        ("pp", "~a", {}),
        ("pspace", "random 1/3 x; exists y; random z: (x ^ y) & z", {}),
        ("inference", "(a | b) & ~a", {}),
        ("solvable", "a & b", {}),
    ],
)
def test_every_construction_verifies(kind, source, options):
    made = reduce(kind, source, textbook=True, **options)
    assert verify(made, max_layouts=64).ok and made.manifest.waived == ()


def test_best_play_on_tiles_is_the_theorems():
    circuit = random_circuit(random.Random(5), 3)
    assert play(reduce("pp", circuit, grid="hex", textbook=True).board).win == pp_win(circuit)


def test_a_grid_without_a_catalogue_needs_no_flag():
    made = reduce("count", "a & b", grid="orthogonal")
    assert solve(made.board).probabilities[made.manifest.outputs["f"]] == Fraction(1, 4)
    with pytest.raises(MinesmithError, match="no pp board: it needs a peek"):
        reduce("pp", "a & b", grid="orthogonal")


@pytest.mark.parametrize(
    "options, error, cause",
    [
        ({"one_click": True}, InputError, "one-click"),
        ({"max_cells": 500}, LimitError, "over the limit of 500"),
        ({"tiles": SQUARE_TILES, "grid": "hex"}, InputError, "for the square grid"),
        ({"tiles": TileSet(SQUARE_TILES.frame, SQUARE_TILES.tiles[:3])}, MinesmithError, "not universal"),
    ],
)
def test_refusals(options, error, cause):
    with pytest.raises(error, match=cause):
        reduce("np", "a & b", textbook=True, **options)


def with_odd_terminal(extra):
    """The square set, with a terminal that has further mines in a corner: `extra(row)` lists the choices."""
    tile_set = padded(SQUARE_TILES, 1)
    terminal = tile_set["terminal-s"]
    layouts = [terminal.layout(case) | mines for case in terminal.cases for mines in extra(case.row)]
    others = (tile for tile in tile_set.tiles if tile.kind != "terminal")
    odd = make_tile(tile_set.frame, terminal.sides, layouts, terminal.covered)
    return TileSet(tile_set.frame, (odd, *others))


# Two covered cells that every number sees both of, or neither: a coin toss.
TOSS_FLAGS = {(3, 3), (3, 4), (3, 5), (6, 3), (6, 4), (6, 5)}
TOSSING = with_odd_terminal(lambda _: [TOSS_FLAGS | {(4, 4)}, TOSS_FLAGS | {(5, 4)}])


def test_a_board_claims_only_what_its_tiles_keep(cli):
    write_tiles("tiles", TOSSING)
    made = cli("reduce", "np", "a & b", "--tiles", "tiles", "--textbook", "-o", "b.mine", "--json")
    # One model, and a toss in each of three terminals: the inputs' and the AND diagram's.
    assert made.json["waived"] == ["parsimonious"] and solve(load("b.mine").board).layouts == 8
    statement = cli("verify", "b.mine", "--json").json["statement"]
    assert "not claimed to be parsimonious" in statement and "one to one" not in statement
    refused = cli("reduce", "count", "a & b", "--tiles", "tiles", "-o", "c.mine")
    assert refused.status == 1 and "a=0 has 2" in refused.err


def test_the_verifier_holds_a_board_to_its_claims():
    made = reduce("np", "a & b", tiles=TOSSING)
    board, manifest = made.board, made.manifest

    def refusal(board=board, **changes):
        report = verify(replace(made, board=board, manifest=replace(manifest, **changes)))
        return None if report.ok else report.statement

    assert refusal() is None
    assert "distinct rows" in refusal(waived=())
    assert "waives parsimonious" in refusal(kind="count")
    assert "gives a total" in refusal(waived=(*manifest.waived, "balanced"))
    assert refusal(Board(board.grid, board.cells, None), waived=(*manifest.waived, "balanced")) is None
    assert "gives no total" in refusal(Board(board.grid, board.cells, None))


@pytest.mark.parametrize("kind, promise", [("pp", "silent"), ("pp", "balanced"), ("solvable", "silent")])
def test_a_game_cannot_waive_what_its_theorem_needs(kind, promise):
    made = reduce(kind, "a", textbook=True)
    assert (
        f"waives {promise}"
        in verify(replace(made, manifest=replace(made.manifest, waived=(promise,)))).statement
    )


def test_a_gadget_with_another_grids_wire_becomes_a_tile(tmp_path):
    own = shipped_tiles(grid_named("cairo"))
    (tmp_path / "mine.gadget").write_text(gadget_text(own["inverter-we"].pictured))
    assert check_tiles(tiles_with_gadgets(own, tmp_path)).theorems == check_tiles(own).theorems


def test_a_gadget_on_the_sets_wires_becomes_a_tile_as_it_is(tmp_path):
    (tmp_path / "end.gadget").write_text(gadget_text(TOSSING["terminal-s"].pictured))
    tile_set = tiles_with_gadgets(SQUARE_TILES, tmp_path)
    assert {len(tile.cases) for tile in tile_set.tiles if tile.kind == "terminal"} == {4}
    assert [name for name, holds in check_tiles(tile_set).theorems.items() if holds] == ["np"]


def test_an_unsound_gadget_is_refused(tmp_path):
    text = gadget_text(SQUARE_TILES["inverter-we"].pictured)
    lines = ["relation: a = b" if line.startswith("relation") else line for line in text.split("\n")]
    (tmp_path / "not.gadget").write_text("\n".join(lines))
    with pytest.raises(UnsoundTile, match="relation"):
        tiles_with_gadgets(SQUARE_TILES, tmp_path)


def test_a_gadget_off_the_lattice_is_led_to_a_tile(tmp_path):
    (tmp_path / "not.txt").write_text(
        ". . . 1 1 1 . . .\n1 1 1 2 * 2 1 1 1\n1 X x 3 X 3 x X 1\n1 1 1 2 * 2 1 1 1\n. . . 1 1 1 . . .\n"
    )
    made = reduce("count", "~(a & b)", textbook=True, gadgets=tmp_path)
    assert verify(made).ok and made.manifest.waived == ()
    assert solve(made.board).probabilities[made.manifest.outputs["f"]] == Fraction(3, 4)


@pytest.mark.parametrize("grid", ["hex", "tri"])
def test_the_catalogues_wire_makes_sound_tiles(grid, tmp_path):
    assembly = Assembly(grid)
    turned = assembly.gadget("mine", assembly.place("junction", (0, 0), turns=1))
    (tmp_path / "mine.gadget").write_text(gadget_text(turned))
    report = check_tiles(tiles_with_gadgets(shipped_tiles(grid_named(grid)), tmp_path))
    assert not report.flaws and report.theorems["pspace"]


def test_an_adder_that_no_ballast_can_balance_gives_boards_without_a_counter(shared):
    adder = shared / "data" / "minesweeper" / "minethegap" / "xor-lr.txt"
    made = reduce("count", "a ^ b", textbook=True, gadgets=adder)
    assert verify(made).ok and made.board.mines is None and solve(made.board).layouts == 4


def test_kayes_gadgets_prove_np_and_no_more(shared, tmp_path):
    patterns = shared / "data" / "minesweeper"
    for name in ("minethegap-and-lr", "minethegap/not-lr"):
        (tmp_path / f"{name.rpartition('/')[2]}.txt").write_bytes((patterns / f"{name}.txt").read_bytes())
    tile_set = tiles_with_gadgets(SQUARE_TILES, tmp_path)
    assert [name for name, holds in check_tiles(tile_set).theorems.items() if holds] == ["np"]
    for formula, has_model in (("(a | b) & ~a", True), ("(a | b) & ~a & ~b", False)):
        made = reduce("np", formula, tiles=tile_set)
        assert verify(made).ok and (solve(made.board).layouts > 0) == has_model


@pytest.mark.parametrize("grid", ["hex", "knight"])
@pytest.mark.parametrize("kind, source", [("np", "a & ~a"), ("count", "1")])
def test_constants_and_contradictions(grid, kind, source):
    assert verify(reduce(kind, source, grid=grid, textbook=True)).ok
