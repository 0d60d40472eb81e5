"""Each shortcut of the verifier, on a board where taking it wrongly would pass a false claim."""

import random
from contextlib import nullcontext

import numpy as np
import pytest
from forgery import all_layouts, random_board
from handmade import Drawing, conjunction, edited, failures

from minesmith.circuits.circuit import Circuit
from minesmith.grids.board import cells_of
from minesmith.grids.board_file import parse_board
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.grids.rules.named import parse_rules, rule_named
from minesmith.manifests.construction import Construction
from minesmith.manifests.manifest import Manifest, Part, Peek, Shape
from minesmith.verifier.balance import check_balance
from minesmith.verifier.conditions import Conditions
from minesmith.verifier.lemmas import check_evidence, lemmas
from minesmith.verifier.network import Network
from minesmith.verifier.sat_time import SatTime
from minesmith.verifier.verify import verify
from minesmith.verifier.wording import Refusal


def one_part(board, cells, rows, peeks=()):
    """A board of one part, each of whose cells is a port on a net of its own."""
    shape = Shape("part", cells, cells, rows, cells, rows)
    netlist = Circuit(tuple("abcd"[: len(cells)]), (), ())
    part = Part(0, 0, 0, tuple(range(2, 2 * len(cells) + 2, 2)))
    claim = Manifest("assembled", board.grid, {}, {}, None, netlist, (), (shape,), (part,), rule=board.rule)
    return edited(Construction(board, claim), peeks=peeks)


@pytest.mark.parametrize("at_once", [0, 1 << 14])
@pytest.mark.parametrize("other", ["0H2H-", "1H1H-", "-H1H-", "0H1H1"])
def test_a_lemma_applies_only_where_all_its_conditions_recur(monkeypatch, at_once, other):
    monkeypatch.setattr("minesmith.verifier.lemmas._COMPARED_AT_ONCE", at_once)
    board = parse_board(f"17x1\n0H1H--{other}-0H1H-")
    conditions = Conditions(board, board.cells == COVERED)
    anchors = conditions.place(np.array([1, 7, 13]), 0)
    alike, keys = next(lemmas(conditions, anchors, np.array([2]), [[1]], SatTime(1)))
    assert sorted(keys) == [-1, 1]
    assert alike.tolist() == ([0, 1, 2] if other.startswith("0H1H") else [0, 2])


@pytest.mark.parametrize("rules", ["plain", "liar", "wall", "dual"])
def test_flags_are_proved_just_where_every_layout_has_them(rules):
    chance, verdicts = random.Random(rules), set()
    for _ in range(25):
        board = random_board(chance, rule_named(rules))
        cells = board.cells.copy()
        x, y = chance.choice(cells_of(cells >= COVERED))
        cells[y, x] = FLAG
        board = board.with_cells(cells)
        if layouts := all_layouts(board):
            forced = all(mines >= set(cells_of(cells == FLAG)) for mines in layouts)
            try:
                proved = bool(check_evidence(board, SatTime(1)))
            except Refusal:
                proved = False
            assert proved == forced
            verdicts.add(proved)
    assert verdicts == {True, False}


@pytest.mark.parametrize("number", "01")
def test_a_number_must_hold_for_both_values_of_a_wire(number):
    claim = one_part(parse_board(f"2x1\nH{number}"), ((0, 0),), ((0,), (1,)))
    assert failures(verify(claim))["numbers"].cell == (1, 0)


def test_a_number_must_hold_in_every_row_of_a_part():
    claim = one_part(parse_board("3x1x1\nH1H"), ((0, 0), (2, 0)), ((0, 1), (1, 0), (1, 1)))
    assert "it touches 2 mines when a=1 b=1" in verify(claim).statement


def test_a_number_far_from_every_mine_is_checked():
    assert failures(verify(edited(conjunction(), (16, 7), 1)))["numbers"].cell == (16, 7)


@pytest.mark.parametrize("side", [-1, 1])
def test_a_condition_with_three_patterns_makes_no_wire(side):
    """The right cell follows the left one in two of the three layouts."""
    rule = parse_rules(f"format: 1\nname: own\nclue: mine({side},0) and not mine({-side},0)")
    claim = one_part(parse_board("3x1\nH 0 H", rules=rule), ((0, 0),), ((0,), (1,)))
    assert failures(verify(claim))["structure"].cell == (2, 0)


