"""The sweep by which a one-click board unfolds, from north-west to south-east, as one gadget meets it.

A one-click board keeps a corridor of zeros around every gadget and wire. When the sweep reaches a
gadget, all that lies outside its box is settled, except along its east and south wires (whose phase is
not yet known) and in the face between those two. The gadget must settle itself and pass the phase on.
That face can then be entered across either wire. Every face has a north-west corner, so by induction
the whole board unfolds.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from minesmith.gadgets.clauses import FALSE, TRUE
from minesmith.gadgets.encoding import Encoding
from minesmith.gadgets.standard import EAST, SOUTH, Box, Standard
from minesmith.grids.board import Board
from minesmith.grids.tiling import Cell

# The search allows a gadget this many rounds of deductions.
_ROUNDS = 9


@dataclass(frozen=True)
class Sweep:
    standard: Standard
    box: Box
    sides: Sequence[int]

    def clues(self) -> list[Cell]:
        """The cells whose numbers count nothing of any other gadget."""
        return self.standard.cells_in(self.box.grown(2))

    def onward_wires(self) -> list[list[Cell]]:
        """For the east and south ports, the cells along the wire just outside the box."""
        reach = self.standard.wire_reach
        beyond = self._outside(3 - reach)
        return [
            [c for c, unit in beyond if unit[side] > 0 and abs(unit[1 - side]) <= reach]
            for side in (EAST, SOUTH)
            if side in self.sides
        ]

    def far_face(self) -> list[Cell]:
        if EAST not in self.sides or SOUTH not in self.sides:
            return []
        return [cell for cell, unit in self._outside(3) if min(unit) > self.standard.wire_reach]

    def _outside(self, units: int) -> list[tuple[Cell, Cell]]:
        cells = [(cell, self.standard.unit(cell)) for cell in self.standard.cells_in(self.box.grown(units))]
        return [(cell, unit) for cell, unit in cells if not self.box.holds(unit)]

    def rules(self, unsettled: Collection[Cell]) -> Iterator[tuple[list[Cell], list[Cell], list[Cell]]]:
        """Triples (numbers, mines, safe): one number, or the difference of two that overlap.

        A rule applies when the unsettled cells among `mines` are all flags and those among `safe` all open.
        """
        seen = {
            clue: [near for near in self.standard.grid.neighbours(clue) if near in unsettled]
            for clue in self.clues()
        }
        seen = {clue: cells for clue, cells in seen.items() if cells}
        for clue, cells in seen.items():
            yield [clue], cells, []
            yield [clue], [], cells
        for (one, first), (other, second) in product(seen.items(), repeat=2):
            if first != second and not set(first).isdisjoint(second):
                yield (
                    [one, other],
                    [c for c in first if c not in second],
                    [c for c in second if c not in first],
                )

    def unfolds(self, flags: Collection[Cell], covered: Collection[Cell]) -> bool:
        """Whether a gadget with these cells, its wires' included, passes the sweep on."""
        wires, face = self.onward_wires(), self.far_face()
        goal = {*self.standard.cells_in(self.box), *(cell for wire in wires for cell in wire)}
        unsettled = {*goal, *face, *covered}
        rules = [
            rule for rule in self.rules(unsettled) if not any(c in covered for part in rule for c in part)
        ]
        while True:
            before = len(unsettled)
            for clues, mines, safe in rules:
                if (
                    not any(clue in unsettled or clue in flags for clue in clues)
                    and all(cell in flags for cell in mines if cell in unsettled)
                    and not any(cell in flags for cell in safe if cell in unsettled)
                ):
                    unsettled.difference_update(mines, safe)
            if any(all(cell in covered or cell not in unsettled for cell in wire) for wire in wires):
                unsettled.difference_update(face)
            if len(unsettled) == before:
                return all(cell in covered for cell in goal & unsettled)


def require_unfolding(encoding: Encoding) -> None:
    """Add the sweep to a search, with a variable for each cell and round: "settled by now"."""
    clauses, request = encoding.clauses, encoding.request
    sweep = Sweep(encoding.standard, request.box, request.sides)
    wires, face = sweep.onward_wires(), sweep.far_face()
    flag = {cell: clauses.all_of(mines) for cell, mines in encoding.mines.items()}
    fixed_wire = {cell for cell in encoding.wire_cells}
    goal = [
        cell for cell in (*encoding.region, *(c for wire in wires for c in wire)) if cell not in fixed_wire
    ]
    rules = [
        rule
        for rule in sweep.rules({*goal, *face, *fixed_wire})
        if not any(cell in fixed_wire for part in rule for cell in part)
    ]
    settled = dict.fromkeys([*goal, *face], FALSE)
    for _ in range(_ROUNDS):
        reasons: dict[Cell, list[int]] = {cell: [] for cell in settled}
        for clues, mines, safe in rules:
            needs = [[settled.get(clue, TRUE)] for clue in clues] + [[encoding.is_open(c)] for c in clues]
            needs += [[settled[cell], flag.get(cell, FALSE)] for cell in mines]
            needs += [[settled[cell], encoding.is_open(cell)] for cell in safe]
            applies = clauses.implying(needs)
            for cell in mines + safe:
                reasons[cell].append(applies)
        crossings = [clauses.implying([[settled[c]] for c in wire if c in settled]) for wire in wires]
        for cell in face:
            reasons[cell] += crossings
        settled = {cell: clauses.implying([[settled[cell], *reasons[cell]]]) for cell in settled}
    for cell in goal:
        clauses.add(settled[cell], -encoding.is_open(cell))
        clauses.add(settled[cell], -flag.get(cell, FALSE))


def outer_zeros(board: Board) -> int:
    """How many zeros a click on the north-west corner opens at once."""
    from minesmith.solver.unfold_zeros import zero_region_size

    return zero_region_size(board, (0, 0))
