"""The unfolding contract as clauses, for gadgets that meet it by any reasoning on nearby numbers.

Each cell of a stuck set lies in a swap that no number outside the set notices. The set is ruled out by
asking that one of those swaps fails. That admits more gadgets than the simple rules do, and takes many
more rounds.
"""

import random
from collections.abc import Sequence, Set

from minesmith.gadgets.one_click import ExactRules, UnfoldingContract, noticing
from minesmith.gadgets.search.encoding import Encoding
from minesmith.gadgets.search.sites import Candidate
from minesmith.gadgets.search.stuck_sets import minimal_stuck_sets
from minesmith.grids.grid import Cell

_SETS_A_ROUND = 3


class ExactRuleClauses:
    def __init__(self, encoding: Encoding, contract: UnfoldingContract, seed: int) -> None:
        self._encoding, self._clauses = encoding, encoding.clauses
        self._contract = contract
        self._covered = encoding.is_covered
        self._rows = range(len(encoding.rows))
        self._around = encoding.rule.grid.neighbours
        self._rng = random.Random(seed)
        for cell in sorted(self._contract.goal.difference(encoding.wire_cells)):
            clues = [near for near in self._around(cell) if near in self._contract.clues]
            self._clauses.add(self._covered(cell), *map(encoding.is_open, clues))

    def refine(self, candidate: Candidate) -> bool:
        """Add clauses against a candidate if it does not unfold. True if so."""
        layouts = [*map(set, candidate.layouts)]
        covered = set.union(*layouts) - set.intersection(*layouts) | set(self._encoding.wire_cells)
        unsettled, rules = self._contract.after_simple_rules(layouts[0], covered)
        found = minimal_stuck_sets(
            rules, rules.stuck(unsettled), self._contract.goal, _SETS_A_ROUND, self._rng
        )
        for cells in found:
            self._demand_entry(cells, rules, layouts)
        return bool(found)

    def _demand_entry(self, cells: Set[Cell], rules: ExactRules, layouts: Sequence[set[Cell]]) -> None:
        """Unless all stay covered, one of these cells must be settled with none of them known."""
        all_of = self._clauses.all_of
        ways = [all_of([self._covered(cell) for cell in sorted(cells & self._contract.goal)])]
        for cell in sorted(cells):
            swaps = [(rules.minimal_swap(cell, cells, mines), mines) for mines in layouts]
            changed, mines = min(swaps, key=lambda swap: len(swap[0]))
            ways.append(all_of([-self._covered(cell), -self._unnoticed(cell, changed, mines, cells)]))
        self._clauses.add(*ways)

    def _unnoticed(self, cell: Cell, changed: Set[Cell], mines: Set[Cell], unsettled: Set[Cell]) -> int:
        """A literal: some row has `changed` as in `mines`, and nothing known near `cell` resists it."""
        all_of, encoding = self._clauses.all_of, self._encoding
        signs = [(one, 1 if one in mines else -1) for one in sorted(changed)]
        matches = [all_of([encoding.mine(one, row) * sign for one, sign in signs]) for row in self._rows]
        clues = noticing(changed, mines, self._around).intersection(self._contract.near(cell)) - unsettled
        return all_of(
            [
                -all_of([-match for match in matches]),
                *map(self._covered, sorted(changed - unsettled)),
                *(-encoding.is_open(clue) for clue in sorted(clues)),
            ]
        )
