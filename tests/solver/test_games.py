import os
import signal
import subprocess
import sys
from collections import Counter
from itertools import count, islice
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from positions import ALL_GRIDS, brute_layouts, every_grid

from minesmith.grids.board import cells_of, layout_fault
from minesmith.grids.grid_file import SQUARE
from minesmith.grids.layout_file import layout_bytes, parse_layout, parse_mbf, read_layout, write_layout
from minesmith.grids.rule import COVERED, plain_rule
from minesmith.solver.budget import Budget
from minesmith.solver.count import frontier
from minesmith.solver.games import generate as generate_module
from minesmith.solver.games.dealing import Dealer
from minesmith.solver.games.generate import generate
from minesmith.solver.games.moves import open_cell
from minesmith.solver.games.strengths import LOGICS, CountPlayer
from minesmith.solver.games.study import ClearRate, study
from minesmith.solver.solve import solve
from minesmith.support.errors import InputError, LimitError
from minesmith.support.parallel import ordered_map


def safe_by_brute_force(board):
    mined = frozenset().union(*brute_layouts(board))
    return [cell for cell in cells_of(board.cells == COVERED) if cell not in mined]


def safe_by_solving(board):
    return [cell for cell, chance in solve(board).probabilities.items() if not chance]


def clears(game, safe_cells):
    board = game.board
    while safe := safe_cells(board):
        for cell in safe:
            board = open_cell(board, cell, game.layout)
    return np.array_equal(board.cells == COVERED, game.layout)


@pytest.mark.parametrize("most_moves", [0, 30_000])
@given(st.sampled_from(list(ALL_GRIDS.values())), st.integers(0, 10**6), st.integers(1, 4))
def test_full_logic_clears_exactly_the_games_that_brute_force_does(most_moves, grid, seed, mines):
    game = generate((4, 3, mines), grid=grid, seed=seed, rule="safe", first_click="corner")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(frontier, "_MOST_MOVES", most_moves)
        needed = CountPlayer(game.board, game.layout, (0, 0), Budget()).play_out(list(LOGICS))
    assert (needed is not None) == clears(game, safe_by_brute_force)


@every_grid
@pytest.mark.parametrize("cells_dealt", [0, 200_000], ids=["mended", "dealt"])
def test_no_guess_games_are_cleared(grid, cells_dealt, monkeypatch):
    monkeypatch.setattr(generate_module, "_CELLS_DEALT", cells_dealt)
    game = generate("14x10x30", grid=grid, no_guess=True)
    assert game.board[game.first_click] == 0 and layout_fault(game.board, game.layout) is None
    assert clears(game, safe_by_solving)


@pytest.mark.parametrize(("size", "rule"), [("5x2x3", "zero"), ("2x2x1", "safe"), ("2x2x1", "any")])
def test_a_small_board_with_no_game_is_found_out(size, rule):
    with pytest.raises(InputError, match="no such game exists"):
        generate(size, rule=rule, first_click=(0, 0), no_guess=True)


def test_trying_every_layout_finds_a_game_that_chance_misses(monkeypatch):
    monkeypatch.setattr(generate_module, "_LEAST_ATTEMPTS", 0)
    monkeypatch.setattr(Dealer, "deal", lambda dealer, *_: dealer.mask([2, 3]))
    assert clears(generate("5x2x2", first_click=(0, 0), no_guess=True), safe_by_brute_force)


def test_a_larger_search_stops_at_the_limit_and_says_that_there_may_be_no_game():
    with pytest.raises(LimitError, match="there may be none"):
        generate("40x2x15", no_guess=True, seconds=0.05)


def test_a_seed_always_gives_the_same_game():
    assert cells_of(generate("5x4x3", seed=1).layout) == [(4, 0), (0, 1), (4, 3)]
    assert generate(seed=1).board != generate(seed=2).board


@pytest.mark.parametrize(
    ("rule", "weights"),
    [
        ("any", [1, 1, 1, 1, 1]),
        ("safe", [1, 1, 0, 1, 1]),
        ("zero", [1, 0, 0, 0, 1]),
        ("moved", [2, 1, 0, 1, 1]),
    ],
)
def test_deals_follow_their_rule(rule, weights):
    dealer, chance = Dealer(plain_rule(SQUARE), 5, 1, 1, rule, "centre"), Random(0)
    seen = Counter(dealer.deal((2, 0), chance, Budget()).argmax() for _ in range(4000))
    assert [round(seen[cell] * sum(weights) / 4000) for cell in range(5)] == weights


