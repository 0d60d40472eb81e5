from collections import Counter
from dataclasses import replace
from itertools import product
from random import Random

import pytest
from gadget_samples import (
    AND,
    BALLAST,
    CROSSOVER,
    INVERTER,
    LETTERED_NOT,
    NOT_AFFINE,
    PEEK,
    WIRE,
    WIRE_AND_BLOCK,
    WIRE_AND_COIN,
    all_layouts,
    labels_hold,
    leaks,
    onward,
)
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from odd_grids import ODD_GRIDS

from minesmith.circuits.relation import Relation
from minesmith.gadgets.catalogue import catalogue
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.check.embedding import OpenField
from minesmith.gadgets.check.layouts import Layouts
from minesmith.gadgets.check.ports import check_wires
from minesmith.gadgets.check.properties import check_self_evidence
from minesmith.gadgets.files.gadget_file import parse_gadget, read_gadget
from minesmith.gadgets.gadget import Gadget, Label, Port
from minesmith.gadgets.weights import whole_fit
from minesmith.gadgets.wire import Wire
from minesmith.grids.grid_file import GRIDS
from minesmith.support.errors import InputError, LimitError


def whole_formula(counts):
    return whole_fit(counts)[0]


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


def test_cropped_wires_add_no_mines_unless_the_report_says_so():
    # This wire is cut in the middle of two pairs, and just one of the two missing cells is a mine.
    report = check_gadget(parse_gadget("1 1 1 1 1 1\nX 1 x X 1 x\n1 1 1 1 1 1"))
    assert report["mine count"].detail == "constant: 2" and report.mine_formula == (2, 0, 0)
    detail = check_gadget(catalogue("hex")["wire"])["mine count"].detail
    assert detail.startswith("constant: 7, with 1 cell beyond the picture")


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
    stray = replace(first.wire, cells={**first.wire.cells, (-40, 9): 1})
    for wrong in ({"wire": first.wire.negated()}, {"wire": stray}, {"side": 3}):
        assert failures(replace(gadget, ports=(first._replace(**wrong), second)))


def test_a_wire_must_follow_its_port_inside_the_picture():
    cut = "ports: a 1,1 east\n0 0 0 0 0 0 0\n0 ? ? 0 ? ? 0\n0 0 0 0 0 0 0"
    assert "does not follow" in check_gadget(parse_gadget(cut, rim="closed"))["ports"].detail


def test_two_wires_may_not_share_a_cell_beyond_the_picture():
    report = check_gadget(parse_gadget("ports: a 1,1 east; b 4,1 east\n" + WIRE))
    assert not report and "a wire runs into another at 7,1" in report["ports"].detail


CUT_WIRES = {
    "a wall of flags": "1 1 1 1 3 * 3 1 1 1\na A 1 a A * a A 1 a\n1 1 1 1 3 * 3 1 1 1",
    "a wall at the edge": "1 1 1 1 3 *\na A 1 a A *\n1 1 1 1 3 *",
    "a covered link": "1 1 1 1 1 ?\na A 1 a A ?\n1 1 1 1 1 ?",
    "a covered link inside": "1 1 1 1 1 ? 1\na A 1 a A ? a\n1 1 1 1 1 ? 1",
}


@pytest.mark.parametrize("rim", ["closed", "open"])
@pytest.mark.parametrize("picture", CUT_WIRES.values(), ids=CUT_WIRES)
def test_a_cut_wire_is_refused_and_nothing_is_proved_from_it(picture, rim):
    report = check_gadget(
        parse_gadget(f"format: 1\nports: a 0,1 west; b 3,1 east\nrelation: a = b\n\n{picture}", rim=rim)
    )
    assert report["ports"].ok is False and "port b" in report["ports"].detail
    assert not report and not any(check.ok for check in report.checks[1:])
    assert not report["relation"].ok or report.counted


def with_covered(gadget, cells):
    numbers = {cell: number for cell, number in gadget.numbers.items() if cell not in cells}
    covered = gadget.covered | dict.fromkeys(cells, Label(""))
    return replace(gadget, numbers=numbers, flags=gadget.flags.difference(cells), covered=covered)


def wires_are_whole(gadget, mines):
    """By enumeration, on a board whose numbers beside the continued wires are those of some mines."""
    grid, beyond = gadget.grid, [(port.cell, *item) for port in gadget.ports for item in onward(gadget, port)]
    covered = gadget.covered | {cell: Label("") for _, cell, _ in beyond}
    field = {cell for row in gadget.bounds.grown(3).rows() for cell in row} - {*covered, *gadget.flags}
    field = {
        cell
        for cell in field
        if cell in gadget.numbers
        or any(near not in gadget.covered for near in covered.keys() & grid.neighbours(cell))
    }
    numbers = {cell: len(mines.intersection(grid.neighbours(cell))) for cell in field}
    seen = {cell: label for cell, label in covered.items() if field.intersection(grid.neighbours(cell))}
    return all(
        (cell in layout) == (value == (port in layout))
        for layout in all_layouts(replace(gadget, numbers=numbers, covered=seen | gadget.covered, ports=()))
        for port, cell, value in beyond
        if gadget.bounds.grown(2).holds(*cell)
    )


