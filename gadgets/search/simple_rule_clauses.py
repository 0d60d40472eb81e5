"""The unfolding contract as clauses, for gadgets that meet it by the simple rules.

A stuck set is ruled out by asking for a rule that enters it from outside: a loop formula.
"""

import random
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from minesmith.gadgets.one_click import UnfoldingContract, watchers
from minesmith.gadgets.search.encoding import Encoding
from minesmith.gadgets.search.sites import Candidate
from minesmith.gadgets.search.stuck_sets import minimal_stuck_sets
from minesmith.grids.grid import Cell
from minesmith.support.cardinality import FALSE

_SETS_A_ROUND = 6


class _Inference(NamedTuple):
    """One number, or the difference of two that overlap.

    It applies when the unsettled cells among `mines` are all flags and those among `safe` all open.
    """

    clues: list[Cell]
    mines: list[Cell]
    safe: list[Cell]


def _possible_rules(contract: UnfoldingContract, wires: Collection[Cell]) -> list[_Inference]:
    """Every rule that some gadget with these covered wire cells could use."""
    seen = contract.seen(wires, ())
    # Only numbers that count the same covered cells have a difference without any.
    shared = {clue: [cell for cell in cells if cell in wires] for clue, cells in seen.items()}
    watching = watchers(seen)
    rules = []
    for one, first in seen.items():
        if not shared[one]:
            rules += [_Inference([one], first, []), _Inference([one], [], first)]
        for other in sorted({clue for cell in first for clue in watching[cell]}):
            if shared[one] == shared[other]:
                second = seen[other]
                mines, safe = [c for c in first if c not in second], [c for c in second if c not in first]
                rules.append(_Inference([one, other], mines, safe))
    return [rule for rule in rules if rule.mines or rule.safe]


class SimpleRuleClauses:
    def __init__(self, encoding: Encoding, contract: UnfoldingContract, seed: int) -> None:
        self._encoding, clauses = encoding, encoding.clauses
        self._contract = contract
        wires = set(encoding.wire_cells)
        self._goal = self._contract.goal - wires
        self._rules = _possible_rules(self._contract, wires)
        self._flag = defaultdict(
            lambda: FALSE, {c: clauses.all_of(mines) for c, mines in encoding.mines.items()}
        )
        self._covered = {
            cell: clauses.all_of([-self._flag[cell], -encoding.is_open(cell)])
            for cell in sorted(self._contract.unknown - wires)
        }
        self._possible = [
            clauses.all_of([*map(encoding.is_open, clues), *(-self._covered[cell] for cell in mines + safe)])
            for clues, mines, safe in self._rules
        ]
        self._settling: dict[Cell, list[int]] = defaultdict(list)
        for index, (_, mines, safe) in enumerate(self._rules):
            for cell in mines + safe:
                self._settling[cell].append(index)
        self._rng = random.Random(seed)
        for cell in sorted(self._goal):
            self._demand_entry({cell})

    def refine(self, candidate: Candidate) -> bool:
        """Add clauses against a candidate if it does not unfold. True if so."""
        layouts = [*map(set, candidate.layouts)]
        covered = set.union(*layouts) - set.intersection(*layouts) | set(self._encoding.wire_cells)
        rules = self._contract.simple_rules(layouts[0], covered)
        stuck = rules.stuck(self._contract.unknown - covered)
        found = minimal_stuck_sets(rules, stuck, self._goal, _SETS_A_ROUND, self._rng)
        for cells in found:
            self._demand_entry(cells)
        return bool(found)

    def _demand_entry(self, cells: Collection[Cell]) -> None:
        """Unless all stay covered, some rule settles one of these cells with none of them known."""
        clauses = self._encoding.clauses
        ways = [clauses.all_of([self._covered[cell] for cell in sorted(self._goal.intersection(cells))])]
        for index in sorted({index for cell in cells for index in self._settling[cell]}):
            clues, mines, safe = self._rules[index]
            if not any(clue in cells for clue in clues):
                needs = [self._flag[cell] for cell in mines if cell in cells]
                needs += [self._encoding.is_open(cell) for cell in safe if cell in cells]
                ways.append(clauses.all_of([self._possible[index], *needs]))
        clauses.add(*ways)
