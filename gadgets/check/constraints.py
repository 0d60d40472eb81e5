"""A gadget's numbers as cardinality constraints in a SAT solver."""

import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Self

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.embedding import Embedding, in_reading_order
from minesmith.gadgets.check.report import Layout
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.tiling import Cell, Grid
from minesmith.support import sat
from minesmith.support.cores import minimal_core
from minesmith.support.errors import InputError, LimitError

SECONDS = 120
_LARGEST_CLASH_SHRUNK = 300
_OUT_OF_TIME = "the gadget check ran out of time: raise --seconds"


def check_time(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise LimitError(_OUT_OF_TIME)


class Constraints:
    """Some numbers, over a variable for each of the cells that may hold a mine. Use it in a `with` block."""

    def __init__(
        self, grid: Grid, cells: Sequence[Cell], numbers: Mapping[Cell, int], deadline: float
    ) -> None:
        self._grid, self._deadline = grid, deadline
        self._solver = sat.new_solver(kind="Minicard")
        self.variable = {cell: index for index, cell in enumerate(cells, 1)}
        self._cells, self._last = cells, len(cells)
        # The solver learns of variables from clauses, and a model must cover them all.
        self._solver.add_clause([self.switch()])
        for cell, number in numbers.items():
            self._add_number(cell, number)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.delete()

    def assume_mines(self, cells: Iterable[Cell]) -> None:
        self._solver.append_formula([[self.variable[cell]] for cell in cells])

    def _seen_from(self, cell: Cell) -> list[int]:
        return [self.variable[near] for near in self._grid.neighbours(cell) if near in self.variable]

    def _add_number(self, cell: Cell, number: int) -> None:
        seen = self._seen_from(cell)
        if not 0 <= number <= len(seen):
            self._solver.add_clause([])
        elif seen:
            self._solver.add_atmost(seen, number)
            self._solver.add_atmost([-variable for variable in seen], len(seen) - number)

    def _switched_number(self, cell: Cell, number: int) -> int:
        """Add a number that holds only while the returned switch is assumed."""
        seen, switch = self._seen_from(cell), self.switch()
        if not 0 <= number <= len(seen):
            self._solver.add_clause([-switch])
            return switch
        for literals, most in ((seen, number), ([-variable for variable in seen], len(seen) - number)):
            # A bound cannot be switched off, so it gets slack that the switch uses up.
            slack = [self.switch() for _ in range(len(seen) - most)]
            if slack:
                self._solver.append_formula([[-switch, one] for one in slack])
                self._solver.add_atmost([*literals, *slack], len(seen))
        return switch

    def switch(self) -> int:
        """A fresh variable, for clauses that hold only while it is assumed."""
        self._last += 1
        return self._last

    def demand_change(self, switch: int, layout: Layout, cells: Iterable[Cell]) -> None:
        """While `switch` is assumed, one of these cells must differ from a layout."""
        self._solver.add_clause([-switch, *self._changes(layout, cells)])

    def _changes(self, layout: Layout, cells: Iterable[Cell]) -> list[int]:
        return [self.literal(cell, cell not in layout) for cell in cells]

    def literal(self, cell: Cell, mine: int) -> int:
        return self.variable[cell] if mine else -self.variable[cell]

    def holds(self, assumptions: Sequence[int]) -> bool:
        """Whether there is a layout."""
        found = sat.solve(self._solver, assumptions, self._deadline)
        if found is None:
            raise LimitError(_OUT_OF_TIME)
        check_time(self._deadline)
        return found

    def _core(self, assumptions: Sequence[int]) -> set[int] | None:
        """Those of the assumptions that leave no layout, or None if there is one."""
        return None if self.holds(assumptions) else set(self._solver.get_core() or ())

    def layout(self, assumptions: Sequence[int] = ()) -> Layout | None:
        if not self.holds(assumptions):
            return None
        values = zip(self._cells, self._solver.get_model(), strict=False)
        return frozenset(cell for cell, value in values if value > 0)

    def patterns(self, cells: Collection[Cell], assumptions: Sequence[int] = ()) -> Iterator[Layout]:
        """One layout for each pattern of mines on some cells."""
        switch = self.switch()
        while (layout := self.layout([*assumptions, switch])) is not None:
            yield layout
            self.demand_change(switch, layout, cells)

    def varying(self, base: Layout, cells: Iterable[Cell], assumptions: Sequence[int] = ()) -> set[Cell]:
        """Those of these cells in which some layout differs from `base`: all but the backbone."""
        steady, varying = list(cells), set[Cell]()
        while True:
            self.demand_change(switch := self.switch(), base, steady)
            # The more cells one layout changes, the fewer rounds it takes.
            self._solver.set_phases(self._changes(base, steady))
            other = self.layout([*assumptions, switch])
            if other is None:
                return varying
            varying.update((base ^ other).intersection(steady))
            steady = [cell for cell in steady if cell not in varying]

    def refuting(self, numbers: Mapping[Cell, int], assumptions: Sequence[int]) -> list[Cell]:
        """Some of these further numbers that leave no layout. The set is minimal if it is small."""
        seeing = {near for cell in self._cells for near in self._grid.neighbours(cell)}
        cells = {
            self._switched_number(c, number): c
            for c, number in sorted(numbers.items())
            if number or c in seeing
        }

        def refute(switches: Sequence[int]) -> list[int] | None:
            core = self._core([*assumptions, *switches])
            return None if core is None else sorted(core.intersection(switches))

        core = minimal_core(list(cells), refute, _LARGEST_CLASH_SHRUNK) or refute(list(cells))
        return [cells[switch] for switch in core or ()]


class GadgetConstraints(Constraints):
    """Constraints on an embedded gadget. Flags and onward cells are free until they are assumed otherwise."""

    def __init__(self, embedding: Embedding, numbers: Mapping[Cell, int], deadline: float) -> None:
        gadget = embedding.gadget
        cells = (*embedding.covered, *sorted(gadget.flags), *embedding.onward, *sorted(embedding.unknown))
        super().__init__(gadget.grid, cells, numbers, deadline)
        self._embedding = embedding
        self._ports = [self.variable[port.cell] for port in gadget.ports]

    def assume_claims(self) -> None:
        """Take every flag for a mine, and every onward cell to follow its port."""
        self.assume_mines(self._embedding.gadget.flags)
        for cell, (port, value) in self._embedding.onward.items():
            if value is None:
                self.assume_mines([cell])
            else:
                mine = self._ports[port] if value else -self._ports[port]
                self._solver.append_formula([[self.variable[cell], -mine], [-self.variable[cell], mine]])

    def fixing(self, row: Row) -> list[int]:
        """The assumptions that give the ports these values."""
        return [port if value else -port for port, value in zip(self._ports, row, strict=True)]


def refuting_numbers(embedding: Embedding, row: Row | None, deadline: float) -> tuple[Cell, ...]:
    """Numbers of a gadget that leave no layout, or none for a row."""
    with GadgetConstraints(embedding, {}, deadline) as constraints:
        constraints.assume_claims()
        return in_reading_order(
            constraints.refuting(embedding.numbers, [] if row is None else constraints.fixing(row))
        )


def varying_cells(gadget: Gadget) -> set[Cell] | None:
    """The covered cells that are not the same in every layout, or None if there is no layout."""
    embedding = Embedding(gadget)
    with GadgetConstraints(embedding, embedding.numbers, time.monotonic() + SECONDS) as constraints:
        constraints.assume_claims()
        base = constraints.layout()
        return None if base is None else constraints.varying(base, embedding.covered)


def row_values(gadget: Gadget) -> dict[Cell, Row]:
    """Each covered cell's value in each row of a parsimonious gadget's relation."""
    assert gadget.relation is not None
    embedding, layouts = Embedding(gadget), []
    seeing = {near for cell in gadget.covered for near in gadget.grid.neighbours(cell)}
    numbers = {cell: number for cell, number in gadget.numbers.items() if cell in seeing}
    with GadgetConstraints(embedding, numbers, time.monotonic() + SECONDS) as constraints:
        constraints.assume_claims()
        for row in gadget.relation.rows:
            layout = constraints.layout(constraints.fixing(row))
            if layout is None:
                raise InputError(f"gadget {gadget.name} has no layout for the row {row}")
            layouts.append(layout)
    return {cell: tuple(int(cell in layout) for layout in layouts) for cell in gadget.covered}
