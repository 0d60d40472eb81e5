"""The one-click sweep as a demand on a search, met by its simple rules.

A candidate that does not unfold has a set of cells none of which can be settled before the others.
Such a set is ruled out by asking for a rule that enters it from outside, as answer-set solvers do.
"""

import random
from collections import defaultdict
from collections.abc import Collection, Sequence

from minesmith.gadgets.one_click.contract import Sweep
from minesmith.gadgets.one_click.simple_rules import Step, rules_for, steps_of, stuck_after
from minesmith.gadgets.search.clauses import FALSE
from minesmith.gadgets.search.encoding import Encoding
from minesmith.grids.tiling import Cell

_SETS_A_ROUND = 6


class RuleClauses:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding, clauses = encoding, encoding.clauses
        self._sweep = Sweep(encoding.standard, encoding.request.box, encoding.request.sides)
        wires = set(encoding.wire_cells)
        self._goal = self._sweep.goal - wires
        self._rules = rules_for(self._sweep, wires)
        self._flag = defaultdict(
            lambda: FALSE, {c: clauses.all_of(mines) for c, mines in encoding.mines.items()}
        )
        self._covered = {
            cell: clauses.all_of([-self._flag[cell], -encoding.is_open(cell)])
            for cell in sorted(self._sweep.unknown - wires)
        }
        self._possible = [
            clauses.all_of([*map(encoding.is_open, clues), *(-self._covered[cell] for cell in mines + safe)])
            for clues, mines, safe in self._rules
        ]
        self._settling: dict[Cell, list[int]] = defaultdict(list)
        for index, (_, mines, safe) in enumerate(self._rules):
            for cell in mines + safe:
                self._settling[cell].append(index)
        self._rng = random.Random(encoding.request.seed)
        for cell in sorted(self._goal):
            self._demand_entry({cell})

    def refine(self, layouts: Sequence[set[Cell]]) -> bool:
        """Add clauses against a candidate, given by each row's mines, if it does not unfold. True if so."""
        flags = set.intersection(*layouts)
        covered = set.union(*layouts) - flags | set(self._encoding.wire_cells)
        steps = steps_of(self._rules, flags - covered, covered)
        stuck = stuck_after(self._sweep.unknown - covered, steps)
        if stuck.isdisjoint(self._goal):
            return False
        found = {
            self._least(stuck, steps, self._rng.choice(sorted(stuck & self._goal)))
            for _ in range(_SETS_A_ROUND)
        }
        for cells in sorted(found, key=sorted):
            self._demand_entry(cells)
        return True

    def _least(self, stuck: set[Cell], steps: list[Step], near: Cell) -> frozenset[Cell]:
        """A minimal part that stays stuck when the rest is given."""
        for cell in sorted(stuck, key=lambda one: (-abs(one[0] - near[0]) - abs(one[1] - near[1]), one)):
            if cell in stuck:
                steps = [step for step in steps if not step.settles.isdisjoint(stuck)]
                smaller = stuck_after(stuck - {cell}, steps)
                stuck = stuck if smaller.isdisjoint(self._goal) else smaller
        return frozenset(stuck)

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
