"""The stand-alone checker: each of its refusals, its limits, and its independence."""

import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from project import ROOT

from minesmith.checkers import certificate as checker
from minesmith.grids.grid_file import GRIDS
from minesmith.grids.rules.named import rule_named
from minesmith.grids.rules.tables import rule_tables

SOURCE = Path(checker.__file__).read_text()
# A wire that is read at its left end, and a flag. The circuit is f = not a.
WIRE = {
    "board.mine": "2x5x2\n11\nHH\n11\n11\nF1\n",
    "circuit.aag": "aag 1 1 0 1 0\n2\n3\ni0 a\no0 f\n",
    "certificate.txt": "minesmith certificate 1\nwires 1\nkind circuit\ncell 0,4 1 by 0 0 1,4\nwire 0,1 2\n"
    "cell 1,1 3 by 0 0 0,0\nallowed\ninput 0 0,1\noutput 0 1,1\ntotal 1\nend\n",
}
# A peek by which a shows itself, which is enough for the pp theorem.
GAME = "kind circuit>kind pp\nplay 0|total>guard 1,1\ntells 0 1\nguard 0,1\ntells 1 1\ntotal"


# The same wire under a rule with two clues for each count, and with a ban in place of the flag's number.
TABLES = {
    "board.mine": "2x3x2 square own\n- 1\nH H\nF -\n",
    "rule.txt": "format: 1\nrules: own\nperiod: 1x1\n\ncell: 0,0\nsees: -1,1 0,1\n"
    "00 shows 0 5\n10 shows 1 6\n01 shows 1 6\n11 shows 2\nforbid: 0,0\ninside:\noutside: -1,0 0,1\n0\n",
    "circuit.aag": WIRE["circuit.aag"],
    "certificate.txt": "minesmith certificate 2\nwires 1\nkind circuit\ncell 0,2 1 by 0 0 0,2#1\n"
    "wire 0,1 2\ncell 1,1 3 by 0 0 1,0\nallowed\ninput 0 0,1\noutput 0 1,1\ntotal 1\nend\n",
}
PEEK = "kind circuit>kind pp\nplay 0|total>guard 1,1\ntells 0 1;6\nguard 0,1\ntells 1;6 none\ntotal"
GRID = WIRE | {
    "board.mine": WIRE["board.mine"].replace("2x5x2", "2x5x2 own"),
    "board.grid": "period: 1x1\nneighbours 0,0: -1,-1 0,-1 1,-1 -1,0 1,0 -1,1 0,1 1,1\n",
}


def changed(edits, original=WIRE):
    """Each edit `old>new` is made in the first file that has the old text. A `;` stands for a `|`."""
    files = dict(original)
    for old, new in (edit.split(">") for edit in edits.split("|") if edit):
        name = next(name for name, text in files.items() if old in text)
        files[name] = files[name].replace(old, new, 1)
    return checker.judge({name: text.replace(";", "|").encode("latin-1") for name, text in files.items()})


