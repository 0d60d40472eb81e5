"""Provable cells, solvable games and players' ratings, beside brute force."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from positions import brute_layouts, every_grid, positions, scattered
from ruled_positions import as_mask

from minesmith import (
    InputError,
    LimitError,
    best_move,
    generate,
    hint,
    parse_board,
    play,
    provable,
    rate_player,
    solvable,
    solve,
)
from minesmith.grids.board import Board, cells_of
from minesmith.grids.rule import COVERED, FLAG
from minesmith.solver.games.moves import flag_cell, open_cell
from minesmith.solver.hint import Hint


def brute_provable(board):
    found, covered = brute_layouts(board), cells_of(board.cells == COVERED)
    return [tuple(c for c in covered if all((c in one) == mine for one in found)) for mine in (False, True)]


@settings(max_examples=70)
@given(positions())
def test_provable_cells_are_those_of_brute_force(board):
    found = provable(board)
    assert [found.safe, found.mines] == brute_provable(board) if brute_layouts(board) else found is None


@every_grid
@pytest.mark.parametrize("spare", [None, 0, -3])
def test_provable_cells_are_those_of_probability_0_and_1(grid, spare):
    board, _ = scattered(grid, 10, 8, 1, 0.25, 0.5)
    board = Board(grid, board.cells, None if spare is None else board.mines + spare)
    odds, found = solve(board).probabilities, provable(board)
    expected = [tuple(cell for cell, chance in odds.items() if chance == value) for value in (0, 1)]
    assert [found.safe, found.mines] == expected if odds else found is None


def test_provable_reaches_a_position_that_is_too_entangled_to_count():
    board, mines = scattered(parse_board("1x1 tri\nH").grid, 40, 30, 0, 0.2, 0.2)
    with pytest.raises(LimitError):
        solve(board, megabytes=1)
    found = provable(board)
    assert found.safe and not any(mines[y, x] for x, y in found.safe)
    assert all(mines[y, x] for x, y in found.mines)


@settings(max_examples=50)
@given(positions(spoil=False))
def test_a_game_is_played_as_far_as_brute_force_can(board):
    hidden = brute_layouts(board)[-1]
    layout = as_mask(board, hidden)
    game = solvable(board, layout)
    for cells in game.rounds:
        assert cells and set(cells) <= set(brute_provable(board)[0])
        for cell in cells:
            board = open_cell(board, cell, layout)
    safe, mines = brute_provable(board)
    for cell in mines:
        board = flag_cell(board, cell, layout)
    assert not safe and game.position == board
    assert bool(game) == (set(cells_of(board.cells >= COVERED)) == hidden)


@every_grid
def test_a_no_guess_game_is_solvable_from_its_first_click_only(grid):
    game = generate("9x8x10", grid=grid, no_guess=True)
    covered = Board(grid, np.full_like(game.board.cells, COVERED), 10)
    assert solvable(covered, game.layout, first_click=game.first_click).won
    assert solvable(covered, game.layout).rounds == ()


def wins(board, layout, player):
    """One game against one layout, by the ordinary rules."""
    while not (layout | (board.cells < COVERED)).all():
        move = player(board)
        (x, y), flags = (move.cell, move.action == "flag") if isinstance(move, Hint) else (move, False)
        if layout[y, x] != flags:
            return False
        board = (flag_cell if flags else open_cell)(board, (x, y), layout)
    return True


def last_covered(board):
    return cells_of(board.cells == COVERED)[-1]


def hasty_flagger(board):
    cell = last_covered(board)
    return cell if FLAG in board.cells else Hint(cell, "flag", "total", Fraction(1), (), "a whim")


@pytest.mark.parametrize("player", [last_covered, hasty_flagger, hint, best_move])
@settings(max_examples=8)
@given(positions(spoil=False))
def test_a_rating_is_the_share_of_the_layouts_won(player, board):
    found = brute_layouts(board)
    assume(board.mines is not None and 1 < len(found) <= 8)
    rating = rate_player(board, player)
    assert rating.won == sum(wins(board, as_mask(board, mines), player) for mines in found)
    assert rating.win == Fraction(rating.won, len(found)) <= rating.best_win == play(board).win
    assert player is not best_move or rating.win == rating.best_win


@pytest.mark.parametrize(
    ("move", "fault"), [((1, 0), "not a covered"), ((9, 9), "not a covered"), (3, "no cell")]
)
def test_an_illegal_move_is_refused(move, fault):
    with pytest.raises(InputError, match=fault):
        rate_player(parse_board("3x1x1\nH1H"), lambda _: move)


def test_a_player_may_give_up():
    assert rate_player(parse_board("3x1x1\nH1H"), lambda _: None).win == 0


def test_the_commands(cli):
    Path("a.mine").write_text("5x1x1\nH1HHH")
    Path("a.layout").write_text("..*..")
    assert cli("provable", "a.mine", "--json").json == {
        "consistent": True,
        "safe": [[3, 0], [4, 0]],
        "mines": [],
    }
    assert cli("provable", "a.mine", "--mines", 5).status == 1
    won = cli("solvable", "a.mine", "--json")
    assert (won.status, won.json) == (
        0,
        {"solvable": True, "rounds": [[[3, 0], [4, 0]], [[0, 0]]], "left": 0},
    )
    Path("b.mine").write_text("3x1x1\nH1H")
    Path("b.layout").write_text("..*")
    stuck = cli("solvable", "b.mine", "--json")
    assert (stuck.status, stuck.json["board"]) == (1, "3x1x1\nH1H\n")
    assert cli("solvable", "b.mine", "--covered", "--first-click", "0,0").status == 0
    for bad in (["--covered"], ["--first-click", "2,0"], ["-o", "b.layout"], ["--layout", "a.layout"]):
        assert cli("solvable", "b.mine", *bad).status == 2