@pytest.mark.parametrize("grid", ["square", "hex"])
def test_a_wire_is_called_whole_just_when_enumeration_finds_it_so(grid):
    wire, rng, verdicts = catalogue(grid)["wire"], Random(1), set()
    beside = [cell for cell in sorted(wire.grid.ball(wire.ports[1].cell, 2)) if wire.numbers.get(cell)]
    for _ in range(30):
        gadget = with_covered(wire, [cell for cell in beside if rng.random() < 0.7])
        whole = check_wires(field := OpenField(gadget), Layouts(field)) is None
        assert whole == wires_are_whole(gadget, all_layouts(wire)[0])
        verdicts.add(whole)
    assert verdicts == {False, True}


def test_a_wires_flags_beyond_the_picture_are_proved_too():
    embedding = OpenField(catalogue("tri")["wire"])
    layouts = Layouts(embedding)
    assert set(embedding.flags) > embedding.gadget.flags and check_self_evidence(layouts).ok
    layouts.all_clues = embedding.numbers
    assert not check_self_evidence(layouts).ok


@pytest.mark.parametrize(
    ("onward", "fault"),
    [
        ("7,1=1 8,1=0 10,1=1 11,1=0", None),
        ("7,1=1 8,1=0 11,1=1 12,1=0", "no number ties port y"),
        ("7,1=1 9,1=0 10,1=1 12,1=0", "at 6,1 lacks a covered cell"),
        ("7,1=1 8,1=0 10,1=1 11,1=0 7,0=* 10,0=*", "there is no layout"),
    ],
)
def test_a_wire_that_the_header_spells_out_is_proved_like_any_other(onward, fault):
    report = check_gadget(
        parse_gadget(f"format: 1\nports: x 1,1 west; y 4,1 east\nonward: y {onward}\n{WIRE}")
    )
    assert report.ok == (fault is None) and (fault is None or fault in report["ports"].detail)


def test_a_peek_cell_on_an_open_rim_is_refused():
    cropped = "peeks: 5,1; 5,0\nrim: open\nports: g 1,1 west; z 10,1 east\n" + PEEK.split("\n", 3)[3]
    assert "on the open rim" in check_gadget(parse_gadget(cropped))["silence"].detail


def test_a_report_does_not_call_an_undecided_gadget_ok():
    report = check_gadget(parse_gadget(WIRE, "wire", rim="open"), unfolding=True)
    assert not report and repr(report) == "<GadgetReport wire: fails unfolding (not decided)>"
    assert repr(check_gadget(parse_gadget(WIRE, "wire"))) == "<GadgetReport wire: ok>"


def test_an_inverter_is_pointed_out_whatever_its_letters():
    for text, inverts in ((LETTERED_NOT, True), (INVERTER, True), (WIRE, False), (BALLAST, False)):
        assert ("an inverter" in check_gadget(parse_gadget(text))["ports"].detail) == inverts


def test_the_numbers_outside_the_picture_must_be_constant():
    text = "ports: x 1,1 west\n1 1 1 1 1 1\n1 x X 1 x X\n1 1 1 1 1 1"
    assert failures(text) == ["ports"]


def test_a_constant_forces_its_wire_and_gets_a_warning_unless_declared(caplog):
    assert check_gadget(catalogue()["constant"]) and not caplog.text
    report = check_gadget(parse_gadget(". 1 1 1 1 1\n. 1 a 1 a' a\n. 1 1 1 1 1"))
    assert report and report.relation.rows == ((1,),) and report.layouts == 1
    assert "hold a port constant (a = 1)" in caplog.text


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
        {"relation": Relation(("x", "x2"), ((0, 2),))},
        {"peeks": ((1, 1),)},
        {"numbers": {**gadget.numbers, (0, 0): 99}},
        {"ports": (Port("x", (1, 1), Wire((0, 0), {(1, 1): 1})), gadget.ports[1])},
        {"ports": (Port("x", (1, 1), Wire((-9999, 0), {(1, 1): 1})), gadget.ports[1])},
    ):
        with pytest.raises(InputError, match="cannot be checked"):
            check_gadget(replace(gadget, **change))


@st.composite
def random_pictures(draw):
    """Flags and covered cells inside a rim, with the numbers of one layout."""
    grid, rng = (
        draw(st.sampled_from([*GRIDS.values(), *ODD_GRIDS.values()])),
        draw(st.randoms(use_true_random=True)),
    )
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
    return replace(with_covered(gadget, cells), peeks=())


@settings(max_examples=70)
@given(random_pictures() | altered_gadgets())
def test_the_checker_agrees_with_enumeration(gadget):
    report, layouts = check_gadget(gadget, unfolding=False), all_layouts(gadget)
    rows = Counter(tuple(int(port.cell in mines) for port in gadget.ports) for mines in layouts)
    assert report.layouts == len(layouts) and set(report.relation.rows) == set(rows)
    assume("wire" not in report["ports"].detail or report["ports"].ok)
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