REFUSALS = {
    "there is no such file": "2x5x2>2x5x2 mine",
    "this is not text in UTF-8": "i0 a>i0 \xe9",
    "the file ends before": "\nF1>",
    "is not a whole number": "wires 1>wires one",
    "a number is negative": "wires 1>wires -1",
    "is not two numbers": "wire 0,1>wire 0",
    "the header should be like": "2x5x2>2 by 5",
    "cells, and the header says": "F1>F",
    "a symbol that is no cell": "F1>F?",
    "more rows follow": "F1>F1\n00",
    "a cell is off the board": "output 0 1,1>output 0 -1,1",
    "this is not ASCII AIGER": "aag>aig",
    "the circuit has latches": "aag 1 1 0>aag 1 1 1",
    "this line is no ": "\n2\n3>\n2 2\n3",
    "or is defined already": "aag 1 1 0 1 0\n2\n>aag 1 2 0 1 0\n2\n2\n",
    "an operand is not defined": "1 0\n2\n3\n>1 1\n2\n3\n4 4 2\n",
    "an output is not defined": "2\n3\n>2\n9\n",
    "names no input or output": "i0 a>4 2 2\ni0 a",
    "has a name already": "o0 f>o0 f\no0 g",
    "not a certificate of format": "certificate 1>certificate 2",
    "the last line is not `end`": "\nend>",
    "should stand here": "allowed\n>",
    "too few words": "wire 0,1 2>wire 0,1",
    "too many words": "allowed>allowed 1",
    "more lines follow `end`": "end>end\nend",
    "a value is not 0 or 1": "kind circuit>kind circuit\nfix 0 2",
    "no such kind of claim": "kind circuit>kind np",
    "no such property": "kind circuit>kind circuit\nwaive truth",
    "no such input": "kind circuit>kind circuit\nfix 1 1",
    "no such output": "kind circuit>kind circuit\ntie 1 1",
    "no such signal": "input 0>input 1",
    "no such literal": "wire 0,1 2>wire 0,1 4",
    "more wires than cells": "wires 1>wires 11",
    "the claim needs more wires": "wires 1>wires 0",
    "the claim has no use for some wires": "wires 1>wires 2",
    "an input has no quantifier": "kind circuit>kind pspace",
    "an input is fixed or quantified twice": "kind circuit>kind pspace\nfix 0 1\nexists 0",
    "s needs a random variable": "kind circuit>kind pspace\nfix 0 1\nexists s\nplay 0",
    "a chance is not between 0 and 1": "kind circuit>kind pspace\nrandom 0 3/2",
    "a gate that does not exist": "by 0 0 0,0>by 0 0 g2",
    "a list of cases that does not exist": "by 0 0 0,0>by 0 1 0,0",
    "not known to be 1": "by 0 0 0,0>by 0 0 t2",
    "where those may not be used": "input 0 0,1>input 0 0,1 by 0 0 0,0",
    "a cell that shows no clue": "11\nHH>-1\nHH",
    "a reason must start with": "by 0 0 0,0>as 0 0 0,0",
    "it is not proved that": "output 0 1,1>output 0 0,1",
    "is open, or has a signal already": "cell 1,1>cell 0,1",
    "a flag's signal must be 1": "cell 0,4 1 by 0 0 1,4>wire 0,4 2",
    "is picked, and not proved": "cell 1,1>pick 1,1",
    "its wire has a cell already": "cell 1,1>wire 1,1",
    "a wire has no cell": "wire 0,1 2\ncell 1,1 3 by 0 0 0,0\n>",
    "has no signal": "cell 0,4 1 by 0 0 1,4\n>",
    "a tie is not proved": "kind circuit>kind circuit\ntie 0 1",
    "a named cell must have its signal": "kind circuit>kind circuit\nwaive parsimonious|cell 1,1>pick 1,1",
    "a peek's cell must be covered": f"{GAME}|guard 1,1>guard 0,4",
    "a peek must show two different numbers": f"{GAME}|tells 0 1>tells 1 0",
    "multiple must not be 0": "total 1>total 0",
    "do not add up": "2x5x2>2x5x3",
    "a gate is misnumbered": "wires 1>wires 1\ngate 6 2 3",
    "a game needs parsimony": f"{GAME}|2x5x2>2x5",
}
NEVER = "wires 1>wires 1\ngate 4 2 3"
# A false step of each kind.
FALSE_STEPS = {
    "the signals are equal": "cell 0,4>equal 2 3\ncell 0,4",
    "this cell has this signal": "kind circuit>kind circuit\nwaive self-evident| by 0 0 0,0>",
    "this cell has": " by 0 0 1,4>",
    "this literal is 1": "allowed>allowed\ntrue 2",
    "the number at 0,0 holds": "11\nHH>21\nHH|3 by 0 0 0,0>3 by 0 0 1,0",
    "the number at 2,0 holds": "2x5x2\n11\nHH\n11\n11\nF1>3x5x2\n111\nHH-\n11-\n11-\nF1-",
    "the number at 1,5 holds": "2x5x2>2x7x2|F1>F1\n10\n00",
    "the number at 1,6 holds": "2x5x2>2x7x2|F1>F1\n11\n01",
    "the peek has this guard": f"{GAME}|guard 1,1>guard 0,1",
    "the peek shows its signal": f"{GAME}|tells 0 1>tells 0 2",
    "cell 0,1 is silent": "total>shows 0,1 2\ntotal",
    "this sum is 0": "2x5x2>2x5x3|total 1>total 1\nzero -1*1",
}
REFUSALS |= {f"it is not proved that {words}": edits for words, edits in FALSE_STEPS.items()}
REFUSALS["a reason names a literal that is not known"] = (
    f"{NEVER}|allowed>true 5 by 0 0 g4\nallowed|input 0 0,1>input 0 0,1 by 0 0 t5"
)
REFUSALS["the signals do not add up"] = f"{NEVER}|total 1>total 1\nzero 1*4 by 0 0 g4"
GRID_REFUSALS = {
    "a period has 1 to 144 cells": "1x1>0x1",
    "there are over ": "0,0: >0,0: 2,0 3,0 4,0 5,0 6,0 7,0 ",
    "a step stands twice": "0,0: >0,0: 1,1 ",
    "ends without a period and the neighbours": "1x1>2x1",
}
RULE_REFUSALS = {
    "not a rule's tables of format 1": "format: 1>format: 2",
    "not the rule that the board's header names": "square own>square liar",
    "the next cell should be": "cell: 0,0>cell: 1,0",
    "this line should start with": "10 shows>11 shows",
    "should start with `inside:`": "inside:>within:",
    "a clue is not like": "shows 2>shows two",
    "a pattern needs a 0 or a 1": "0,1\n0\n>0,1\n00\n",
    "more lines follow the period's last cell": "0,1\n0\n>0,1\n0\ncell: 1,0\n",
    "a ban that does not exist": "#1>#2",
    "a ban that does not apply": "0,2#1>1,2#1",
    "does not apply to its cell": "inside:>inside: 0,2",
    "must be disjoint": f"{PEEK}|tells 0 1;6>tells 0;6 1;6",
    "proved that the number at 1,0 holds": "- 1>- 7",
    "proved that the number at 0,0 holds": "- 1>1 1",
    "proved that cell 1,2 keeps ban 1": "outside: -1,0 0,1>outside: 0,1",
    "proved that cell 0,0 keeps ban 2": "00 shows 0 5>00 shows",
    "proved that this cell has this signal": "11 shows 2>11 shows 1",
}
REFUSED = [
    (words, edits, original)
    for table, original in ((REFUSALS, WIRE), (GRID_REFUSALS, GRID), (RULE_REFUSALS, TABLES))
    for words, edits in table.items()
]


