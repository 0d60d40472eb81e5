"""Exact local reasoning: a cell is settled when it is in the backbone of the open numbers near it.

A *swap* is a set of cells whose values can all be inverted with no such number changing. A cell stays
unsettled for as long as some swap holds it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Set
from typing import Any

from minesmith.gadgets.one_click.simple_rules import watchers
from minesmith.grids.grid import Cell
from minesmith.support import sat
from minesmith.support.cardinality import Clauses


class ExactRules:
    """One gadget's numbers in a SAT solver, each with a switch that is on once the number is open.

    `seen` gives each number's unknown neighbours, `mines` is any one layout, and `near` gives the
    numbers that a step may use to settle a cell.
    """

    def __init__(
        self,
        seen: Mapping[Cell, Collection[Cell]],
        mines: Set[Cell],
        covered: Set[Cell],
        near: Callable[[Cell], Collection[Cell]],
    ) -> None:
        self._seen = {clue: sorted(cells) for clue, cells in seen.items() if cells}
        self._mines, self._covered, self._near = mines, covered, near
        self._watchers = watchers(self._seen)
        self._clauses = Clauses()
        self._mine: dict[Cell, int] = defaultdict(self._clauses.variable)
        self._switches: dict[Cell, int] = {}
        # For each cell, sets of cells that allow a swap of it for as long as all of them are unsettled.
        self._witnesses: dict[Cell, list[set[Cell]]] = defaultdict(list)
        self._solver: Any = None

    def stuck(self, unsettled: Set[Cell], essential: Set[Cell] = frozenset()) -> set[Cell]:
        """The unsettled cells that the rules never settle, or none if they settle an essential one."""
        left, before = set(unsettled), None
        while len(left) != before:
            before = len(left)
            for cell in sorted(left):
                if not self._can_swap(cell, left):
                    if cell in essential:
                        return set()
                    left.remove(cell)
        return left

    def _can_swap(self, cell: Cell, unsettled: Set[Cell]) -> bool:
        """Whether some swap holds a cell when all but the unsettled and the covered cells are known."""
        if all(clue in unsettled for clue in self._watchers[cell]):
            return True
        if any(witness <= unsettled for witness in self._witnesses[cell]):
            return True
        facts, free = self._facts(cell, unsettled)
        changed = self._swap(facts, free, self._mines)
        if changed is not None:
            witness = changed - self._covered | self._noticing(cell, changed, self._mines)
            self._witnesses[cell].append(witness)
        return changed is not None

    def minimal_swap(self, cell: Cell, unsettled: Set[Cell], mines: Set[Cell]) -> set[Cell]:
        """A minimal swap in a layout that holds a stuck cell."""
        facts, free = self._facts(cell, unsettled)
        changed = self._swap(facts, free, mines)
        assert changed is not None
        for kept in sorted(changed - {cell}):
            if kept in changed:
                same = [self._as_in(mines, one) for one in free if one == kept or one not in changed]
                changed = self._swap(facts + same, free, mines) or changed
        return changed

    def _noticing(self, cell: Cell, changed: Set[Cell], mines: Set[Cell]) -> set[Cell]:
        return noticing(changed, mines, self._watchers.__getitem__).intersection(self._near(cell))

    def _facts(self, cell: Cell, unsettled: Set[Cell]) -> tuple[list[int], list[Cell]]:
        """Assumptions that keep what is known near a cell and invert it, and the cells that may vary."""
        clues = [clue for clue in self._near(cell) if clue in self._seen and clue not in unsettled]
        counted = sorted({cell, *(one for clue in clues for one in self._seen[clue])})
        free = [one for one in counted if one in unsettled or one in self._covered]
        known = [self._as_in(self._mines, one) for one in counted if one not in free]
        return [-self._as_in(self._mines, cell), *known, *map(self._switch, clues)], free

    def _as_in(self, mines: Set[Cell], cell: Cell) -> int:
        return self._mine[cell] if cell in mines else -self._mine[cell]

    def _switch(self, clue: Cell) -> int:
        if clue not in self._switches:
            cells = self._seen[clue]
            number = len(self._mines & set(cells))
            counts = self._clauses.counter([self._mine[cell] for cell in cells], number)
            self._switches[clue] = self._clauses.all_of([counts[number], -counts[number + 1]])
        return self._switches[clue]

    def _swap(self, facts: list[int], free: list[Cell], mines: Set[Cell]) -> set[Cell] | None:
        """Where some model of the facts differs from a layout, if there is a model."""
        if self._solver is None:
            # These problems are tiny, and MiniSat costs less for each call than CaDiCaL.
            self._solver = sat.new_solver(kind="Minisat22")
        self._solver.append_formula(self._clauses.take())
        same = [self._as_in(mines, cell) for cell in free]
        self._solver.set_phases(same)
        if not sat.solve(self._solver, facts):
            return None
        model = self._solver.get_model()
        return {cell for cell, literal in zip(free, same, strict=True) if model[abs(literal) - 1] != literal}


def noticing(changed: Set[Cell], mines: Set[Cell], around: Callable[[Cell], Collection[Cell]]) -> set[Cell]:
    """The cells whose count of mines changes when these cells of a layout are inverted."""
    gain: Counter[Cell] = Counter()
    for cell in changed:
        for near in around(cell):
            gain[near] += -1 if cell in mines else 1
    return {cell for cell, change in gain.items() if change}
