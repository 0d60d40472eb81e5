"""What a gadget search is asked for."""

import shlex
from dataclasses import dataclass

from minesmith.circuits.relation import Relation
from minesmith.circuits.relation_text import relation_text
from minesmith.gadgets.standard import SIDES, Box, standard_for
from minesmith.grids.tiling import Cell, Grid

# For each kind of symmetry, where it takes the four sides.
SYMMETRIES = {
    "none": (),
    "mirror": ((2, 1, 0, 3),),
    "both-mirrors": ((2, 1, 0, 3), (0, 3, 2, 1)),
    "diagonal": ((1, 0, 3, 2),),
    "half-turn": ((2, 3, 0, 1),),
    "quarter-turn": ((1, 2, 3, 0),),
}


@dataclass(frozen=True)
class Request:
    """One search, with every choice fixed.

    Any answer is parsimonious, self-evident, silent (a peek's two cells aside) and affine.
    """

    grid: Grid
    relation: Relation
    # The side of each port, and the room for flags and covered cells.
    sides: tuple[int, ...]
    box: Box
    # For each port: 0 if the wire's even cells are mines when the port is 1, 1 if its odd cells are.
    # None leaves one, or all, to the search.
    phases: tuple[int | None, ...] | None = None
    # The mines that each port's being 1 adds, with the wires cut after whole periods; None for any
    # whole number. Of ports that depend on each other linearly, the first carries the weight.
    weights: tuple[int | None, ...] | None = None
    # How many units east and south the last port's wire is moved off the lattice, for a phase shifter.
    shift: Cell = (0, 0)
    peek: bool = False
    # It must meet the unfolding contract of one-click boards.
    unfolds: bool = False
    # At most so many flags and covered cells in the box.
    most_cells: int | None = None
    # The next two make a search quicker but incomplete. The first needs the phases of the ports that it
    # moves. The second caps how many of a safe cell's neighbours gain a mine between two rows.
    symmetry: str = "none"
    most_changes: int | None = None
    seed: int = 0
    # With `unfolds`: a step may rest on all the numbers nearby, and not just on one or two.
    deep: bool = False
    # No cell shows a higher number, whether it is open or covered and safe.
    most_number: int | None = None

    def wire(self, port: int, length: int) -> dict[Cell, int | None]:
        """A port's mouth, then `length` units of its wire beyond the box, as `Standard.wire` gives them."""
        standard, side = standard_for(self.grid), self.sides[port]
        east, south = self.shift if port == len(self.sides) - 1 else (0, 0)
        box = Box(self.box.east - east, self.box.south - south, self.box.west + east, self.box.north + south)
        cells = dict([standard.mouth(side, box), *standard.stub(side, box, length).items()])
        return {standard.slid(cell, east, south): kind for cell, kind in cells.items()}

    def command(self) -> str:
        """The command line that makes this request."""
        options = {
            "sides": [SIDES[side] for side in self.sides],
            "box": self.box,
            "phases": self.phases,
            "weights": self.weights,
            "shift": self.shift if any(self.shift) else None,
            "cells": self.most_cells,
            "symmetry": None if self.symmetry == "none" else self.symmetry,
            "changes": self.most_changes,
            "numbers": self.most_number and f"0-{self.most_number}",
            "seed": self.seed or None,
        }
        flags = {"peek": self.peek, "unfolds": self.unfolds, "deep": self.deep}
        return command_line(self.grid, self.relation, **options, **flags)


def command_line(grid: Grid, relation: Relation, **options: object) -> str:
    """A `gadget find` command. True stands for a bare flag, and None and False for no option at all."""
    words = ["minesmith", "gadget", "find", relation_text(relation)]
    for name, value in {"grid": grid.name, "ports": relation.ports, **options}.items():
        if isinstance(value, list | tuple):
            value = ",".join("any" if one is None else str(one) for one in value)
        if value is not None and value is not False:
            words.append(f"--{name}" if value is True else f"--{name}={value}")
    return shlex.join(words)
