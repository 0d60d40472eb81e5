"""Certificates of every kind of board, and `verify` with the checker as its second proof."""

import random
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from forgery import forged
from handmade import Drawing, conjunction, crossing, edited
from positions import ALL_GRIDS
from project import ROOT

from minesmith import certify, load, read_board, save, verify
from minesmith.certificates import cases
from minesmith.certificates.certify import certificate_files
from minesmith.certificates.writer import Unproved
from minesmith.checkers.certificate import verdict
from minesmith.circuits.circuit import Circuit, Gate
from minesmith.circuits.readers.expression import parse_expression
from minesmith.grids.grid_file import GRIDS
from minesmith.manifests import manifest_file
from minesmith.manifests.manifest import Options, Shape
from minesmith.reductions.custom import build
from minesmith.reductions.reduce import reduce
from minesmith.support.errors import LimitError


def proved(construction, folder, **options):
    report = certify(construction, folder, **options)
    assert report and report.statement.startswith(verdict(folder)[1])
    return report.statement


@pytest.mark.parametrize(
    ("grid", "kind", "source", "options", "sentence"),
    [
        ("tri", "np", "(a | b) & ~a & ~b", {}, "must give output 0 (f) = 1"),
        ("hex", "count", "(a ^ b) & c | d", {"fix": {"d": 0}}, "input 3 (d) is fixed at 0"),
        ("square", "pp", "a & b", {}, "max(Pr[f = 0], Pr[f = 1])"),
        ("tri", "solvable", "a & b", {}, "without a guess exactly when"),
        ("hex", "pspace", "exists y; random 1/3 x: y ^ x", {}, "exists input 0 (y); random 1/3 input 1 (x)"),
    ],
)
def test_each_kind(tmp_path, grid, kind, source, options, sentence):
    assert sentence in proved(reduce(kind, source, grid=grid, effort=0, **options), tmp_path)


@pytest.mark.parametrize(
    ("source", "option", "sentence"),
    [("forall a: a", "switch", "f if s"), ("random a: a", "predict", "f = t")],
)
def test_the_rewrites(tmp_path, source, option, sentence):
    assert sentence in proved(reduce("pspace", source, effort=0, **{option: True}), tmp_path)


def test_an_inference_board_is_certified_with_its_forced_cells_open(tmp_path):
    made = reduce("inference", "(a | b) & (~a | c) & (~b | ~c)", effort=0)
    assert made.manifest.settled and "does not show what can be inferred" in proved(made, tmp_path)
    assert read_board(tmp_path / "board.mine") == made.board


def test_a_custom_peek(tmp_path):
    text = proved(build(parse_expression("a & b"), peeks=[("f", "b")], effort=0), tmp_path)
    assert "safe exactly when output 0 (f) is 0, and then shows just input 1 (b)" in text


@pytest.mark.parametrize("against", [None, "~(~c | a ^ c)", "p & q"])
@pytest.mark.parametrize("kind", ["count", "assembled"])
def test_boards_by_hand_and_other_circuits(tmp_path, kind, against):
    text = proved(conjunction(kind), tmp_path, against=against)
    assert "does not show" not in text and ("input 0 (p)" in text) == (against == "p & q")


@pytest.mark.parametrize("kind", ["np", "pp", "pspace"])
def test_boards_of_the_first_release(tmp_path, kind):
    assert "Parsimonious" in proved(load(ROOT / "tests" / "format_1" / f"{kind}.mine"), tmp_path)


def test_the_two_proofs_agree_on_random_boards_of_every_grid():
    chance, certified = random.Random(0), set()
    for grid in [*ALL_GRIDS.values()] * 6:
        report = verify(forged(chance, grid))
        assert "disagree" not in report.statement
        certified |= {grid.name for check in report.checks if check.name == "certificate"}
    assert certified - set(GRIDS)


def test_a_board_with_several_layouts_for_a_row(tmp_path):
    drawing = Drawing(". .\nA a\n. .\n. .\nB b\n. .\n* *\n* *", [{"a": 0, "b": 0}, {"a": 1, "b": 0}])
    drawing.part("end", (0, 1, 1, 4), [(1, 1)], (2,))
    [shape] = drawing.shapes
    again = tuple((*layout[:2], 0, 1) for layout in shape.layouts)
    drawing.shapes[0] = Shape(*shape[:3], shape.rows * 2, shape.covered, shape.layouts + again)
    waived = ("parsimonious", "self-evident", "silent")
    loose = drawing.construction("np", Circuit(("a",), (), ()), {"a": (1, 1)}, {}, waived=waived)
    text = proved(loose, tmp_path)
    assert "NOT claimed: parsimonious" in text and "does not show that the board is balanced" in text


def test_what_is_outside_the_certificate_is_said(tmp_path):
    drawing = Drawing(". . . . .\n. . . . .\nA a . A a\n. . . . .\n. . . . .", [{"a": 0}, {"a": 1}])
    drawing.part("end", (0, 2, 1, 2), [(1, 2)], (2,))
    wire = drawing.construction("assembled", Circuit(("a",), (), ()), {}, {}, start=(0, 0))
    assert "does not show that the board unfolds" in proved(wire, tmp_path)


