"""The verifier on boards drawn by hand, each lacking at most one property."""

import json
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
from handmade import Drawing, conjunction, crossing, edited, failures

from minesmith.circuits.circuit import Circuit, Gate
from minesmith.circuits.readers.expression import parse_expression
from minesmith.grids.board import cells_of
from minesmith.grids.grid_file import HEX
from minesmith.grids.rule import COVERED, FLAG
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import FreeWire, Options, Peek
from minesmith.manifests.manifest_file import save
from minesmith.verifier.verify import verify

PAIRS = [{"a": a, "b": b} for a, b in product((0, 1), repeat=2)]


def assembled(picture, rows, *parts, **keys):
    """Each part is (box, port cells, signals)."""
    drawing = Drawing(picture, rows, **keys)
    for box, ports, signals in parts:
        drawing.part("piece", box, ports, signals)
    nets = max(signal >> 1 for _, _, signals in parts for signal in signals)
    return drawing.construction("assembled", Circuit(tuple("abcdef"[:nets]), (), ()), {}, {})


@pytest.mark.parametrize("construction", [conjunction(), conjunction("assembled"), crossing()])
def test_right_boards_pass(construction):
    report = verify(construction)
    assert report and {"parsimonious", "balanced", "self-evident", "silent"} <= {
        c.name for c in report.checks
    }


def test_every_change_of_a_cell_is_refused_near_that_cell():
    right = conjunction()
    for index, (x, y) in enumerate(cells_of(right.board.cells > 0)):
        states = sorted({right.board[x, y] - 1, COVERED, FLAG} - {right.board[x, y]})
        (failed,) = failures(verify(edited(right, (x, y), states[index % len(states)]))).values()
        assert max(abs(failed.cell[0] - x), abs(failed.cell[1] - y)) <= 2


@pytest.mark.parametrize("mines", [19, 21, None])
def test_a_changed_total_is_refused(mines):
    right = conjunction()
    wrong = Construction(replace(right.board, mines=mines), right.manifest)
    assert "hold 20 mines" in failures(verify(wrong))["balanced"].detail


def test_a_total_that_depends_on_a_signal_is_refused():
    wire = assembled(". . . *\nA a . A\n. . . *", PAIRS, ((0, 1, 1, 1), [(1, 1)], (2,)))
    assert "- 1*a" in failures(verify(wire))["balanced"].detail


def test_a_flag_that_is_given_is_refused():
    picture = "* * . . .\n* * . . .\n. . . . .\n. . . . .\n. . . . ."
    board = Drawing(picture, PAIRS)
    report = verify(board.construction("assembled", Circuit((), (), ()), {}, {}))
    assert {name: check.cell for name, check in failures(report).items()} == {"self-evident": (0, 0)}


def test_a_second_layout_inside_a_part_is_refused():
    picture = ". .\nA a\n. .\n. .\nB b\n. ."
    hidden = assembled(picture, [{"a": 0, "b": 0}, {"a": 1, "b": 0}], ((0, 1, 1, 4), [(1, 1)], (2,)))
    ((name, check),) = failures(verify(hidden)).items()
    assert (name, check.cell) == ("parsimonious", (0, 4)) and "a second layout" in check.detail


def test_ports_of_one_net_must_be_joined():
    picture = ". .\nA a\n. .\n. .\nB b\n. ."
    ends = ((0, 1, 1, 1), [(1, 1)], (2,)), ((0, 4, 1, 4), [(1, 4)], (4,))
    assert verify(assembled(picture, PAIRS, *ends))
    apart = assembled(picture, PAIRS, ends[0], ((0, 4, 1, 4), [(1, 4)], (2,)))
    assert "no wire makes them agree" in failures(verify(apart))["parsimonious"].detail


def test_a_relation_that_the_numbers_do_not_enforce_is_refused():
    picture = ". .\nA a\n. .\n. .\nB b\n. ."
    clause = assembled(picture, PAIRS[1:], ((0, 1, 1, 4), [(1, 1), (1, 4)], (2, 4)))
    assert "outside its relation: ports 0 0" in failures(verify(clause))["parsimonious"].detail


def test_wires_side_by_side_are_told_apart():
    """The middle row's numbers see both wires, so the lower wire is traced only after the upper one."""
    picture = ". . . . .\nA a . A a\n. . . . .\nB b . B b"
    assert verify(assembled(picture, PAIRS, ((0, 1, 1, 1), [(1, 1)], (2,)), ((0, 3, 1, 3), [(1, 3)], (4,))))


