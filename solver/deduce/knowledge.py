"""What is known about a small position, as sets of cells, and what single numbers add to it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import BLANK, COVERED, FLAG
from minesmith.solver.deduce.bitboard import BitGrid, Digits, bit_grid, members, to_bits, to_digits

# A number's unknown neighbours, and how many of them are mines.
Clue = tuple[int, int]


@dataclass(slots=True)
class Knowledge:
    """A small position whose clues are counts, as sets of cells, which grow as deductions are made.

    Cells that are neither `unknown` nor in `mines` are safe. `numbers` counts only on `opened` cells.
    """

    area: BitGrid
    numbers: Digits
    opened: int
    mines: int
    unknown: int
    total: int | None

    @classmethod
    def of(cls, board: Board) -> "Knowledge":
        assert board.rule.counts_neighbours
        cells = board.cells
        area = bit_grid(board.grid, board.width, board.height)
        mines, unknown = to_bits(cells == FLAG), to_bits(cells == COVERED)
        return cls(area, to_digits(cells), to_bits(cells < BLANK), mines, unknown, board.mines)

    def board(self) -> Board:
        """The position with known mines flagged. Every safe cell must be open, and the rule plain."""
        area = self.area
        cells = sum(area.mask(digit).astype(np.uint8) << place for place, digit in enumerate(self.numbers))
        hidden = np.where(area.mask(self.mines), FLAG, COVERED)
        return Board(area.grid, np.where(area.mask(self.opened), cells, hidden), self.total)

    def assume(self, assumptions: Mapping[Cell, bool]) -> bool:
        """Settle cells as mines or safe. False if one is already known to be the opposite."""
        for cell, mine in assumptions.items():
            bit = 1 << self.area.index(cell)
            if not self.unknown & bit and bool(self.mines & bit) != mine:
                return False
            self.settle(0 if mine else bit, bit if mine else 0)
        return True

    def settle(self, safe: int, mines: int) -> None:
        self.mines |= mines
        self.unknown &= ~(safe | mines)

    def forced(self) -> tuple[int, int]:
        """The unknown cells that one number shows to be safe, and those that one shows to be mines."""
        area, unknown = self.area, self.unknown
        sated = self.opened & ~area.differing(self.mines, self.numbers)
        full = self.opened & ~area.differing(self.mines | unknown, self.numbers)
        return area.seen(sated) & unknown, area.seen(full) & unknown

    def propagate(self) -> bool:
        """Settle all that single numbers force. False if a number with no unknown neighbour is then wrong."""
        while any(found := self.forced()):
            self.settle(*found)
        finished = self.opened & ~self.area.spread(self.unknown)
        return not finished & self.area.differing(self.mines, self.numbers)

    def clues(self) -> dict[int, Clue]:
        """What each number that touches an unknown cell says."""
        ones, twos, fours, eights = self.numbers
        around, unknown, mines = self.area.around, self.unknown, self.mines
        clues = {}
        for index in members(self.area.spread(unknown) & self.opened):
            bit = 1 << index
            number = ((ones & bit) + 2 * (twos & bit) + 4 * (fours & bit) + 8 * (eights & bit)) >> index
            clues[index] = around[index] & unknown, number - (around[index] & mines).bit_count()
        return clues
