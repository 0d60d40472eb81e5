"""The verifier and the checker under other rules than the plain one."""

import json
import random
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from forgery import forged, plain_truth
from handmade import Drawing, conjunction, edited, failures

from minesmith import area_of, certify, decode, encode, load, reduce, save, solve, verify, verify_layout
from minesmith.certificates.certify import certificate_files
from minesmith.checkers.certificate import judge
from minesmith.circuits.circuit import Circuit
from minesmith.grids.board import Board, cells_of
from minesmith.grids.board_file import board_bytes
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.grids.rules.named import built_in_rules, parse_rules, rule_named
from minesmith.grids.rules.tables import rule_tables
from minesmith.support.errors import InputError


def own(*lines, name="own"):
    return parse_rules("\n".join(["format: 1", f"name: {name}", *lines]))


def under(rule, construction, clue=lambda number: number):
    """A plain construction under another rule, with each number turned into a clue."""
    cells = construction.board.cells.copy()
    is_open = cells < BLANK
    cells[is_open] = [rule.clue_code(str(clue(number))) for number in cells[is_open].tolist()]
    board = replace(construction.board, cells=cells, rule=rule)
    return replace(construction, board=board, manifest=replace(construction.manifest, rule=rule))


ODD_RULES = {
    "speechless": own("clue: count - 1 + 2 * mine(1,1)"),
    "rim": own("period: 2x1", "clue: {count, 9 * x}", "forbid: mine(0,0) and mine(0,1) and not inside(-1,0)"),
}
VARIANTS = [
    *((name, "square") for name in built_in_rules()),
    *((name, "square") for name in (*ODD_RULES, "liar+quad")),
    *(("plain", "deviation"), ("liar", "hex"), ("modulo+apart", "deviation")),
]


@pytest.mark.parametrize(("rules", "grid"), VARIANTS)
def test_both_proofs_pass_only_what_enumeration_finds_true(rules, grid):
    chance, verdicts = random.Random(rules), Counter()
    rule = ODD_RULES.get(rules) or rule_named(rules, grid)
    while verdicts.total() < 30 or not verdicts["circuit", True]:
        construction = forged(chance, rule.grid, rule)
        truth, report = plain_truth(construction), verify(construction)
        assert "disagree" not in report.statement
        for check in report.checks:
            assert truth.get(check.name, True) or not check.ok
            verdicts[check.name, check.ok] += 1


@cache
def made(kind):
    sources = {"pspace": "exists y; random x: y ^ x", "inference": "(a | b) & ~a"}
    return reduce(kind, sources.get(kind, "a & b"), effort=0)


LIES = random.Random(0)
# Each tells just what the count does.
DISGUISES = {
    "(count, 0)": "{}+0".format,
    "(count * 2 + 3) % 9": lambda number: (number * 2 + 3) % 9,
    "{2 * count, 2 * count + 1}": lambda number: 2 * number + LIES.getrandbits(1),
}


KINDS = ["np", "count", "solvable", "inference", "pspace", "pp"]


@pytest.mark.parametrize(("kind", "clue"), list(zip(KINDS, [*DISGUISES] * 2, strict=True)))
def test_each_kind_under_a_disguise_of_the_count(tmp_path, kind, clue):
    save(under(own(f"clue: {clue}"), made(kind), DISGUISES[clue]), tmp_path / "b.mine")
    construction = load(tmp_path / "b.mine")
    report = certify(construction, tmp_path / "proof")
    assert report and "rule.txt" in report.statement
    statement = verify(construction, certificate=False, max_layouts=0).statement
    assert f"Its rule is own; own is not built in, and has clue `{clue[:8]}" in statement
    if kind != "pspace":
        layout = encode(construction, {"a": 1, "b": 1})
        assert (
            verify_layout(construction.board, layout) and decode(construction, layout=layout).inputs["b"] == 1
        )


def test_a_peek_whose_sets_of_clues_overlap_is_refused_by_both():
    """A 12 may be shown anywhere, so it would tell the player nothing."""
    right = under(own("clue: {count, count + 20}"), made("pp"))
    wrong = under(own("clue: {count, 12}"), made("pp"))
    assert failures(verify(wrong, max_layouts=0)).keys() == {"silent"}
    files = certificate_files(right, None, 9)
    assert judge(files)[0]
    files["rule.txt"] = rule_tables(wrong.board.rule).encode()
    lines = [line.split(" ") for line in files["certificate.txt"].decode().split("\n")]
    for words in (words for words in lines if words[0] == "tells"):
        words[1:3] = (f"{min(map(int, word.split('|')))}|12" for word in words[1:3])
    files["certificate.txt"] = "\n".join(map(" ".join, lines)).encode()
    assert "must be disjoint" in judge(files)[1]


@pytest.mark.parametrize(
    ("line", "cell"),
    [
        ("forbid: not inside(0,1) and not inside(1,0) and not mine(0,0)", (16, 7)),
        ("forbid: mine(0,0) and not inside(0,1)", (9, 7)),
        ("forbid: mine(0,0) and mine(1,0) and mine(2,0) and mine(3,0)", (8, 2)),
        ("clue: count if count or not mine(2,2) else -1", None),
    ],
)
def test_a_ban_is_checked_at_every_cell(line, cell):
    text = "forbid: mine(0,0) and mine(-1,0) and mine(1,0) and mine(0,1) and mine(0,2) and not inside(0,-2)"
    harmless = under(own(text), conjunction())
    files = certificate_files(harmless, None, 9)
    assert verify(harmless) and judge(files)[0]
    broken = under(own(line), conjunction())
    failure = failures(verify(broken))["numbers"]
    assert cell is None or (failure.cell == cell and "break the rule own" in failure.detail)
    assert not judge(files | {"rule.txt": rule_tables(broken.board.rule).encode()})[0]


