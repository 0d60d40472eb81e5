"""What one gadget must do so that a board unfolds from one click, in a wave from north-west to south-east.

A one-click board keeps a corridor of zeros around every gadget and wire. When the wave reaches a
gadget, all that lies outside its box is settled, except along its east and south wires (whose phase is
not yet known) and in the face between those two. The gadget must settle itself, those wires as far as
the next gadget's rim, and the zeros of that face, all without a number that counts the next gadget's cells.
Every face has a north-west corner, so by induction the whole board unfolds.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST, Box, Standard
from minesmith.grids.grid import Cell, Grid
from minesmith.support import sat
from minesmith.support.cardinality import Clauses

# How far a number may be from a cell that it helps to settle. The verifier allows one step more.
REACH = 3


@dataclass(frozen=True)
class UnfoldingContract:
    """What is given to a gadget with this box and these sides, and what it must settle in return."""

    standard: Standard
    box: Box
    sides: Sequence[int]

    @cached_property
    def goal(self) -> set[Cell]:
        """The cells that must end up settled, unless they are covered."""
        # On the tri grid, only a gadget's own numbers can tell a wire's flag in its rim from the open
        # cell beside it, on the wire's south or east side. So those two are left to that gadget.
        own = set(self.standard.cells_in(self.box.grown(1)))
        arriving = own.intersection(cell for cell, across in self._along(WEST, NORTH) if across > 0)
        onward = {cell for cell, across in self._along(EAST, SOUTH) if across <= 0 or cell in self.clues}
        return set(self.standard.cells_in(self.box)) | arriving | onward | self._far_face & self.clues

    @cached_property
    def unknown(self) -> set[Cell]:
        """The cells that are not settled when the wave arrives, beside the covered ones."""
        return self.goal.union(self._far_face, (cell for cell, _ in self._along(EAST, SOUTH)))

    def _along(self, *sides: int) -> Iterator[tuple[Cell, int]]:
        """The cells along the wires that leave by these sides, and how far each is off the axis."""
        for side in set(sides).intersection(self.sides):
            for cell, unit in self._surroundings:
                ahead, across = unit[side % 2] * (1 if side < WEST else -1), unit[1 - side % 2]
                if ahead > self.box[side] and abs(across) <= self.standard.wire_reach:
                    yield cell, across

    @cached_property
    def _far_face(self) -> set[Cell]:
        if EAST not in self.sides or SOUTH not in self.sides:
            return set()
        return {cell for cell, unit in self._surroundings if min(unit) > self.standard.wire_reach}

    @cached_property
    def _surroundings(self) -> list[tuple[Cell, Cell]]:
        """The cells of the rim, the corridor and the nearest other rim, each with its units."""
        cells = [(cell, self.standard.unit(cell)) for cell in self.standard.cells_in(self.box.grown(3))]
        return [(cell, unit) for cell, unit in cells if not self.box.holds(unit)]

    @cached_property
    def clues(self) -> set[Cell]:
        """The cells whose numbers count no other gadget's cells."""
        return set(self.standard.cells_in(self.box.grown(2)))

    def seen(self, covered: Collection[Cell], mines: Collection[Cell]) -> dict[Cell, list[Cell]]:
        """Each number's neighbours that are unknown when the wave arrives."""
        unknown = self.unknown.union(covered)
        return {
            clue: [near for near in self.standard.grid.neighbours(clue) if near in unknown]
            for clue in self.standard.cells_in(self.box.grown(2))
            if clue not in covered and clue not in mines
        }

    def near(self, cell: Cell) -> list[Cell]:
        """The cells whose numbers may help to settle this one."""
        return [clue for clue in _ball(self.standard.grid, cell) if clue in self.clues]

    def is_met(self, mines: Set[Cell], covered: Set[Cell]) -> bool:
        """Whether a gadget passes the wave on, given one layout and the covered cells, wires included."""
        unsettled, exact = self.after_simple_rules(mines, covered)
        return self.goal.isdisjoint(exact.stuck(unsettled))

    def simple_rules(self, mines: Set[Cell], covered: Set[Cell]) -> "SimpleRules":
        return SimpleRules(self.seen(covered, mines), mines - covered, covered)

    def after_simple_rules(self, mines: Set[Cell], covered: Set[Cell]) -> tuple[set[Cell], "ExactRules"]:
        """The few open cells and flags that the cheap rules leave, and the exact rules for those."""
        unsettled = self.simple_rules(mines, covered).stuck(self.unknown - covered)
        seen = {
            clue: [cell for cell in cells if cell in unsettled or cell in covered]
            for clue, cells in self.seen(covered, mines).items()
        }
        return unsettled, ExactRules(seen, mines, covered, self.near)


@cache
def _ball(grid: Grid, cell: Cell) -> list[Cell]:
    return sorted(grid.ball(cell, REACH))


