"""Compact boards from tile sets. Their layouts are counted by the solver, and proved by the verifier."""

import random
from dataclasses import replace
from pathlib import Path

import pytest
from theorems import chance_of_one, pp_win, random_circuit

import minesmith
from minesmith import InputError, MinesmithError, build, certify, read_source, reduce, solve, verify
from minesmith.circuits.circuit import Circuit, Gate
from minesmith.grids.grid_file import grid_named
from minesmith.grids.rule import COVERED
from minesmith.grids.rules.named import rule_named
from minesmith.placement.supply.stock import SideRelation, Stock
from minesmith.placement.supply.tiles import recipes, tile_lattice
from minesmith.tiles.blocks import kind_and_sides
from minesmith.tiles.shipped import shipped_tiles
from minesmith.tiles.tile import KINDS

# Each of three inputs meets each of three others, which no drawing can do without a crossing.
CROSSED = Circuit(
    tuple("abcdef"),
    tuple(Gate("and", left, right) for left in (2, 4, 6) for right in (8, 10, 12)),
    tuple((f"y{node}", 2 * node) for node in range(7, 16)),
)


def without(tile_set, *kinds):
    return replace(tile_set, tiles=tuple(tile for tile in tile_set.tiles if not tile.name.startswith(kinds)))


def test_every_image_of_every_recipe_is_of_its_kind_with_one_layout_for_a_row():
    lattice, rows = tile_lattice(shipped_tiles(grid_named("octagon"))), KINDS | {"clause": KINDS["peek"][:3]}
    assert len([*recipes()]) == 27
    for recipe in recipes():
        kind, _ = kind_and_sides(recipe.name)
        for diagram in lattice.diagrams(recipe, lattice.stock):
            # The result of an AND may be at any of its ports.
            sides = [diagram.sides[turn:] + diagram.sides[:turn] for turn in range(len(diagram.sides))]
            alone = Stock([diagram])
            assert any(alone.matches(SideRelation(one, rows[kind])) for one in sides), diagram.name
            assert len(diagram.cases) == len(rows[kind])


@pytest.mark.parametrize(
    ("grid", "lacking"),
    [("cairo", ()), ("tri", ()), ("knight", ()), ("hex", ("junction", "adder", "crossover"))],
)
def test_layouts_are_the_models(grid, lacking):
    tiles = without(shipped_tiles(grid_named(grid)), *lacking)
    circuit = random_circuit(random.Random(grid), 3)
    made = reduce("np", circuit, tiles=tiles, effort=0)
    assert verify(made, against=circuit, max_layouts=0).ok
    assert solve(made.board).layouts == 8 * chance_of_one(circuit)


@pytest.mark.parametrize("game", [{"grid": "cairo"}, {"rules": "quad"}])
def test_the_plane_beats_the_textbook_and_its_board_is_certified(little_work, game, tmp_path):
    compact, textbook = (reduce("count", CROSSED, textbook=choice, **game) for choice in (False, True))
    assert 3 * compact.board.cells.size < textbook.board.cells.size
    assert minesmith.area_of(compact).crossings > 0
    assert verify(compact, against=CROSSED, max_layouts=0).ok and certify(compact, tmp_path).ok


@pytest.mark.parametrize(
    ("rules", "kind", "source"),
    [
        ("quad", "count", "1"),
        ("liar", "np", "a & ~a"),
        ("quad", "pp", "~a | b"),
        ("liar", "pspace", "exists y; random x: x ^ y"),
        ("liar", "inference", "a & ~a"),
        ("quad", "inference", "a & ~a"),
        ("liar", "solvable", "a"),
    ],
)
def test_every_construction_under_another_rule(rules, kind, source):
    made = reduce(kind, source, rules=rules, effort=0)
    assert made.board.rule.name == made.manifest.rule.name == rules
    assert verify(made, max_layouts=0).ok


def test_best_play_is_the_theorems_whatever_the_phases_of_the_peeks():
    for text in ("a & ~b", "~a | b"):
        made = reduce("pp", text, grid="octagon", effort=0)
        assert minesmith.play(made.board).win == pp_win(read_source(text))


def test_a_rule_file_is_enough(cli, monkeypatch):
    """The search has its own tests, so here it answers at once."""
    Path("my.rules").write_text("format: 1\nname: mine\nclue: count % 3\n")
    asked = []
    monkeypatch.setattr("minesmith.tiles.shipped.shipped_tiles", lambda rule, numbers: None)
    monkeypatch.setattr(
        "minesmith.tiles.search.find.find_tiles",
        lambda rule, *_: asked.append(rule.name) or shipped_tiles(rule_named("modulo")),
    )
    assert cli("reduce", "pp", "a & b", "--rules", "my.rules", "-o", "b.mine").status == 0
    assert asked == ["mine"] and cli("verify", "b.mine").status == 0
    assert cli("reduce", "pp", "a", "--rules", "my.rules", "--switch", "-o", "b.mine").status == 2
    assert asked == ["mine"]


def test_no_cell_shows_other_numbers_than_those_given():
    def shown(made):
        return set(made.board.cells[made.board.cells < COVERED].tolist())

    assert shown(reduce("count", "a ^ b", numbers="0-3")) == {0, 1, 2, 3} < shown(reduce("count", "a ^ b"))


def test_a_custom_board_takes_a_rule_and_needs_a_peek_only_if_it_has_one():
    circuit, tiles = read_source("a | b"), without(shipped_tiles(rule_named("multiple")), "peek")
    assert verify(build(circuit, rules="multiple", peeks=[("f", "a")]), max_layouts=0).ok
    assert solve(build(circuit, tiles=tiles, ties={"f": 1}).board).layouts == 3
    with pytest.raises(MinesmithError, match="no custom board: it needs a peek"):
        build(circuit, tiles=tiles, peeks=[("f", "a")])


@pytest.mark.parametrize("options", [{"rules": "liar"}, {"numbers": "0-3"}, {"grid": "knight"}])
def test_one_click_is_refused_with_tiles(options):
    with pytest.raises(InputError, match="not proved to unfold"):
        reduce("count", "a & b", one_click=True, **options)
