"""What one gadget must do so that a board unfolds from one click, in a wave from north-west to south-east.

A one-click board keeps a corridor of zeros around every gadget and wire. When the wave reaches a
gadget, all that lies outside its box is settled, except along its east and south wires (whose phase is
not yet known) and in the face between those two. The gadget must settle itself, those wires as far as
the next gadget's rim, and the zeros of that face, all without a number that counts the next gadget's cells.
Every face has a north-west corner, so by induction the whole board unfolds.
"""

from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache, cached_property

from minesmith.gadgets.one_click.exact_rules import ExactRules
from minesmith.gadgets.one_click.simple_rules import SimpleRules
from minesmith.gadgets.standard import EAST, NORTH, SOUTH, WEST, Box, Standard
from minesmith.grids.grid import Cell, Grid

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

    def simple_rules(self, mines: Set[Cell], covered: Set[Cell]) -> SimpleRules:
        return SimpleRules(self.seen(covered, mines), mines - covered, covered)

    def after_simple_rules(self, mines: Set[Cell], covered: Set[Cell]) -> tuple[set[Cell], ExactRules]:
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
