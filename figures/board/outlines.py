"""The outlines of the gadgets on a board, or in an assembly."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from minesmith.figures.board.geometry import pitch
from minesmith.figures.board.layers import Callout, Layers, Priority
from minesmith.figures.scene import legend
from minesmith.figures.scene.marks import Points, strokes
from minesmith.gadgets.standard import has_standard, standard_for
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.rectangle import Rectangle
from minesmith.manifests.manifest import Manifest
from minesmith.placement.manual.assembly import Draft


def add_outlines(layers: Layers, manifest: Manifest) -> None:
    reach = max((max(map(abs, cell)) for shape in manifest.shapes for cell in shape.body), default=0)
    near = layers.view.window.grown(reach)
    bodies = (
        (manifest.shapes[part.shape].name, manifest.shapes[part.shape].body, (part.x, part.y))
        for part in manifest.parts
        if near.holds(part.x, part.y)
    )
    layers.gadgets = cache(lambda: list(_outlines(layers, bodies)))


def add_draft(layers: Layers, draft: Draft) -> None:
    """Show an assembly's gadgets with their places, its open ports, and the wires that do not fit."""
    view = layers.view
    layers.coordinates = True
    bodies = [(str(body), (*body.covered, *body.flags), view.shift) for body in draft.bodies]
    layers.gadgets = cache(lambda: list(_outlines(layers, bodies)))
    for cell, name in draft.open_ports.items():
        layers.point_at(view.to_board(cell), name, Priority.OUTPUT)
        layers.explain("open port")
    for start, end, cause in draft.failed:
        ends = view.to_board(start), view.to_board(end)
        layers.frames += ends
        if all(cell in view for cell in ends):
            layers.dashes.append(ends)
        layers.notes.append([legend.words(f"{cause[0].upper()}{cause[1:]}.")])
        dashes = [[(-0.5, 0), (-0.2, 0)], [(0.1, 0), (0.4, 0)]]
        layers.explain("failed route", strokes(dashes, layers.theme.accent, 0.11, role="dashes"))


def _outlines(layers: Layers, bodies: Iterable[tuple[str, Sequence[Cell], Cell]]) -> Iterator[Callout]:
    """The box of each named body at its origin, as far as it is in the window."""
    grid, window = layers.view.board.grid, layers.view.window
    for name, body, (x, y) in bodies:
        # Bodies that lie whole periods apart share their box, and its edges.
        left, top = grid.aligned((x, y))
        box = box_cells(grid, tuple((x - left + dx, y - top + dy) for dx, dy in body)) if body else ()
        if cells := tuple((dx, dy) for dx, dy in box if window.holds(left + dx, top + dy)):
            edges = border(grid, cells) + (left, top) * pitch(grid)
            first = left + cells[0][0], top + cells[0][1]
            yield Callout(first, name, Priority.GADGET, layers.theme.accent, edges=edges)


@lru_cache(maxsize=1024)
def box_cells(grid: Grid, body: tuple[Cell, ...]) -> tuple[Cell, ...]:
    """The cells of the least box along the wires' two directions that holds a body.

    On a grid with no standard wire, those are the directions of rows and columns.
    """
    unit = standard_for(grid).unit if has_standard(grid) else lambda cell: cell
    units = Rectangle.around(map(unit, body))
    rows = Rectangle.around(body)
    near = rows.grown(rows.height + 2, 0)
    return tuple(cell for row in near.rows() for cell in row if units.holds(*unit(cell)))


@lru_cache(maxsize=1024)
def border(grid: Grid, cells: tuple[Cell, ...]) -> Points:
    """The edges that just one of these cells has, as [edge, end, (x, y)]."""
    sides: Counter[tuple[tuple[float, float], ...]] = Counter()
    for corners in map(grid.polygon, cells):
        sides.update(tuple(sorted(pair)) for pair in pairwise([*corners, corners[0]]))
    return np.array([side for side, uses in sides.items() if uses == 1])
