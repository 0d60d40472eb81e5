"""`.grid` files, which give neighbours by steps or by polygons; and the grids in the folder `built_in`."""

import os
import re
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from functools import partial
from math import dist, lcm
from pathlib import Path

from minesmith.grids.grid import (
    UNIT_SQUARES,
    Cell,
    Faces,
    Grid,
    Polygon,
    cell_name,
    cells_in_block,
    check_steps,
)
from minesmith.grids.key_file import FORMAT, TWO_COORDINATES, KeyFile, parse_period
from minesmith.support.errors import InputError, errors_at
from minesmith.support.reading import PathLike, display_name, quoted, read_text

MAX_CORNERS = 24
# Figures hold corners in 64-bit arrays, times a board's size.
MAX_COORDINATE = 10**8
# The tags of the games 14 Minesweeper Variants for those of their rules that are grids here.
GRID_TAGS = {"x": "cross", "2d": "deviation"}

_KEYS = ("format", "name", "period", "share", "span", "scale")
_CELL_KEYS = ("neighbours", "polygon")
_SHARED_CORNERS = {"corner": 1, "edge": 2}
_KEY = re.compile(r"([a-z]+)\s*(?:\(?\s*([0-9]{1,9})\s*,\s*([0-9]{1,9})\s*\)?)?")
_NUMBER = r"[+-]?[0-9]{1,9}(?:\.[0-9]{1,60}|/[1-9][0-9]{0,8})?"
_PAIR = re.compile(rf"(?<![\w./+-])({_NUMBER}) ?, ?({_NUMBER})(?![\w./+-])")
_TRIPLE = re.compile(rf"(?<![\w,./+-]){_NUMBER},{_NUMBER},{_NUMBER}(?![\w,./+-])")

_ExactPair = tuple[Fraction, Fraction]


def parse_grid(text: str, name: str = "<grid>") -> Grid:
    """The grid that the text of a `.grid` file describes.

    A board's header gives only the grid's name, so a built-in name can mean only the built-in grid.

    >>> parse_grid("format: 1\\nname: bishop\\nperiod: 1x1\\nneighbours 0,0: 1,1 -1,-1 1,-1 -1,1").degree
    4
    """
    keys = KeyFile(text.lower(), name, "grid", _spelling)
    period = keys.read("period", parse_period)
    cells = cells_in_block(*period)
    inside = {f"{key} {cell_name(cell)}" for key in _CELL_KEYS for cell in cells}
    for key in keys.values:
        if key not in _KEYS and key not in inside:
            cause = f"cell {key.split()[1]} is outside the period of {keys.read('period', str)}"
            raise InputError(f"{cause}, which starts at 0,0", name, keys.line(key))
    given = {key.split()[0] for key in keys.values}
    faces = _faces(keys, period) if given & {"polygon", "span", "scale"} else UNIT_SQUARES
    if "share" in given:
        steps = _touching(keys, faces, keys.read("share", partial(_shared_corners, given)))
    else:
        steps = [keys.read(f"neighbours {cell_name(cell)}", partial(_steps, cell)) for cell in cells]
    grid = Grid(keys.name, period, tuple(steps), faces)
    built_in = BUILT_IN_GRIDS.get(grid.name, grid)
    if not grid.has_neighbours_of(built_in):
        cause = f"the built-in grid {grid.name} has other neighbours: choose another name"
        raise InputError(cause, name, keys.line("name"))
    return built_in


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


def is_built_in(grid: Grid) -> bool:
    return BUILT_IN_GRIDS.get(grid.name) == grid


def grid_text(grid: Grid) -> str:
    """A grid in the `.grid` format, with its steps written out."""

    def pairs(*points: tuple[float, float]) -> str:
        return " ".join(f"{Decimal(str(x)):f},{Decimal(str(y)):f}" for x, y in points)

    lines = [f"format: {FORMAT}", f"name: {grid.name}", f"period: {grid.period[0]}x{grid.period[1]}"]
    lines += [f"neighbours {x},{y}: {pairs(*grid.offsets(x, y))}" for x, y in grid.kinds]
    if grid.faces != UNIT_SQUARES:
        lines += [f"span: {pairs(grid.faces.span)}", f"scale: {pairs(grid.scale)}"]
        lines += [f"polygon {x},{y}: {pairs(*grid.corners(x, y))}" for x, y in grid.kinds]
    return "\n".join(lines) + "\n"


def _spelling(key: str) -> str:
    match = _KEY.fullmatch(key.replace("neighbors", "neighbours"))
    if not match or match[1] not in (_CELL_KEYS if match[2] else _KEYS):
        keys = ", ".join([*_KEYS, *(f"{key} X,Y" for key in _CELL_KEYS)])
        cause = TWO_COORDINATES if _TRIPLE.search(key) else f"choose from {keys}"
        raise InputError(f"unknown key {quoted(key)}: {cause}")
    return f"{match[1]} {int(match[2])},{int(match[3])}" if match[2] else match[1]


