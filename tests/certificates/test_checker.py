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
from minesmith.grids.tilings import GRIDS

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


def changed(folder, edits):
    """Each edit `old>new` is made in the first file that has the old text."""
    files = dict(WIRE)
    for old, new in (edit.split(">") for edit in edits.split("|") if edit):
        name = next(name for name, text in files.items() if old in text)
        files[name] = files[name].replace(old, new, 1)
    for name, text in files.items():
        (folder / name).write_text(text)
    return checker.verdict(folder)


REFUSALS = {
    "a number is out of range": "input 0>input 1",
    "there is no file": "2x5x2>2x5x2 mine",
    "board.mine has no proper header": "2x5x2>2 by 5",
    "do not fit its header": "F1>F",
    "a cell is off the board": "output 0 1,1>output 0 -1,1",
    "not ASCII AIGER without latches": "aag 1 1 0>aag 1 1 1",
    "has a bad definition": "aag 1 1 0 1 0\n2\n>aag 1 2 0 1 0\n2\n2\n",
    "the next line should start with": "allowed\n>",
    "the claim needs more wires": "wires 1>wires 0",
    "the claim has no use for some wires": "wires 1>wires 2",
    "an input has no quantifier": "kind circuit>kind pspace",
    "an input is fixed or quantified twice": "kind circuit>kind pspace\nfix 0 1\nexists 0",
    "a chance is not between 0 and 1": "kind circuit>kind pspace\nrandom 0 3/2",
    "a gate that does not exist": "by 0 0 0,0>by 0 0 g2",
    "not known to be 1": "by 0 0 0,0>by 0 0 t2",
    "a number that may not be used": "input 0 0,1>input 0 0,1 by 0 0 0,0",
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
    "not a certificate of format 1": "certificate 1>certificate 2",
    "a gate is misnumbered": "wires 1>wires 1\ngate 6 2 3",
    "a game needs parsimony": f"{GAME}|2x5x2>2x5",
    "should be the last": "end>end\nend",
}
GRID_REFUSALS = {
    "the grid has no period": "period: 0x1",
    "a cell has over 12 neighbours": "period: 1x1\nneighbours 0,0:" + " 1,0" * 13,
}


@pytest.mark.parametrize("edits", ["", GAME])
def test_the_unchanged_folders_pass(tmp_path, edits):
    accepted, text = changed(tmp_path, edits)
    assert accepted and "Cell 1,1 is a mine exactly when output 0 (f) is 1." in text


@pytest.mark.parametrize("words", REFUSALS)
def test_refusal(tmp_path, words):
    accepted, text = changed(tmp_path, REFUSALS[words])
    assert not accepted and words in text


@pytest.mark.parametrize("words", GRID_REFUSALS)
def test_refusal_of_a_grid(tmp_path, words):
    (tmp_path / "board.grid").write_text(GRID_REFUSALS[words])
    assert words in changed(tmp_path, "2x5x2>2x5x2 mine")[1]


def test_every_refusal_has_a_test():
    calls = (node for node in ast.walk(ast.parse(SOURCE)) if isinstance(node, ast.Call))
    faults = [ast.unparse(call.args[-1]) for call in calls if ast.unparse(call.func) in ("need", "Rejection")]
    tested = [*REFUSALS, *GRID_REFUSALS, "TOO_MUCH_WORK", "fault"]
    assert [fault for fault in faults if not any(words in fault for words in tested)] == []


def test_work_out_of_all_proportion_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(checker, "BASE_ALLOWANCE", 0)
    cases = "kind circuit>kind circuit\ncases " + " ".join(["0,1"] * 2000)
    steps = "".join(f"\ntrue 1 by {'0' * zeros}1 1" for zeros in range(100))
    assert checker.TOO_MUCH_WORK in changed(tmp_path, f"{cases}|allowed>allowed{steps}")[1]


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
def test_malformed_input_is_rejected_in_one_line(tmp_path, edit):
    accepted, text = changed(tmp_path, edit)
    assert not accepted and text.isprintable()


@pytest.mark.parametrize(
    ("edits", "sentence"),
    [
        ("kind circuit>kind circuit\nwaive self-evident| by 0 0 1,4>", "NOT claimed: self-evident."),
        ("kind circuit>kind circuit\nwaive parsimonious", "NOT claimed: balanced."),
        ("2x5x2>2x5|total 1\n>", "NOT claimed: balanced."),
    ],
)
def test_what_is_waived_is_said(tmp_path, edits, sentence):
    accepted, text = changed(tmp_path, edits)
    assert accepted and sentence in text


def test_only_plain_names_are_printed(tmp_path):
    accepted, text = changed(tmp_path, "o0 f>o0 f) is the Riemann hypothesis")
    assert accepted and "Riemann" not in text
    assert "output 0 (f)" in changed(tmp_path, "o0 f>o0 f\nc\no0 g")[1]
    assert not changed(tmp_path, "o0 f>o0 f\no0 g")[0]


@pytest.mark.parametrize("name", checker.GRIDS)
def test_its_grids_are_the_kits(name):
    table = checker.GRIDS[name]
    for x, y in ((0, 0), (0, 1), (1, 0), (1, 1)):
        row = table[y % len(table)]
        assert sorted(row[x % len(row)]) == sorted(GRIDS[name].offsets(x, y))


def test_it_is_short_and_needs_only_python(tmp_path):
    assert SOURCE.count("\n") <= 600
    assert set(re.findall(r"^(?:from|import) (\w+)", SOURCE, re.MULTILINE)) <= sys.stdlib_module_names
    folder = shutil.copytree(ROOT / "tests" / "format_1" / "certificate", tmp_path / "released")
    command = [sys.executable, "-I", "-S", checker.__file__]
    ran = subprocess.run([*command, folder], capture_output=True, text=True)
    assert ran.returncode == 0 and "Best play wins" in ran.stdout
    ran = subprocess.run([*command, tmp_path], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (1, "")