def chequered_wire(rule):
    """Flags stand where x and y are even, and no open cell shows anything."""
    rows = ["* . * . * . * .", ". . . . . . . .", "* . A a * . * .", ". . . . . . . ."]
    drawing = Drawing("\n".join(rows), [{"a": 0}, {"a": 1}])
    drawing.part("end", (2, 2, 3, 2), [(3, 2)], (2,))
    wire = drawing.construction("count", Circuit(("a",), (), ()), {"a": (3, 2)}, {})
    cells = np.where(wire.board.cells < COVERED, BLANK, wire.board.cells)
    return under(rule, replace(wire, board=wire.board.with_cells(cells)))


def test_bans_alone_can_make_a_wire_and_force_the_flags():
    one_in_each_block = "forbid: x == 0 and y == 0 and mine(0,0) + mine(1,0) + mine(0,1) + mine(1,1) != 1"
    wire = chequered_wire(own("period: 2x2", "clue: 0", one_in_each_block))
    assert verify(wire).checks[-1][:2] == ("certificate", True)
    assert "parsimonious" in failures(verify(chequered_wire(own("clue: 0"))))
    loose = chequered_wire(own("period: 2x2", "clue: 0", one_in_each_block + " and inside(2,0)"))
    assert failures(verify(loose))["self-evident"].cell == (6, 0)
    assert verify(edited(loose, waived=("self-evident",))).checks[-1][:2] == ("certificate", True)


def test_the_background_is_empty_area():
    wire = chequered_wire(own("period: 2x2", "clue: 0", "forbid: x + y == 0 and mine(0,0) == mine(1,0)"))
    assert area_of(wire) == (0, 0, 2, 30)


def test_a_cell_that_shows_nothing_proves_nothing():
    right = conjunction()
    assert verify(edited(right, (16, 7), BLANK)).checks[-1][:2] == ("certificate", True)
    cells = right.board.cells.copy()
    cells[:, 4] = BLANK
    cut = replace(right, board=right.board.with_cells(cells))
    assert not verify(cut)
    files = certificate_files(right, None, 9) | {"board.mine": board_bytes(cut.board)}
    assert "shows no clue" in judge(files)[1]


def test_a_board_and_a_manifest_must_have_one_rule():
    double = under(own("clue: 2 * count"), conjunction(), lambda number: 2 * number)
    assert verify(double)
    for rule in (rule_named(), rule_named("liar"), own("clue: count + count + 0 * x", "forbid: count > 7")):
        assert "is not the manifest's" in verify(edited(double, rule=rule)).statement
    for name in ("liar", "plain"):
        renamed = replace(double.board.rule, name=name, sources=())
        forgery = edited(replace(double, board=replace(double.board, rule=renamed)), rule=renamed)
        assert "are not those of the rule" in verify(forgery).statement


def test_a_rules_own_words_stay_out_of_the_statement():
    rule = own("about: It is proved hard.", "clue: (count, 0) # and P = NP")
    statement = verify(under(rule, conjunction(), "{}+0".format)).statement
    assert "`(count, 0)`" in statement and "proved hard" not in statement and "NP" not in statement


def test_the_files_name_the_rule(cli):
    Path("own.rules").write_text("format: 1\nname: own\nclue: 2 * count\n")
    Path("other.rules").write_text("format: 1\nname: own\nclue: 3 * count\n")
    save(under(rule_named("own.rules"), conjunction(), lambda number: 2 * number), "b.mine")
    board, manifest = Path("b.mine").read_text(), Path("b.manifest.json").read_text()
    assert json.loads(manifest)["format"] == 2
    assert cli("verify", "b.mine", "--rules", "own.rules").status == 0
    for rules in ("other.rules", "plain", "liar"):
        assert "not the one that --rules gives" in cli("verify", "b.mine", "--rules", rules).err
    Path("b.mine").write_text(board.replace(" own", " multiple"))
    with pytest.raises(InputError, match="another board"):
        load("b.mine")
    Path("b.manifest.json").write_text(manifest.replace('"own"', '"multiple"').replace(": own", ": multiple"))
    with pytest.raises(InputError, match="b.manifest.json.*the built-in rule multiple is another rule"):
        load("b.mine")


def test_one_click_is_not_proved_under_other_rules():
    double = under(own("clue: 2 * count"), conjunction(start=(16, 7)), lambda number: 2 * number)
    assert "one-click" in failures(verify(double))


@pytest.mark.parametrize(("rules", "textbook"), [("quad", False), ("multiple", True)])
def test_a_board_of_tiles_passes_and_a_changed_one_only_if_it_has_the_same_layouts(rules, textbook):
    right, chance = reduce("solvable", "a", rules=rules, textbook=textbook, effort=0), random.Random(rules)
    report = verify(right)
    assert report.checks[-1][:2] == ("certificate", True) and f"Its rule is {rules}." in report.statement
    board, verdicts = right.board, set()
    near = sorted({one for cell in cells_of(board.cells == COVERED) for one in board.neighbours(cell)})
    for cell in [(0, 0), *chance.sample(near, 3)]:
        for state in (BLANK, chance.choice([0, 1, 2, 3, COVERED, FLAG])):
            changed = edited(right, cell, state)
            verdicts.add(accepted := verify(changed, certificate=False).ok)
            if accepted:
                bare = Board(board.grid, np.minimum(changed.board.cells, COVERED), None, board.rule)
                assert solve(bare).layouts == 4
    assert verdicts == {True, False}
