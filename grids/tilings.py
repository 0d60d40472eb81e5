"""The built-in grids, one file each in `built_in`, and the grid that a user's word or file names."""

import os
import re
from pathlib import Path

from minesmith.grids.grid_file import grid_in
from minesmith.grids.tiling import Grid
from minesmith.support.errors import InputError
from minesmith.support.reading import PathLike, display_name, read_text


def _shipped() -> dict[str, Grid]:
    paths = sorted((Path(__file__).parent / "built_in").glob("*.grid"))
    return {path.stem: grid_in(path.read_text(encoding="utf-8"), str(path)).grid for path in paths}


_SHIPPED = _shipped()
SQUARE, HEX, TRI = (_SHIPPED[name] for name in ("square", "hex", "tri"))
# The grids that have a catalogue of gadgets, and so compact boards.
GRIDS = {grid.name: grid for grid in (SQUARE, HEX, TRI)}
BUILT_IN_GRIDS = GRIDS | _SHIPPED
# The tags of the games 14 Minesweeper Variants for those of their rules that are grids here.
GRID_TAGS = {"x": "cross", "2d": "deviation"}


def parse_grid(text: str, name: str = "<grid>") -> Grid:
    """The grid that the text of a `.grid` file describes.

    A board's header gives only the grid's name, so a built-in name can mean only the built-in grid.

    >>> parse_grid("format: 1\\nname: bishop\\nperiod: 1x1\\nneighbours 0,0: 1,1 -1,-1 1,-1 -1,1").degree
    4
    """
    grid, line = grid_in(text, name)
    built_in = BUILT_IN_GRIDS.get(grid.name, grid)
    if not grid.has_neighbours_of(built_in):
        raise InputError(
            f"the built-in grid {grid.name} has other neighbours: choose another name", name, line
        )
    return built_in


def is_built_in(grid: Grid) -> bool:
    return BUILT_IN_GRIDS.get(grid.name) == grid


def read_grid(path: PathLike) -> Grid:
    """The grid in a `.grid` file."""
    return parse_grid(read_text(path), display_name(path))


def grid_named(grid: Grid | str) -> Grid:
    """The built-in grid with this name, in any letter case, or the grid in this file, or this grid."""
    if isinstance(grid, Grid):
        return grid
    if (name := GRID_TAGS.get(grid.lower(), grid.lower())) in BUILT_IN_GRIDS:
        return BUILT_IN_GRIDS[name]
    if re.fullmatch(r"[\w-]*", grid) and not os.path.isfile(grid):
        names = ", ".join(BUILT_IN_GRIDS)
        raise InputError(f"unknown grid {grid!r}: choose from {names}, or give a .grid file")
    return read_grid(grid)
