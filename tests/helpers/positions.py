"""Small random positions, and their layouts by brute force."""

import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import strategies as st
from odd_grids import ODD_GRIDS

from minesmith.grids.board import Board, cells_of
from minesmith.grids.grid_file import GRIDS
from minesmith.grids.rule import COVERED, FLAG
from minesmith.grids.windows import neighbour_counts

ALL_GRIDS = GRIDS | ODD_GRIDS
every_grid = pytest.mark.parametrize("grid", ALL_GRIDS.values(), ids=ALL_GRIDS)


def scattered(grid, width, height, seed, density=0.2, opened=0.3):
    """A position in which safe cells are opened at random, and its mines."""
    chance = np.random.default_rng(seed).random((2, height, width))
    mines = chance[0] < density
    cells = np.where(~mines & (chance[1] < opened), neighbour_counts(grid, mines), COVERED)
    return Board(grid, cells, int(mines.sum())), mines


@st.composite
def positions(draw, spoil=True):
    """Up to 12 covered cells. Some have flags, no counter, or a wrong number or total."""
    chance = random.Random(draw(st.integers(0, 1 << 30)))
    grid = chance.choice(list(ALL_GRIDS.values()))
    width, height = chance.randint(1, 7), chance.randint(1, 3 + grid.reach[1])
    board, mines = scattered(grid, width, height, chance.getrandbits(30), chance.uniform(0.15, 0.5))
    cells, total = board.cells.copy(), board.mines
    covered = cells_of(cells == COVERED)
    for x, y in chance.sample(covered, max(0, len(covered) - 12)):
        cells[y, x] = FLAG if mines[y, x] else neighbour_counts(grid, mines)[y, x]
    if spoil and chance.random() < 0.2 and (numbers := cells_of(cells < COVERED)):
        x, y = chance.choice(numbers)
        cells[y, x] = abs(int(cells[y, x]) - 1)
    if spoil and chance.random() < 0.2:
        total = max(0, total + chance.randint(-3, 3))
    return Board(grid, cells, None if chance.random() < 0.25 else total)


def brute_layouts(board):
    """Every layout, as the set of its mines, by trying all placings."""
    covered, flags = cells_of(board.cells == COVERED), set(cells_of(board.cells == FLAG))
    placings = np.array(list(product((0, 1), repeat=len(covered))), int)
    if board.mines is not None:
        placings = placings[placings.sum(1) + len(flags) == board.mines]
    for cell in cells_of(board.cells < COVERED):
        around = board.neighbours(cell)
        seen = placings[:, [near in around for near in covered]].sum(1) + len(flags.intersection(around))
        placings = placings[seen == board[cell]]
    return [frozenset(flags | {cell for cell, mine in zip(covered, row) if mine}) for row in placings]  # noqa: B905


def brute_probabilities(board, weights):
    """From a dict of layouts and their weights."""
    total = sum(weights.values())
    return {
        cell: Fraction(sum(weight for mines, weight in weights.items() if cell in mines)) / total
        for cell in (cells_of(board.cells == COVERED) if total else ())
    }