@pytest.mark.parametrize("size", ["3x3x1", "0x4x0", "huge", "4x4"])
def test_bad_sizes_are_refused(size):
    with pytest.raises(InputError):
        generate(size)


def test_study_matches_a_rate_known_exactly():
    # In a row of four only a click on the mine loses. In a 2x2 square the other three cells look alike.
    rates = study(
        ["4x1x1", "2x2x1"],
        first_click_rules=["any", "safe"],
        logics=["full"],
        first_click="corner",
        games=400,
    )
    low, high = rates[0].interval
    assert low < 3 / 4 < high
    assert [rate.cleared for rate in rates[1:]] == [400, 0, 0]


def test_stronger_logic_clears_more_and_jobs_change_nothing():
    rates = study(["8x8x14"], first_click_rules=["zero"], games=300)
    cleared = [rate.cleared for rate in rates]
    assert cleared == sorted(set(cleared))
    assert study(["8x8x14"], first_click_rules=["zero"], games=300, jobs=2) == rates
    assert study(["8x8x14"], rules=["zero"], logics=["pair"], games=300) == rates[2:3]


def test_wilson_interval():
    assert ClearRate("square", "expert", "safe", "full", 100, 50).interval == pytest.approx(
        (0.4038, 0.5962), 1e-3
    )


def test_study_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp", "processes": False}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **settings) as cluster:
        shared_out = study(
            ["6x6x5"], first_click_rules=["zero"], games=250, scheduler=cluster.scheduler_address
        )
    assert shared_out == study(["6x6x5"], first_click_rules=["zero"], games=250)


def test_ordered_map_is_lazy_and_passes_errors_on():
    assert list(islice(ordered_map(hex, count(), jobs=2), 20)) == list(map(hex, range(20)))
    with pytest.raises(ValueError, match="invalid literal"):
        list(ordered_map(int, ["1", "x"], jobs=2))
    with pytest.raises(LimitError, match="worker"):
        list(ordered_map(os._exit, [1], jobs=2))


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
def test_ctrl_c_ends_the_workers_quietly():
    command = [sys.executable, "-m", "minesmith", "study", "expert", "--games", "9999999", "--jobs", "2"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        assert "games" in process.stderr.readline()
        os.killpg(process.pid, signal.SIGINT)
        # The pipe closes only when every worker has gone.
        errors = process.stderr.read()
    assert process.returncode == 130 and "Traceback" not in errors, errors


@pytest.mark.parametrize("name", ["a.layout", "a.mbf", "a.layout.gz", "a.MBF.gz"])
def test_layout_files_round_trip(name, tmp_path):
    layout = generate("30x9x260", rule="any").layout
    write_layout(layout, tmp_path / name)
    assert np.array_equal(read_layout(tmp_path / name), layout)


def test_file_formats():
    layout = np.array([[0, 0, 1], [1, 0, 0]], bool)
    assert layout_bytes(layout) == b"layout 1 3x2x2\n..*\n*..\n"
    assert layout_bytes(layout, "a.mbf") == bytes([3, 2, 0, 2, 2, 0, 0, 1])
    for text in ("My game\n\nLAYOUT 1 3X2X2 \n. .\t*  # top\n*..", "..*\n*..\n\n"):
        assert np.array_equal(parse_layout(text), layout)
    with pytest.raises(InputError, match="255"):
        layout_bytes(np.zeros((1, 256), bool), "a.mbf")


@pytest.mark.parametrize(
    ("text", "line"),
    [("layout 2 1x1x0\n.", 1), ("layout 1 2x2x0\n..", 1), ("..\n.", 2), ("..\n\n.H", 3), ("", None)],
)
def test_bad_layouts_name_their_line(text, line):
    with pytest.raises(InputError) as error:
        parse_layout(text)
    assert error.value.line == line


@pytest.mark.parametrize(
    "data", [[2], [0, 2, 0, 0], [2, 2, 0, 1, 1], [2, 2, 0, 1, 2, 0], [2, 2, 0, 2, 1, 1, 1, 1]]
)
def test_bad_mbf_files_are_refused(data):
    with pytest.raises(InputError):
        parse_mbf(bytes(data))
