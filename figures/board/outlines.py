"""The outlines of the gadgets on a board."""

import re
from collections import Counter
from functools import cache

import numpy as np

from minesmith.figures.board.geometry import centres
from minesmith.figures.board.layers import Outline
from minesmith.figures.board.view import BoardView
from minesmith.figures.scene.scene import Points
from minesmith.gadgets.standard import has_standard, standard_for
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.rectangle import Rectangle
from minesmith.manifests.manifest import Manifest

_PAPER_NAMES = {
    "and": "AND gate",
    "or": "OR gate",
    "xor": "XOR gate",
    "adder": "XOR gate",
    "inverter": "NOT gate",
    "shifter": "phase shifter",
}


def paper_name(name: str) -> str:
    """What a paper would call a gadget or a tile, without the sides of its ports.

    >>> paper_name("and-wes-negated"), paper_name("crossover"), paper_name("my-gadget")
    ('AND gate', 'crossover', 'my-gadget')
    """
    kind = re.sub(r"-[nesw]{1,4}(-negated)?(-\d+)?$", "", name)
    return _PAPER_NAMES.get(kind, kind)


def part_outlines(manifest: Manifest, window: Rectangle) -> list[Outline]:
    """Each part's box, along the edges of cells, as far as it is in the window."""
    grid = manifest.grid
    boxes = cache(
        lambda index, x, y: _box(grid, [(x + dx, y + dy) for dx, dy in manifest.shapes[index].body])
    )
    borders = cache(lambda cells: _border(grid, cells))
    near = window.grown(max((max(map(abs, cell)) for one in manifest.shapes for cell in one.body), default=0))
    outlines = []
    for index, x, y, *_ in manifest.parts:
        if near.holds(x, y) and manifest.shapes[index].body:
            left, top = grid.aligned((x, y))
            box = boxes(index, x - left, y - top)
            if cells := tuple(cell for cell in box if window.holds(cell[0] + left, cell[1] + top)):
                shift = centres(grid, [(left, top)]) - centres(grid, [(0, 0)])
                first = cells[0][0] + left, cells[0][1] + top
                outlines.append(Outline(manifest.shapes[index].name, first, borders(cells) + shift))
    return outlines


def body_outline(name: str, body: list[Cell], view: BoardView) -> Outline | None:
    """The box of one gadget's flags and covered cells, if any of it is in the window."""
    cells = tuple(cell for cell in _box(view.board.grid, body) if view.window.holds(*cell))
    return Outline(name, cells[0], _border(view.board.grid, cells)) if cells else None


def _box(grid: Grid, body: list[Cell]) -> list[Cell]:
    """The cells of the least box along the wires' two directions that holds a body.

    On a grid with no standard wire, those are the directions of rows and columns.
    """
    if not has_standard(grid):
        return [cell for row in Rectangle.around(body).rows() for cell in row]
    unit = standard_for(grid).unit
    units, rows = Rectangle.around(map(unit, body)), Rectangle.around(body)
    columns = range(rows.x - rows.height - 2, rows.x + rows.width + rows.height + 2)
    return [
        (x, y) for y in range(rows.y, rows.y + rows.height) for x in columns if units.holds(*unit((x, y)))
    ]


def _border(grid: Grid, cells: tuple[Cell, ...]) -> Points:
    sides: Counter[tuple[tuple[float, float], ...]] = Counter()
    for corners in map(grid.polygon, cells):
        sides.update(tuple(sorted(pair)) for pair in zip(corners, corners[1:] + corners[:1], strict=True))
    return np.array([side for side, uses in sides.items() if uses == 1])
