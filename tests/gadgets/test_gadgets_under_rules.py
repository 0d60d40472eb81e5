from collections import Counter
from dataclasses import replace
from itertools import product
from random import Random

import pytest
from gadget_samples import WIRE
from random_rules import meaning, random_rule_text
from ruled_tiles import CHOICE, WHOLE_SETS

from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.files.gadget_file import gadget_text, parse_gadget
from minesmith.gadgets.gadget import Gadget, Label, Port
from minesmith.grids.grid_file import grid_named
from minesmith.grids.rule import BLANK
from minesmith.grids.rules.named import parse_rules
from minesmith.support.errors import InputError
from minesmith.tiles.fitting import padded
from minesmith.tiles.shipped import shipped_tiles

LIAR_WIRE = "format: 2\nrules: liar\n\n0 0 0 0 0 0 0\n0 x X 0 x X 0\n0 0 0 0 0 0 0"
# The picture is 7x7 from cell 4,4, so that the middle of this board has all that the rule reads round it.
SIDE, PICTURE, MIDDLE = 15, range(4, 11), range(6, 9)


def random_case(seed):
    """A picture with some covered cells and flags in its middle, and its layouts by the rule's own text."""
    text, rng = random_rule_text(seed), Random(seed)
    rule, middle = parse_rules(text), list(product(MIDDLE, MIDDLE))
    *covered, flag = rng.sample(middle, 6)

    def at(mines, cell):
        return meaning(text, mines, SIDE, SIDE, cell)

    def is_legal(mines):
        facts = {cell: at(mines, cell) for cell in product(PICTURE, PICTURE)}
        return not any(broken or not (clues or cell in mines) for cell, (clues, broken) in facts.items())

    every = [
        {c for c, bit in zip([*covered, flag], bits, strict=True) if bit}
        for bits in product((0, 1), repeat=6)
    ]
    hidden = rng.choice([mines for mines in every if flag in mines and is_legal(mines)] or [{flag}])
    opened = [cell for cell in product(PICTURE, PICTURE) if cell not in (*covered, flag)]
    # Most cells show nothing, which leaves room for several layouts.
    shown = {cell: rng.choice(sorted(at(hidden, cell)[0]) or ["0"]) for cell in opened if rng.random() < 0.15}
    numbers = dict.fromkeys(opened, BLANK) | {cell: rule.clue_code(clue) for cell, clue in shown.items()}
    labels, ports = dict.fromkeys(covered, Label("")), (Port("a", covered[0]), Port("b", covered[1]))
    gadget = Gadget("g", rule.grid, numbers, frozenset([flag]), labels, ports, None, rule=rule)
    fitting = [
        m for m in every if all(clue in at(m, cell)[0] for cell, clue in shown.items()) and is_legal(m)
    ]
    return gadget, fitting, at


@pytest.mark.parametrize("seed", range(8))
def test_the_checker_agrees_with_the_text_of_a_random_rule(seed):
    gadget, fitting, at = random_case(seed)
    layouts, report = [mines for mines in fitting if gadget.flags <= mines], check_gadget(gadget)
    rows = Counter(tuple(int(port.cell in mines) for port in gadget.ports) for mines in layouts)
    assert report.layouts == len(layouts) > 0 and set(report.relation.rows) == set(rows)
    assert report["parsimony"].ok == (len(rows) == len(layouts))
    assert report["self-evidence"].ok == (fitting == layouts)
    sets = {c: {frozenset(at(mines, c)[0]) for mines in layouts if c not in mines} for c in gadget.covered}
    assert set((report["silence"].counterexample or [()])[0]) == {c for c in sets if len(sets[c]) > 1}
    again = parse_gadget(gadget_text(gadget), rules=gadget.rule)
    assert check_gadget(again).layouts == report.layouts


@pytest.mark.parametrize("make", WHOLE_SETS.values(), ids=WHOLE_SETS)
def test_a_tile_is_saved_and_checked_with_its_rule_and_background(make):
    tile = make()["peek-we"]
    text = gadget_text(tile.pictured)
    gadget = parse_gadget(text, rules=tile.frame.rule)
    assert text.startswith("format: 2\n") and gadget_text(gadget) == text
    report = check_gadget(gadget)
    assert report and report.good_for["pspace"] and report["unfolding"].ok is None


