"""The inference and solvability theorems, judged cell by cell by a plain SAT solver."""

import json
import random
import runpy
from dataclasses import replace

import numpy as np
import pytest
from plain_sat import PlainBoard
from project import ROOT

from minesmith import InputError, load, parse_expression, provable, read_board, reduce, save, solvable
from minesmith.circuits.circuit import Circuit, Gate, all_ones, variable_tables
from minesmith.grids.board import cells_of
from minesmith.grids.board_file import board_bytes
from minesmith.grids.grid_file import GRIDS
from minesmith.grids.rule import COVERED
from minesmith.verifier.verify import verify


def is_satisfiable(circuit):
    size = len(circuit.inputs)
    return bool(circuit.simulate(variable_tables(size), all_ones(size))[circuit.outputs[0][1]])


def random_formula(chance):
    clauses = (
        "|".join(
            chance.choice(["", "~"]) + name for name in chance.sample("abcd", chance.choice([1, 2, 2, 3]))
        )
        for _ in range(5)
    )
    return parse_expression("&".join(f"({clause})" for clause in clauses))


def random_circuit(chance):
    gates = [
        Gate(
            chance.choice(["and", "and", "xor"]),
            chance.randrange(2, 2 * node),
            2 * node - chance.randint(1, 2),
        )
        for node in range(4, 9)
    ]
    return Circuit(("a", "b", "c"), tuple(gates), (("f", 16),))


def seeded(make, satisfiable, seed):
    chance = random.Random(seed)
    while is_satisfiable(circuit := make(chance)) != satisfiable:
        pass
    return circuit


def plain(board):
    return PlainBoard(board_bytes(board).decode())


each_case = pytest.mark.parametrize(
    ("grid", "make", "satisfiable"),
    [
        (grid, make, answer)
        for grid in GRIDS
        for make in (random_formula, random_circuit)
        for answer in (0, 1)
    ],
)


@each_case
def test_some_cell_is_provable_exactly_when_f_is_unsatisfiable(grid, make, satisfiable):
    built = reduce("inference", seeded(make, satisfiable, grid), grid=grid, effort=0)
    safe, mines = plain(built.board).provable()
    assert not safe | mines if satisfiable else built.manifest.target in safe
    found = provable(built.board)
    assert (set(found.safe), set(found.mines)) == (safe, mines)
    assert verify(built).ok


@each_case
def test_no_guess_is_needed_exactly_when_f_is_unsatisfiable(grid, make, satisfiable):
    built = reduce("solvable", seeded(make, satisfiable, grid), grid=grid, effort=0)
    game, hidden = plain(built.board), set(cells_of(built.hidden_layout))
    while safe := game.provable()[0]:
        game.open(safe, hidden)
    assert (set(game.hidden) == hidden) != satisfiable
    assert solvable(built.board, built.hidden_layout).won != satisfiable
    assert verify(built).ok


@pytest.mark.parametrize(
    ("formula", "fix", "satisfiable"),
    [
        ("0", {}, False),
        ("1", {}, True),
        ("a & ~a", {}, False),
        ("a | b | ~a", {}, True),
        ("a & b", {"a": 1}, True),
        ("a & b", {"a": 0}, False),
        ("mask0 & (o | gate4 ^ switch)", {"o": 0}, True),
        ("a | b | c | d | e | g | h", {}, True),
    ],
)
def test_formulas_that_fold_or_clash_with_the_wires_names(formula, fix, satisfiable):
    # The simplifier can fold only the shortest of these, and effort costs time on the others.
    options = {"grid": "hex", "fix": fix, "effort": int(len(formula) < 8)}
    built, game = (reduce(kind, formula, **options) for kind in ("inference", "solvable"))
    found = provable(built.board)
    assert not found.safe + found.mines if satisfiable else built.manifest.target in found.safe
    assert solvable(game.board, game.hidden_layout).won != satisfiable
    assert verify(built, against=formula).ok and verify(game, against=formula).ok


@pytest.mark.parametrize(("grid", "satisfiable"), [("hex", True), ("cairo", False)])
def test_textbook_boards(grid, satisfiable):
    formula = "(a | b) & ~a" if satisfiable else "a & ~a"
    built, game = (reduce(kind, formula, grid=grid, textbook=True) for kind in ("inference", "solvable"))
    found = provable(built.board)
    assert not found.safe + found.mines if satisfiable else built.manifest.target in found.safe
    assert solvable(game.board, game.hidden_layout).won != satisfiable
    assert verify(built).ok and verify(game).ok


@pytest.mark.parametrize(("formula", "won"), [("a & ~a", True), ("a", False)])
def test_a_one_click_game_from_a_covered_board(formula, won):
    built = reduce("solvable", formula, one_click=True, effort=0)
    covered = replace(built.board, cells=np.full_like(built.board.cells, COVERED))
    game = solvable(covered, built.hidden_layout, first_click=built.manifest.start)
    assert game.won == won and verify(built).ok
    assert (game.position.cells == built.board.cells)[built.board.cells != COVERED].all()


@pytest.mark.parametrize("kind", ["inference", "solvable"])
def test_options_that_do_not_apply_are_refused(kind):
    for options in ({"fix": {"f": 1}}, {"switch": True}, {"output": "g"}):
        with pytest.raises(InputError):
            reduce(kind, "a & b", **options)
    with pytest.raises(InputError, match="one click"):
        reduce("inference", "a & b", one_click=True)


@pytest.mark.parametrize("kind", ["inference", "solvable"])
def test_the_files_hold_the_whole_construction(kind, tmp_path):
    built = reduce(kind, seeded(random_formula, True, 0), effort=0)
    save(built, tmp_path / "a.mine.gz")
    loaded = load(tmp_path / "a.mine.gz")
    assert loaded == built and np.array_equal(loaded.hidden_layout, built.hidden_layout)
    assert (tmp_path / "a.layout").exists() == (kind == "solvable")


def test_the_example_writes_true_answers(tmp_path):
    runpy.run_path(str(ROOT / "examples" / "hard_positions.py"))["write_family"](tmp_path, 1)
    answers = json.loads((tmp_path / "answers.json").read_text())
    assert len(answers) == 4
    for name, answer in answers.items():
        if "solvable" in answer:
            built = load(tmp_path / name)
            assert solvable(built.board, built.hidden_layout).won == answer["solvable"]
        else:
            assert bool(provable(read_board(tmp_path / name)).safe) == answer["has_safe_cell"]
