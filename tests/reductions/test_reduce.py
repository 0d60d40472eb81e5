"""Generated boards against a plain SAT enumeration of their text."""

import importlib.util
from dataclasses import replace
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_sat import PlainBoard
from random_circuits import GRIDS, circuits

from minesmith import (
    InputError,
    LimitError,
    build,
    decode,
    find_layout,
    majority,
    read_source,
    reduce,
    solve,
    verify,
)
from minesmith.circuits.readers.dimacs import parse_dimacs
from minesmith.grids.board import cells_of
from minesmith.grids.board_file import board_bytes
from minesmith.grids.rule import COVERED
from minesmith.support.progress import Progress
from minesmith.verifier.belonging import area_of

pytestmark = pytest.mark.usefixtures("little_work")


def wanted_signals(circuit, ties):
    rows = (
        dict(zip(circuit.inputs, bits, strict=True)) for bits in product((0, 1), repeat=len(circuit.inputs))
    )
    signals = ({**row, **circuit(row)} for row in rows)
    return sorted(
        sorted(row.items()) for row in signals if all(row[name] == bit for name, bit in ties.items())
    )


def assert_keeps_promises(construction, circuit, ties):
    board, manifest = PlainBoard(board_bytes(construction.board).decode()), construction.manifest
    layouts = board.layouts()
    cells = {**manifest.inputs, **manifest.outputs}
    found = sorted(sorted((name, int(cell in mines)) for name, cell in cells.items()) for mines in layouts)
    assert found == wanted_signals(circuit, ties)
    assert all(len(mines) == board.mines and board.flags <= mines for mines in layouts)
    assert board.telling_cells(layouts) <= {cell for peek in manifest.peeks for cell in peek.cells}
    assert all(board.cells[near] != "0" for cell in board.hidden for near in board.neighbours(*cell))
    assert verify(construction, against=circuit).ok
    assert sum(area_of(construction)) == board.width * board.height


@pytest.mark.parametrize("grid", GRIDS)
@settings(max_examples=10)
@given(circuit=circuits(), data=st.data())
def test_random_circuits_keep_every_promise(grid, circuit, data):
    names = [*circuit.inputs, *dict(circuit.outputs)]
    fix = data.draw(st.dictionaries(st.sampled_from(names), st.integers(0, 1), max_size=2))
    kind, effort = data.draw(st.sampled_from(["np", "count"])), data.draw(st.integers(0, 1))
    ties = dict(fix)
    if kind == "np" and not fix.keys() & dict(circuit.outputs):
        ties |= dict.fromkeys(dict(circuit.outputs), 1)
    assert_keeps_promises(reduce(kind, circuit, grid=grid, fix=fix, effort=effort), circuit, ties)


@pytest.mark.parametrize("grid", GRIDS)
@settings(max_examples=5)
@given(st.lists(st.lists(st.sampled_from([*range(-6, 0), *range(1, 7)]), min_size=1, max_size=6), max_size=8))
def test_random_formulas_keep_every_promise(grid, clauses):
    text = f"p cnf 6 {len(clauses)}\n" + "".join(f"{' '.join(map(str, clause))} 0\n" for clause in clauses)
    circuit = parse_dimacs(text, "random.cnf")
    assert_keeps_promises(reduce("np", circuit, grid=grid), circuit, {"f": 1})


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("kind", ["np", "count"])
@pytest.mark.parametrize(
    "text",
    ["p cnf 0 0\n", "p cnf 2 0\n", "p cnf 2 2\n1 2 0\n0\n", "p cnf 1 2\n1 0\n-1 0\n", "p cnf 3 1\n2 0\n"],
)
def test_corners(grid, kind, text):
    circuit = parse_dimacs(text, "corner.cnf")
    assert_keeps_promises(reduce(kind, circuit, grid=grid), circuit, {"f": 1} if kind == "np" else {})


@pytest.mark.parametrize("grid", GRIDS)
def test_custom_peeks_are_the_only_telling_cells(grid):
    circuit = read_source("a & b | c")
    construction = build(circuit, grid=grid, peeks=[("f", "a"), ("a", "b"), ("c", "c")])
    assert_keeps_promises(construction, circuit, {})
    board = PlainBoard(board_bytes(construction.board).decode())
    assert set(construction.manifest.peeks[1].cells) <= board.telling_cells(board.layouts())