def test_nets_may_differ_across_a_piece_of_wire():
    picture = ". . . . . . . .\nA a . A a . A a\n. . . . . . . ."
    parts = ((0, 1, 1, 1), [(1, 1)], (2,)), ((3, 1, 4, 1), [(1, 1), (6, 1)], (2, 4))
    assert verify(assembled(picture, PAIRS, *parts))


def part_changed(construction, index, **fields):
    parts = list(construction.manifest.parts)
    parts[index] = parts[index]._replace(**fields)
    return edited(construction, parts=tuple(parts))


RIGHT = conjunction()
XOR = Circuit(("a", "c"), (Gate("xor", 2, 4),), (("f", 6),))
WRONG_CLAIMS = {
    "structure": [
        edited(RIGHT, grid=HEX),
        edited(RIGHT, parts=RIGHT.manifest.parts * 2),
        edited(RIGHT, parts=()),
        edited(RIGHT, source=None),
        edited(RIGHT, guesses=0),
        edited(RIGHT, bets=((0, 3), (2, 3))),
        edited(RIGHT, ties=(-1,)),
        edited(RIGHT, outputs={"f": (-2, 3)}),
        edited(RIGHT, options=Options(switch=True)),
        part_changed(RIGHT, 1, x=10**30),
        part_changed(RIGHT, 1, x=7),
        part_changed(RIGHT, 1, shape=-1),
    ],
    "numbers": [part_changed(RIGHT, 0, signals=(3,)), part_changed(RIGHT, 1, signals=(4, 2, 6))],
    "silent": [edited(RIGHT, peeks=(Peek(2, 4, ((3, 3), (2, 3))),))],
    "gates": [
        edited(RIGHT, netlist=XOR, source=XOR),
        edited(RIGHT, ties=(6,), kind="np"),
        part_changed(RIGHT, 1, gate=None),
        part_changed(RIGHT, 1, gate=2),
        part_changed(RIGHT, 1, tie=6),
    ],
    "circuit": [
        edited(RIGHT, source=XOR),
        edited(RIGHT, kind="np"),
        edited(RIGHT, kind="pp"),
        edited(RIGHT, options=Options(fix={"f": 0})),
        edited(RIGHT, options=Options(fix={"a": 1})),
        edited(RIGHT, options=Options(fix={"nothing": 1})),
        edited(RIGHT, outputs={"f": (16, 3)}),
        edited(RIGHT, outputs={"f": (9, 1)}),
        edited(RIGHT, outputs={"f": (10, 2)}),
        edited(RIGHT, outputs={}),
        edited(RIGHT, inputs={"a": (9, 6), "c": (3, 3)}),
        edited(RIGHT, inputs={**RIGHT.manifest.inputs, "d": (3, 3)}),
        edited(RIGHT, free_wires=(FreeWire("input", "c"), FreeWire("input", "a"))),
        edited(RIGHT, free_wires=(FreeWire("input", "a"),) * 2),
        edited(RIGHT, steps=((3, 7),)),
        edited(RIGHT, kind="custom", named_peeks=(("f", "a"),)),
    ],
    "one-click": [
        edited(RIGHT, options=Options(one_click=True)),
        edited(RIGHT, start=(0, 3)),
        edited(RIGHT, start=(0, 0)),
    ],
}


@pytest.mark.parametrize(
    ("check", "wrong"), [(check, wrong) for check, claims in WRONG_CLAIMS.items() for wrong in claims]
)
def test_a_false_manifest_is_refused(check, wrong):
    assert check in failures(verify(wrong))


def test_the_unfolding_is_recorded_and_its_chance_must_be_exact(cli, tmp_path):
    drawing = Drawing(". . . . .\n. . . . .\nA a . A a\n. . . . .\n. . . . .", PAIRS)
    drawing.part("end", (0, 2, 1, 2), [(1, 2)], (2,))
    wire = drawing.construction("assembled", Circuit(("a",), (), ()), {}, {}, start=(0, 0))
    save(wire, "wire.mine")
    assert cli("verify", "wire.mine", "--steps", "steps.json").status == 0
    steps = json.loads((tmp_path / "steps.json").read_text())
    assert steps["order"][0] == [0] * 5 and steps["order"][2] == [-1, -1, 1, -1, -1]
    assert verify(edited(wire, first_click_chance=Fraction(2, 5))).unfolding.complete
    assert not verify(edited(wire, first_click_chance=Fraction(1, 5)))
    assert not verify(
        edited(wire, first_click_chance=Fraction(2, 5), options=Options(first_click=Fraction(1, 2)))
    )


