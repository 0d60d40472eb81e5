"""A gadget: a small picture of numbers, flags and covered cells, with ports."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, cast

from minesmith.circuits.relation import Relation, Row
from minesmith.gadgets.motions import common_period, parities
from minesmith.gadgets.wire import Wire
from minesmith.grids.background import EMPTY, Background
from minesmith.grids.grid import Cell, Grid
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import Rule, plain_rule
from minesmith.support.errors import InputError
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
    # The wire as it goes on beyond the picture, whose level is the port's value. The picture's clues see it.
    wire: Wire | None = None
    # The side that the wire leaves by, if it runs along an axis of the lattice.
    side: int | None = None


class Case(NamedTuple):
    """One layout of a gadget: the values of its ports, and those of its covered cells that hold mines."""

    row: Row
    mines: frozenset[Cell]


@dataclass(frozen=True, repr=False)
class Gadget(Pictured):
    """A picture whose layouts force a relation on its ports.

    Cells are addressed in the endless grid. One that is not a number, a flag or covered is background.
    """

    name: str
    grid: Grid
    # The code of each open cell's clue, which under the plain rule is its number.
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
    # The grid's plain rule, unless another is given.
    rule: Rule = cast(Rule, None)
    background: Background = EMPTY

    def __post_init__(self) -> None:
        if self.rule is None:
            object.__setattr__(self, "rule", plain_rule(self.grid))
        elif self.rule.grid != self.grid:
            raise InputError(f"the rule is for the {self.rule.grid.name} grid, not {self.grid.name}")

    @property
    def is_plain(self) -> bool:
        """Whether it is for ordinary Minesweeper on an empty board, as the catalogue's gadgets are."""
        return self.rule.is_plain and not self.background.has_flags

    @property
    def has_open_rim(self) -> bool:
        """Whether its outermost clues may see any mines outside the picture."""
        return self.notes.get("rim") == "open"

    @cached_property
    def picture(self) -> frozenset[Cell]:
        return self.flags.union(self.numbers, self.covered)

    @cached_property
    def bounds(self) -> Rectangle:
        """The rectangle that its picture fills."""
        return Rectangle.around(self.picture)

    @property
    def parity(self) -> int:
        """Where its top-left cell lies in the period of the grid, the rule and the background."""
        (x, y), (columns, rows) = self.bounds.corner, common_period(self.rule, self.background)
        return parities(self.rule, self.background)[x % columns, y % rows]

    def place(self, cell: Cell) -> str:
        """A cell as files and messages write it: `X,Y`, from the picture's top left."""
        return "{},{}".format(*self.bounds.local(cell))

    def __repr__(self) -> str:
        return f"<Gadget {self.name} on {self.grid.name}>"