@pytest.mark.parametrize("grid", ["knight", "octagon", "cairo", "orthogonal"])
def test_a_wire_that_is_shown_twice_is_read_off_the_picture_on_any_grid(grid):
    tiles = shipped_tiles(grid_named(grid))
    [tile] = padded(replace(tiles, tiles=(tiles["curve-ne"],)), 2).tiles
    header, _, picture = gadget_text(tile.pictured).partition("\n\n")
    declared = "\n".join(line for line in header.splitlines() if not line.startswith("onward"))
    assert gadget_text(parse_gadget(f"{declared}\n\n{picture}")) == gadget_text(tile.pictured)
    pasted = parse_gadget(f"parity: {tile.pictured.parity}\n{picture}", grid=grid)
    assert sorted(port.side for port in pasted.ports) == sorted(tile.sides)
    assert check_gadget(pasted, unfolding=False).good_for["count"]


def test_the_same_picture_means_another_thing_under_another_rule():
    assert check_gadget(parse_gadget(LIAR_WIRE)).good_for["pspace"]
    assert check_gadget(parse_gadget(WIRE, rules="liar")).relation.rows != ((0, 0), (1, 1))
    forbidden = check_gadget(
        parse_gadget(WIRE, rules=parse_rules("format: 1\nname: far\nforbid: mine(0,0) and mine(3,0)"))
    )
    assert "the numbers and forbidden patterns at" in forbidden["relation"].detail and not forbidden.layouts


def test_a_liars_peek_must_show_sets_that_share_no_clue():
    tile = WHOLE_SETS["a choice of clues"]()["peek-we"]
    overlapping = parse_rules(CHOICE.replace("+ 1}", "+ 1, 20}"))
    assert (
        "does not show one number" in check_gadget(replace(tile.pictured, rule=overlapping))["silence"].detail
    )


def test_a_board_brings_its_rule_and_its_cells_that_show_nothing():
    gadget = parse_gadget("3x2 square wall\nH 1+1 H\n- 1+1 -")
    assert gadget.rule.name == "wall" and gadget.numbers[0, 1] == BLANK and check_gadget(gadget).layouts == 1
    assert check_gadget(parse_gadget("2x1\nH-")).layouts == 2


def test_clues_are_filled_in_under_a_rule():
    blank = ". . . . . . .\n. . . . . . .\n. x X . x X .\n. . . . . . .\n. . . . . . ."
    lines = gadget_text(parse_gadget(blank, rules="liar")).partition("\n\n")[2].splitlines()
    assert [line.split()[0] for line in lines] == ["1", ".", ".", ".", "1"]


def test_a_coloured_picture_has_a_parity():
    text = "rules: multiple\nports: none\n{}\n2 2 2\n2 * 2\n2 2 2"
    assert parse_gadget(text.format("")).parity == 1 and check_gadget(parse_gadget(text.format("")))
    assert not check_gadget(parse_gadget(text.format("parity: 0")))


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (LIAR_WIRE, {"rules": "plain"}, "the file says rules liar, but --rules says plain"),
        ("rules: mine\n" + WIRE, {}, "unknown rule 'mine'"),
        ("rules: quad\n" + WIRE, {}, "forbids the background `.`: give the flags"),
        ("[Q]\n" + WIRE, {}, "'Q' in .* may name a rule"),
        ("# under the liar rule\n" + WIRE, {}, "'liar' in .* may name a rule"),
        ("Variant: quad\n" + WIRE, {}, "'quad' in .* may name a rule"),
        ("background: *. .\n" + WIRE, {}, "is no background"),
        ("rules: modulo\n" + WIRE.replace("1 x", "3 x"), {}, "'3' is no clue of the rule modulo"),
        (WIRE.replace("1 x", "1+2 x"), {}, "'1\\+2' is no clue of the rule plain"),
    ],
)
def test_faults_get_their_cause(text, options, cause):
    with pytest.raises(InputError, match=cause):
        parse_gadget(text, **options)


def test_the_command_takes_rules_and_says_what_it_assumed(cli, tmp_path):
    (tmp_path / "wire.txt").write_text(LIAR_WIRE.partition("\n\n")[2])
    ran = cli("gadget", "check", tmp_path / "wire.txt", "--rules", "L")
    assert (
        ran.status == 0 and "rules liar" in ran.out and "the wires of x, x2 are assumed to go on" in ran.out
    )
    assert cli("gadget", "check", tmp_path / "wire.txt", "--json").json["relation"] != "x = x2"
    assert cli("gadget", "check", "cairo:junction", "--json").json["relation"] == "one(a, b, c)"
