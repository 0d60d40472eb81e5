import re
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mangling import damaged
from tile_samples import (
    EVERYTHING,
    cut_at_the_seam,
    files_of,
    frozen_tiles,
    odd_tiles,
    shipped_files,
    with_one_change,
    with_tile,
)

from minesmith.checkers import tile_set as checker
from minesmith.gadgets.check.theorems import NEEDS, STATEMENTS
from minesmith.grids.tilings import GRIDS, grid_named
from minesmith.support.writing import write_folder
from minesmith.tiles.blocks import MATRIX_BLOCKS
from minesmith.tiles.files import read_tiles, tile_files
from minesmith.tiles.flaw import UnsoundTile
from minesmith.tiles.lemma import check_tile
from minesmith.tiles.shipped import shipped_tiles
from minesmith.tiles.tile import TileSet, make_tile, side_letters

FILES = files_of(frozen_tiles())
WIRES = ("tiles/wire-we.tile", "tiles/wire-ns.tile")


def said(files):
    def read(name):
        if name not in files:
            raise FileNotFoundError(name)
        return files[name]

    return "\n".join(checker.check(read))


def edited(name, old, new):
    assert old in FILES[name]
    return FILES | {name: FILES[name].replace(old, new, 1)}


def test_it_is_short_and_asks_what_the_kit_asks():
    assert len(Path(checker.__file__).read_text().splitlines()) <= 400
    assert {name: (tuple(needs), words) for name, (needs, words) in checker.THEOREMS.items()} == {
        name: (NEEDS[name], STATEMENTS[name]) for name in NEEDS
    }
    assert sorted(checker.lacking(checker.MATRIX, []).split()) == sorted(MATRIX_BLOCKS)


@pytest.mark.parametrize("grid", GRIDS)
def test_it_proves_every_theorem_and_refuses_a_changed_number_or_flag(grid):
    files, rng = shipped_files(grid), Random(grid)
    assert said(files).count("PROVED") == 6
    for name in rng.sample([name for name in files if name.endswith(".tile")], 3):
        # The first tile that is checked after the wires, so that the refusal is quick.
        index = files["tileset.txt"].replace("tiles: ", f"tiles: {Path(name).stem} ")
        for text in rng.sample(list(with_one_change(files[name])), 8):
            with pytest.raises(checker.Fault):
                said(files | {name: text, "tileset.txt": index})


# A file has the numbers of one case, which then rule the others out.
@pytest.mark.parametrize("fault", [fault for fault in odd_tiles() if fault != "a number that changes"])
def test_it_finds_what_the_kit_finds(fault):
    tile, lacks = odd_tiles()[fault]
    files = FILES | tile_files(with_tile(tile), EVERYTHING)
    with pytest.raises(
        checker.Fault, match="tile odd" if lacks == "sound" else f"`{lacks}` is false: tile odd, cell"
    ):
        said(files)
    if lacks != "sound":
        assert re.findall("need not be (.*?):", said(files | tile_files(with_tile(tile), ["np"]))) == [lacks]


def test_nothing_beyond_a_picture_is_assumed():
    with pytest.raises(checker.Fault, match="no number ties port"):
        said(tile_files(cut_at_the_seam()))


def test_a_case_must_fit_the_numbers_with_whole_wires_beyond_it():
    files = tile_files(TileSet(replace(frozen_tiles().frame, collar=3), ()))
    text = files["tiles/wire-we.tile"]
    # The last column of numbers then asks for a mine in both of the wire's cells beside it.
    text = re.sub(r"(?m)1(?=  (-|a')$)", "2", text)
    with pytest.raises(checker.Fault, match="does not fit a case"):
        said(files | {"tiles/wire-we.tile": text})


def test_a_missing_tile_is_noticed():
    for kind in ("curve", "inverter", "splitter", "terminal", "constant", "junction", "peek"):
        index = re.sub(rf" {kind}-\w+", "", FILES["tileset.txt"])
        with pytest.raises(checker.Fault, match="missing|not universal|no peek"):
            said(FILES | {"tileset.txt": index})
    with pytest.raises(checker.Fault, match="not universal: no .*crossover-wens"):
        said(FILES | {"diagrams.txt": ""})


