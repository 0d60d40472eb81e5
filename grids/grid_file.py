"""`.grid` files: a variant's neighbours, as steps or as polygons that share a corner or an edge."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from math import lcm
from pathlib import Path
from typing import NamedTuple

from minesmith.grids.grid import UNIT_SQUARES, BadSteps, Cell, Faces, Grid, cells_in_block, check_period
from minesmith.support.errors import InputError, errors_at
from minesmith.support.key_lines import KeyLine, header_name, key_lines
from minesmith.support.reading import PathLike, display_name, quoted, read_text

FORMAT = 1
MAX_CORNERS = 24
# Figures hold corners in 64-bit arrays, times a board's size.
MAX_COORDINATE = 10**8

_KEYS = ("format", "name", "period", "share", "span", "scale")
_CELL_KEYS = ("neighbours", "polygon")
_SHARED_CORNERS = {"corner": 1, "edge": 2}
_KEY = re.compile(r"([a-z]+)\s*(?:\(?\s*([0-9]{1,9})\s*,\s*([0-9]{1,9})\s*\)?)?")
_PERIOD = re.compile(r"([0-9]{1,9})\s*[x×]\s*([0-9]{1,9})")
_NUMBER = r"[+-]?[0-9]{1,9}(?:\.[0-9]{1,60}|/[1-9][0-9]{0,8})?"
_PAIR = re.compile(rf"(?<![\w./+-])({_NUMBER}) ?, ?({_NUMBER})(?![\w./+-])")
_TRIPLE = re.compile(rf"(?<![\w,./+-]){_NUMBER},{_NUMBER},{_NUMBER}(?![\w,./+-])")
_THREE_SIZES = re.compile(r"[0-9]+(\s*[x×]\s*[0-9]+){2}")
_TWO_COORDINATES = "a grid is flat, so it has two coordinates, X,Y, and not three"

ExactPair = tuple[Fraction, Fraction]


class NamedGrid(NamedTuple):
    """A grid as its file gives it, with the line that names it."""

    grid: Grid
    name_line: int


def grid_in(text: str, file: str) -> NamedGrid:
    """The grid that a file's text describes, whatever its name."""
    return _GridReader(text, file).read()


def parse_period(text: str) -> Cell:
    if _THREE_SIZES.fullmatch(text):
        raise InputError(f"{quoted(text)} is no period: {_TWO_COORDINATES}")
    if not (match := _PERIOD.fullmatch(text.lower())):
        raise InputError(f"expected a period such as 2x2, found {quoted(text)}")
    period = int(match[1]), int(match[2])
    check_period(period)
    return period


def grid_text(grid: Grid) -> str:
    """A grid in the `.grid` format, with its steps written out."""

    def pairs(points: tuple[tuple[float, float], ...]) -> str:
        return " ".join(f"{Decimal(str(x)):f},{Decimal(str(y)):f}" for x, y in points)

    lines = [f"format: {FORMAT}", f"name: {grid.name}", f"period: {grid.period[0]}x{grid.period[1]}"]
    lines += [f"neighbours {x},{y}: {pairs(grid.offsets(x, y))}" for x, y in grid.kinds]
    if grid.faces != UNIT_SQUARES:
        lines += [f"span: {pairs((grid.faces.span,))}", f"scale: {pairs((grid.scale,))}"]
        lines += [f"polygon {x},{y}: {pairs(grid.corners(x, y))}" for x, y in grid.kinds]
    return "\n".join(lines) + "\n"


