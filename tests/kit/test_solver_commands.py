from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from positions import brute_layouts, positions
from pysat.formula import CNF
from pysat.solvers import Minisat22

from minesmith.grids.board import cells_of
from minesmith.grids.rule import FLAG
from minesmith.solver.export import export


def write(text):
    Path("a.mine").write_text(text)
    return "a.mine"


@settings(max_examples=120)
@given(positions(), st.booleans())
def test_exported_models_are_the_layouts_one_to_one(board, total):
    cnf = export(board, total=None if total else False)
    clauses = CNF(from_string=cnf.text).clauses
    assert f"p cnf {cnf.variables} {len(clauses)}\n" in cnf.text and all(clauses)
    flags = cells_of(board.cells == FLAG)
    with Minisat22(bootstrap_with=clauses) as solver:
        solver.set_phases(range(1, cnf.variables + 1))
        models = [
            frozenset(flags + [cell for cell, value in zip(cnf.cells, model, strict=False) if value > 0])
            for model in solver.enum_models()
        ]
    assert Counter(models or []) == Counter(brute_layouts(board if total else replace(board, mines=None)))


def test_export_command(cli):
    ran = cli("export", write("4x1x2\nH1HH"), "-o", "a.cnf", "--no-total", "--json")
    assert ran.json == {"variables": 3, "clauses": 2, "cells": {"0,0": 1, "2,0": 2, "3,0": 3}}
    assert "c cell 3 3,0\n" in Path("a.cnf").read_text()
    assert cli("export", write("3x1\nH1H"), "-o", "b.cnf", "--total").status == 2
    assert not Path("b.cnf").exists()


def test_solve_lists_and_explains(cli):
    data = cli("solve", write("8x1x2\nH1H1HHHH"), "--layouts", 9, "--explain", "--json").json
    assert (data["layouts"], data["probabilities"]["0,0"], data["probabilities"]["2,0"]) == (
        "4",
        "1/4",
        "3/4",
    )
    assert len(data["listed"]) == 4 and [[0, 0], [4, 0]] in data["listed"]
    assert data["explanation"]["patterns"][0] == {"mines": [[2, 0]], "weight": "3"}
    text = cli("solve", "a.mine", "--layouts", 9, "--explain").out
    assert "3/4 (75.00%)" in text and "*1.1*..." in text


def test_solve_with_a_density_or_a_first_click(cli):
    assert (
        cli("solve", write("5x1\nH1H1H"), "--density", "0.2", "--json").json["probabilities"]["2,0"] == "4/5"
    )
    ran = cli(
        "solve", write("4x1x1\nHHHH"), "--first-click", "0,0", "--rule", "zero", "--cell", "3,0", "--json"
    )
    assert ran.json == {"layouts": "2", "probabilities": {"3,0": "1/2"}}


def test_solve_names_a_generated_boards_signals(cli):
    cli("reduce", "count", "a & ~b & c", "--fix", "c=1", "-o", "f.mine")
    data = cli("solve", "f.mine", "--json").json
    assert (data["inputs"], data["outputs"]) == ({"a": "1/2", "b": "1/2", "c": "1"}, {"f": "1/4"})
    Path("f.manifest.json").write_text("{")
    ran = cli("solve", "f.mine", "--json")
    assert ran.json["layouts"] == "4" and "outputs" not in ran.json and "warning" in ran.err


@pytest.mark.parametrize(("name", "files"), [("g.mbf", ["g.mbf"]), ("g.mine.gz", ["g.mine.gz", "g.layout"])])
def test_generate_writes_each_file_once(cli, name, files):
    assert cli("generate", "-o", name, "--json").json["files"] == files
    assert sorted(path.name for path in Path().iterdir()) == sorted(files)


def test_counts_of_any_length_are_printed(cli):
    board = write("200x100x9000\n" + ("H" * 200 + "\n") * 100)
    data = cli("solve", board, "--cell", "0,0", "--json").json
    assert len(data["layouts"]) > 4300 and data["probabilities"] == {"0,0": "9/20"}


