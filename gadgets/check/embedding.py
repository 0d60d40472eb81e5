"""A gadget in its surroundings: all that the checker may use, and the cells that it must judge."""

from collections.abc import Iterable, Mapping, Set
from functools import cached_property
from typing import Literal

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.constraints import LayoutSolver
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.constraint import Constraint
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import BLANK
from minesmith.support.text import listed

_PLACES_NAMED = 6
# That flags are mines and the wires follow their ports; or only the first; or neither.
Assumed = Literal["wires", "flags", "nothing"]


def in_reading_order(cells: Iterable[Cell]) -> tuple[Cell, ...]:
    return tuple(sorted(cells, key=lambda cell: cell[::-1]))


def row_text(gadget: Gadget, row: Row) -> str:
    settings = (f"{port.name}={value}" for port, value in zip(gadget.ports, row, strict=True))
    return " ".join(settings) or "no ports"


class Embedding:
    """What is known of a gadget's cells and of those round it: in an open field, or in a tile's frame.

    A cell that it does not mention is safe.
    """

    # The rectangle from whose corner messages count.
    bounds: Rectangle
    # The clues that may be used.
    numbers: Mapping[Cell, int]
    # The cells whose forbidden patterns may be used, and the cells that those may read; None for any.
    anchors: Iterable[Cell]
    readable: Set[Cell] | None = None
    # The gadget's own covered cells, and the flags that the clues must prove.
    covered: tuple[Cell, ...]
    flags: tuple[Cell, ...]
    # Every flag that is in sight, the wires' and the background's too.
    given: frozenset[Cell]
    # The wires' covered cells, which are claimed to follow a port: its index, and the level of a mine.
    following: Mapping[Cell, tuple[int, int]]
    # Those of them that must be silent too.
    stubs: Mapping[Cell, tuple[int, int]] = {}
    # The cells that may hold any mines.
    unknown: Set[Cell] = frozenset()

    def __init__(self, gadget: Gadget) -> None:
        self.gadget, self.grid, self.rule = gadget, gadget.grid, gadget.rule

    @cached_property
    def period_ends(self) -> tuple[Cell, ...]:
        """The wires' cells beyond the gadget that count among its mines."""
        return ()

    @cached_property
    def counted(self) -> frozenset[Cell]:
        """The cells whose mines are the gadget's."""
        return frozenset((*self.covered, *self.flags))

    @cached_property
    def outer_cells(self) -> tuple[Cell, ...]:
        """Open cells without a clue in `numbers`, whose clues may be worked out from the layouts and used."""
        return ()

    @cached_property
    def _closed(self) -> frozenset[Cell]:
        return self.given.union(self.covered, self.following, self.unknown)

    @cached_property
    def _watching(self) -> set[Cell]:
        """The cells whose clues see a cell that may hold a mine."""
        return {near for cell in self._closed for near in self.rule.seen_by(cell)}

    def _on_closed(self, constraint: Constraint) -> Constraint:
        return constraint.given({cell: 0 for cell in constraint.cells if cell not in self._closed})

    @cached_property
    def forbidden(self) -> list[tuple[Cell, Constraint]]:
        """What forbidden patterns say of the cells that may hold mines, each with the cell that says it."""
        every = (
            (cell, one) for cell in self.anchors if self.rule.forbids for one in self.rule.forbidden(cell)
        )
        usable = (
            (cell, one) for cell, one in every if self.readable is None or self.readable >= set(one.cells)
        )
        return [(cell, rest) for cell, one in usable if not (rest := self._on_closed(one)).is_trivial]

    def constraints(self, numbers: Mapping[Cell, int] | None = None) -> list[tuple[Cell, Constraint]]:
        """The same of its clues, or of these, and then `forbidden`."""
        if numbers is None or numbers == self.numbers:
            return self._own_constraints
        return self._clues(numbers) + self.forbidden

    @cached_property
    def _own_constraints(self) -> list[tuple[Cell, Constraint]]:
        return self._clues(self.numbers) + self.forbidden

    def _clues(self, numbers: Mapping[Cell, int]) -> list[tuple[Cell, Constraint]]:
        rule, with_no_mine = self.rule, [table.shown[0] for table in self.rule.tables]
        return [
            (cell, self._on_closed(rule.clue(cell, code)))
            for cell, code in numbers.items()
            if code != BLANK and (cell in self._watching or code not in with_no_mine[rule.kind(*cell)])
        ]

    def solver(
        self, deadline: float, numbers: Mapping[Cell, int] | None = None, *, assuming: Assumed = "wires"
    ) -> LayoutSolver:
        """A solver for `constraints`, in which each covered cell is unknown."""
        return self._solver((one for _, one in self.constraints(numbers)), deadline, assuming)

    def _solver(self, constraints: Iterable[Constraint], deadline: float, assuming: Assumed) -> LayoutSolver:
        ports = [port.cell for port in self.gadget.ports]
        cells = (*self.covered, *self.following, *ports, *sorted(self.unknown))
        if assuming == "nothing":
            return LayoutSolver((*cells, *sorted(self.given)), (), constraints, deadline)
        solver = LayoutSolver(cells, self.given, constraints, deadline)
        for cell, (port, level) in self.following.items() if assuming == "wires" else ():
            solver.tie(cell, ports[port], level)
        return solver

    def fixing(self, solver: LayoutSolver, row: Row) -> list[int]:
        """The assumptions that give the ports these values."""
        return [solver.literal(port.cell, value) for port, value in zip(self.gadget.ports, row, strict=True)]

    def clash(self, row: Row | None, deadline: float) -> tuple[Cell, ...]:
        """Cells whose constraints leave no layout, or none for a row."""
        with self._solver((), deadline, "wires") as solver:
            further = sorted(self.constraints(), key=lambda item: item[0])
            return in_reading_order(solver.refuting(further, self.fixing(solver, row) if row else []))

    def sees_unknown(self, cell: Cell) -> bool:
        return bool(self.unknown) and not self.unknown.isdisjoint(self.rule.sees(cell))

    def drawn(self, cells: Iterable[Cell]) -> tuple[Cell, ...]:
        """Those of these cells that a drawing of the gadget shows."""
        return in_reading_order(cell for cell in cells if self.bounds.holds(*cell))

    def place(self, cell: Cell) -> str:
        return "{},{}".format(*self.bounds.local(cell))

    def places(self, cells: Iterable[Cell]) -> str:
        """The first few of these cells, as a message names them."""
        return listed(map(self.place, in_reading_order(cells)), _PLACES_NAMED)