def test_names_prove_nothing():
    with pytest.raises(checker.Fault, match="no solution|not universal|two solutions"):
        said(FILES | {"tiles/inverter-we.tile": FILES["tiles/wire-we.tile"]})
    inverter = FILES["tiles/inverter-we.tile"]
    with pytest.raises(checker.Fault, match="a straight tile is no wire|tile wire-we"):
        said(FILES | {"tiles/wire-we.tile": inverter})
    assert "hex" not in said(edited("tileset.txt", "grid: square", "grid: hex"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format: 1", "format: 2", "`format` is missing or malformed"),
        ("collar: 1", "collar: 1\ncollar: 1", "given twice"),
        ("collar: 1", "collar: 2", "a picture has 16 rows"),
        (" 1,1\n", "\n", "not mutual"),
        (" 1,1\n", " 1,1 1,1\n", "not mutual"),
        ("claims:", "claims: p-equals-np", "unknown"),
    ],
)
def test_a_false_header_is_refused(old, new, cause):
    with pytest.raises(checker.Fault, match=cause):
        said(edited("tileset.txt", old, new))


def test_a_translation_must_keep_the_grid():
    files = shipped_files("hex")
    with pytest.raises(checker.Fault, match="a translation changes the grid"):
        said(files | {"tileset.txt": re.sub(r"size: .*", "size: 8x7", files["tileset.txt"])})


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("wire-we\nwire-we .", "no rectangle"),
        ("wire-we wire-ns", "a port faces no port"),
        ("wire-we\nwire-we", "two ports on one side"),
        ("peek-we peek-we", "two peeks"),
        ("curve-es curve-ws\ncurve-ne curve-nw", "two solutions for one row"),
        ("curve-es inverter-we curve-ws\ncurve-ne wire-we curve-nw", "no solution"),
        ("curve-ws .\ncurve-ne wire-we", "not in line"),
        ("absent", "missing"),
    ],
)
def test_a_false_diagram_is_refused(table, cause):
    blocks = {
        tile.name: checker.relation(side_letters(tile.sides), ["".join(map(str, row)) for row in tile.rows])
        for tile in frozen_tiles().tiles
    }
    blocks["peek-we"] = checker.relation("wegz", ["0000", "0101", "1010", "1111"])
    with pytest.raises(checker.Fault, match=cause):
        checker.join("d", [line.split() for line in table.splitlines()], blocks)


@settings(max_examples=30)
@given(st.data())
def test_damaged_files_never_end_in_a_traceback(data):
    name = data.draw(st.sampled_from(["tileset.txt", "tiles/wire-we.tile", "tiles/terminal-s.tile"]))
    text = data.draw(damaged([FILES[name].encode()])).decode(errors="replace")
    try:
        assert "PROVED      np" in said(FILES | {name: text})
    except (checker.Fault, OSError) as fault:
        assert str(fault)


def verdicts(files, name, folder):
    """The properties that a tile lacks, or None if it is not sound: by check.py, and by the kit."""
    documents = [checker.Document(files.get, path) for path in ("tileset.txt", *WIRES, f"tiles/{name}.tile")]
    try:
        theirs = set(checker.Tile(checker.Frame(*documents[:3]), name, documents[3]).lacks)
    except checker.Fault:
        theirs = None
    write_folder(folder, files)
    try:
        ours = {flaw.lacks for flaw in check_tile(read_tiles(folder)[name])}
    except UnsoundTile:
        ours = {"sound"}
    return theirs, None if "sound" in ours else ours


@pytest.mark.parametrize("grid", ["square", "hex", "knight"])
def test_it_agrees_with_the_kit_on_tiles_with_cells_covered_at_random(grid, tmp_path, trials=12):
    tiles, rng, seen = shipped_tiles(grid_named(grid)), Random(grid), set()
    for _ in range(trials):
        tile = rng.choice([tile for tile in tiles.tiles if tile.kind != "wire"])
        collar = {cell for cells in tile.frame.collars.values() for cell in cells}
        near = tile.frame.grid.ball(rng.choice(tile.covered), 2).intersection(tile.frame.cells) - collar
        hidden = {cell for cell in sorted(near) if rng.random() < rng.choice([0.1, 0.5])}
        odd = make_tile(
            tile.frame, tile.sides, map(tile.layout, tile.cases), {*tile.covered, *hidden}, tile.peeks
        )
        theirs, ours = verdicts(tile_files(TileSet(tile.frame, (odd,))), odd.name, tmp_path)
        assert theirs == ours
        seen.add(None if ours is None else frozenset(ours))
    assert len(seen) > 1
