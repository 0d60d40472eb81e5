"""A gadget: a small picture of numbers, flags and covered cells, with ports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from minesmith.circuits.relation import Relation
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.tiling import Cell, Grid
from minesmith.support.notebook import Pictured


class Label(NamedTuple):
    """The name of a covered cell: `x`, or its complement `x'`."""

    letter: str
    primed: bool = False


class Port(NamedTuple):
    """Where a signal enters or leaves."""

    name: str
    # A covered cell that is a mine exactly when the port is 1.
    cell: Cell
    # The wire as it would go on beyond the picture, nearest cells first. Each is paired with the value
    # of the port that makes it a mine, or with None if it is a flag. The picture's numbers count them.
    onward: tuple[tuple[Cell, int | None], ...] = ()
    # The side that the wire leaves by, if it runs along an axis of the lattice.
    side: int | None = None


@dataclass(frozen=True, repr=False)
class Gadget(Pictured):
    """A picture whose layouts force a relation on its ports.

    Cells are addressed in the endless grid. One that is not a number, a flag or covered is an open 0.
    """

    name: str
    grid: Grid
    numbers: Mapping[Cell, int]
    flags: frozenset[Cell]
    covered: Mapping[Cell, Label]
    ports: tuple[Port, ...]
    # None if the picture declares none.
    relation: Relation | None
    # A peek's two telling cells: the one that is safe when its first port is 0, then 1.
    peeks: tuple[Cell, ...] = ()
    # A cell that all ports' axes pass through, in phase with their wires. The placer needs one.
    centre: Cell | None = None
    # Further header lines, such as the command that finds it.
    notes: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def bounds(self) -> Rectangle:
        """The rectangle that its picture fills."""
        return Rectangle.around((*self.numbers, *self.flags, *self.covered))

    def place(self, cell: Cell) -> str:
        """A cell as files and messages write it: `X,Y`, from the picture's top left."""
        return "{},{}".format(*self.bounds.local(cell))

    def __repr__(self) -> str:
        return f"<Gadget {self.name} on {self.grid.name}>"