class _GridReader:
    """A file's lines by key, such as `period` or `polygon 0,1`, and the grid that they make."""

    def __init__(self, text: str, file: str) -> None:
        self._file = file
        self._lines: dict[str, KeyLine] = {}
        for line in key_lines(text.lower(), file, "grid", FORMAT):
            self._add(line)

    def _add(self, line: KeyLine) -> None:
        match = _KEY.fullmatch(line.key.replace("neighbors", "neighbours"))
        if not match or match[1] not in (_CELL_KEYS if match[2] else _KEYS):
            keys = ", ".join([*_KEYS, *(f"{key} X,Y" for key in _CELL_KEYS)])
            cause = _TWO_COORDINATES if _TRIPLE.search(line.key) else f"choose from {keys}"
            raise InputError(f"unknown key {quoted(line.key)}: {cause}", self._file, line.number)
        key = f"{match[1]} {int(match[2])},{int(match[3])}" if match[2] else match[1]
        if self._lines.setdefault(key, line) is not line:
            cause = f"`{key}` already stands on line {self._lines[key].number}"
            raise InputError(cause, self._file, line.number)

    @contextmanager
    def _reading(self, key: str) -> Iterator[str]:
        """A key's value. An error in the block is placed on its line."""
        if key not in self._lines:
            last = max((line.number for line in self._lines.values()), default=1)
            raise InputError(f"the line `{key}: ...` is missing", self._file, last)
        with errors_at(self._file, self._lines[key].number):
            yield self._lines[key].value

    def _has(self, key: str) -> bool:
        return any(name.split()[0] == key for name in self._lines)

    def read(self) -> NamedGrid:
        with self._reading("format"), self._reading("name") as name:
            header_name(name)
        period = self._period()
        faces = self._faces(period) if any(map(self._has, ("polygon", "span", "scale"))) else UNIT_SQUARES
        source = "polygon" if self._has("share") and faces != UNIT_SQUARES else "neighbours"
        steps = self._touching(period, faces) if self._has("share") else self._steps(period)
        try:
            return NamedGrid(Grid(name, period, steps, faces), self._lines["name"].number)
        except BadSteps as error:
            line = self._lines["{} {},{}".format(source, *error.cell)]
            raise InputError(error.cause, self._file, line.number) from None

    def _period(self) -> Cell:
        with self._reading("period") as text:
            period = parse_period(text)
        inside = {f"{key} {x},{y}" for key in _CELL_KEYS for x, y in cells_in_block(*period)}
        for key, line in self._lines.items():
            if key not in _KEYS and key not in inside:
                cause = f"cell {key.split()[1]} is outside the period of {text}, which starts at 0,0"
                raise InputError(cause, self._file, line.number)
        return period

    def _steps(self, period: Cell) -> tuple[tuple[Cell, ...], ...]:
        steps = []
        for x, y in cells_in_block(*period):
            with self._reading(f"neighbours {x},{y}") as text:
                pairs = _pairs(text)
                if any(dx.denominator > 1 or dy.denominator > 1 for dx, dy in pairs):
                    raise InputError("a step is a whole number of columns and of rows")
                steps.append(tuple((int(dx), int(dy)) for dx, dy in pairs))
        return tuple(steps)

    def _faces(self, period: Cell) -> Faces:
        """The polygons, with their coordinates multiplied so as to be whole."""
        span, polygons = self._positive_pair("span"), []
        for x, y in cells_in_block(*period):
            with self._reading(f"polygon {x},{y}") as text:
                corners = _pairs(text)
                if not 3 <= len(set(corners)) == len(corners) <= MAX_CORNERS:
                    raise InputError(f"a polygon has 3 to {MAX_CORNERS} corners, each given once")
                polygons.append(corners)
        numbers = [*span, *(number for corners in polygons for corner in corners for number in corner)]
        factor = lcm(*(number.denominator for number in numbers))
        whole = tuple(tuple((int(x * factor), int(y * factor)) for x, y in corners) for corners in polygons)
        scale = self._positive_pair("scale") if self._has("scale") else None
        with self._reading("span"):
            if factor * max(map(abs, numbers)) > MAX_COORDINATE:
                raise InputError("the span and the corners need more than 8 digits: round them")
            faces = Faces(period, whole, (int(span[0] * factor), int(span[1] * factor)))
            return faces.scaled(scale and (float(scale[0] / factor), float(scale[1] / factor)))

    def _positive_pair(self, key: str) -> ExactPair:
        with self._reading(key) as text:
            pairs = _pairs(text)
            if len(pairs) != 1 or min(pairs[0]) <= 0:
                raise InputError(f"expected two positive numbers, X,Y, found {quoted(text)}")
        return pairs[0]

    def _touching(self, period: Cell, faces: Faces) -> tuple[tuple[Cell, ...], ...]:
        with self._reading("share") as shared:
            if shared not in _SHARED_CORNERS:
                raise InputError(f"neighbours share a `corner` or an `edge`, not {quoted(shared)}")
            if self._has("neighbours") or not self._has("polygon"):
                raise InputError("`share` goes with `polygon` lines, and replaces the `neighbours` lines")
        self._check_edges_meet(faces)
        return tuple(faces.touching(cell, _SHARED_CORNERS[shared]) for cell in cells_in_block(*period))

    def _check_edges_meet(self, faces: Faces) -> None:
        """Refuse a gap between polygons. A corner that is slightly off would lose a neighbour unseen."""
        edges = {cell: faces.edges(cell) for cell in cells_in_block(*faces.period)}
        uses = Counter(edge for own in edges.values() for edge in own)
        for (x, y), own in edges.items():
            for index, edge in enumerate(own, 1):
                if uses[edge] != 2:
                    cause = (
                        f"the edge from corner {index} of cell {x},{y} to the next is not the edge of "
                        "just one other cell, so rows or columns do not touch, or overlap: "
                        "check the span, and list every point where cells meet"
                    )
                    raise InputError(cause, self._file, self._lines[f"polygon {x},{y}"].number)


def _pairs(text: str) -> list[ExactPair]:
    """The pairs `X,Y` in a line. They may stand in brackets, with commas or semicolons between them."""
    text = " ".join(text.split())
    if triple := _TRIPLE.search(text):
        raise InputError(f"{quoted(triple[0])} is no pair: {_TWO_COORDINATES}")
    if stray := _PAIR.sub(" ", text).strip(" ,;()[]"):
        raise InputError(f"expected pairs X,Y, found {quoted(stray)}")
    return [(Fraction(x), Fraction(y)) for x, y in _PAIR.findall(text)]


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
