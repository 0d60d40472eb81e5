"""A position as a game. Its layouts are numbered, and a set of them is an int with one bit for each."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from minesmith.grids.board import Board, Mask
from minesmith.grids.tiling import Cell
from minesmith.solver.count.constraints import Ints
from minesmith.solver.count.presolve import cell_literal
from minesmith.solver.deduce.bitboard import to_flags


class Probe(NamedTuple):
    """What opening a cell does: the layouts in which it is safe, split by the number that it shows."""

    safe: int
    outcomes: tuple[int, ...]

    def tells_apart(self, layouts: int) -> bool:
        """Whether the cell can show two numbers in these layouts."""
        return sum(bool(layouts & outcome) for outcome in self.outcomes) > 1


def observations(moves: Iterable[Probe], rows: Ints) -> Ints:
    """Numbers the layouts in `rows` from 0, alike when every move has the same outcome in them."""
    count = int(rows[-1]) + 1
    seen = np.zeros(len(rows), np.int64)
    for _, outcomes in moves:
        shown = sum(index * to_flags(outcome, count)[rows] for index, outcome in enumerate(outcomes, 1))
        seen = np.unique(seen * (len(outcomes) + 1) + shown, return_inverse=True)[1]
    return seen


class ListedGame:
    """A position with all its layouts listed, as best play needs it.

    Cells that are safe in the same layouts form a class, and `safe[k]` is that set for class k.
    Classes 0 and 1 are never mines and always mines, and class `k ^ 1` is the complement of class k.
    """

    def __init__(self, board: Board, covered: Ints, literals: Ints, mines: Iterable[int], count: int) -> None:
        """`mines` gives each variable's set of layouts; `literals` names each covered cell's variable."""
        self.board = board
        self.count = count
        self.everything = (1 << count) - 1
        self.covered = covered
        self.safe = [self.everything, 0]
        known = {0: 0}
        renaming = []
        for layouts in mines:
            flipped = layouts & 1
            plain = layouts ^ self.everything if flipped else layouts
            if known.setdefault(plain, len(self.safe)) == len(self.safe):
                self.safe += (plain ^ self.everything, plain)
            renaming.append(known[plain] ^ flipped)
        self.classes = np.array(renaming, np.int32)[literals >> 1] ^ (literals & 1)

    def class_of(self, cell: Cell) -> int:
        return cell_literal(self.board, self.covered, self.classes, cell)

    def cells(self, chosen: Mask) -> list[Cell]:
        """Those of the covered cells that are chosen, in reading order."""
        ys, xs = np.divmod(self.covered[chosen], self.board.width)
        return list(zip(xs.tolist(), ys.tolist(), strict=True))

    def outcomes(self, cell: Cell) -> dict[int, int]:
        """For each number that a cell can show, the layouts in which it does."""
        return self._outcomes(self.class_of(cell), map(self.class_of, self.board.neighbours(cell)))

    @cached_property
    def informative(self) -> dict[Cell, Probe]:
        """The cells that are not silent, in reading order."""
        patterns, pattern_of = np.unique(self._surroundings(), axis=0, return_inverse=True)
        moves = {}
        for index, (own, *around) in enumerate(patterns.tolist()):
            outcomes = self._outcomes(own, around)
            if len(outcomes) > 1:
                moves[index] = Probe(self.safe[own], tuple(outcomes.values()))
        pattern_of = pattern_of.ravel()
        chosen = np.isin(pattern_of, list(moves))
        return {
            cell: moves[index] for cell, index in zip(self.cells(chosen), pattern_of[chosen], strict=True)
        }

    def _surroundings(self) -> Ints:
        """A row for each covered cell: its class, then its covered neighbours' in order, padded with 0."""
        grid, width = self.board.grid, self.board.width
        ys, xs = np.divmod(self.covered, width)
        kinds = grid.kind(xs, ys)
        rows = np.zeros((len(self.covered), 1 + grid.degree), np.int32)
        rows[:, 0] = self.classes
        for side in range(grid.degree):
            dx, dy = grid.step_table[kinds, side].T
            near = (ys + dy) * width + xs + dx
            index = self.covered.searchsorted(near).clip(max=len(self.covered) - 1)
            present = (xs + dx >= 0) & (xs + dx < width) & (self.covered[index] == near)
            present &= (dx != 0) | (dy != 0)
            rows[present, 1 + side] = self.classes[index[present]]
        rows[:, 1:].sort(axis=1)
        return rows

    def _outcomes(self, own: int, around: Iterable[int]) -> dict[int, int]:
        showing = {0: self.safe[own]} if self.safe[own] else {}
        for neighbour, copies in Counter(around).items():
            grown: dict[int, int] = {}
            for number, layouts in showing.items():
                clear = layouts & self.safe[neighbour]
                for total, part in ((number, clear), (number + copies, layouts ^ clear)):
                    if part:
                        grown[total] = grown.get(total, 0) | part
            showing = grown
        return dict(sorted(showing.items()))