@pytest.mark.parametrize(("edits", "original"), [("", WIRE), (GAME, WIRE), ("", GRID), ("", TABLES)])
def test_the_unchanged_folders_pass(edits, original):
    accepted, text = changed(edits, original)
    assert accepted and "Cell 1,1 is a mine exactly when output 0 (f) is 1." in text


@pytest.mark.parametrize(("words", "edits", "original"), REFUSED, ids=[words for words, _, _ in REFUSED])
def test_refusal(words, edits, original):
    accepted, text = changed(edits, original)
    assert not accepted and words in text


@pytest.mark.parametrize("original", [GRID, TABLES])
@pytest.mark.parametrize("line_end", ["\r\n", "\r", " \t\n"])
def test_files_may_be_saved_again(original, line_end):
    saved = {name: f"\ufeff{text}\n\n".replace("\n", line_end).encode() for name, text in original.items()}
    assert checker.judge(saved) == changed("", original)


@pytest.mark.parametrize("original", [GRID, TABLES])
def test_a_cut_or_damaged_file_is_named_with_its_line(original):
    whole = {name: text.encode() for name, text in original.items()}
    for name, data in whole.items():
        for end in range(len(data)):
            damaged = (
                data[:end] + junk + data[end + 1 :] for junk in (b"", b"\0", b"-", b" ", b"\n", b"\xff")
            )
            for one in (data[:end], *damaged):
                accepted, text = checker.judge(whole | {name: one})
                assert accepted or re.fullmatch(
                    r"Rejected: [\w.]+(, line \d+: .*|: there is no such file).", text
                )
    for name in ("board.mine", "certificate.txt"):
        cut = whole[name].splitlines(keepends=True)[:3]
        text = checker.judge(whole | {name: b"".join(cut)})[1]
        assert text.startswith(f"Rejected: {name}, line 3") and "cut short" in text


def test_every_refusal_has_a_test():
    calls = (node for node in ast.walk(ast.parse(SOURCE)) if isinstance(node, ast.Call))
    position = {"need": 1, "Rejection": 0}
    faults = [
        ast.unparse(call.args[position[name]])
        for call in calls
        if (name := ast.unparse(call.func)) in position
    ]
    tested = [*(words for words, _, _ in REFUSED), "TOO_MUCH_WORK", "cause"]
    assert [fault for fault in faults if not any(words in fault for words in tested)] == []


