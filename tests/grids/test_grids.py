import pickle
from itertools import product
from math import dist

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from odd_grids import CAIRO, KNIGHT, LOPSIDED, OCTAGON, ODD_GRIDS
from positions import every_grid

from minesmith import COVERED, Board, InputError, rule_named
from minesmith.grids.board import cells_of
from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import GRIDS, grid_named
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.windows import neighbour_counts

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


@every_grid
@settings(max_examples=15)
@given(mask=arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=9)))
def test_neighbour_counts_against_brute_force(grid, mask):
    mines = set(cells_of(mask))
    height, width = mask.shape
    expected = [[len(mines & set(grid.neighbours((x, y)))) for x in range(width)] for y in range(height)]
    assert neighbour_counts(grid, mask).tolist() == expected


@every_grid
def test_turns_and_mirrors_are_distinct_symmetries(grid):
    for turns, mirror, cell in product(range(grid.turns), grid.mirrors, CELLS):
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


def test_symmetries_are_found_only_where_they_hold():
    found = {name: (grid.turns, len(grid.mirrors)) for name, grid in (GRIDS | ODD_GRIDS).items()}
    assert [found[name] for name in ("square", "hex", "tri")] == [(4, 2), (6, 2), (6, 2)]
    assert [found[name] for name in ("knight", "cairo", "lopsided")] == [(4, 2), (4, 1), (1, 1)]
    assert OCTAGON.moved((4, 2), (0, 0), (1, 1)) == (5, 3) and OCTAGON.moved((4, 2), (0, 0), (1, 0)) is None
    with pytest.raises(InputError, match="not its own mirror image"):
        LOPSIDED.oriented((0, 0), mirror=True)


@every_grid
def test_cells_of_one_parity_see_the_same_grid(grid):
    for first, second in product(grid.kinds, repeat=2):
        views = [[grid.offsets(x + dx, y + dy) for dx, dy in CELLS] for x, y in (first, second)]
        assert (views[0] == views[1]) == (grid.parity(first) == grid.parity(second))


@every_grid
def test_the_step_table_is_padded_with_the_cell_itself(grid):
    for cell, row in zip(CELLS, grid.step_table[grid.kind(*np.transpose(CELLS))], strict=True):
        near = grid.neighbours(cell)
        assert list(map(tuple, (row + cell).tolist())) == near + [cell] * (grid.degree - len(near))
    assert pickle.loads(pickle.dumps(grid)) in {grid}


def test_cairo_pentagons_have_five_sides_and_seven_neighbours():
    for cell in CELLS:
        assert (len(CAIRO.faces.touching(cell, 2)), len(CAIRO.neighbours(cell))) == (5, 7)
        assert CAIRO.cell_at(CAIRO.centre(cell)) == cell


def test_a_grid_is_more_than_its_name():
    assert Grid("knight", (1, 1), [KNIGHT.steps[0][::-1]]) == KNIGHT != Grid("knight", (2, 2), OCTAGON.steps)


@pytest.mark.parametrize(
    ("period", "steps", "fault"),
    [
        ((0, 1), [], "a period has 1 to 12"),
        ((2, 1), [[(1, 0), (-1, 0)]], "needs steps for 2 cells, not 1"),
        ((1, 1), [[]], "has 0 neighbours"),
        ((1, 1), [[(dx, 0) for dx in range(-7, 8) if dx]], "has 14 neighbours"),
        ((1, 1), [[(0, 0)]], "its own neighbour"),
        ((1, 1), [[(1, 0), (1, 0), (-1, 0)]], "1,0 twice"),
        ((1, 1), [[(9, 0), (-9, 0)]], "more than 8 cells"),
    ],
)
def test_a_faulty_table_of_steps_is_refused(period, steps, fault):
    with pytest.raises(InputError, match=fault):
        Grid("faulty", period, steps)


def test_rectangles():
    block = Rectangle.around([(4, 5), (7, 3)])
    assert block == (4, 3, 4, 3) and block.holds(7, 5) and not block.holds(8, 5)
    assert block.aligned(LOPSIDED) == (3, 2, 5, 4) and block.grown_by_steps(LOPSIDED, 1) == (1, 1, 10, 7)
    assert block.within(Rectangle(0, 0, 6, 5)).rows() == [[(4, 3), (5, 3)], [(4, 4), (5, 4)]]


def test_grids_by_name():
    assert grid_named("HEX") is grid_named(GRIDS["hex"]) is GRIDS["hex"]
    with pytest.raises(InputError, match="choose from square, hex, tri"):
        grid_named("heptagon")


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


@pytest.mark.parametrize("value", [13, 14, 251, 255])
def test_a_value_that_is_no_cell_is_refused(value):
    cells = np.zeros((700, 700), np.uint8)
    cells[650, 2] = value
    with pytest.raises(InputError, match=f"cell 2,650 holds {value}, which is no clue of the rule plain"):
        Board(GRIDS["square"], cells, None)


def test_a_rule_with_more_clues_has_more_values():
    wall = rule_named("wall")
    assert Board(wall.grid, np.uint8([[len(wall.clues) - 1, COVERED]]), None, wall)[0, 0] > 12
    with pytest.raises(InputError, match="no clue of the rule wall"):
        Board(wall.grid, np.uint8([[len(wall.clues), COVERED]]), None, wall)
