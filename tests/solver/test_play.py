import random
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from positions import ALL_GRIDS, brute_layouts, positions, scattered

from minesmith.grids.board import Board, cells_of
from minesmith.grids.board_file import parse_board, write_board
from minesmith.grids.grid_file import GRIDS
from minesmith.grids.rule import COVERED
from minesmith.solver.budget import Budget
from minesmith.solver.play import game
from minesmith.solver.play.best import best_move, play, symmetric_cells
from minesmith.solver.play.branch_and_bound import search
from minesmith.solver.play.dynamic import GuessTable
from minesmith.solver.play.game import Probe
from minesmith.support.errors import InputError, LimitError
from minesmith.tracing import trace


def blank(width, height, mines, grid="square"):
    return Board(ALL_GRIDS[grid], np.full((height, width), COVERED), mines)


def by_the_rules(board):
    """Layouts won and best moves, by trying every order of opening cells. It knows nothing of silence."""
    covered = frozenset(cells_of(board.cells == COVERED))
    around = {cell: frozenset(board.neighbours(cell)) for cell in covered}

    def after(layouts, left, cell):
        shown = {}
        for mines in layouts:
            if cell not in mines:
                shown.setdefault(len(mines & around[cell]), set()).add(mines)
        return sum(won(frozenset(part), left - {cell}) for part in shown.values())

    @cache
    def won(layouts, left):
        return 1 if len(layouts) == 1 else max(after(layouts, left, cell) for cell in left)

    layouts = frozenset(brute_layouts(board))
    best = [cell for cell in covered if after(layouts, covered, cell) == won(layouts, covered)]
    return won(layouts, covered), sorted(best, key=lambda cell: cell[::-1])


def check(board):
    layouts = brute_layouts(board)
    if len({len(mines) for mines in layouts}) > 1:
        with pytest.raises(InputError, match="differ"):
            play(board)
        return
    result = play(board)
    won, best = by_the_rules(board) if layouts else (0, [])
    assert (result.layouts, result.won, list(result.best)) == (len(layouts), won, best)
    assert result.win == Fraction(won, len(layouts) or 1)


@settings(max_examples=100)
@given(positions())
def test_play_agrees_with_the_rules(board):
    assume((board.cells == COVERED).sum() <= 9)
    check(board)


@settings(max_examples=40)
@given(positions())
def test_listing_layouts_one_by_one_gives_the_same_game(board):
    assume((board.cells == COVERED).sum() <= 8)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(game, "_all_at_once", lambda *_: None)
        check(board)


@pytest.mark.parametrize("grid", ALL_GRIDS)
@pytest.mark.parametrize(
    "size", [(3, 3, 2), (4, 2, 3), (2, 4, 2), (3, 2, 2), (7, 1, 2), (2, 2, 0), (2, 2, 4)]
)
def test_symmetric_boards(grid, size):
    check(blank(*size, grid))


def test_symmetries_are_found_and_respect_numbers():
    assert set(symmetric_cells(blank(4, 4, 4)).values()) == {(0, 0), (0, 1), (1, 1)}
    assert len(set(symmetric_cells(blank(4, 4, 4, "hex")).values())) == 8
    assert len(set(symmetric_cells(parse_board("6x1x2\nH1HH1H")).values())) == 2
    assert len(set(symmetric_cells(parse_board("6x1x3\nH1HH2H")).values())) == 4


@settings(max_examples=150)
@given(st.integers(0, 1 << 30))
def test_table_and_search_agree_on_any_game(seed):
    chance = random.Random(seed)
    count = chance.randint(1, 40)
    guards = [chance.getrandbits(count) | chance.getrandbits(count) for _ in range(4)] + [(1 << count) - 1]
    moves = []
    for safe in chance.choices(guards, k=chance.randint(0, 7)):
        shown = chance.getrandbits(count)
        moves.append(Probe(safe, (safe & shown, safe & ~shown)))
    layouts = chance.getrandbits(count) | chance.getrandbits(count) | 1
    candidates = [*guards, *(chance.getrandbits(count) | chance.getrandbits(count) for _ in range(20))]
    assert GuessTable(layouts, moves, Budget()).solve(candidates) == search(
        layouts, moves, candidates, Budget()
    )


