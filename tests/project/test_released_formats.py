"""Files as the releases wrote them. They must always open, so they are never made again."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from project import ROOT

import minesmith
from minesmith.checkers import certificate, tile_set

FILES = Path(__file__).parents[1] / "format_1"


@pytest.mark.parametrize(
    ("name", "source", "win"),
    [("np", "a ^ b", "1/2"), ("pp", "a & b", "3/4"), ("pspace", "exists y; random 1/3 x: y ^ x", "5/12")],
)
def test_boards_and_manifests(cli, name, source, win):
    board = FILES / f"{name}.mine"
    assert cli("verify", board, "--against", source, "--json").json["ok"]
    assert cli("play", board, "--json").json["win"] == win
    assert cli("draw", board, "-o", "board.svg").status == 0


def test_a_layout(cli):
    decoded = cli("decode", FILES / "np.mine", "--layout", FILES / "np.layout", "--json").json
    assert (decoded["inputs"], decoded["outputs"]) == ({"a": 1, "b": 0}, {"f": 1})


def test_a_gadget(cli):
    ran = cli("gadget", "check", FILES / "and.gadget")
    assert ran.status == 0 and "c = a & b" in ran.out


@pytest.mark.parametrize(
    ("name", "source", "command"),
    [
        ("inference", "(a|b|c) & (a|b|~d) & (~a|c|d) & (c^d)", "provable"),
        ("solvable", "a & (a ^ b) & b", "solvable"),
    ],
)
def test_inference_and_solvable_boards(cli, name, source, command):
    board = FILES / f"{name}.mine"
    assert cli("verify", board, "--against", source, "--json").json["ok"]
    assert cli(command, board).status == 0


def test_a_tile_set_on_a_user_s_grid_passes_both_checkers(cli):
    assert all(cli("prove", "--tiles", FILES / "proof", "--json").json["theorems"].values())
    assert tile_set.main(FILES / "proof") == 0


def test_a_certificate(tmp_path):
    command = [sys.executable, "-I", "-S", certificate.__file__, FILES / "certificate"]
    assert subprocess.run(command, capture_output=True).returncode == 0


def test_a_grid():
    assert minesmith.grid_named(str(FILES / "brick.grid")).degree == 6


def test_a_search_journal_does_not_stop_a_search(cli, tmp_path):
    (tmp_path / "proof").mkdir()
    shutil.copy(FILES / "proof" / "search.json", tmp_path / "proof")
    ran = cli("prove", "--grid", ROOT / "examples" / "leaper.grid", "--seconds", 0.01, "-o", "proof")
    assert ran.status == 3 and "timed out" in ran.err