def test_a_best_player_is_read_under_the_boards_own_rule():
    built = reduce("pp", "a & b", rules="liar", effort=0)
    peek_cells = {cell for peek in built.manifest.peeks for cell in peek.cells}
    silent = sorted(set(cells_of(built.board.cells == COVERED)) - peek_cells)
    moves, positions = [*silent[:: len(silent) // 8], built.manifest.bets[0]], []
    assert majority(built, lambda position: positions.append(position) or moves[len(positions) - 1]) == 0
    for cell in moves[:-1]:
        layout = find_layout(built.board, {cell: False})
        assert positions[-1][cell] in built.board.rule.shows(cell, set(cells_of(layout)))


def test_a_search_for_tiles_ends_with_its_time():
    with pytest.raises(LimitError, match="0.01 s"):
        reduce("np", "a", rules="liar", grid="hex", seconds=0.01)


def test_against_may_be_an_expression():
    construction = reduce("count", "a & b")
    assert verify(construction, against="~(~a | ~b)").ok
    assert not verify(construction, against="a | b").ok


def test_the_plain_check_fails_on_a_wrong_board():
    construction = reduce("count", "a & b")
    with pytest.raises(AssertionError):
        assert_keeps_promises(construction, read_source("a | b"), {})
    miscounted = replace(construction, board=replace(construction.board, mines=construction.board.mines + 1))
    with pytest.raises(AssertionError):
        assert_keeps_promises(miscounted, read_source("a & b"), {})


@pytest.mark.parametrize("grid", ["square", "tri"])
@settings(max_examples=4)
@given(circuit=circuits(), kind=st.sampled_from(["np", "count"]))
def test_one_click_boards_unfold_and_keep_every_promise(grid, circuit, kind):
    construction = reduce(kind, circuit, grid=grid, one_click=True, effort=0)
    assert_keeps_promises(
        construction, circuit, dict.fromkeys(dict(circuit.outputs), 1) if kind == "np" else {}
    )
    assert verify(construction).unfolding.complete


@pytest.mark.parametrize(
    ("kind", "source"), [("pp", "a & b | c"), ("pspace", "exists y; random 1/3 x: y ^ x")]
)
def test_one_click_games_unfold(kind, source):
    report = verify(reduce(kind, source, one_click=True, effort=0))
    assert report.ok and report.unfolding.complete


def test_first_click_pads_just_enough():
    construction = reduce("count", "a & b", first_click="0.99")
    assert Fraction(99, 100) <= construction.manifest.first_click_chance < Fraction(991, 1000)
    assert verify(construction).ok


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"grid": "hex", "one_click": True}, "unbroken line"),
        ({"first_click": "1"}, "below 1"),
        ({"first_click": "often"}, "often"),
        ({"fix": {"z": 1}}, "no such input or output"),
        ({"fix": {"a": 2}}, "0 or 1"),
        ({"output": "g"}, "no output"),
        ({"switch": True}, "pspace"),
        ({"effort": 9}, "effort"),
        ({"max_cells": 500_000_000}, "no larger board can be read"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        reduce("np", "a & b", **options)


def test_a_board_past_the_limit_is_refused_with_its_size(cli):
    ran = cli("reduce", "count", "a ^ b ^ c", "--max-cells", 50, "-o", "b.mine")
    assert ran.status == 3 and "about" in ran.err and not Path("b.mine").exists()
    with pytest.raises(LimitError, match="padding"):
        reduce("count", "a & b", first_click="0.9999", max_cells=100_000)


@pytest.mark.parametrize("kind", ["np", "count", "pp", "pspace"])
def test_inputs_that_cannot_fit_are_refused_before_any_placing(cli, kind):
    Path("wide.cnf").write_text("p cnf 501 1\n1 2 0\n")
    ran = cli("reduce", kind, "wide.cnf", "--max-cells", 1000, "-o", "b.mine")
    assert ran.status == 3 and "at least 1,002 cells" in ran.err


def test_a_higher_limit_is_advised_only_where_there_is_one():
    with pytest.raises(LimitError, match=r"over the limit of 400,000,000$"):
        reduce("count", "a & b", first_click="0.999999999")


def test_long_steps_show_progress(caplog, monkeypatch):
    monkeypatch.setattr(Progress.__init__, "__defaults__", (0,))
    with caplog.at_level("INFO", "minesmith"):
        reduce("count", "a ^ b", grid="knight")
    assert {"compacting", "laying tiles"} <= {line.partition(":")[0] for line in caplog.messages}


def test_the_command_gives_the_same_bytes_twice(cli):
    for name in ("one", "two"):
        data = cli(
            "reduce", "count", "(a ^ b) & c | a & b", "--grid", "hex", "-o", f"{name}.mine", "--json"
        ).json
        assert sum(data["area"].values()) == data["width"] * data["height"]
    assert Path("one.mine").read_bytes() == Path("two.mine").read_bytes()
    assert Path("one.manifest.json").read_bytes() == Path("two.manifest.json").read_bytes()


def test_the_factoring_example():
    spec = importlib.util.spec_from_file_location(
        "factor", Path(__file__).parents[2] / "examples" / "factor.py"
    )
    example = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(example)
    assert example.factor(6) == (2, 3)
    assert example.factor(5) is None


@pytest.mark.parametrize("grid", GRIDS)
def test_public_circuits(shared, grid):
    for name, layouts in (("data/bench/c17.bench", 32), ("circuits/fulladder.bench", 8)):
        circuit = read_source(shared / name)
        construction = reduce("count", circuit, grid=grid)
        assert_keeps_promises(construction, circuit, {})
        solution = solve(construction.board)
        assert solution.layouts == layouts
        for output, cell in construction.manifest.outputs.items():
            assert solution.probabilities[cell] == Fraction(
                len(wanted_signals(circuit, {output: 1})), layouts
            )


@pytest.mark.parametrize(("grid", "name", "layouts"), [("square", "uf20-01", 8), ("hex", "hole1", 0)])
def test_public_formulas(shared, grid, name, layouts):
    circuit = read_source(shared / "data" / "cnf" / f"{name}.cnf")
    construction = reduce("np", circuit, grid=grid, effort=0)
    assert verify(construction, against=circuit).ok
    assert solve(construction.board).layouts == layouts
    found = decode(construction)
    assert circuit(found.inputs) == {"f": 1} if layouts else found is None