def test_published_values():
    assert play(blank(4, 4, 4)).win == Fraction(961, 1820)
    assert play(blank(4, 4, 4), first_click_safe=True).win == Fraction(961, 1365)
    result = play(parse_board("5x4x5\nHHHHH\nH1HHH\nH3HHH\nHHHHH"))
    assert (result.won, result.layouts) == (285, 360)


def test_a_search_that_forgets_is_still_exact():
    assert play(blank(5, 3, 4), megabytes=1) == play(blank(5, 3, 4))


def test_a_long_chain_of_safe_moves_does_not_overflow_the_stack():
    result = play(parse_board("700x1x1\n0" + "H" * 699))
    assert result.win == 1


def test_best_move_prefers_a_cell_that_teaches():
    board = parse_board("7x1x2\nH1H1HHH")
    assert best_move(board) == (4, 0) != play(board).best[0]
    with pytest.raises(InputError, match="no move"):
        best_move(parse_board("2x1x1\nH1"))


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("seed", range(2))
def test_each_traced_move_is_a_best_move(grid, seed):
    board, _ = scattered(GRIDS[grid], 5, 3, seed, density=0.3, opened=0.2)
    steps, before = trace(board, seed=seed), play(board)
    assert steps == trace(board, seed=seed)
    for step in steps:
        assert step.cell in before.best
        cells = board.cells.copy()
        cells[step.cell[::-1]] = step.number
        assert step.chance == Fraction(
            sum(step.cell not in one for one in brute_layouts(board)), before.layouts
        )
        board = Board(board.grid, cells, board.mines)
        before = play(board)
        assert before.layouts == step.layouts
    assert before.layouts == 1


def test_command(cli):
    write_board(blank(4, 4, 4), "small.mine")
    ran = cli("play", "small.mine", "--first-click-safe", "--trace", "--json")
    assert (ran.status, ran.json["win"]) == (0, "961/1365")
    assert ran.json["best"] == [[1, 0], [2, 0], [0, 1], [3, 1], [0, 2], [3, 2], [1, 3], [2, 3]]
    assert ran.json["trace"][0]["chance"] == "1"
    assert "961/1820" in cli("play", "small.mine").out


@pytest.mark.parametrize(
    ("text", "flags", "status", "words"),
    [
        ("5x1\nH1H1H", [], 2, "differ"),
        ("3x1x1\nH1H", ["--first-click-safe"], 2, "fully covered"),
        ("2x1x2\nHH", ["--first-click-safe"], 2, "every cell is a mine"),
        ("4x1x2\nHHHH", ["--max-layouts", 5], 3, "has 6 layouts"),
        ("9x9x10\n" + "HHHHHHHHH\n" * 9, [], 3, "has 1878392407320 layouts"),
        ("30x30x200\n" + ("H" * 30 + "\n") * 30, [], 3, "has about 10^206 layouts"),
        ("5x4x8\n" + "HHHHH\n" * 4, ["--seconds", 0.3], 3, "--seconds"),
    ],
)
def test_refusals(cli, tmp_path, text, flags, status, words):
    (tmp_path / "board.mine").write_text(text)
    ran = cli("play", "board.mine", *flags)
    assert (ran.status, ran.out) == (status, "")
    assert words in ran.err


def test_no_layout(cli, tmp_path):
    (tmp_path / "board.mine").write_text("3x1x2\nH1H")
    ran = cli("play", "board.mine", "--json")
    assert (ran.status, ran.json["win"], ran.json["best"]) == (1, "0", [])


def test_the_limit_on_layouts_is_inclusive():
    assert play(blank(4, 1, 2), max_layouts=6).layouts == 6
    with pytest.raises(LimitError):
        play(blank(25, 1, 2), max_layouts=299)
