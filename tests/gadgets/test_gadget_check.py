from collections import Counter
from dataclasses import replace
from itertools import product

import pytest
from gadget_samples import (
    AND,
    BALLAST,
    CROSSOVER,
    INVERTER,
    NOT_AFFINE,
    PEEK,
    WIRE,
    WIRE_AND_BLOCK,
    WIRE_AND_COIN,
    all_layouts,
    labels_hold,
    leaks,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from minesmith.circuits.relation import Relation
from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.check.mine_count import whole_formula
from minesmith.gadgets.files.gadget_file import parse_gadget, read_gadget
from minesmith.gadgets.gadget import Gadget, Label, Port
from minesmith.grids.tilings import GRIDS
from minesmith.support.errors import InputError, LimitError


def failures(gadget, **options):
    gadget = parse_gadget(gadget) if isinstance(gadget, str) else gadget
    return [check.name for check in check_gadget(gadget, **options).failures]


@pytest.mark.parametrize(
    ("text", "options", "lacking"),
    [
        ("relation: b = a | c\n" + AND, {}, "relation"),
        ("relation: b = a & c, a | c\n" + AND, {}, "relation"),
        ("relation: b -> a & c\n" + AND, {}, "relation"),
        (WIRE_AND_COIN, {}, "parsimony"),
        (NOT_AFFINE, {}, "mine count"),
        (BALLAST, {"balanced": True}, "mine count"),
        (WIRE_AND_BLOCK, {}, "self-evidence"),
        (PEEK, {}, "silence"),
        ("peeks: 5,2; 5,3\n" + PEEK, {}, "silence"),
        ("peeks: 1,1; 2,1\n" + WIRE, {}, "silence"),
        (INVERTER, {"unfolding": True}, "unfolding"),
        (AND.replace("q", "p"), {}, "labels"),
        ("centre: 5,3\n" + AND, {}, "ports"),
        ("centre: 4,1\n" + WIRE, {}, "ports"),
    ],
)
def test_a_gadget_that_lacks_one_property_is_refused_for_it_alone(text, options, lacking):
    report = check_gadget(parse_gadget(text), **options)
    assert [check.name for check in report.failures] == [lacking]
    assert not report and report[lacking].counterexample.cells
    with pytest.raises(InputError, match=f"fails {lacking}"):
        report.require()


@pytest.mark.parametrize(
    ("text", "relation", "mines"),
    [
        (WIRE, "x = x2", "constant: 2"),
        (AND, "b = a & c", "affine: 16 - a"),
        (CROSSOVER, "a = a2, c = c2", "affine: 16 - a - c"),
        (BALLAST, "a = a2", "affine: 12 + a"),
        ("peeks: 5,3; 5,2\n" + PEEK, "free", "constant: 10"),
    ],
)
def test_right_gadgets_pass_with_their_relation_and_mine_count(text, relation, mines):
    report = check_gadget(parse_gadget(text))
    assert report and report["mine count"].detail == mines
    assert report["relation"].detail == f"{relation}, worked out from the numbers"
    assert report.require().relation == report.relation


def test_counterexamples_show_the_fault():
    coin = check_gadget(parse_gadget(WIRE_AND_COIN))["parsimony"].counterexample
    assert set(coin.cells) == coin.layouts[0] ^ coin.layouts[1] == {(2, 5), (3, 5)}
    block = check_gadget(parse_gadget(WIRE_AND_BLOCK))["self-evidence"].counterexample
    assert block.cells == ((2, 5),) and (2, 5) not in block.layouts[0]
    assert check_gadget(parse_gadget(PEEK))["silence"].counterexample.cells == ((5, 2), (5, 3))
    assert len(check_gadget(parse_gadget(NOT_AFFINE))["mine count"].counterexample.layouts) == 4


def test_numbers_that_clash_are_named_and_nothing_else_is_claimed():
    report = check_gadget(parse_gadget(AND.replace("q 6", "q 8")))
    assert report.layouts == 0 and (6, 3) in report["relation"].counterexample.cells
    assert [check.ok for check in report.checks] == [False] + [None] * 7


@pytest.mark.parametrize("grid", GRIDS)
def test_any_one_changed_number_or_lost_flag_is_refused(grid):
    gadget = catalogue(grid)["terminal"]
    for cell, number in gadget.numbers.items():
        assert failures(replace(gadget, numbers={**gadget.numbers, cell: number + 1}), unfolding=False)
    for cell in gadget.flags:
        assert failures(replace(gadget, flags=gadget.flags - {cell}), unfolding=False)


@pytest.mark.parametrize("grid", GRIDS)
def test_onward_wires_are_not_trusted(grid):
    gadget = catalogue(grid)["wire"]
    first, second = gadget.ports
    flipped = tuple((cell, value if value is None else 1 - value) for cell, value in first.onward)
    for wrong in ({"onward": flipped}, {"onward": (*first.onward, ((-40, 9), 1))}, {"side": 3}):
        assert failures(replace(gadget, ports=(first._replace(**wrong), second)))


def test_a_wire_must_follow_its_port_inside_the_picture():
    cut = "ports: a 1,1 east\n0 0 0 0 0 0 0\n0 ? ? 0 ? ? 0\n0 0 0 0 0 0 0"
    assert "does not follow" in check_gadget(parse_gadget(cut, rim="closed"))["ports"].detail


def test_the_numbers_outside_the_picture_must_be_constant():
    text = "ports: x 1,1 west\n1 1 1 1 1 1\n1 x X 1 x X\n1 1 1 1 1 1"
    assert failures(text) == ["ports"]


def test_a_constant_forces_its_wire():
    report = check_gadget(parse_gadget(". 1 1 1 1 1\n. 1 a 1 a' a\n. 1 1 1 1 1"))
    assert report and report.relation.rows == ((1,),) and report.layouts == 1


def test_a_vast_number_of_layouts_is_counted_exactly():
    coins = ["1 1 1 1 1 1", "2 * 3 3 * 2", "3 * ? ? * 3", "2 * 3 3 * 2", "1 1 1 1 1 1"]
    report = check_gadget(parse_gadget("\n".join(" ".join([row] * 120) for row in coins), rim="closed"))
    assert report.layouts == 2**120 and [check.name for check in report.failures] == ["parsimony"]


def test_what_is_cut_short_is_not_called_proved():
    text = "ports: none\n" + "\n".join(["? " * 15, "? 3 " * 7 + "?", "? " * 15])
    report = check_gadget(parse_gadget(text, rim="closed"), unfolding=False)
    assert not report.counted and "at least" in report["parsimony"].detail
    assert report["labels"].ok is None and report.mine_formula is None


def test_the_time_limit():
    with pytest.raises(LimitError, match="--seconds"):
        check_gadget(parse_gadget(AND), seconds=0)


def test_malformed_values_are_bad_input():
    gadget = parse_gadget(WIRE)
    for change in (
        {"flags": frozenset({(0, 0)})},
        {"ports": (Port("a", (0, 0)),)},
        {"relation": Relation(("p", "q"), ((0, 0),))},
        {"peeks": ((1, 1),)},
    ):
        with pytest.raises(InputError, match="cannot be checked"):
            check_gadget(replace(gadget, **change))


@st.composite
def random_pictures(draw):
    """Flags and covered cells inside a rim, with the numbers of one layout."""
    grid, rng = draw(st.sampled_from(list(GRIDS.values()))), draw(st.randoms(use_true_random=True))
    dx, dy = grid.reach
    inner = list(product(range(dx, dx + 4), range(dy, dy + 3)))
    kinds = {cell: rng.choice("..*???") for cell in inner}
    covered = [cell for cell in inner if kinds[cell] == "?"]
    flags = frozenset(cell for cell in inner if kinds[cell] == "*")
    mines = flags | {cell for cell in covered if rng.random() < 0.5}
    # Hiding part of the rim leaves room for several layouts.
    frame = list(product(range(4 + 2 * dx), range(3 + 2 * dy)))
    covered += [cell for cell in frame if cell not in inner and rng.random() < 0.1]
    share = rng.choice([0, 0.7])
    hidden = {cell for cell in frame if cell not in inner and cell not in covered and rng.random() < share}
    flags, mines = flags | hidden, mines | hidden
    numbers = {
        c: len(mines.intersection(grid.neighbours(c))) for c in frame if c not in flags and c not in covered
    }
    labels = {cell: Label(rng.choice(["", "", "", "", "x"]), cell not in mines) for cell in covered}
    ports = [
        Port(name, cell) for name, cell in zip("ab", rng.sample(covered, min(2, len(covered))), strict=False)
    ]
    return Gadget("random", grid, numbers, flags, labels, tuple(ports), None)


@st.composite
def altered_gadgets(draw):
    """A catalogue gadget in which some inner numbers and flags are covered."""
    gadgets = catalogue(draw(st.sampled_from(list(GRIDS))))
    gadget = gadgets[draw(st.sampled_from(["and", "junction", "peek", "curve", "terminal", "constant"]))]
    inner = sorted(gadget.grid.ball(gadget.centre, 2).intersection([*gadget.numbers, *gadget.flags]))
    cells = draw(st.sets(st.sampled_from(inner), max_size=7))
    return replace(
        gadget,
        numbers={cell: number for cell, number in gadget.numbers.items() if cell not in cells},
        flags=gadget.flags - cells,
        covered={**gadget.covered, **dict.fromkeys(cells, Label(""))},
        peeks=(),
    )


@settings(max_examples=200)
@given(random_pictures() | altered_gadgets())
def test_the_checker_agrees_with_enumeration(gadget):
    report, layouts = check_gadget(gadget, unfolding=False), all_layouts(gadget)
    rows = Counter(tuple(int(port.cell in mines) for port in gadget.ports) for mines in layouts)
    assert report.layouts == len(layouts) and set(report.relation.rows) == set(rows)
    assert report["parsimony"].ok == (len(rows) == len(layouts))
    assert set((report["silence"].counterexample or [()])[0]) == leaks(gadget, layouts)
    assert report["labels"].ok == labels_hold(gadget, layouts)
    totals = {(*(p.cell in m for p in gadget.ports), len(m.intersection(gadget.covered))) for m in layouts}
    affine = len(totals) == len(rows) and whole_formula({t[:-1]: t[-1] for t in totals}) is not None
    assert report["mine count"].ok == affine
    inside = [mines.intersection(gadget.covered) for mines in layouts]
    for name in ("parsimony", "mine count", "silence", "labels"):
        for layout in (report[name].counterexample or [(), ()])[1]:
            assert layout.intersection(gadget.covered) in inside


@given(random_pictures())
def test_self_evidence_agrees_with_enumeration(gadget):
    inner = {
        flag
        for flag in gadget.flags
        if set(gadget.grid.neighbours(flag)) <= {*gadget.numbers, *gadget.flags, *gadget.covered}
    }
    example = check_gadget(gadget, unfolding=False)["self-evidence"].counterexample
    doubtful = set(example.cells if example else ())
    if inner == gadget.flags:
        assert doubtful == {flag for mines in all_layouts(gadget, False) for flag in gadget.flags - mines}
    for layout in example.layouts if example else ():
        assert all(
            len(layout.intersection(gadget.grid.neighbours(c))) == n for c, n in gadget.numbers.items()
        )


@settings(max_examples=100)
@given(st.dictionaries(st.tuples(*[st.integers(0, 1)] * 3), st.integers(0, 1), min_size=1))
def test_whole_formulas_agree_with_trying_small_weights(counts):
    def fits(formula):
        return all(formula[0] + sum(map(int.__mul__, formula[1:], row)) == n for row, n in counts.items())

    formula = whole_formula(counts)
    assert fits(formula) if formula else not any(map(fits, product(range(-2, 4), repeat=4)))


def test_half_weights_are_refused_unless_another_port_can_carry_them():
    assert whole_formula({(0, 0, 0): 0, (0, 1, 1): 0, (1, 0, 1): 0, (1, 1, 0): 1}) is None
    assert whole_formula({(0, 0, 0, 0): 0, (0, 1, 1, 0): 0, (1, 0, 1, 0): 0, (1, 1, 0, 1): 1})


def test_the_published_patterns(shared):
    folder = shared / "data" / "minesweeper"
    wire, splitter, gate = (
        check_gadget(read_gadget(folder / f"{name}.txt"))
        for name in ("minesweeper_kaye_wire", "minesweeper_kaye_splitter", "minethegap-and-lr")
    )
    assert wire and wire.layouts == 2
    assert splitter.layouts == 131_072
    assert set(splitter["parsimony"].counterexample.cells) == set(product((0, 1, 9, 10), repeat=2))
    assert (gate.layouts, len(gate.relation.rows), gate.failures[0].name) == (5, 4, "parsimony")
    assert gate["relation"].detail.startswith("t = u & v")