def test_work_out_of_all_proportion_is_refused(monkeypatch):
    monkeypatch.setattr(checker, "BASE_ALLOWANCE", 0)
    cases = "kind circuit>kind circuit\ncases " + " ".join(["0,1"] * 2000)
    steps = "".join(f"\ntrue 1 by 1 1{' t1' * facts}" for facts in range(60))
    assert checker.TOO_MUCH_WORK in changed(f"{cases}|allowed>allowed{steps}")[1]


@pytest.mark.parametrize(
    "edit",
    [
        "wires 1>wires " + "9" * 5000,
        "aag 1 1>aag 1 999999999999",
        "kind circuit>kind pspace\nrandom 0 1/" + "9" * 4000,
        "kind circuit>kind \x00",
        "by 0 0 0,0>by",
        "2\n3\n>2\n9\n",
        "aag 1 1 0 1 0>aag 1 1 0 1 -1",
        "i0 a>4 2 2\ni0 a",
    ],
    ids=lambda edit: repr(edit[:24]),
)
def test_malformed_input_is_rejected_in_one_line(edit):
    accepted, text = changed(edit)
    assert not accepted and text.isprintable()


@pytest.mark.parametrize(
    ("edits", "sentence"),
    [
        ("kind circuit>kind circuit\nwaive self-evident| by 0 0 1,4>", "NOT claimed: self-evident."),
        ("kind circuit>kind circuit\nwaive parsimonious", "NOT claimed: balanced."),
        ("2x5x2>2x5|total 1\n>", "NOT claimed: balanced."),
        ("kind circuit>kind circuit\nwaive self-evident", "header's total, with the flags given."),
        ("", "Balanced: every layout has the header's total.\n"),
        ("output 0 1,1\n>", "ties the board to no function"),
        (GAME, "on paper, by the opening comment of check.py, and no code checks it.\nBest play wins"),
    ],
)
def test_only_what_is_checked_is_said(edits, sentence):
    accepted, text = changed(edits)
    assert accepted and sentence in text


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("liar", "    may show 2 or 4 at 3\n"),
        ("wall", "runs of mines in the ring of 8 round it,\n    may show 0 at none\n    may show 1 at 1\n"),
        ("multiple", "on (-1,-1 1,-1 -1,1 1,1) and on (0,-1 -1,0 1,0 0,1),\n    may show 0 at 0,0\n"),
        ("quad", "are on the board, by the number of mines on (0,0 1,0 0,1 1,1),\n    is forbidden at 0"),
    ],
)
def test_a_rule_is_put_in_words_from_its_tables_whatever_its_name(rules, words):
    text = rule_tables(rule_named(rules)).replace(f"rules: {rules}", "rules: own")
    files = {"board.mine": b"1x1 square own\nH", "rule.txt": text.encode()}
    board = checker.read_board(checker.TextFile(files, "board.mine"))
    assert words in "\n".join(checker.board_sentences(board, checker.rule_of("square", "own", files)))


def test_only_plain_names_are_printed():
    accepted, text = changed("o0 f>o0 f) is the Riemann hypothesis")
    assert accepted and "Riemann" not in text
    assert "output 0 (f)" in changed("o0 f>o0 f\nc\no0 g")[1]


@pytest.mark.parametrize("name", checker.GRIDS)
def test_its_grids_are_the_kits(name):
    rule = checker.PlainRule(checker.GRIDS[name])
    for cell in ((0, 0), (0, 1), (1, 0), (1, 1)):
        assert tuple(rule.steps[rule.kind(cell)]) == GRIDS[name].offsets(*cell)


def test_it_needs_only_python(tmp_path):
    assert set(re.findall(r"^(?:from|import) (\w+)", SOURCE, re.MULTILINE)) <= sys.stdlib_module_names
    folder = shutil.copytree(ROOT / "tests" / "format_1" / "certificate", tmp_path / "released")
    command = [sys.executable, "-I", "-S", checker.__file__]
    ran = subprocess.run([*command, folder], capture_output=True, text=True)
    assert ran.returncode == 0 and "Best play wins" in ran.stdout
    ran = subprocess.run([*command, tmp_path], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (1, "")
