"""The verifier's own count of good first clicks, beside a whole unfolding from every zero."""

import random
from fractions import Fraction

import numpy as np
from positions import every_grid

from minesmith.grids.board import Board, cells_of
from minesmith.grids.rule import COVERED, FLAG
from minesmith.grids.windows import neighbour_counts
from minesmith.solver.unfold.unfold import unfold
from minesmith.solver.unfold.zeros import ZeroRegions
from minesmith.verifier.one_click import first_click_chance


@every_grid
def test_pieces_of_the_board_give_the_count_of_the_whole(grid, monkeypatch):
    monkeypatch.setattr("minesmith.verifier.one_click._FIRST_STEPS", 2)
    chance = random.Random(grid.name)
    mines, covered = (
        np.array([[chance.random() < p for _ in range(24)] for _ in range(5)]) for p in (0.14, 0.1)
    )
    board = Board(
        grid, np.where(covered, COVERED, np.where(mines, FLAG, neighbour_counts(grid, mines))), None
    )
    regions, zeros = ZeroRegions(board), cells_of(board.cells == 0)
    orders = {
        region: unfold(board, zero).order for region, zero in {regions.at(*z): z for z in zeros}.items()
    }
    x, y = zeros[0]
    good = sum(orders[regions.at(*zero)][y, x] >= 0 for zero in zeros)
    assert first_click_chance(board, (x, y)) == Fraction(int(good), board.cells.size)
