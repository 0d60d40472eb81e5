from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from positions import brute_layouts, brute_probabilities, every_grid, positions, scattered

from minesmith.grids.board import Board, cells_of
from minesmith.grids.board_file import parse_board
from minesmith.grids.grid_file import SQUARE
from minesmith.grids.rule import COVERED, FLAG
from minesmith.grids.windows import neighbour_counts
from minesmith.solver import clash as clash_module
from minesmith.solver import hint as hint_module
from minesmith.solver.clash import find_clash
from minesmith.solver.explain import explain
from minesmith.solver.games.moves import flag_cell, open_cell
from minesmith.solver.hint import hint


def placings(board, numbers, cells=()):
    """Every way to satisfy only these numbers, over their covered neighbours and the cells given."""
    covered = sorted({c for n in numbers for c in board.neighbours(n) if board[c] == COVERED} | set(cells))
    values = np.arange(1 << len(covered))[:, None] >> np.arange(len(covered)) & 1
    for number in numbers:
        around = board.neighbours(number)
        flags = sum(board[near] == FLAG for near in around)
        values = values[values[:, [cell in around for cell in covered]].sum(1) + flags == board[number]]
    return covered, values


def settles(board, numbers, cell):
    covered, values = placings(board, numbers, [cell])
    return len(set(values[:, covered.index(cell)])) == 1


@settings(max_examples=80)
@given(positions())
def test_a_hint_is_true_simplest_and_rests_on_its_numbers(board):
    odds = brute_probabilities(board, dict.fromkeys(brute_layouts(board), 1))
    move = hint(board)
    if not odds:
        assert move is None
        return
    assert move.probability == odds[move.cell]
    assert move.action == {0: "open", 1: "flag"}.get(move.probability, "guess")
    certain = [cell for cell, chance in odds.items() if chance in (0, 1)]
    if move.action == "guess":
        assert not certain and move.probability == min(odds.values())
    elif "total" not in move.reason:
        assert settles(board, move.numbers, move.cell)
    numbers = [n for n in cells_of(board.cells < COVERED) if set(board.neighbours(n)) & set(odds)]
    for size in range({"single": 1, "subset": 2, "overlap": 2}.get(move.rule, 3)):
        assert not any(settles(board, few, cell) for few in combinations(numbers, size) for cell in certain)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2x1\n1H", ("flag", (1, 0), "single")),
        ("4x2\nHHHH\n11HH", ("open", (2, 0), "subset")),
        ("6x2\nHHHHHH\nHF23FH", ("open", (1, 0), "overlap")),
        ("5x1x1\nH1HHH", ("open", (3, 0), "total")),
        ("7x1x2\nH1H1HHH", ("guess", (0, 0), "lowest-risk")),
    ],
)
def test_named_rules(text, expected):
    move = hint(parse_board(text))
    assert (move.action, move.cell, move.rule) == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("4x2\nHHHH\n11HH", "the 1 at 0,1 puts all the mines that the 1 at 1,1 needs on cells"),
        ("3x2\nHHH\n12-", "the 2 at 1,1 needs more mines than the 1 at 0,1: one for each covered cell that"),
        ("5x1x1\nH1HHH", "by the mine total, every mine that is left touches the 1 at 1,0"),
    ],
)
def test_a_reason_gives_each_number_its_part(text, reason):
    assert hint(parse_board(text)).reason.startswith(reason)


@every_grid
def test_hints_step_through_a_game_however_large_it_counts_as(grid, monkeypatch):
    board, mines = scattered(grid, 14, 12, 3, 0.2, 0.35)
    for _ in range(4):
        move = hint(board)
        with monkeypatch.context() as patch:
            patch.setattr(hint_module, "MOST_CELLS", 80)
            as_if_large = hint(board)
        assert (as_if_large.cell, as_if_large.rule) == (move.cell, move.rule)
        x, y = move.cell
        assert move.action == "guess" or mines[y, x] == (move.action == "flag")
        board = (flag_cell if mines[y, x] else open_cell)(board, move.cell, mines)


@settings(max_examples=80)
@given(positions())
def test_a_clash_is_minimal_or_blames_the_total(board):
    clash = find_clash(board)
    assert (clash is None) == bool(brute_layouts(board))
    if clash is not None:
        assert clash.total == bool(brute_layouts(replace(board, mines=None))) == (not clash.numbers)
    if clash is not None and clash.numbers:
        cells = np.where(board.cells == FLAG, COVERED, board.cells)
        for x, y in clash.flags:
            cells[y, x] = FLAG
        named = board.with_cells(cells)
        assert not len(placings(named, clash.numbers)[1])
        assert all(
            len(placings(named, few)[1]) for few in combinations(clash.numbers, len(clash.numbers) - 1)
        )


@pytest.mark.parametrize(
    ("text", "flags", "total"),
    [
        ("3x2x1\nFHH\n111", ((0, 0),), False),
        ("5x1\n0H2FH", (), False),
        ("5x1\n1F1FH", ((3, 0),), False),
        ("5x1x1\nH1HHF", ((4, 0),), True),
    ],
)
def test_the_wrong_flag_is_named(text, flags, total):
    clash = find_clash(parse_board(text))
    assert (clash.flags, clash.total) == (flags, total)
    assert all(f"the flag at {x},{y} cannot be right" in clash.reason for x, y in flags)


@every_grid
def test_a_clash_is_found_in_a_large_board(grid, monkeypatch):
    monkeypatch.setattr(clash_module, "MOST_CELLS", 1000)
    _, mines = scattered(grid, 150, 130, 0)
    cells = np.where(mines, COVERED, neighbour_counts(grid, mines))
    x, y = next((x, y) for x, y in cells_of(cells == 1) if x > 100 and y > 70)
    cells[y, x] = 0
    assert (x, y) in find_clash(Board(grid, cells, None)).numbers


def test_a_cropped_wire_names_its_clash():
    clash = find_clash(parse_board("7x3x2\n1111111\n1HH1HH1\n1111111"))
    assert clash.numbers and not clash.total
    assert "allow 1 to 5" in find_clash(parse_board("8x1x7\nH1H1HHHH")).reason


@given(positions())
def test_patterns_and_weights_account_for_every_layout(board):
    explanation, found = explain(board, patterns=5000), brute_layouts(board)
    seen = [mines.intersection(explanation.frontier) for mines in found]
    assert {frozenset(mines): weight for mines, weight in explanation.patterns} == {
        p: seen.count(p) for p in seen
    }
    assert sum(group.patterns * group.weight for group in explanation.groups) == len(found)


def test_a_zero_cascades_across_a_large_board():
    mines = np.zeros((300, 300), bool)
    mines[-1, -1] = True
    board = Board(SQUARE, np.full(mines.shape, COVERED), 1)
    assert cells_of(open_cell(board, (0, 0), mines).cells == COVERED) == [(299, 299)]