@pytest.mark.parametrize("kind", ["count", "assembled"])
def test_against(kind):
    board = conjunction(kind)
    assert verify(board, against=parse_expression("~(~c | a ^ c)"))
    assert "a=1 c=0" in verify(board, against=parse_expression("a | a & c")).statement
    assert "inputs differ" in verify(board, against=parse_expression("a & y")).statement
    renamed = verify(board, against=parse_expression("x & y"))
    assert renamed and "paired by position" in renamed.statement


def test_an_assembled_board_must_be_settled_by_its_inputs():
    loose = edited(conjunction("assembled"), inputs={"a": (3, 3)}, outputs={"f": (3, 3)})
    assert "two layouts differ" in verify(loose, against=parse_expression("a")).statement


def test_an_assembled_board_with_no_layout_computes_nothing():
    drawing = Drawing(". . . . .\n. A . A .\n. . . . .\n. . . . .\n. . . . .", [{"a": 0}])
    drawing.part("constant", (1, 1, 1, 1), [(1, 1)], (2,))
    drawing.part("constant", (3, 1, 3, 1), [(3, 1)], (3,))
    clash = drawing.construction("assembled", Circuit(("a",), (), ()), {}, {"f": (1, 1)})
    cells = clash.board.cells.copy()
    cells[:3, 2] = 1
    clash = replace(clash, board=replace(clash.board, cells=cells, mines=1))
    assert verify(clash)
    assert "has no layout" in verify(clash, against=parse_expression("1")).statement


def test_an_assembled_board_must_keep_its_fixed_signals():
    board = conjunction("assembled", source=RIGHT.manifest.source)
    assert verify(board)
    assert "has a layout when" in verify(edited(board, options=Options(fix={"f": 1}))).statement


def test_commands(cli, tmp_path):
    save(RIGHT, "and.mine")
    ran = cli("verify", "and.mine", "--against", "c & a", "--json")
    assert (ran.status, ran.json["ok"]) == (0, True)
    assert all(check.keys() >= {"name", "ok", "method", "detail"} for check in ran.json["checks"])
    assert cli("verify", "and.mine", "--against", "c | a").status == 1
    for a, c in product((0, 1), repeat=2):
        assert cli("encode", "and.mine", f"a={a}", f"c={c}", "-o", "and.layout").status == 0
        assert cli("verify", "and.mine", "--layout", "and.layout").status == 0
        decoded = cli("decode", "and.mine", "--layout", "and.layout", "--json").json
        assert decoded == {"consistent": True, "inputs": {"a": a, "c": c}, "outputs": {"f": a & c}}
    assert cli("encode", "and.mine", "a=1", "c=1").out == (tmp_path / "and.layout").read_text()
    assert cli("encode", "and.mine", "--json", "a=1", "c=0").json["inputs"] == {"a": 1, "c": 0}
    assert "these inputs need a value" in cli("encode", "and.mine").err
    decoded = cli("decode", "and.mine", "--json").json
    assert decoded["outputs"] == {"f": decoded["inputs"]["a"] & decoded["inputs"]["c"]}


@pytest.mark.parametrize(
    "words",
    [
        "encode and.mine a=1",
        "encode and.mine a=1 c=1 f=1",
        "encode and.mine a=2 c=1",
        "verify and.mine --against missing.bench",
        "verify and.mine --mines 3",
        "verify and.mine --seconds nan",
        "verify and.mine --steps steps.json",
        "verify and.mine --layout missing.layout",
        "verify missing.mine",
    ],
)
def test_bad_usage(cli, words):
    save(RIGHT, "and.mine")
    ran = cli(*words.split())
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)


@pytest.mark.parametrize(
    ("layout", "status"), [("..*..*.", 0), ("*...*..", 0), ("..*....", 1), ("*.*....", 1), ("..*", 1)]
)
def test_a_layout_is_checked_without_a_manifest(cli, tmp_path, layout, status):
    (tmp_path / "row.mine").write_text("7x1x2\nH1H1HHH\n")
    (tmp_path / "row.layout").write_text(layout)
    ran = cli("verify", "row.mine", "--layout", "row.layout", "--json")
    assert (ran.status, ran.json["ok"]) == (status, not status)