def test_a_cell_that_leaks_within_one_part_is_refused():
    board = parse_board("3x2x1\nHH-\n-1H")
    claim = one_part(board, ((0, 0), (1, 0), (2, 1)), ((1, 0, 0), (0, 1, 0), (0, 0, 1)))
    assert "leaks" in failures(verify(claim))["silent"].detail


def test_a_peek_must_show_its_signal_and_no_other():
    """With g at 0 the first cell is safe, and shows 1 or 2 as a third wire says. The signal named is g."""
    rows = [{"g": g, "z": z} for g in (0, 1) for z in (0, 1)]
    drawing = Drawing(". . . . .\nG g z Z .\n. . . . .", rows)
    cells = np.where(drawing.board.cells == COVERED, COVERED, BLANK)
    cells[0, 0] = cells[0, 3] = 1
    table = tuple((g, z, 1 - g, 1 - z) for g in (0, 1) for z in (0, 1))
    peeks = (Peek(2, 2, ((1, 1), (0, 1))),)
    claim = one_part(drawing.board.with_cells(cells), ((1, 1), (2, 1), (0, 1), (3, 1)), table, peeks)
    assert (
        failures(verify(claim))["silent"].detail == "at 1,1: this peek cell does not show a, and that alone"
    )


def lone_cells(text, *parts):
    """A board of one row. Each part is a cell that is its own port: (x, its signal, its values)."""
    board, here = parse_board(text), ((0, 0),)
    tables = [tuple(zip(values)) for _, _, values in parts]
    shapes = tuple(Shape("cell", here, here, rows, here, rows) for rows in tables)
    placed = tuple(Part(index, x, 0, (signal,)) for index, (x, signal, _) in enumerate(parts))
    return edited(one_part(board, ((0, 0), (0, 0)), ()), shapes=shapes, parts=placed)


@pytest.mark.parametrize("other", [(2, 4, (0, 1)), (2, 2, (0,))], ids=["another net", "a clash"])
def test_the_rows_of_one_part_or_of_none_do_not_prove_a_number_that_sees_two(other):
    assert "numbers" in failures(verify(lone_cells("3x1x1\nH1H", (0, 2, (1,)), other)))


def test_parts_of_two_shapes_cannot_share_a_cell():
    assert "overlaps" in verify(lone_cells("2x1x1\nH1", (0, 2, (1,)), (0, 2, (1,)))).statement


@pytest.mark.parametrize("mines", [0, 1, 2])
def test_clashing_constants_do_not_allow_any_total(mines):
    clash = lone_cells(f"5x1x{mines}\nH1-0H", (0, 2, (1,)), (4, 2, (0,)))
    network = Network(clash, SatTime(1))
    with nullcontext() if mines == 2 else pytest.raises(Refusal, match="hold 2 mines"):
        check_balance(network)


def test_a_parts_own_variable_is_no_signal():
    free = lone_cells("1x1\nH", (0, 2, (0, 1)))
    [shape] = free.manifest.shapes
    portless = edited(free, shapes=(shape._replace(ports=(), rows=((), ())),), parts=(Part(0, 0, 0, ()),))
    with pytest.raises(Refusal, match="is on no wire"):
        Network(portless, SatTime(1)).signal_at((0, 0))


def test_a_row_that_gives_one_net_both_values_is_no_solution():
    here = ((0, 0),)
    shape = Shape("cell", here, here * 2, ((1, 1), (0, 1), (1, 0)), here, ((1,), (0,), (1,)))
    keys = {"shapes": (shape,), "parts": (Part(0, 0, 0, (2, 2)),), "inputs": {"a": (0, 0)}}
    mine = edited(lone_cells("2x1x1\nH1"), outputs={"f": (0, 0)}, **keys)
    assert "has no layout when a=0" in verify(mine, against="a").statement


@pytest.mark.parametrize("text", ["3x1\n-2F", "5x1\n1H0F-"])
def test_a_contradiction_forces_no_flag(text):
    with pytest.raises(Refusal):
        check_evidence(parse_board(text), SatTime(1))
