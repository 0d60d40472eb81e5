import contextlib
import pickle
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from counting_methods import METHODS, patched, too_wide
from hypothesis import given, settings
from hypothesis import strategies as st
from positions import brute_layouts, brute_probabilities, every_grid, positions, scattered

from minesmith.grids.board import Board, cells_of, layout_fault
from minesmith.grids.board_file import parse_board, read_board
from minesmith.grids.grid_file import HEX, SQUARE
from minesmith.grids.rule import COVERED, FLAG
from minesmith.grids.windows import neighbour_counts
from minesmith.solver import layouts as layouts_module
from minesmith.solver.budget import Budget, NoLayout
from minesmith.solver.count import presolve
from minesmith.solver.count.parts import Counting
from minesmith.solver.layouts import find_layout, layouts
from minesmith.solver.solve import solve
from minesmith.support.errors import InputError, LimitError


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=30)
@given(positions())
def test_each_method_agrees_with_brute_force(method, board):
    expected = brute_layouts(board)
    with patched(METHODS[method]):
        solution = solve(board)
        listed = [frozenset(cells_of(layout)) for layout in layouts(board)]
    assert solution.layouts == len(expected)
    assert dict(solution.probabilities) == brute_probabilities(board, dict.fromkeys(expected, 1))
    assert Counter(listed) == Counter(expected)


@every_grid
def test_methods_agree_beyond_brute_force(grid):
    board, _ = scattered(grid, 8, 7, 0, 0.3, 0.5)
    answers = []
    for changes in METHODS.values():
        with patched(changes):
            solution = solve(board)
        answers.append((solution.layouts, list(solution.probabilities.items())))
    assert answers.count(answers[0]) == len(answers)
    assert sum(solution.probabilities.values()) == board.mines


@pytest.mark.parametrize("changes", [[], [(layouts_module, "Counting", too_wide)]])
@settings(max_examples=35)
@given(positions(), st.data())
def test_find_layout_honours_assumptions_and_counter(changes, board, data):
    cells = st.tuples(st.integers(0, board.width - 1), st.integers(0, board.height - 1))
    assumed = data.draw(st.dictionaries(cells, st.booleans(), max_size=1))
    expected = [one for one in brute_layouts(board) if all((c in one) == m for c, m in assumed.items())]
    with patched(changes):
        found = find_layout(board, assumed)
    assert frozenset(cells_of(found)) in expected if expected else found is None


@given(positions())
def test_the_constraint_graph_has_the_positions_layouts(board):
    graph, flags = board.to_networkx(), frozenset(cells_of(board.cells == FLAG))
    numbers = {cell: data["mines"] for cell, data in graph.nodes.items() if data["bipartite"]}
    covered = sorted(graph.nodes - numbers.keys())
    sizes = range(len(covered) + 1)
    placings = (
        set(mines) for n in sizes if graph.graph["mines"] in (None, n) for mines in combinations(covered, n)
    )
    found = {
        flags | mines
        for mines in placings
        if all(len(mines & set(graph[at])) == numbers[at] for at in numbers)
    }
    assert found == set(brute_layouts(board))


@given(positions())
def test_layouts_are_counted_by_mine_total(board):
    totals = {}
    with contextlib.suppress(NoLayout):
        totals = Counting(presolve.presolve(board), Budget()).totals()
    assert totals == Counter(map(len, brute_layouts(replace(board, mines=None))))


@pytest.mark.parametrize("method", ["tree", "truth tables"])
@settings(max_examples=25)
@given(positions(), st.sampled_from([Fraction(1, 5), Fraction(2, 3)]))
def test_density_weighs_layouts(method, board, density):
    board = replace(board, mines=None)
    weights = {mines: (density / (1 - density)) ** len(mines) for mines in brute_layouts(board)}
    with patched(METHODS[method]):
        solution = solve(board, density=density)
    assert solution.layouts == len(weights)
    assert dict(solution.probabilities) == brute_probabilities(board, weights)