def test_a_circuit_that_the_verifier_cannot_decide_gets_no_certificate(tmp_path, monkeypatch):
    def too_hard(*_):
        raise LimitError("too hard")

    monkeypatch.setattr("minesmith.verifier.verify.check_against", too_hard)
    with pytest.raises(LimitError):
        certify(conjunction(), tmp_path, against="c & a")


def test_an_assembled_board_whose_inputs_have_no_wires_is_certified_by_its_relations(tmp_path):
    """Both inputs are read off one wire, which the fixed output allows."""
    drawing = Drawing(". .\nA a\n. .", [{"a": 0}, {"a": 1}])
    drawing.part("end", (0, 1, 1, 1), [(1, 1)], (2,))
    keys = {"source": parse_expression("p ^ q"), "options": Options(fix={"f": 0})}
    inputs = {"p": (1, 1), "q": (1, 1)}
    board = drawing.construction("assembled", Circuit(("a",), (), ()), inputs, {"f": (0, 0)}, **keys)
    assert "does not show that the board computes its circuit" in proved(board, tmp_path)


def test_an_equivalence_with_no_short_proof_is_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr("minesmith.certificates.cases.MAX_CONFLICTS", 40)
    monkeypatch.setattr("minesmith.certificates.writer.find_cases", cache(cases.find_cases.__wrapped__))
    made = reduce("count", " ^ ".join("abcdefgh"), effort=0)
    assert "does not show that the given circuit" in proved(made, tmp_path, against=" ^ ".join("cfahdbge"))


@pytest.mark.parametrize("grid", ["knight", "cairo"])
def test_a_textbook_board_on_another_grid(tmp_path, grid):
    assert "on the grid with the steps" in proved(reduce("np", "a | b", grid=grid, effort=0), tmp_path)


def test_a_textbook_board_with_no_layout_has_its_tiles_total():
    gates = Gate("and", 2, 3), Gate("and", 4, 5), Gate("and", 7, 9)
    made = reduce("np", Circuit(("a", "b"), gates, (("f", 11),)), grid="octagon", effort=0)
    assert verify(made).checks[-1][:2] == ("certificate", True)
    assert not verify(replace(made, board=replace(made.board, mines=made.board.mines - 1)))


def test_verify_says_whether_the_checker_ran(monkeypatch):
    assert verify(crossing()).checks[-1].name == "certificate"
    assert "was not run" in verify(crossing(), certificate=False).statement
    monkeypatch.setattr("minesmith.certificates.certify.MAX_CELLS_UNASKED", 10)
    assert "over 10 cells" in verify(crossing()).statement
    assert "second time" in verify(crossing(), certificate=True).statement


@pytest.mark.parametrize(
    ("blind", "wrong"),
    [
        ("check_balance", replace(conjunction(), board=replace(conjunction().board, mines=3))),
        ("check_numbers", edited(conjunction(), (5, 2), 2)),
        ("Claim.check", edited(conjunction(), outputs={"f": (16, 3)})),
    ],
)
def test_a_bug_in_the_verifier_gives_no_ok(monkeypatch, tmp_path, blind, wrong):
    monkeypatch.setattr(f"minesmith.verifier.verify.{blind}", lambda *_: "fine")
    for report in (verify(wrong), certify(wrong, tmp_path / "proof")):
        assert not report and "bug in minesmith" in report.statement
    assert not (tmp_path / "proof").exists()


def test_the_command(cli):
    save(conjunction(), "board.mine")
    assert cli("certify", "board.mine", "-o", "one", "--json").json["ok"]
    assert cli("certify", "board.mine", "-o", "two").status == 0
    for name in ("board.mine", "circuit.aag", "certificate.txt", "check.py"):
        assert Path("one", name).read_bytes() == Path("two", name).read_bytes()
    assert cli("certify", "board.mine", "-o", "three", "--against", "a | c").status == 1
    assert not Path("three").exists()
    for folder in (".", "board.mine"):
        assert cli("certify", "board.mine", "-o", folder).status == 2


@pytest.mark.parametrize(
    ("name", "against"),
    [("false_output", "~(a & b)"), ("worded_options", None), ("dropped_prefix", "forall a; random b: a & b")],
)
def test_the_public_forgeries_get_no_certificate(shared, tmp_path, name, against):
    assert not certify(load(shared / "cases" / "forged" / f"{name}.mine"), tmp_path, against=against)
    assert not list(tmp_path.iterdir())


def test_the_checker_alone_refuses_the_false_output(shared, tmp_path):
    """The forged cell is a mine in every layout, and the checker does not take it for f."""
    forgery = manifest_file.load(shared / "cases" / "forged" / "false_output.mine")
    with pytest.raises(Unproved, match="output 0"):
        certificate_files(forgery, None, 9)
    for name, data in certificate_files(edited(forgery, outputs={}), None, 9).items():
        (tmp_path / name).write_bytes(data)
    assert verdict(tmp_path)[0]
    text = (tmp_path / "certificate.txt").read_text()
    (tmp_path / "certificate.txt").write_text(text.replace("\ninput 0", "\noutput 0 14,2\ninput 0"))
    assert "it is not proved that 14,2 is a mine" in verdict(tmp_path)[1]
