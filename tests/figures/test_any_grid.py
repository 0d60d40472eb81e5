"""Drawing on grids with other periods, unequal cells, and neighbours that do not touch."""

from itertools import combinations

import numpy as np
import pytest
from figure_samples import scene_for
from odd_grids import ODD_GRIDS, each_odd_grid

from minesmith.figures.board.geometry import centres, extent
from minesmith.figures.board.signals import links
from minesmith.figures.board.view import view_of
from minesmith.figures.draw import draw
from minesmith.figures.scene.marks import Polylines, Text, plain_marks, points
from minesmith.gadgets.gadget import Gadget, Label
from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid_file import GRIDS
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import COVERED, FLAG
from minesmith.grids.windows import neighbour_counts

each_grid = pytest.mark.parametrize("grid", {**GRIDS, **ODD_GRIDS}.values(), ids=lambda grid: grid.name)
WINDOW = Rectangle(5, 3, 9, 8)


def position(grid):
    states = np.random.default_rng(1).choice(list("*HF."), (14, 17), p=(0.12, 0.1, 0.05, 0.73))
    numbers = neighbour_counts(grid, (states == "*") | (states == "F"))
    return Board(grid, np.where(states == ".", numbers, np.where(states == "F", FLAG, COVERED)), None)


@each_grid
def test_every_cell_of_a_window_has_its_polygon_and_its_number(grid):
    board, cells = position(grid), [cell for row in WINDOW.rows() for cell in row]
    marks = list(plain_marks(scene_for(board, window=WINDOW).marks))
    drawn = [
        mark.lines[0] + at / 14
        for mark in marks
        if isinstance(mark, Polylines) and mark.fill and mark.width == 0.03
        for at in mark.at
    ]
    corners = points([corner for cell in cells for corner in grid.polygon(cell)])
    assert extent(grid, WINDOW) == pytest.approx((*corners.min(axis=0), *corners.max(axis=0)))
    shift = corners.min(axis=0) - np.concatenate(drawn).min(axis=0)

    def cell_at(place):
        (index,) = np.flatnonzero(np.abs(centres(grid, cells) - place - shift).max(axis=1) < 1e-6)
        return cells[index]

    polygons = {cell_at(polygon.mean(axis=0)): polygon + shift for polygon in drawn}
    assert all(np.allclose(polygons[cell], grid.polygon(cell)) for cell in cells)
    numbers = {
        cell_at(at / 14): int(mark.text)
        for mark in marks
        if isinstance(mark, Text) and mark.face == "digit"
        for at in mark.at
    }
    assert numbers == {cell: board[cell] for cell in cells if 0 < board[cell] < COVERED}


@each_grid
def test_links_are_the_numbers_that_say_exactly_one_of_two(grid):
    board, expected = position(grid), set()
    for cell in cells_of(board.cells < COVERED):
        around = board.neighbours(cell)
        covered = [y * board.width + x for x, y in around if board[x, y] == COVERED]
        flags = sum(board[near] == FLAG for near in around)
        if WINDOW.holds(*cell) and len(covered) == 2 and board[cell] == flags + 1:
            expected.update(combinations(covered, 2))
    assert expected and set(map(tuple, links(board, WINDOW).tolist())) == expected


@each_odd_grid
def test_a_gadget_keeps_its_neighbours_wherever_it_lies(grid):
    cell = (-5, -3)
    gadget = Gadget(
        "one", grid, dict.fromkeys(grid.neighbours(cell), 1), frozenset(), {cell: Label("x")}, (), None
    )
    view = view_of(gadget)
    assert sorted(view.board.neighbours(view.to_board(cell))) == sorted(cells_of(view.board.cells == 1))


@each_odd_grid
def test_overlays_draw(tmp_path, grid):
    draw(position(grid), tmp_path / "a.svg", wires=True, hint=True, probabilities=True, width="column")
    assert "chance of a mine" in (tmp_path / "a.svg").read_text(encoding="utf-8")
