"""The unfolding contract as clauses, which are added as candidates fail it.

A *stuck set* holds cells none of which can be settled before the others. These are the unfounded sets of
answer-set solving, and each is ruled out by a loop formula: something must enter it from outside.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Set
from typing import NamedTuple

from minesmith.gadgets.one_click import ExactRules, SimpleRules, UnfoldingContract, noticing, watchers
from minesmith.gadgets.search.encoding import Encoding
from minesmith.gadgets.search.sites import Candidate
from minesmith.grids.grid import Cell
from minesmith.support.cardinality import FALSE

_SIMPLE_SETS_A_ROUND = 6
_EXACT_SETS_A_ROUND = 3


class _UnfoldingClauses:
    """The clauses that ask a candidate to unfold, whichever kind of reasoning is meant."""

    def __init__(self, encoding: Encoding, contract: UnfoldingContract, seed: int) -> None:
        self._encoding = encoding
        self._contract = contract
        self._chance = random.Random(seed)
        self._clauses, self._covered = encoding.clauses, encoding.is_covered
        self._goal = contract.goal.difference(encoding.wire_cells)

    def _stuck_sets(self, rules: SimpleRules | ExactRules, cells: Set[Cell], tries: int) -> list[Set[Cell]]:
        """Minimal ones among some cells, each with a cell of the goal. The smaller, the stronger a clause."""
        stuck = rules.stuck(cells)
        missed = sorted(stuck & self._goal)
        starts = [self._chance.choice(missed) for _ in range(tries)] if missed else []
        return sorted({self._shrunk(rules, stuck, start) for start in starts}, key=sorted)

    def _shrunk(self, rules: SimpleRules | ExactRules, stuck: set[Cell], near: Cell) -> Set[Cell]:
        """Drop cells one at a time, the farthest from `near` first."""
        essential: set[Cell] = set()
        for cell in sorted(stuck, key=lambda one: (-abs(one[0] - near[0]) - abs(one[1] - near[1]), one)):
            if cell in stuck:
                smaller = rules.stuck(stuck - {cell}, essential)
                if smaller.isdisjoint(self._goal):
                    essential.add(cell)
                else:
                    stuck = smaller
        return frozenset(stuck)

    def _demand(self, cells: Set[Cell], entries: Iterator[int]) -> None:
        """Unless all stay covered, one of these ways into a stuck set is open."""
        stay = self._clauses.all_of([self._covered(cell) for cell in sorted(cells & self._goal)])
        self._clauses.add(stay, *entries)


class _Inference(NamedTuple):
    """One number, or the difference of two that overlap.

    It applies when the unsettled cells among `mines` are all flags and those among `safe` all open.
    """

    clues: list[Cell]
    mines: list[Cell]
    safe: list[Cell]


class SimpleUnfolding(_UnfoldingClauses):
    """For gadgets that meet the contract by the simple rules."""

    def __init__(self, encoding: Encoding, contract: UnfoldingContract, seed: int) -> None:
        super().__init__(encoding, contract, seed)
        self._flag = {cell: encoding.is_flag(cell) for cell in encoding.mines}
        covered = {cell: self._covered(cell) for cell in sorted(contract.unknown)}
        # For each cell, the inferences that could settle it, numbered, and the literal that each can be made.
        self._settling: dict[Cell, dict[int, tuple[_Inference, int]]] = defaultdict(dict)
        for number, inference in enumerate(self._inferences()):
            cells = inference.mines + inference.safe
            needs = [*map(encoding.is_open, inference.clues), *(-covered[cell] for cell in cells)]
            is_possible = self._clauses.all_of(needs)
            for cell in cells:
                self._settling[cell][number] = inference, is_possible
        for cell in sorted(self._goal):
            self._demand({cell}, self._entries({cell}))

    def _inferences(self) -> Iterator[_Inference]:
        """All that some gadget could use."""
        wires = set(self._encoding.wire_cells)
        seen = self._contract.seen(wires, ())
        watching = watchers(seen)
        for one, first in seen.items():
            if wires.isdisjoint(first):
                yield _Inference([one], first, [])
                yield _Inference([one], [], first)
            for other in sorted({clue for cell in first for clue in watching[cell]}):
                mines = [cell for cell in first if cell not in seen[other]]
                safe = [cell for cell in seen[other] if cell not in first]
                if (mines or safe) and wires.isdisjoint(mines + safe):
                    yield _Inference([one, other], mines, safe)

    def refine(self, candidate: Candidate) -> bool:
        rules = self._contract.simple_rules(candidate.layouts[0], candidate.covered)
        found = self._stuck_sets(rules, self._contract.unknown - candidate.covered, _SIMPLE_SETS_A_ROUND)
        for cells in found:
            self._demand(cells, self._entries(cells))
        return bool(found)

    def _entries(self, cells: Set[Cell]) -> Iterator[int]:
        """Literals: an inference settles one of these cells with none of them known."""
        settling = dict(item for cell in cells for item in self._settling[cell].items())
        for _, ((clues, mines, safe), is_possible) in sorted(settling.items()):
            if cells.isdisjoint(clues):
                needs = [self._flag.get(cell, FALSE) for cell in mines if cell in cells]
                needs += [self._encoding.is_open(cell) for cell in safe if cell in cells]
                yield self._clauses.all_of([is_possible, *needs])


class ExactUnfolding(_UnfoldingClauses):
    """For gadgets that meet the contract by any reasoning on nearby numbers. It takes many more rounds."""

    def __init__(self, encoding: Encoding, contract: UnfoldingContract, seed: int) -> None:
        super().__init__(encoding, contract, seed)
        self._around = encoding.rule.grid.neighbours
        for cell in sorted(self._goal):
            clues = [near for near in self._around(cell) if near in contract.clues]
            self._clauses.add(self._covered(cell), *map(encoding.is_open, clues))

    def refine(self, candidate: Candidate) -> bool:
        unsettled, rules = self._contract.after_simple_rules(candidate.layouts[0], candidate.covered)
        found = self._stuck_sets(rules, unsettled, _EXACT_SETS_A_ROUND)
        for cells in found:
            self._demand(cells, (self._entry(cell, cells, rules, candidate) for cell in sorted(cells)))
        return bool(found)

    def _entry(self, cell: Cell, stuck: Set[Cell], rules: ExactRules, candidate: Candidate) -> int:
        """A literal: the swap that keeps a cell stuck is in no row, or something known resists it."""
        all_of, encoding = self._clauses.all_of, self._encoding
        swaps = [(rules.minimal_swap(cell, stuck, mines), mines) for mines in candidate.layouts]
        changed, mines = min(swaps, key=lambda swap: len(swap[0]))
        needs_settling = -self._covered(cell)
        misses = [
            -all_of([encoding.mine(one, row, one in mines) for one in sorted(changed)])
            for row in range(len(encoding.rows))
        ]
        clues = noticing(changed, mines, self._around).intersection(self._contract.near(cell)) - stuck
        unnoticed = [-all_of(misses), *map(self._covered, sorted(changed - stuck))]
        unnoticed += [-encoding.is_open(clue) for clue in sorted(clues)]
        return all_of([needs_settling, -all_of(unnoticed)])