def _pairs(text: str) -> list[_ExactPair]:
    """The pairs `X,Y` in a line. They may stand in brackets, with commas or semicolons between them."""
    text = " ".join(text.split())
    if triple := _TRIPLE.search(text):
        raise InputError(f"{quoted(triple[0])} is no pair: {TWO_COORDINATES}")
    if stray := _PAIR.sub(" ", text).strip(" ,;()[]"):
        raise InputError(f"expected pairs X,Y, found {quoted(stray)}")
    return [(Fraction(x), Fraction(y)) for x, y in _PAIR.findall(text)]


def _steps(cell: Cell, text: str) -> tuple[Cell, ...]:
    pairs = _pairs(text)
    if any(dx.denominator > 1 or dy.denominator > 1 for dx, dy in pairs):
        raise InputError("a step is a whole number of columns and of rows")
    return check_steps(cell, [(int(dx), int(dy)) for dx, dy in pairs])


def _positive_pair(text: str) -> _ExactPair:
    pairs = _pairs(text)
    if len(pairs) != 1 or min(pairs[0]) <= 0:
        raise InputError(f"expected two positive numbers, X,Y, found {quoted(text)}")
    return pairs[0]


def _corners(text: str) -> list[_ExactPair]:
    corners = _pairs(text)
    if not 3 <= len(set(corners)) == len(corners) <= MAX_CORNERS:
        raise InputError(f"a polygon has 3 to {MAX_CORNERS} corners, each given once")
    return corners


def _shared_corners(given: set[str], text: str) -> int:
    if text not in _SHARED_CORNERS:
        raise InputError(f"neighbours share a `corner` or an `edge`, not {quoted(text)}")
    if "neighbours" in given or "polygon" not in given:
        raise InputError("`share` goes with `polygon` lines, and replaces the `neighbours` lines")
    return _SHARED_CORNERS[text]


def _faces(keys: KeyFile, period: Cell) -> Faces:
    """The polygons, multiplied so as to be whole. By default the narrowest is drawn about one unit across."""
    span = keys.read("span", _positive_pair)
    polygons = [keys.read(f"polygon {x},{y}", _corners) for x, y in cells_in_block(*period)]
    numbers = [*span, *(number for corners in polygons for corner in corners for number in corner)]
    factor = lcm(*(number.denominator for number in numbers))
    whole = tuple(tuple((int(x * factor), int(y * factor)) for x, y in corners) for corners in polygons)
    scale = None
    if "scale" in keys.values:
        scale = [float(unit / factor) for unit in keys.read("scale", _positive_pair)]
    with errors_at(keys.file, keys.line("span")):
        if factor * max(map(abs, numbers)) > MAX_COORDINATE:
            raise InputError("the span and the corners need more than 8 digits: round them")
        if not (narrowest := min(map(_width, whole))):
            raise InputError("a polygon has no area")
        across, down = scale or [round(1 / narrowest, 12)] * 2
        return Faces(period, whole, (int(span[0] * factor), int(span[1] * factor)), (across, down))


def _sides(polygon: Polygon) -> list[tuple[Cell, Cell]]:
    return list(zip(polygon, polygon[1:] + polygon[:1], strict=True))


def _width(polygon: Polygon) -> float:
    """Four times the area over the perimeter, which is the diameter of an inscribed circle."""
    sides = _sides(polygon)
    doubled_area = abs(sum(x * v - y * u for (x, y), (u, v) in sides))
    perimeter = sum(dist(*side) for side in sides)
    return 2 * doubled_area / perimeter


def _touching(keys: KeyFile, faces: Faces, shared_corners: int) -> list[tuple[Cell, ...]]:
    """The steps between polygons. A gap is refused: a corner that is slightly off would lose a neighbour."""
    width, height = faces.span
    # An edge is a start and a direction, which its copies in all periods share.
    edges = [
        [(x % width, y % height, u - x, v - y) for (x, y), (u, v) in map(sorted, _sides(polygon))]
        for polygon in faces.polygons
    ]
    uses = Counter(edge for own in edges for edge in own)
    for (x, y), own in zip(faces.kinds, edges, strict=True):
        for index, edge in enumerate(own, 1):
            if uses[edge] != 2:
                cause = (
                    f"the edge from corner {index} of cell {x},{y} to the next is not the edge of "
                    "just one other cell, so rows or columns do not touch, or overlap: "
                    "check the span, and list every point where cells meet"
                )
                raise InputError(cause, keys.file, keys.line(f"polygon {x},{y}"))
    steps = []
    for cell in faces.kinds:
        with errors_at(keys.file, keys.line(f"polygon {cell_name(cell)}")):
            steps.append(check_steps(cell, faces.touching(cell, shared_corners)))
    return steps


BUILT_IN_GRIDS: dict[str, Grid] = {}
_FILES = {path.stem: path for path in sorted((Path(__file__).parent / "built_in").glob("*.grid"))}
for _name in dict.fromkeys(("square", "hex", "tri", *_FILES)):
    BUILT_IN_GRIDS[_name] = parse_grid(_FILES[_name].read_text(encoding="utf-8"), _name)
SQUARE, HEX, TRI, *_ = BUILT_IN_GRIDS.values()
# The grids that have a catalogue of gadgets, and so compact boards.
GRIDS = {grid.name: grid for grid in (SQUARE, HEX, TRI)}
