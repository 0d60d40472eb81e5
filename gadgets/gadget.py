"""A gadget: a small picture of numbers, flags and covered cells, with ports.

The placer's pieces, the router's bodies and the tiles of a set are all gadgets, each cut in its own way.
"""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple, Self, cast

from minesmith.circuits.relation import Relation, Row
from minesmith.gadgets.motions import Motion, common_period, parities
from minesmith.gadgets.wire import Wire
from minesmith.grids.background import EMPTY, Background
from minesmith.grids.grid import Cell, Grid, cell_name, in_reading_order
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK, COVERED, FLAG, Rule, plain_rule
from minesmith.support.errors import InputError
from minesmith.support.notebook import Pictured
from minesmith.support.text import listed


class Label(NamedTuple):
    """The name of a covered cell: `x`, or its complement `x'`."""

    letter: str
    primed: bool = False


UNLABELLED = Label("")


class Port(NamedTuple):
    """Where a signal enters or leaves."""

    name: str
    # A covered cell that is a mine exactly when the port is 1.
    cell: Cell
    # The wire as it goes on beyond the picture, whose level is the port's value. The picture's clues see it.
    wire: Wire | None = None
    # The side that the wire leaves by, if it runs along an axis of the lattice.
    side: int | None = None

    def mapped(self, image: Motion) -> "Port":
        return Port(self.name, image(self.cell), self.wire and self.wire.mapped(image), self.side)


def wired_port(name: str, wire: Wire, side: int | None) -> Port:
    """The port at a wire's first cell of level 1."""
    return Port(name, next(cell for cell, level in wire.cells.items() if level == 1), wire, side)


class Case(NamedTuple):
    """One layout of a gadget: the values of its ports, and those of its covered cells that hold mines."""

    row: Row
    mines: frozenset[Cell]


@dataclass(frozen=True, repr=False)
class Gadget(Pictured):
    """A picture whose layouts force a relation on its ports.

    Cells are addressed in the endless grid. One that is not a number, a flag or covered is background.
    A *sketch* is a gadget that is known by its layouts and not by its clues, so that it can be moved, cut
    and joined. `framed` works out the clues again.
    """

    name: str
    grid: Grid
    # The code of each open cell's clue, which under the plain rule is its number.
    numbers: Mapping[Cell, int] = field(default_factory=dict)
    flags: frozenset[Cell] = frozenset()
    covered: Mapping[Cell, Label] = field(default_factory=dict)
    ports: tuple[Port, ...] = ()
    # None if the picture declares none.
    relation: Relation | None = None
    # A peek's two telling cells: the one that is safe when its first port is 0, then 1.
    peeks: tuple[Cell, ...] = ()
    # A cell that all ports' axes pass through, in phase with their wires. The placer needs one.
    centre: Cell | None = None
    # Further header lines, such as the command that finds it.
    notes: Mapping[str, str] = field(default_factory=dict)
    # The grid's plain rule, unless another is given.
    rule: Rule = cast(Rule, None)
    background: Background = EMPTY
    # The layouts of a sketch. The checker never reads them.
    sketched_from: tuple[Case, ...] = ()

    def __post_init__(self) -> None:
        if self.rule is None:
            object.__setattr__(self, "rule", plain_rule(self.grid))
        elif self.rule.grid is not self.grid and self.rule.grid != self.grid:
            raise InputError(f"the rule is for the {self.rule.grid.name} grid, not {self.grid.name}")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} on {self.grid.name}>"

    @classmethod
    def of(cls, gadget: "Gadget", **changes: Any) -> Self:
        """Any gadget as one of this class, with some fields given anew."""
        own = {one.name: getattr(gadget, one.name) for one in fields(Gadget)}
        return cls(**(own | changes))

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
    def states(self) -> dict[Cell, int]:
        """Its cells as a board holds them."""
        return {**self.numbers, **dict.fromkeys(self.flags, FLAG), **dict.fromkeys(self.covered, COVERED)}

    def with_states(self, states: Mapping[Cell, int]) -> Self:
        """A copy with these `states`, and no labels."""
        return replace(
            self,
            numbers={cell: code for cell, code in states.items() if code <= BLANK},
            flags=frozenset(cell for cell, state in states.items() if state == FLAG),
            covered={cell: UNLABELLED for cell, state in states.items() if state == COVERED},
        )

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
        return cell_name(self.bounds.local(cell))

    def places(self, cells: Iterable[Cell]) -> str:
        """The first few of these cells, as a message names them."""
        return listed(map(self.place, in_reading_order(cells)), 6)

    @property
    def port_names(self) -> tuple[str, ...]:
        return tuple(port.name for port in self.ports)

    @cached_property
    def sides(self) -> tuple[int, ...]:
        """The sides of the ports that have one, in their order."""
        return tuple(port.side for port in self.ports if port.side is not None)

    @property
    def wires(self) -> dict[int, Wire]:
        """The wire of each port that has one, by the port's index."""
        return {index: port.wire for index, port in enumerate(self.ports) if port.wire}

    def row_in(self, mines: Container[Cell]) -> Row:
        """The values of its ports in a layout."""
        return tuple(int(port.cell in mines) for port in self.ports)

    @property
    def cases(self) -> tuple[Case, ...]:
        """Its layouts, as far as they are known without the checker."""
        return self.sketched_from

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        """The values of the ports in each layout of a sketch, or else the rows of its relation."""
        if self.sketched_from or self.relation is None:
            return tuple(case.row for case in self.sketched_from)
        return self.relation.rows

    def column(self, cell: Cell) -> Row:
        """A covered cell's value in each case."""
        return tuple([int(cell in case.mines) for case in self.cases])

    def follows(self, cell: Cell, port: int, level: int | None) -> bool:
        """Whether a cell is what a port's wire has at a level: a flag, or a mine just at that level."""
        if level is None:
            return cell in self.flags
        return cell in self.covered and all(
            (cell in mines) == (row[port] == level) for row, mines in self.cases
        )

    def mapped(self, image: Motion) -> Self:
        """A copy with its cells moved. Its clues still hold if that keeps the rule and the background."""
        covered = {cell: image(cell) for cell in self.covered}
        return replace(
            self,
            numbers={image(cell): code for cell, code in self.numbers.items()},
            flags=frozenset(map(image, self.flags)),
            covered={covered[cell]: label for cell, label in self.covered.items()},
            ports=tuple(port.mapped(image) for port in self.ports),
            peeks=tuple(map(image, self.peeks)),
            centre=self.centre and image(self.centre),
            sketched_from=tuple(
                Case(row, frozenset(map(covered.__getitem__, mines))) for row, mines in self.sketched_from
            ),
        )


def row_text(gadget: Gadget, row: Row) -> str:
    settings = (f"{port.name}={value}" for port, value in zip(gadget.ports, row, strict=True))
    return " ".join(settings) or "no ports"
