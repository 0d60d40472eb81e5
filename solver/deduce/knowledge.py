"""Reasoning from plain numbers on a small board, where one operation on an integer handles every cell.

Cell (x, y) is bit y * width + x of a set. A number for every cell is four such sets, its binary digits.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, COVERED, FLAG, Mask
from minesmith.solver.bits import members, to_bits, to_flags
from minesmith.solver.budget import NoLayout

Digits = tuple[int, ...]
# A number's unknown neighbours, and how many of them are mines.
Clue = tuple[int, int]


class BitGrid:
    """The neighbourhoods of a rectangle of cells."""

    def __init__(self, grid: Grid, width: int, height: int) -> None:
        self.grid, self.width, self.height = grid, width, height
        self.everything = (1 << width * height) - 1
        self.around = cache(lambda index: self.seen(1 << index))
        having: dict[Cell, Mask] = {}
        ys, xs = np.ogrid[:height, :width]
        kinds = grid.kind(xs, ys)
        for kind, steps in enumerate(grid.steps):
            for dx, dy in steps:
                inside = Rectangle(0, 0, width, height).holds(xs + dx, ys + dy)
                having[dx, dy] = having.get((dx, dy), False) | (inside & (kinds == kind))
        # Each step to a neighbour, and the cells that have a neighbour there.
        self._steps = [(dy * width + dx, to_bits(cells)) for (dx, dy), cells in having.items()]

    def index(self, cell: Cell) -> int:
        return cell[1] * self.width + cell[0]

    def mask(self, bits: int) -> Mask:
        return to_flags(bits, self.width * self.height).reshape(self.height, self.width)

    def spread(self, bits: int) -> int:
        """The cells that have a neighbour in the set."""
        near = 0
        for step, having in self._steps:
            near |= (bits >> step if step > 0 else bits << -step) & having
        return near

    def seen(self, bits: int) -> int:
        """The neighbours of the cells in the set."""
        near = 0
        for step, having in self._steps:
            near |= (bits & having) << step if step > 0 else (bits & having) >> -step
        return near

    def counts(self, bits: int) -> Digits:
        """For every cell, how many of its neighbours are in the set."""
        ones = twos = fours = eights = 0
        for step, having in self._steps:
            carry = (bits >> step if step > 0 else bits << -step) & having
            ones, carry = ones ^ carry, ones & carry
            twos, carry = twos ^ carry, twos & carry
            fours, eights = fours ^ carry, eights | fours & carry
        return ones, twos, fours, eights

    def differing(self, bits: int, numbers: Digits) -> int:
        """The cells whose number is not their count of neighbours in the set."""
        ones, twos, fours, eights = self.counts(bits)
        return ones ^ numbers[0] | twos ^ numbers[1] | fours ^ numbers[2] | eights ^ numbers[3]


bit_grid = lru_cache(maxsize=16)(BitGrid)


@dataclass(slots=True)
class Knowledge:
    """A small position under the plain rule, as sets of cells, which grow as deductions are made.

    Cells that are neither `unknown` nor in `mines` are safe. `numbers` counts only on `opened` cells.
    """

    area: BitGrid
    numbers: Digits
    opened: int
    mines: int
    unknown: int

    @classmethod
    def of(cls, board: Board) -> "Knowledge":
        cells, area = board.cells, bit_grid(board.grid, board.width, board.height)
        numbers = tuple(to_bits(cells & digit) for digit in (1, 2, 4, 8))
        mines, unknown = to_bits(cells == FLAG), to_bits(cells == COVERED)
        return cls(area, numbers, to_bits(cells < BLANK), mines, unknown)

    def board(self, total: int | None) -> Board:
        """The position with known mines flagged. Every safe cell must be open."""
        area = self.area
        cells = sum(area.mask(digit).astype(np.uint8) << place for place, digit in enumerate(self.numbers))
        hidden = np.where(area.mask(self.mines), FLAG, COVERED)
        return Board(area.grid, np.where(area.mask(self.opened), cells, hidden), total)

    def settle(self, safe: int, mines: int) -> None:
        self.mines |= mines
        self.unknown &= ~(safe | mines)

    def forced(self) -> tuple[int, int]:
        """The unknown cells that one number shows to be safe, and those that one shows to be mines."""
        area, unknown = self.area, self.unknown
        sated = self.opened & ~area.differing(self.mines, self.numbers)
        full = self.opened & ~area.differing(self.mines | unknown, self.numbers)
        return area.seen(sated) & unknown, area.seen(full) & unknown

    def propagate(self, assumptions: Mapping[Cell, bool]) -> None:
        """Settle some cells as mines or safe, and then all that single numbers force. May raise NoLayout."""
        for cell, mine in assumptions.items():
            bit = 1 << self.area.index(cell)
            if not self.unknown & bit and bool(self.mines & bit) != mine:
                raise NoLayout
            self.settle(0 if mine else bit, bit if mine else 0)
        while any(found := self.forced()):
            self.settle(*found)
        finished = self.opened & ~self.area.spread(self.unknown)
        if finished & self.area.differing(self.mines, self.numbers):
            raise NoLayout

    def clues(self) -> dict[int, Clue]:
        """What each number that touches an unknown cell says."""
        ones, twos, fours, eights = self.numbers
        around, unknown, mines = self.area.around, self.unknown, self.mines
        clues = {}
        for index in members(self.area.spread(unknown) & self.opened):
            bit = 1 << index
            number = ((ones & bit) + 2 * (twos & bit) + 4 * (fours & bit) + 8 * (eights & bit)) >> index
            near = around(index)
            clues[index] = near & unknown, number - (near & mines).bit_count()
        return clues

    def forced_in_pairs(self, *, nested: bool) -> tuple[int, int]:
        """As `forced`, by two numbers. With `nested`, one must touch all the unknown cells of the other.

        If one exceeds the other by all the cells that only it touches, those are mines, and the cells that
        only the other touches are safe.
        """
        reach_x, reach_y = self.area.grid.reach
        furthest = 2 * (reach_y * self.area.width + reach_x)
        clues = list(self.clues().items())
        safe = mines = 0
        for position, (first, (cells, need)) in enumerate(clues):
            for later in range(position + 1, len(clues)):
                second, (others, other_need) = clues[later]
                if second - first > furthest:
                    break
                if not cells & others:
                    continue
                only_first, only_second = cells & ~others, others & ~cells
                if nested and only_first and only_second:
                    continue
                if need - other_need == only_first.bit_count():
                    safe, mines = safe | only_second, mines | only_first
                elif other_need - need == only_second.bit_count():
                    safe, mines = safe | only_first, mines | only_second
        return safe, mines
