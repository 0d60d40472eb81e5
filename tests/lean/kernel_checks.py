"""The tests that need Lean. They take minutes, so `make lean` runs them and `make test` does not."""

import re
import shutil
import subprocess
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import minesmith
from minesmith.grids.grid_file import grid_named
from minesmith.lean.project import project_files
from minesmith.lean.proof import AXIOMS, build
from minesmith.support.folders import OutputFolder
from minesmith.tiles.shipped import shipped_tiles

THEOREMS = ["np", "count", "inference", "solvable", "pp", "pspace"]
# Of the sets with all six theorems, this one has the smallest boards.
GRID = grid_named("octagon")

# Circuits as inputs, NOR gates and output.
OR = "⟨2, [[0, 1]], [2]⟩"
NOR = "⟨2, [], [0, 1]⟩"
NOT_FIRST = "⟨2, [], [0]⟩"
NOT = "⟨1, [], [0]⟩"
NEVER = "⟨1, [[0]], [0, 1]⟩"

PRINT = """
import Proof
import Tiles
open Minesweeper

def main : IO Unit := do
  let p := {position}
  let hidden := {hidden}
  let out ← IO.getStdout
  out.write s!"{{p.width}} {{p.height}} {{p.counter.get!}}\\n".toUTF8
  out.write <| p.cells.foldl (init := .empty) fun bytes c => bytes.push <| match p.square c with
    | .clue n => n.toUInt8
    | .flag => {flag}
    | .covered => if hidden c then 255 else {covered}
"""


def tiles_within(numbers):
    return replace(shipped_tiles(GRID), numbers=frozenset(numbers))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lean")
    OutputFolder(folder, "prove", ()).write(project_files(tiles_within(range(9)), [*THEOREMS, "balanced"]))
    build(folder)
    return folder


@pytest.fixture
def copy(project, tmp_path):
    return shutil.copytree(project, tmp_path / "copy")


def evaluated(project, board, circuit):
    """Lean's own position for a circuit, and the mines that `solvable` hides in it."""
    hidden = f"tileSet.hidden {circuit}" if board == "solvable" else "fun (_ : Cell) => false"
    position = f"tileSet.{board}Board {circuit}"
    program = PRINT.format(position=position, hidden=hidden, flag=minesmith.FLAG, covered=minesmith.COVERED)
    (project / "Print.lean").write_text(program)
    command = ["lake", "env", "lean", "--run", "Print.lean"]
    header, _, body = subprocess.check_output(command, cwd=project).partition(b"\n")
    width, height, total = map(int, header.split())
    cells = np.frombuffer(body, np.uint8).reshape(height, width)
    position = minesmith.Board(GRID, np.where(cells == 255, minesmith.COVERED, cells), total)
    return position, cells >= minesmith.FLAG


def test_each_theorem_rests_on_the_standard_axioms(project):
    axioms = build(project)
    assert list(axioms) == [*THEOREMS, "counter", "numbers"]
    assert all({"propext"} <= used <= AXIOMS for used in axioms.values())


@pytest.mark.parametrize(("circuit", "layouts"), [(NEVER, 0), (OR, 3)])
def test_the_solver_counts_the_satisfying_inputs(project, circuit, layouts):
    assert minesmith.solve(evaluated(project, "np", circuit)[0]).layouts == layouts


def test_best_play_bets_on_the_majority(project):
    played = minesmith.play(evaluated(project, "pp", NOR)[0])
    assert (played.layouts, played.won) == (4, 3)


@pytest.mark.parametrize(("matrix", "is_true"), [(NOT_FIRST, True), (NOR, False)])
def test_best_play_decides_a_quantified_formula(project, matrix, is_true):
    played = minesmith.play(evaluated(project, "pspace", matrix)[0])
    assert played.layouts == 16 and (played.win >= Fraction(1, 2)) == is_true


@pytest.mark.parametrize(("circuit", "is_satisfiable"), [(NEVER, False), (NOT, True)])
def test_inference_and_guessing_decide_satisfiability(project, circuit, is_satisfiable):
    proved = minesmith.provable(evaluated(project, "inference", circuit)[0])
    assert bool(proved.safe) == bool(proved.safe or proved.mines) == (not is_satisfiable)
    assert minesmith.solvable(*evaluated(project, "solvable", circuit)).won == (not is_satisfiable)


@pytest.mark.parametrize(("old", "new"), [("FF", "00"), ("02", "03")], ids=["flag", "number"])
def test_a_tile_with_one_cell_changed_fails_to_build(copy, old, new):
    before, name, after = (copy / "Tiles.lean").read_text().partition("`and-")
    # Two bytes from each end of a row, a cell is no part of the collar.
    after, changes = re.subn(rf"((?:_\w\w){{2}}_){old}((?:_\w\w){{2}})", rf"\g<1>{new}\2", after, count=1)
    assert changes == 1
    (copy / "Tiles.lean").write_text(before + name + after)
    with pytest.raises(minesmith.MinesmithError, match=r"Checks\.lean.*decide"):
        build(copy)


def test_a_false_claim_fails_to_build(copy):
    (copy / "Theorems.lean").write_text(project_files(tiles_within(range(3)), ["np"])["Theorems.lean"])
    with pytest.raises(minesmith.MinesmithError, match=r"Theorems\.lean.*decide"):
        build(copy)


def test_prove_reports_what_lean_accepts(cli, tmp_path):
    ran = cli("prove", "--rules", "quad", "--lean", "-o", "proof", "--json")
    assert ran.json["lean"] == [name for name, holds in ran.json["theorems"].items() if holds] != []
    assert "Lean's kernel" in (tmp_path / "proof/theorem.tex").read_text()
    assert "theorem np" in (tmp_path / "proof/lean/Theorems.lean").read_text()