@pytest.mark.parametrize("rule", ["any", "safe", "zero", "moved"])
@pytest.mark.parametrize("rows", ["HHHH\nHHHH\nHHHH", "HHHH\nH2HH\nHHH1"])
def test_first_click_rules_match_every_deal(rule, rows):
    board, click = parse_board(f"4x3x3\n{rows}"), (3, 2)
    cells, possible, weights = cells_of(board.cells >= 0), brute_layouts(board), Counter()
    spared = {"safe": {click}, "zero": {click, *board.neighbours(click)}}.get(rule, set())
    for deal in map(frozenset, combinations(cells, 3)):
        if rule == "moved" and click in deal:
            deal = deal - {click} | {next(cell for cell in cells if cell not in deal)}
        if deal in possible and not deal & spared:
            weights[deal] += 1
    solution = solve(board, first_click=click, rule=rule)
    assert solution.layouts == len(weights)
    assert dict(solution.probabilities) == brute_probabilities(board, weights)


@pytest.mark.parametrize("grid", ["", " hex"])
def test_published_example(grid):
    solution = solve(parse_board(f"7x1x2{grid}\nH1H1HHH"))
    assert solution.layouts == 3
    assert [3 * p for p in solution.probabilities.values()] == [1, 2, 1, 1, 1]


def test_named_cells_may_be_open_or_flagged():
    board = parse_board("5x1x2\nH1HF1")
    assert solve(board, cells=[(0, 0), (1, 0), (3, 0)]).probabilities == {
        (0, 0): Fraction(1, 2),
        (1, 0): 0,
        (3, 0): 1,
    }
    assert (1, 0) not in solve(board).probabilities
    with pytest.raises(InputError, match="outside"):
        solve(board, cells=[(5, 0)])


@pytest.mark.parametrize("method", ["frontier", "tree"])
def test_counts_beyond_floats_and_long_frontiers(method):
    with patched(METHODS[method]):
        overflow = solve(parse_board("50x50x500\n" + "\n".join(["H1H1" + "H" * 46] + ["H" * 50] * 49)))
        frontier = solve(parse_board("\n".join(["150x3x50", "H" * 150, "1" * 150, "H" * 150])))
    assert 10**540 <= overflow.layouts < 10**541
    assert overflow.probabilities[0, 0] == Fraction(499, 2825)
    assert overflow.probabilities[2, 0] == Fraction(664, 2825)
    assert frontier.layouts == 2**50
    assert all(2 * p == (x % 3 == 1) for (x, _), p in frontier.probabilities.items())


def test_a_long_wire_collapses_to_one_variable():
    mines = np.zeros((3, 20_001), bool)
    mines[1, 1:-1:2] = True
    cells = neighbour_counts(HEX, mines)
    cells[1, 1:] = COVERED
    cells[:, [0, -1]] = COVERED
    cells[::2, -2] = cells[::2, 1] = COVERED
    presolved = presolve.presolve(Board(HEX, cells, None))
    assert {presolved.literal((x, 1)) ^ x % 2 for x in range(2, 19_998)} == {presolved.literal((2, 1))}
    assert presolved.literal((2, 1)) > 1


def test_a_large_scattered_position():
    board, _ = scattered(SQUARE, 60, 60, 1)
    assert sum(solve(board).probabilities.values()) == board.mines
    assert layout_fault(board, find_layout(board)) is None


def test_limits_stop_the_count():
    board, _ = scattered(SQUARE, 60, 60, 1)
    with pytest.raises(LimitError, match="--seconds"):
        solve(board, seconds=1e-9)
    lattice, mines = scattered(SQUARE, 40, 40, 1, 0.5, 0)
    mines[1::2, 1::2] = False
    cells = lattice.cells.copy()
    cells[1::2, 1::2] = neighbour_counts(SQUARE, mines)[1::2, 1::2]
    with pytest.raises(LimitError, match="--megabytes") as raised:
        solve(Board(SQUARE, cells, int(mines.sum())), megabytes=1)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_the_time_between_layouts_is_the_callers(monkeypatch):
    with patched(METHODS["truth tables"]):
        found = layouts(scattered(SQUARE, 5, 4, 0)[0])
    monkeypatch.setattr("minesmith.solver.budget.time", SimpleNamespace(monotonic=lambda: float("inf")))
    assert len(list(found)) == solve(scattered(SQUARE, 5, 4, 0)[0], seconds=None).layouts > 8


def test_public_positions_sum_to_their_totals(shared):
    for name in ("expert_000", "expert_001", "wide_30x30_r25", "wide_50x50_r35"):
        board = read_board(shared / "positions" / f"{name}.mine")
        assert sum(solve(board).probabilities.values()) == board.mines
