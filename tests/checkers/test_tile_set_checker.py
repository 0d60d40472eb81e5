import re
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mangling import SAVINGS, damaged
from ruled_tiles import CHOICE, under, with_flags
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
from minesmith.gadgets.check.theorems import BOARD_PROPERTIES, NEEDS
from minesmith.grids.grid_file import GRIDS, grid_named
from minesmith.grids.rules.named import parse_rules, rule_named
from minesmith.grids.rules.tables import rule_tables
from minesmith.support.folders import OutputFolder
from minesmith.tiles.blocks import MATRIX_BLOCKS
from minesmith.tiles.files import read_tiles, tile_files
from minesmith.tiles.lemma import UnsoundTile, check_tile
from minesmith.tiles.shipped import shipped_tiles
from minesmith.tiles.tile import TileSet, make_tile, side_letters

FILES = files_of(frozen_tiles())


def said(files):
    def read(name):
        if name not in files:
            raise checker.Fault(f"{name} is missing")
        return files[name]

    return "\n".join(checker.check(read))


def edited(name, old, new):
    assert old in FILES[name]
    return FILES | {name: FILES[name].replace(old, new, 1)}


def test_it_asks_what_the_kit_asks():
    assert {name: tuple(needs) for name, (needs, _) in checker.THEOREMS.items()} == NEEDS
    assert sorted(checker.missing(checker.MATRIX, []).split()) == sorted(MATRIX_BLOCKS)


@pytest.mark.parametrize("grid", GRIDS)
def test_it_proves_every_theorem_and_refuses_a_changed_number_or_flag(grid):
    files, rng = shipped_files(grid), Random(grid)
    assert said(files).count("PROVED") == 6
    for name in rng.sample([name for name in files if name.endswith(".tile")], 2):
        # The first tile that is checked after the wires, so that the refusal is quick.
        index = files["tileset.txt"].replace("tiles: ", f"tiles: {Path(name).stem} ")
        for text in rng.sample(list(with_one_change(files[name])), 4):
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
        assert re.findall(
            "not shown that boards are (.*?):",
            said(files | tile_files(with_tile(tile), [one for one in BOARD_PROPERTIES if one != lacks])),
        ) == [lacks]


def test_nothing_beyond_a_picture_is_assumed():
    with pytest.raises(checker.Fault, match="no number ties port"):
        said(tile_files(cut_at_the_seam()) | {"diagrams.txt": ""})


def test_a_number_in_two_pictures_is_the_same_in_both():
    files = tile_files(TileSet(replace(frozen_tiles().frame, collar=3), ()))
    text = files["tiles/wire-we.tile"]
    # The last column of numbers then asks for a mine in both of the wire's cells beside it.
    text = re.sub(r"(?m)1(?=  (-|a')$)", "2", text)
    with pytest.raises(checker.Fault, match="must be 1, as in the next tile"):
        said(files | {"tiles/wire-we.tile": text, "diagrams.txt": ""})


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
    inverter = FILES["tiles/inverter-we.tile"].replace("a  a'\n", "a' a\n")
    with pytest.raises(checker.Fault, match="wire-we is no wire"):
        said(FILES | {"tiles/wire-we.tile": inverter})
    assert "hex" not in said(edited("tileset.txt", "grid: square", "grid: hex"))


