import shutil
from dataclasses import replace
from random import Random

import pytest
from mangling import SAVINGS
from odd_grids import LOPSIDED
from tile_samples import FROZEN, frozen_tiles, with_one_change, write_tiles

from minesmith.grids.grid_file import HEX, grid_named, grid_text
from minesmith.grids.rule import plain_rule
from minesmith.support.errors import InputError, LimitError
from minesmith.tiles.files import read_tiles
from minesmith.tiles.lemma import UnsoundTile, check_tiles
from minesmith.tiles.shipped import shipped_tiles
from minesmith.tiles.tile import TileSet


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FROZEN, tmp_path / "set")


def test_a_folder_of_the_first_format_always_opens():
    assert all(check_tiles(frozen_tiles()).theorems.values())


@pytest.mark.parametrize("grid", ["hex", "tri", "cairo"])
def test_a_set_is_read_as_it_was_written(grid, tmp_path):
    tiles = shipped_tiles(grid_named(grid))
    write_tiles(tmp_path, tiles)
    assert read_tiles(tmp_path) == tiles


def test_a_grid_that_is_not_built_in_goes_with_its_tiles(tmp_path):
    grid = replace(frozen_tiles().grid, name="mine")
    frame = replace(frozen_tiles().frame, rule=plain_rule(grid))
    write_tiles(tmp_path, TileSet(frame, ()))
    assert read_tiles(tmp_path).grid == grid
    (tmp_path / "tileset.grid").write_text(grid_text(LOPSIDED))
    with pytest.raises(InputError, match="are not those of"):
        read_tiles(tmp_path)


def test_files_as_people_save_them(folder):
    for path, saving in zip(sorted(folder.rglob("*.t*")) * 3, SAVINGS.values(), strict=False):
        path.write_bytes(saving((FROZEN / path.relative_to(folder)).read_text()))
    assert read_tiles(folder) == read_tiles(FROZEN)


def test_keys_in_any_case_and_comments(folder):
    for path in folder.rglob("*.t*"):
        lines = (line.partition(":") for line in path.read_text().splitlines())
        shouted = (
            f"{key.upper() if colon else key}{colon}{value}  # note: 1 *" for key, colon, value in lines
        )
        path.write_text("\n".join(["# A comment: with a colon", *shouted]).replace("west", "West"))
    assert read_tiles(folder) == read_tiles(FROZEN)


def test_a_changed_number_or_flag_is_refused_with_its_tile(folder):
    (folder / "tileset.txt").write_text(
        (FROZEN / "tileset.txt").read_text().partition("tiles:")[0] + "tiles: junction-wes"
    )
    path = folder / "tiles" / "junction-wes.tile"
    for text in Random(0).sample(list(with_one_change(path.read_text())), 40):
        path.write_text(text)
        with pytest.raises(UnsoundTile, match=r"tile junction-wes, cell \d+,\d+: "):
            read_tiles(folder)


@pytest.mark.parametrize(
    ("name", "old", "new", "error", "cause"),
    [
        ("tileset.txt", "format: 1", "format: 3", InputError, "1: expected `format: 1` or `format: 2`"),
        ("tileset.txt", "size: 12x12", "size: 12", InputError, "5: expected `size"),
        ("tileset.txt", "size: 12x12", "size: 9999x12", LimitError, "along a tile's side"),
        ("tileset.txt", "size: 12x12", "size: 15x12", InputError, "has 17 cells, not 14"),
        ("tileset.txt", "collar: 1", "collar: 0", InputError, "a collar of 1 to"),
        ("tileset.txt", "collar: 1", "collar: 1\ncollar: 2", InputError, "a second `collar`"),
        ("tileset.txt", "grid: square", "grid: hex", InputError, "not those of the hex grid"),
        ("tileset.txt", "peek-we", "../peek", InputError, "expected `tiles"),
        ("tileset.txt", "peek-we", "absent", InputError, "no such file"),
        ("tiles/peek-we.tile", "west east", "west west", InputError, "expected `ports"),
        ("tiles/peek-we.tile", "west east", "west south", UnsoundTile, "lies in the collar"),
        ("tiles/peek-we.tile", " 11\n", "\n", UnsoundTile, "allow g=1 z=1"),
        ("tiles/curve-ne.tile", " 11\n", " 10 11\n", UnsoundTile, "rule out a=1 b=0"),
        ("tiles/peek-we.tile", "g' g  1", "-  g  1", UnsoundTile, "beyond the tile, so it must be covered"),
        ("tiles/peek-we.tile", "g' g  1", "g' g  @", InputError, "12: '@' is no cell"),
        ("tiles/peek-we.tile", "\n\n-", "\n\n1", UnsoundTile, "sees beyond the picture"),
    ],
)
def test_faults_get_file_and_cause(folder, name, old, new, error, cause):
    path = folder / name
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(error, match=cause) as caught:
        read_tiles(folder)
    assert caught.value.file.startswith(str(folder))


def test_tiles_for_another_grid_are_refused():
    with pytest.raises(InputError, match="not those of the hex grid"):
        read_tiles(FROZEN, HEX)
