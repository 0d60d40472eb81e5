"""The one-click sweep as a demand on a search, met by any reasoning on nearby numbers.

A candidate that does not unfold has a set of cells none of which can be settled before the others:
each can be reversed, with some more, so that no number outside the set notices. Such a set is ruled
out by asking that one of these reversals fails. That admits more gadgets than the simple rules do,
and takes many more rounds.
"""

import random
from collections.abc import Sequence, Set

from minesmith.gadgets.one_click.contract import Sweep
from minesmith.gadgets.one_click.exact_rules import Doubts, noticing
from minesmith.gadgets.search.encoding import Encoding
from minesmith.grids.tiling import Cell

_SETS_A_ROUND = 3


class ReversalClauses:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding, self._clauses = encoding, encoding.clauses
        self._sweep = Sweep(encoding.standard, encoding.request.box, encoding.request.sides)
        self._rows = range(len(encoding.rows))
        self._around = encoding.request.grid.neighbours
        self._rng = random.Random(encoding.request.seed)
        for cell in sorted(self._sweep.goal.difference(encoding.wire_cells)):
            clues = [near for near in self._around(cell) if near in self._sweep.clues]
            self._clauses.add(self._covered(cell), *map(encoding.is_open, clues))

    def refine(self, layouts: Sequence[set[Cell]]) -> bool:
        """Add clauses against a candidate, given by each row's mines, if it does not unfold. True if so."""
        covered = set.union(*layouts) - set.intersection(*layouts) | set(self._encoding.wire_cells)
        unsettled, doubts = self._sweep.after_simple_rules(layouts[0], covered)
        stuck = doubts.stuck(unsettled)
        missed = sorted(stuck & self._sweep.goal)
        if missed:
            found = {self._least(stuck, doubts, self._rng.choice(missed)) for _ in range(_SETS_A_ROUND)}
            for cells in sorted(found, key=sorted):
                self._demand_entry(cells, doubts, layouts)
        return bool(missed)

    def _covered(self, cell: Cell) -> int:
        flag = self._clauses.all_of([self._encoding.mine(cell, row) for row in self._rows])
        stays = -self._encoding.is_open(cell)
        # A constant's wire is the same in every row, and stays covered all the same.
        return stays if cell in self._encoding.wire_cells else self._clauses.all_of([-flag, stays])

    def _least(self, stuck: set[Cell], doubts: Doubts, near: Cell) -> frozenset[Cell]:
        """A minimal part that stays stuck when the rest is given."""
        keystones: set[Cell] = set()
        for cell in sorted(stuck, key=lambda one: (-abs(one[0] - near[0]) - abs(one[1] - near[1]), one)):
            if cell in stuck:
                smaller = doubts.stuck(stuck - {cell}, keystones)
                if smaller.isdisjoint(self._sweep.goal):
                    keystones.add(cell)
                else:
                    stuck = smaller
        return frozenset(stuck)

    def _demand_entry(self, cells: Set[Cell], doubts: Doubts, layouts: Sequence[set[Cell]]) -> None:
        """Unless all stay covered, one of these cells must be settled with none of them known."""
        all_of = self._clauses.all_of
        ways = [all_of([self._covered(cell) for cell in sorted(cells & self._sweep.goal)])]
        for cell in sorted(cells):
            reversals = [(doubts.least_reversal(cell, cells, mines), mines) for mines in layouts]
            changed, mines = min(reversals, key=lambda reversal: len(reversal[0]))
            ways.append(all_of([-self._covered(cell), -self._unnoticed(cell, changed, mines, cells)]))
        self._clauses.add(*ways)

    def _unnoticed(self, cell: Cell, changed: Set[Cell], mines: Set[Cell], unsettled: Set[Cell]) -> int:
        """A literal: some row has `changed` as in `mines`, and nothing known near `cell` resists it."""
        all_of, encoding = self._clauses.all_of, self._encoding
        signs = [(one, 1 if one in mines else -1) for one in sorted(changed)]
        matches = [all_of([encoding.mine(one, row) * sign for one, sign in signs]) for row in self._rows]
        clues = noticing(changed, mines, self._around).intersection(self._sweep.near(cell)) - unsettled
        return all_of(
            [
                -all_of([-match for match in matches]),
                *map(self._covered, sorted(changed - unsettled)),
                *(-encoding.is_open(clue) for clue in sorted(clues)),
            ]
        )