INDEX, WIRE, PEEK = "tileset.txt", "tiles/wire-we.tile", "tiles/peek-we.tile"


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        (INDEX, "format: 1", "format: 3", "tileset.txt:1: `format` is malformed"),
        (INDEX, "collar: 1", "collar: 1\ncollar: 1", "given twice"),
        (INDEX, "collar: 1", "", "`collar` is missing"),
        (INDEX, "collar: 1", "collar: 2", "a picture has 16 rows"),
        (INDEX, " 1,1\n", "\n", "tile wire-we"),
        (INDEX, " 1,1\n", " 1,1 1,1\n", "a step twice"),
        (INDEX, "claims:", "claims: p-equals-np", "unknown"),
        (INDEX, "claims:", "background: *. .\nclaims:", "the background is no rectangle"),
        (INDEX, "claims:", "background: *....\nclaims:", "a translation changes the background"),
        (INDEX, "claims:", "numbers: 0,1,2,3,4,6,7,8\nclaims:", r"can show \[5\]"),
        (WIRE, "west east", "west west", "two ports are on one side"),
        (WIRE, "rows: 00 11", "rows: 00", "allow 00 11, not the rows that it declares"),
        (WIRE, "-  .", "-  -", "it must be a number, but is -"),
        (WIRE, "-  -", "*  -", "it must be open, but is a flag"),
        (WIRE, "a' a\n", "a  a\n", "does not fit a case"),
        (PEEK, "g' g  1", "*  g  1", "it must be covered, but is a flag"),
        (PEEK, "peeks: 7,8 8,8", "peeks: 1,1 2,1", "this is no peek"),
        (PEEK, "peeks: 7,8 8,8", "peeks: 8,8 7,8", "it does not follow the guard"),
        (PEEK, "peeks: 7,8 8,8", "peeks: 1,7 3,7", "it does not show the second port"),
    ],
)
def test_a_false_line_is_refused(name, old, new, cause):
    with pytest.raises(checker.Fault, match=cause):
        said(edited(name, old, new))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("rules: choice", "rules: other", "rule.txt has other"),
        ("period:", "cycle:", "expected a well-formed `period`"),
        ("sees: -1,-1", "sees: 0,0", "a cell sees itself"),
        ("sees: -1,-1", "sees: 0,-1", "bad or too many steps"),
        ("00000000 shows", "11111111 shows", "a pattern is given twice"),
        ("00000000 shows 0 1", "00000000 shows", "the background has nothing to show"),
        (r"\Z", "forbid: 0,0\ninside:\noutside: 1,0\n0", "the rule is broken at cell 5,0 of a 6x6 board"),
        (r"\Z", "forbid: 0,0\ninside:\noutside:\n0", "the rule is broken at cell 0,0"),
        # This ban holds only away from the rim, where it would leave the blank tile no case.
        (r"\Z", "forbid: 0,0\ninside: -1,-1 1,1\noutside:\n0", "the rule is broken at cell 1,1"),
    ],
)
def test_a_false_rule_is_refused(old, new, cause):
    files = files_of(under(parse_rules(CHOICE)))
    with pytest.raises(checker.Fault, match=cause):
        said(files | {"rule.txt": re.sub(old, new, files["rule.txt"], count=1)})


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("MAX_CASES", "too many cases"), ("MAX_GUESSES", "too many layouts"), ("MAX_RIM_CELLS", "too large")],
)
def test_no_folder_keeps_it_running(limit, cause, monkeypatch):
    monkeypatch.setattr(checker, limit, 1)
    with pytest.raises(checker.Fault, match=cause):
        said(FILES)


def one_row(width, words):
    """A set of straight tiles on a grid where a cell counts the three to its left."""
    index = f"format: 1\nperiod: 1x1\nneighbours 0,0: -3,0 -2,0 -1,0\nsize: {width}x1\nshear: 0\ncollar: 1"
    tile = f"ports: west east\nrows: 00 11\n{words}"
    return {INDEX: f"{index}\ntiles: wire-we", WIRE: tile, "tiles/wire-ns.tile": tile, "diagrams.txt": ""}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (one_row(2, "- - - . . . . ."), "reaches past the eight tiles"),
        (one_row(4, "- - - . . . . . . ."), "port w is not at one level"),
    ],
)
def test_a_frame_in_which_no_wire_can_run_is_refused(files, cause):
    with pytest.raises(checker.Fault, match=cause):
        said(files)


def test_a_wire_that_only_a_given_flag_ties_to_the_next_tile_is_not_self_evident():
    tile_set = checker.parse_tile_set(one_row(4, "* - a' a * 2 a' a * 2").get)
    frame = checker.Frame(tile_set)
    tile = checker.Tile(frame, "wire", frame.words(tile_set.pictures["wire-we"]), ["w", "e"])
    assert "no number ties port e" in checker.why_not_self_evident(tile)


def test_a_flag_that_the_rim_hides_is_not_self_evident():
    tiles = under(parse_rules(CHOICE), with_flags((0, 0), (1, 0), (0, 1), (1, 1)))
    with pytest.raises(
        checker.Fault, match="`self-evident` is false: nothing beside it forces the flag at 0,0"
    ):
        said(files_of(tiles))