@pytest.mark.parametrize("command", ["solve", "hint"])
def test_an_impossible_position_exits_1_with_its_clash(cli, command):
    ran = cli(command, write("3x1\n1H0"), "--json")
    assert (ran.status, ran.json["clash"]["numbers"]) == (1, [[0, 0], [2, 0]])
    ran = cli(command, write("3x1x2\nH1H"))
    assert ran.status == 1 and "total of 2 cannot be met" in ran.out


@pytest.mark.parametrize(
    "flags",
    [
        "--cell 9,9",
        "--density 0.2",
        "--rule zero",
        "--seconds 0",
        "--seconds nan",
        "--explain --first-click 0,0",
    ],
)
def test_bad_solve_options(cli, flags):
    ran = cli("solve", write("3x1x1\nH1H"), *flags.split())
    assert (ran.status, ran.out) == (2, "")


def test_hints_win_a_no_guess_game(cli):
    assert cli("generate", "6x6x6", "--no-guess", "--grid", "hex", "-o", "g.mine").status == 0
    won = False
    while not won:
        move = cli("hint", "g.mine", "--json").json
        assert move["action"] != "guess"
        flag = ["--flag"] * (move["action"] == "flag")
        won = cli("open", "g.mine", "{},{}".format(*move["cell"]), *flag, "-o", "g.mine", "--json").json[
            "won"
        ]


def test_open_an_mbf_game(cli):
    Path("g.mbf").write_bytes(bytes([60, 60, 0, 1, 59, 59]))
    assert cli("open", "g.mbf", "0,0", "--json").json["opened"] == 3599
    assert cli("open", "g.mbf", "59,59", "-o", "lost.mine").status == 1
    assert not Path("lost.mine").exists()
    ran = cli("open", write("3x1x1\nH1H"), "0,0", "--layout", "g.mbf")
    assert ran.status == 2 and "g.mbf" in ran.err


@pytest.mark.parametrize("name", ["rates.svg", "rates.pdf"])
def test_study_plots_the_same_bytes_twice(cli, name):
    runs = [
        (cli("study", "beginner", "--games", 9, "--plot", name, "--json"), Path(name).read_bytes())
        for _ in "ab"
    ]
    assert runs[0] == runs[1]
    assert len(runs[0][0].json["rates"]) == 20 and runs[0][0].json["rates"][0]["published"] == "403/500"


def test_public_cases(cli, shared):
    cases = shared / "cases"
    assert cli("solve", cases / "weighting.mine", "--json").json["layouts"] == "4"
    assert len(cli("solve", cases / "overflow.mine", "--json").json["layouts"]) == 541
    assert cli("solve", cases / "long_frontier.mine", "--json").json["layouts"] == str(2**50)
    assert cli("solve", cases / "cropped_wire.mine", "--json").json["clash"]["numbers"]
    assert cli("open", cases / "deep_cascade.mbf", "0,0", "--json").json["opened"] == 3599


def test_a_game_under_other_rules_from_the_deal_to_its_end(cli):
    dealt = cli("generate", "5x5x9", "--rules", "liar+quad", "--no-guess", "-o", "a.mine", "--json").json
    assert dealt["rules"] == "liar+quad" and dealt["given"]
    for _ in range(25):
        move = cli("hint", "a.mine", "--json").json
        flag = ["--flag"] if move["action"] == "flag" else []
        done = cli("open", "a.mine", "{},{}".format(*move["cell"]), *flag, "-o", "a.mine", "--json")
        assert move["action"] != "guess" and done.status == 0
        if done.json["won"]:
            break
    assert done.json["won"] and Path("a.mine").read_text().startswith("5x5x9 square liar+quad")
    assert cli("generate", "--rules", "wall", "-o", "a.mbf").status == 2


def test_a_trace_and_a_study_under_other_rules(cli):
    Path("a.mine").write_text("3x1x2 square wall\nH H H")
    assert cli("play", "a.mine", "--json").json["win"] == "1/3"
    Path("b.mine").write_text("4x1x2 square pair\nH H H H")
    assert len(cli("play", "b.mine", "--trace", "--json").json["trace"][0]["number"]) == 2
    (rate,) = cli(
        "study", "3x3x0", "--rules", "wall", "--rule", "safe", "--logic", "single", "--games", 3, "--json"
    ).json["rates"]
    assert (rate["rules"], rate["rule"], rate["cleared"]) == ("wall", "safe", "3")