def watchers(seen: Mapping[Cell, Collection[Cell]]) -> dict[Cell, list[Cell]]:
    """For each cell, the numbers that see it."""
    found = defaultdict(list)
    for clue, cells in seen.items():
        for cell in cells:
            found[cell].append(clue)
    return found


class SimpleRules:
    """One number settles its cells, or the difference of two does. `seen` gives each one's unknown cells."""

    def __init__(self, seen: Mapping[Cell, Collection[Cell]], flags: Set[Cell], covered: Set[Cell]) -> None:
        self._seen = {clue: set(cells) for clue, cells in seen.items()}
        self._flags, self._covered = flags, covered
        self._watchers = watchers(seen)

    def stuck(self, unsettled: Set[Cell], essential: Set[Cell] = frozenset()) -> set[Cell]:
        """The unsettled cells that the rules never settle, or none if they settle an essential one.

        A number is looked at again only when what it sees has changed. Differences cost more, so they
        wait until no single number helps.
        """
        unknown = {*unsettled, *self._covered}
        changed = {clue for cell in unsettled for clue in self._watchers[cell]}
        waiting: set[Cell] = set()
        while changed or waiting:
            alone = bool(changed)
            clue = (changed if alone else waiting).pop()
            if clue in unknown or not (cells := self._seen[clue] & unknown):
                continue
            settled = self._told(cells, set()) if alone else self._told_by_differences(cells, unknown)
            if not settled.isdisjoint(essential):
                return set()
            if alone and not settled:
                waiting.add(clue)
            unknown -= settled
            changed.update(settled & self._seen.keys(), *(self._watchers[cell] for cell in settled))
        return unknown - self._covered

    def _told_by_differences(self, cells: set[Cell], unknown: set[Cell]) -> set[Cell]:
        overlapping = {clue for cell in cells for clue in self._watchers[cell]} - unknown
        return set().union(*(self._told(cells, self._seen[other] & unknown) for other in overlapping))

    def _told(self, first: set[Cell], second: set[Cell]) -> set[Cell]:
        """The cells that just one of two numbers sees, if their difference settles them."""
        cells = first ^ second
        tells = cells.isdisjoint(self._covered) and cells & self._flags in (first - second, second - first)
        return cells if tells else set()


class ExactRules:
    """A cell is settled when it is in the backbone of the open numbers `near` it. `mines` is any layout.

    A *swap* is a set of cells whose values can all be inverted with no such number changing. A cell stays
    unsettled for as long as some swap holds it.
    """

    def __init__(
        self,
        seen: Mapping[Cell, Collection[Cell]],
        mines: Set[Cell],
        covered: Set[Cell],
        near: Callable[[Cell], Collection[Cell]],
    ) -> None:
        self._seen = {clue: sorted(cells) for clue, cells in seen.items() if cells}
        self._mines, self._covered, self._near = set(mines), covered, near
        self._watchers = watchers(self._seen)
        self._clauses = Clauses()
        self._mine: dict[Cell, int] = defaultdict(self._clauses.variable)
        self._literals: dict[Cell, int] = {}
        # For each cell, sets of cells that allow a swap of it for as long as all of them are unsettled.
        self._witnesses: dict[Cell, list[set[Cell]]] = defaultdict(list)

    @cached_property
    def _solver(self) -> Any:
        # These problems are tiny, and MiniSat costs less for each call than CaDiCaL.
        return sat.new_solver(kind="Minisat22")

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
            clues = noticing(changed, self._mines, self._watchers.__getitem__).intersection(self._near(cell))
            self._witnesses[cell].append(changed - self._covered | clues)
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

    def _facts(self, cell: Cell, unsettled: Set[Cell]) -> tuple[list[int], list[Cell]]:
        """Assumptions that keep what is known near a cell and invert it, and the cells that may vary."""
        clues = [clue for clue in self._near(cell) if clue in self._seen and clue not in unsettled]
        counted = sorted({cell, *(one for clue in clues for one in self._seen[clue])})
        free = [one for one in counted if one in unsettled or one in self._covered]
        known = [self._as_in(self._mines, one) for one in counted if one not in free]
        return [-self._as_in(self._mines, cell), *known, *map(self._holds, clues)], free

    def _as_in(self, mines: Set[Cell], cell: Cell) -> int:
        return self._mine[cell] if cell in mines else -self._mine[cell]

    def _holds(self, clue: Cell) -> int:
        """A literal: a number is right."""
        if clue not in self._literals:
            cells = self._seen[clue]
            number = len(self._mines.intersection(cells))
            *_, enough, too_many = self._clauses.counter([self._mine[cell] for cell in cells], number)
            self._literals[clue] = self._clauses.all_of([enough, -too_many])
        return self._literals[clue]

    def _swap(self, facts: list[int], free: list[Cell], mines: Set[Cell]) -> set[Cell] | None:
        """Where some model of the facts differs from a layout, if there is a model."""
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
