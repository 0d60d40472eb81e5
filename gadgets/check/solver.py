"""Clues and forbidden patterns in a SAT solver."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Self

from minesmith.grids.constraint import Constraint
from minesmith.grids.grid import Cell
from minesmith.support import sat
from minesmith.support.cores import minimal_core
from minesmith.support.errors import LimitError

SECONDS = 120
_LARGEST_CLASH_SHRUNK = 300
_OUT_OF_TIME = "the gadget check ran out of time: raise --seconds"

# The cells that hold mines, flags included.
Layout = frozenset[Cell]


def check_time(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise LimitError(_OUT_OF_TIME)


class LayoutSolver:
    """Finds layouts of some unknown `cells`. Others are safe, but for `mines`. Use it in a `with` block."""

    def __init__(
        self, cells: Iterable[Cell], mines: Iterable[Cell], constraints: Iterable[Constraint], deadline: float
    ) -> None:
        self._cells, self._mines, self._deadline = list(dict.fromkeys(cells)), frozenset(mines), deadline
        self._solver = sat.new_solver(kind="Minicard")
        self._variable = {cell: index for index, cell in enumerate(self._cells, 1)}
        self._last = len(self._cells)
        # The solver learns of variables from clauses, and a model must cover them all.
        self._solver.add_clause([self.switch()])
        for rest in dict.fromkeys(map(self._on_unknowns, constraints)):
            variables = [self._variable[cell] for cell in rest.cells]
            if rest.allowed and rest.equation and set(rest.equation.weights) == {1}:
                self._solver.add_atmost(variables, rest.equation.total)
                self._solver.add_atmost([-one for one in variables], len(variables) - rest.equation.total)
            else:
                self._solver.append_formula(rest.clauses(variables))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.delete()

    def _on_unknowns(self, constraint: Constraint) -> Constraint:
        """What a constraint says of the unknown cells."""
        known = {cell: cell in self._mines for cell in constraint.cells if cell not in self._variable}
        return constraint.given(known) if known else constraint

    def tie(self, cell: Cell, other: Cell, equal: int) -> None:
        """Make two cells equal, or else opposite."""
        for mine in (0, 1):
            self._solver.add_clause([self.literal(cell, mine), -self.literal(other, mine == equal)])

    def switch(self) -> int:
        """A fresh variable, for clauses that hold only while it is assumed."""
        self._last += 1
        return self._last

    def other_than(self, layouts: Iterable[Layout], cells: Collection[Cell], switch: int = 0) -> int:
        """A switch, new unless it is given, under which these cells differ from each of some layouts."""
        switch = switch or self.switch()
        for layout in layouts:
            self._solver.add_clause([-switch, *self._changes(layout, cells)])
        return switch

    def _changes(self, layout: Layout, cells: Iterable[Cell]) -> list[int]:
        return [self.literal(cell, cell not in layout) for cell in cells]

    def literal(self, cell: Cell, mine: int) -> int:
        return self._variable[cell] if mine else -self._variable[cell]

    def holds(self, assumptions: Sequence[int]) -> bool:
        found = sat.solve(self._solver, assumptions, self._deadline)
        if found is None:
            raise LimitError(_OUT_OF_TIME)
        check_time(self._deadline)
        return found

    def layout(self, assumptions: Sequence[int] = ()) -> Layout | None:
        if not self.holds(assumptions):
            return None
        values = zip(self._cells, self._solver.get_model(), strict=False)
        return self._mines.union(cell for cell, value in values if value > 0)

    def patterns(self, cells: Collection[Cell], assumptions: Sequence[int] = ()) -> Iterator[Layout]:
        """One layout for each pattern of mines on some cells."""
        switch = self.switch()
        while (layout := self.layout([*assumptions, switch])) is not None:
            yield layout
            self.other_than([layout], cells, switch)

    def varying(self, base: Layout, cells: Iterable[Cell], assumptions: Sequence[int] = ()) -> set[Cell]:
        """Those of these cells in which some layout differs from `base`: all but the backbone."""
        steady, varying = list(cells), set[Cell]()
        while True:
            switch = self.other_than([base], steady)
            # The more cells one layout changes, the fewer rounds it takes.
            self._solver.set_phases(self._changes(base, steady))
            other = self.layout([*assumptions, switch])
            if other is None:
                return varying
            varying.update((base ^ other).intersection(steady))
            steady = [cell for cell in steady if cell not in varying]

    def switched(self, further: Iterable[tuple[Cell, Constraint]]) -> dict[int, Cell]:
        """A switch for each of some further constraints that says anything, with the cell that says it."""
        cells = {}
        for cell, constraint in further:
            if not (rest := self._on_unknowns(constraint)).is_trivial:
                cells[switch := self.switch()] = cell
                clauses = rest.clauses([self._variable[at] for at in rest.cells])
                self._solver.append_formula([[-switch, *clause] for clause in clauses])
        return cells

    def refuting(self, further: Iterable[tuple[Cell, Constraint]], assumptions: Sequence[int]) -> set[Cell]:
        """The cells of some further constraints that leave no layout. The set is minimal if it is small."""
        cells = self.switched(further)

        def refute(switches: Sequence[int]) -> list[int] | None:
            if self.holds([*assumptions, *switches]):
                return None
            return sorted(set(self._solver.get_core() or ()).intersection(switches))

        core = minimal_core(list(cells), refute, _LARGEST_CLASH_SHRUNK) or refute(list(cells))
        return {cells[switch] for switch in core or ()}
