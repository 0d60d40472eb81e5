import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from tile_samples import frozen_tiles, odd_tiles, with_tile, write_tiles

from minesmith import prove
from minesmith.checkers import tile_set as checker
from minesmith.support.errors import MinesmithError
from minesmith.tiles.tile import TileSet


def stand_alone(folder):
    command = [sys.executable, "-I", "-S", f"{folder}/check.py", folder]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_proof_is_written_checked_and_compiled(cli):
    ran = cli("prove", "--grid", "hex", "-o", "proof", "--json")
    assert ran.status == 0 and list(ran.json["theorems"].values()) == [True] * 6
    checked = stand_alone("proof")
    assert checked.returncode == 0 and checked.stdout.count("PROVED") == 6
    assert cli("prove", "--tiles", "proof").out.count("proved ") == 6
    next(Path("proof/tiles").glob("splitter*")).unlink()
    refused = stand_alone("proof")
    assert refused.returncode == 1 and refused.stdout.startswith("REFUSED") and not refused.stderr
    if shutil.which("pdflatex"):
        Path("paper.tex").write_text(
            r"\documentclass{article}\usepackage{tikz}\begin{document}\input{proof/theorem}After.\end{document}"
        )
        subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], capture_output=True, check=True)


def test_a_grid_without_a_peek_gets_the_other_theorems_and_the_reason(cli):
    ran = cli("prove", "--grid", "orthogonal", "--json")
    assert [theorem for theorem, holds in ran.json["theorems"].items() if holds] == [
        "np",
        "count",
        "inference",
    ]
    assert ran.status == 0 and "two-colourable" in ran.json["reasons"]["pp"]


def test_an_unsound_tile_gets_its_cell_and_a_counterexample_and_nothing_is_written(cli):
    write_tiles("odd", with_tile(odd_tiles()["telling cells the wrong way round"][0]))
    ran = cli("prove", "--tiles", "odd", "-o", "proof")
    assert ran.status == 1 and "tile odd, cell 8,8" in ran.out and "[X]" in ran.out
    path = Path("odd/tiles/curve-ne.tile")
    path.write_text(path.read_text().replace("rows: 00 11", "rows: 00"))
    ran = cli("prove", "--tiles", "odd", "-o", "proof", "--json")
    [flaw] = ran.json["flaws"]
    assert ran.status == 1 and flaw["tile"] == "curve-ne" and flaw["layouts"]
    assert not any(ran.json["theorems"].values()) and not Path("proof").exists()


def test_a_set_that_is_not_universal_or_shows_too_much_proves_nothing(cli):
    tiles = frozen_tiles()
    write_tiles("few", TileSet(tiles.frame, tuple(tile for tile in tiles.tiles if tile.kind != "junction")))
    ran = cli("prove", "--tiles", "few")
    assert ran.status == 1 and "lacks junction" in ran.out
    assert "not among 0-4" in prove(tiles=tiles, numbers="0-4").reasons["np"]


def test_nothing_is_proved_if_the_two_checkers_disagree(monkeypatch):
    monkeypatch.setattr(checker, "MATRIX", [*checker.MATRIX, ("never", "w", "0")])
    with pytest.raises(MinesmithError, match="check.py refuses"):
        prove(tiles=frozen_tiles())


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--numbers", "3-1"], "such as 0-3"),
        (["--grid", "cube"], "unknown grid"),
        (["--tiles", "absent"], "no such file"),
        (["--tiles", "absent", "--search"], "not both"),
        (["-o", "file/proof"], "is a file"),
    ],
)
def test_senseless_requests_are_refused(cli, words, cause):
    Path("file").touch()
    ran = cli("prove", *words)
    assert ran.status == 2 and cause in ran.err
