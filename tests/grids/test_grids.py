from itertools import product
from math import dist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from minesmith import COVERED, Board, InputError
from minesmith.grids.board import cells_of, neighbour_counts
from minesmith.grids.tilings import GRIDS, grid_named

each_grid = pytest.mark.parametrize("grid", GRIDS.values(), ids=GRIDS)
CELLS = list(product(range(-3, 4), repeat=2))


def documented_neighbours(name, x, y):
    if name == "square":
        return set(product((x - 1, x, x + 1), (y - 1, y, y + 1))) - {(x, y)}
    if name == "hex":
        return {(x - 1, y), (x + 1, y), *product((x + y % 2 - 1, x + y % 2), (y - 1, y + 1))}
    base, tip = (y + 1, y - 1) if (x + y) % 2 == 0 else (y - 1, y + 1)
    return {*product(range(x - 2, x + 3), (y, base)), *product(range(x - 1, x + 2), (tip,))} - {(x, y)}


@each_grid
def test_neighbours_are_as_documented(grid):
    assert grid.degree == {"square": 8, "hex": 6, "tri": 12}[grid.name]
    for cell in CELLS:
        assert sorted(grid.neighbours(cell)) == sorted(documented_neighbours(grid.name, *cell))


@each_grid
@given(mask=arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=9)))
def test_neighbour_counts_against_brute_force(grid, mask):
    mines = set(cells_of(mask))
    height, width = mask.shape
    expected = [
        [len(mines & documented_neighbours(grid.name, x, y)) for x in range(width)] for y in range(height)
    ]
    assert neighbour_counts(grid, mask).tolist() == expected


@each_grid
@pytest.mark.parametrize("mirror", [False, True])
def test_turns_and_mirrors_are_distinct_symmetries(grid, mirror):
    for turns, cell in product(range(grid.turns), CELLS):
        images = {grid.oriented(near, turns, mirror) for near in grid.neighbours(cell)}
        assert images == set(grid.neighbours(grid.oriented(cell, turns, mirror)))
    assert len({grid.oriented((5, 2), turns, mirror) for turns in range(grid.turns)}) == grid.turns


@each_grid
@given(source=st.sampled_from(CELLS), target=st.sampled_from(CELLS))
def test_a_slide_keeps_neighbours_unless_it_would_flip_a_triangle(grid, source, target):
    images = {grid.moved(near, source, target) for near in grid.neighbours(source)}
    flips = grid.name == "tri" and sum(source + target) % 2
    assert images == ({None} if flips else set(grid.neighbours(target)))


@each_grid
def test_cells_are_regular_polygons(grid):
    for cell in CELLS:
        corners = grid.polygon(cell)
        sides = list(map(dist, corners, corners[1:] + corners[:1]))
        assert sides == pytest.approx(sides[:1] * len(sides))
        assert grid.cell_at(grid.centre(cell)) == cell


def test_grids_by_name():
    assert grid_named("HEX") is grid_named(GRIDS["hex"]) is GRIDS["hex"]
    with pytest.raises(InputError, match="choose from square, hex, tri"):
        grid_named("octagon")


def test_a_board_is_a_value():
    cells = np.array([[COVERED, 1]], np.uint8)
    board, same = (Board(GRIDS["square"], cells, 1) for _ in range(2))
    cells[0, 1] = 0
    assert board[1, 0] == 1 and len({board, same}) == 1
    assert board not in (Board(GRIDS["hex"], board.cells, 1), Board(board.grid, board.cells, None))
    with pytest.raises(ValueError, match="read-only"):
        board.cells[0, 0] = 0
    with pytest.raises(InputError, match="cell -1,0 is outside the 2x1 board"):
        board[-1, 0]
