"""A position as a game. Its layouts are numbered, and a set of them is an int with one bit for each."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from minesmith.grids.board import Board
from minesmith.grids.grid import Cell
from minesmith.grids.rule import FLAG
from minesmith.solver.count.constraints import Ints
from minesmith.solver.count.presolve import cell_literal
from minesmith.solver.deduce.bitboard import to_flags
from minesmith.support.errors import InputError


class Probe(NamedTuple):
    """What opening a cell does: the layouts in which it is safe, split by the clue that it shows."""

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

    def cells(self, chosen: Ints) -> list[Cell]:
        """Those of the covered cells that a mask or an array of indices chooses."""
        ys, xs = np.divmod(self.covered[chosen], self.board.width)
        return list(zip(xs.tolist(), ys.tolist(), strict=True))

    def outcomes(self, cell: Cell) -> dict[int, int]:
        """For each clue that a cell can show, the layouts in which it does. A set goes by its least."""
        around = [self.class_of(near) if near in self.board else 0 for near in self.board.rule.sees(cell)]
        rule, own = self.board.rule, self.class_of(cell)
        # Cells of one class are mines together. A count needs only their number, and a table their places.
        weights: Counter[int] = Counter()
        for place, neighbour in enumerate(around):
            weights[neighbour] += 1 if rule.counts_neighbours else 1 << place
        sums = self._sums(own, weights)
        if rule.counts_neighbours:
            return dict(sorted(sums.items()))
        showing: dict[frozenset[int], int] = {}
        for pattern, layouts in sums.items():
            codes = rule.tables[rule.kind(*cell)].shown[pattern]
            showing[codes] = showing.get(codes, 0) | layouts
        for one, other in combinations(sorted(showing, key=sorted), 2):
            if one & other:
                raise self._ambiguous(cell, one, other)
        return dict(sorted((min(codes), layouts) for codes, layouts in showing.items()))

    def _ambiguous(self, cell: Cell, *sets: frozenset[int]) -> InputError:
        one, other = (" or ".join(map(self.board.rule.clue_text, sorted(codes))) for codes in sets)
        return InputError(
            f"cell {cell[0]},{cell[1]} may show {one} in one layout and {other} in another, "
            "so best play would depend on how the game picks its clue"
        )

    def _sums(self, own: int, weights: Mapping[int, int]) -> dict[int, int]:
        """The layouts in which a class is safe, split by the total weight of the classes that are mines."""
        showing = {0: self.safe[own]} if self.safe[own] else {}
        for neighbour, weight in weights.items():
            grown: dict[int, int] = {}
            for number, layouts in showing.items():
                clear = layouts & self.safe[neighbour]
                for total, part in ((number, clear), (number + weight, layouts ^ clear)):
                    if part:
                        grown[total] = grown.get(total, 0) | part
            showing = grown
        return showing

    @cached_property
    def informative(self) -> dict[Cell, Probe]:
        """The cells that are not silent, in reading order. Refuses a cell whose sets of clues overlap."""
        _, samples, sample_of = np.unique(
            self._surroundings(), axis=0, return_index=True, return_inverse=True
        )
        moves = {}
        for index, cell in enumerate(self.cells(samples)):
            outcomes = self.outcomes(cell)
            if len(outcomes) > 1:
                moves[index] = Probe(self.safe[self.class_of(cell)], tuple(outcomes.values()))
        sample_of = sample_of.ravel()
        chosen = np.isin(sample_of, list(moves))
        return {cell: moves[index] for cell, index in zip(self.cells(chosen), sample_of[chosen], strict=True)}

    def _surroundings(self) -> Ints:
        """A row for each covered cell, which is the same for cells that split the layouts alike.

        It has the cell's kind, its class, and the classes of the cells that it sees.
        """
        board, rule = self.board, self.board.rule
        ys, xs = np.divmod(self.covered, board.width)
        kinds = rule.kind(xs, ys)
        rows = np.zeros((len(self.covered), 2 + max(len(table.steps) for table in rule.tables)), np.int32)
        rows[:, 1] = self.classes
        for kind, table in enumerate(rule.tables):
            own = np.flatnonzero(kinds == kind)
            for column, (dx, dy) in enumerate(table.steps, 2):
                seeing = own[board.bounds.holds(xs[own] + dx, ys[own] + dy)]
                near = self.covered[seeing] + dy * board.width + dx
                index = self.covered.searchsorted(near).clip(max=len(self.covered) - 1)
                is_flag = (board.cells.ravel()[near] == FLAG) & (not rule.counts_neighbours)
                rows[seeing, column] = np.where(self.covered[index] == near, self.classes[index], is_flag)
        if rule.counts_neighbours:
            rows[:, 2:].sort(axis=1)
        else:
            rows[:, 0] = kinds
        return rows
