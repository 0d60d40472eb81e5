"""The sweep by which a one-click board unfolds, from north-west to south-east, as one gadget meets it.

A one-click board keeps a corridor of zeros around every gadget and wire. When the sweep reaches a
gadget, all that lies outside its box is settled, except along its east and south wires (whose phase is
not yet known) and in the face between those two. The gadget must settle itself and pass the phase on.
That face can then be entered across either wire. Every face has a north-west corner, so by induction
the whole board unfolds.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from minesmith.gadgets.standard import EAST, SOUTH, Box, Standard
from minesmith.grids.board import Board
from minesmith.grids.tiling import Cell


class Rule(NamedTuple):
    """One number, or the difference of two that overlap.

    It applies when the unsettled cells among `mines` are all flags and those among `safe` all open.
    """

    clues: list[Cell]
    mines: list[Cell]
    safe: list[Cell]


class Step(NamedTuple):
    """A rule as it acts on one gadget."""

    needs: set[Cell]
    settles: set[Cell]


@dataclass(frozen=True)
class Sweep:
    standard: Standard
    box: Box
    sides: Sequence[int]

    @cached_property
    def onward_wires(self) -> list[set[Cell]]:
        """For the east and south ports, the cells along the wire just outside the box."""
        reach = self.standard.wire_reach
        beyond = self._outside(3 - reach)
        return [
            {cell for cell, unit in beyond if unit[side] > 0 and abs(unit[1 - side]) <= reach}
            for side in (EAST, SOUTH)
            if side in self.sides
        ]

    @cached_property
    def goal(self) -> set[Cell]:
        """The cells that must end up settled, unless they are covered."""
        return set(self.standard.cells_in(self.box)).union(*self.onward_wires)

    @cached_property
    def far_face(self) -> set[Cell]:
        if len(self.onward_wires) < 2:
            return set()
        return {cell for cell, unit in self._outside(3) if min(unit) > self.standard.wire_reach}

    def _outside(self, units: int) -> list[tuple[Cell, Cell]]:
        cells = [(cell, self.standard.unit(cell)) for cell in self.standard.cells_in(self.box.grown(units))]
        return [(cell, unit) for cell, unit in cells if not self.box.holds(unit)]

    def _seen(self, covered: Collection[Cell], flags: Collection[Cell]) -> dict[Cell, list[Cell]]:
        """Each number's neighbours that are unknown when the sweep arrives."""
        unknown = self.goal.union(self.far_face, covered)
        return {
            clue: [near for near in self.standard.grid.neighbours(clue) if near in unknown]
            for clue in self.standard.cells_in(self.box.grown(2))
            if clue not in covered and clue not in flags
        }

    def rules(self, covered: Collection[Cell]) -> list[Rule]:
        """The rules that these covered cells allow. No number counts another gadget's cells."""
        seen = self._seen(covered, ())
        # Only numbers that count the same covered cells have a difference without any.
        shared = {clue: [cell for cell in cells if cell in covered] for clue, cells in seen.items()}
        watchers = _watchers(seen)
        rules = []
        for one, first in seen.items():
            if not shared[one]:
                rules += [Rule([one], first, []), Rule([one], [], first)]
            for other in sorted({clue for cell in first for clue in watchers[cell]}):
                if shared[one] == shared[other]:
                    second = seen[other]
                    mines, safe = [c for c in first if c not in second], [c for c in second if c not in first]
                    rules.append(Rule([one, other], mines, safe))
        return [rule for rule in rules if rule.mines or rule.safe]

    @staticmethod
    def steps(rules: Sequence[Rule], flags: Collection[Cell], covered: Collection[Cell]) -> list[Step]:
        return [
            Step(
                {*clues, *(c for c in mines if c not in flags), *(c for c in safe if c in flags)},
                {*mines, *safe},
            )
            for clues, mines, safe in rules
            if not any(c in flags for c in clues) and not any(c in covered for c in (*clues, *mines, *safe))
        ]

    def stuck(self, unsettled: set[Cell], steps: Sequence[Step]) -> set[Cell]:
        """The cells that the steps never settle."""
        left = set(unsettled)
        while True:
            before = len(left)
            for needs, settles in steps:
                if left.isdisjoint(needs):
                    left -= settles
            if any(left.isdisjoint(wire) for wire in self.onward_wires):
                left -= self.far_face
            if len(left) == before:
                return left
            steps = [step for step in steps if not left.isdisjoint(step.settles)]

    def unfolds(self, flags: Collection[Cell], covered: Collection[Cell]) -> bool:
        """Whether a gadget with these cells, its wires' included, passes the sweep on.

        It agrees with `stuck`, but lists no rules beforehand: a large gadget needs few of them.
        """
        unknown = self.goal.union(self.far_face, covered)
        front = _Front(self._seen(covered, flags), unknown, set(flags), set(covered))
        front.advance()
        if any(front.has_settled(wire) for wire in self.onward_wires):
            front.settle(self.far_face.difference(covered))
            front.advance()
        return front.has_settled(self.goal)


class _Front:
    """The rules at work on one gadget. A number is looked at again only when what it sees has changed."""

    def __init__(
        self, seen: dict[Cell, list[Cell]], unknown: set[Cell], flags: set[Cell], covered: set[Cell]
    ) -> None:
        self._unknown, self._flags, self._covered = unknown, flags, covered
        self._seen = {clue: set(cells) for clue, cells in seen.items()}
        self._watchers = _watchers(seen)
        self._changed = seen.keys() - unknown

    def has_settled(self, cells: set[Cell]) -> bool:
        return cells & self._unknown <= self._covered

    def settle(self, cells: set[Cell]) -> None:
        for cell in cells & self._unknown:
            self._unknown.remove(cell)
            self._changed.update(self._watchers[cell], (cell,))
            for clue in self._watchers[cell]:
                self._seen[clue].remove(cell)

    def advance(self) -> None:
        # Differences cost more, so they wait until no single number helps.
        waiting: set[Cell] = set()
        while self._changed or waiting:
            alone = bool(self._changed)
            clue = (self._changed if alone else waiting).pop()
            if clue in self._unknown or not (cells := self._seen.get(clue)):
                continue
            if not alone:
                for other in {one for cell in cells for one in self._watchers[cell]} - self._unknown:
                    self._compare(cells, self._seen[other])
            elif not self._compare(cells, set()):
                waiting.add(clue)

    def _compare(self, first: set[Cell], second: set[Cell]) -> bool:
        """Settle the cells that just one of two numbers sees, if their difference tells."""
        cells = first ^ second
        tells = cells.isdisjoint(self._covered) and cells & self._flags in (first - second, second - first)
        if tells:
            self.settle(cells)
        return tells


def _watchers(seen: dict[Cell, list[Cell]]) -> dict[Cell, list[Cell]]:
    """For each cell, the numbers that see it."""
    watchers = defaultdict(list)
    for clue, cells in seen.items():
        for cell in cells:
            watchers[cell].append(clue)
    return watchers


def starting_zeros(board: Board) -> int:
    """From how many zeros a board unfolds, given that the sweep from its north-west corner does."""
    from minesmith.solver.unfold import unfolding_zeros

    return unfolding_zeros(board, (0, 0))