def test_a_theorem_is_not_proved_without_what_it_needs():
    unbalanced = FILES | tile_files(with_tile(odd_tiles()["one mine more"][0]), ["np"])
    tiles = frozen_tiles()
    peekless = files_of(replace(tiles, tiles=tuple(tile for tile in tiles.tiles if not tile.peeks)), ["np"])
    for files in (unbalanced, peekless):
        assert re.findall(r"PROVED +(\w+)", said(files)) == ["np", "count", "inference"]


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
    except checker.Fault as fault:
        assert str(fault)


def verdicts(files, name, folder):
    """The properties that a tile lacks, or None if it is not sound: by check.py, and by the kit."""
    tile_set = checker.parse_tile_set((files | {"diagrams.txt": ""}).get)
    frame, picture = checker.Frame(tile_set), tile_set.pictures[name]
    try:
        tile = checker.Tile(frame, name, frame.words(picture), picture.sides)
        peeks = checker.shifted((frame.xs[0], frame.ys[0]), picture.peeks)
        checker.check_peek(tile, peeks)
        checker.tile_relation(tile, picture)
        theirs = set(checker.lacking_properties(tile, peeks))
        theirs |= {"self-evident"} if checker.why_not_self_evident(tile) else set()
    except checker.Fault:
        theirs = None
    OutputFolder(folder, "test", []).write(files)
    try:
        ours = {flaw.lacks for flaw in check_tile(read_tiles(folder)[name])}
    except UnsoundTile:
        ours = {"sound"}
    return theirs, None if "sound" in ours else ours


@pytest.mark.parametrize("grid", ["square", "hex", "knight"])
def test_it_agrees_with_the_kit_on_tiles_with_cells_covered_at_random(grid, tmp_path, trials=6):
    tiles, rng, seen = shipped_tiles(grid_named(grid)), Random(grid), set()
    for _ in range(trials):
        tile = rng.choice([tile for tile in tiles.tiles if tile.kind != "wire"])
        collar = {cell for cells in tile.frame.collars.values() for cell in cells}
        near = tile.frame.grid.ball(rng.choice([*tile.covered]), 2).intersection(tile.frame.cells) - collar
        hidden = {cell for cell in sorted(near) if rng.random() < rng.choice([0.1, 0.5])}
        odd = make_tile(
            tile.frame, tile.sides, map(tile.layout, tile.cases), {*tile.covered, *hidden}, tile.peeks
        )
        theirs, ours = verdicts(tile_files(TileSet(tile.frame, (odd,))), odd.name, tmp_path)
        assert theirs == ours
        seen.add(None if ours is None else frozenset(ours))
    assert len(seen) > 1


@pytest.mark.parametrize("saving", ["crlf", "utf-16", "bom"])
def test_a_folder_that_was_edited_and_saved_again_still_passes(tmp_path, capsys, saving):
    files = edited("tiles/peek-we.tile", "ports:", "# My note: read this\nPorts:")
    files["tileset.txt"] = files["tileset.txt"].replace("format:", "Format:")
    OutputFolder(tmp_path, "test", []).write({name: SAVINGS[saving](text) for name, text in files.items()})
    assert checker.main(tmp_path) == 0
    (tmp_path / "tiles" / "peek-we.tile").write_text(files["tiles/peek-we.tile"][:200])
    (tmp_path / "diagrams.txt").rename(tmp_path / "moved")
    assert checker.main(tmp_path) == 1
    (tmp_path / "moved").rename(tmp_path / "diagrams.txt")
    assert checker.main(tmp_path) == 1
    *_, absent, cut = capsys.readouterr().out.splitlines()
    assert absent.startswith("REFUSED: diagrams.txt: cannot read") and "tiles/peek-we.tile: a picture" in cut


@pytest.mark.parametrize(
    "name, words",
    [
        ("liar", "may show 0/2 at 1\n"),
        ("negation", "may show 4 at 0,4 or 4,0"),
        ("wall", "more (see rule.txt)"),
        (
            "quad",
            "if (1,1) are on the board, by the number of mines on (0,0 1,0 0,1 1,1):\n    forbidden at 0",
        ),
    ],
)
def test_it_puts_a_rule_s_tables_into_words(name, words):
    assert words in "\n".join(checker.rule_lines(checker.parse_rule(rule_tables(rule_named(name)))))
