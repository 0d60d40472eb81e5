"""A gadget in an open field with its wires continued, and its numbers as constraints."""

import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.report import Layout
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.wires import frame_of, place_in, wire_of
from minesmith.grids.tiling import Cell
from minesmith.support import sat
from minesmith.support.errors import LimitError

# Wires are continued this many steps beyond the picture.
MARGIN = 4
_PLACES_NAMED = 6
_CLASH_QUESTIONS = 20_000
_OUT_OF_TIME = "the gadget check ran out of time: raise --seconds"


def check_time(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise LimitError(_OUT_OF_TIME)


def in_reading_order(cells: Iterable[Cell]) -> tuple[Cell, ...]:
    return tuple(sorted(cells, key=lambda cell: cell[::-1]))


def row_text(gadget: Gadget, row: Row) -> str:
    settings = (f"{port.name}={value}" for port, value in zip(gadget.ports, row, strict=True))
    return " ".join(settings) or "no ports"


class Scene:
    def __init__(self, gadget: Gadget) -> None:
        self.gadget, self.grid = gadget, gadget.grid
        self.frame = frame_of(gadget)
        self.picture = {*gadget.numbers, *gadget.flags, *gadget.covered}
        self.covered = in_reading_order(gadget.covered)
        # With an open rim, the cells just outside the picture may hold any mines.
        self.open_rim = gadget.notes.get("rim") == "open"
        self.wires = [wire_of(self.grid, port, self.picture, self.frame) for port in gadget.ports]
        # The wires' cells beyond the picture: their port, and its value that makes them mines.
        self.onward: dict[Cell, tuple[int, int | None]] = {}
        self.collisions: list[Cell] = []
        for index, (port, wire) in enumerate(zip(gadget.ports, self.wires, strict=True)):
            for cell, value in (
                wire.within(self.frame.grown_by_steps(self.grid, MARGIN)) if wire else port.onward
            ):
                if cell not in self.picture and self.onward.setdefault(cell, (index, value))[0] != index:
                    self.collisions.append(cell)
        self.numbers = {**self._unwritten_zeros(), **gadget.numbers}

    def _unwritten_zeros(self) -> dict[Cell, int]:
        """Cells in no field are zeros, except beside a wire that leaves a picture with a slanted edge."""
        wire_cells = [*self.onward]
        for wire in filter(None, self.wires):
            wire_cells += [cell for cell, _ in islice(wire.cells(-1), 3 * len(wire.period))]
        gaps = self.outside([*self.covered, *self.gadget.flags]) - self.outside(wire_cells)
        return dict.fromkeys(filter(lambda cell: self.frame.holds(*cell), gaps), 0)

    def outside(self, cells: Iterable[Cell]) -> set[Cell]:
        """The neighbours of these cells that belong neither to the picture nor to a wire."""
        nearby = {near for cell in cells for near in self.grid.neighbours(cell)}
        return nearby.difference(self.picture, self.onward)

    @cached_property
    def unseen(self) -> tuple[Cell, ...]:
        """The cells outside an open rim that its numbers count."""
        return in_reading_order(self.outside(self.numbers) - set(self.numbers)) if self.open_rim else ()

    def places(self, cells: Iterable[Cell]) -> str:
        ordered = in_reading_order(cells)
        more = len(ordered) - _PLACES_NAMED
        return " ".join(place_in(self.frame, cell) for cell in ordered[:_PLACES_NAMED]) + (
            f" and {more} more" * (more > 0)
        )


class Constraints:
    """Some numbers of a scene in a solver with native cardinality constraints. Use it in a `with` block.

    Flags have variables too. They are mines unless `trust_flags` is False.
    """

    def __init__(
        self, scene: Scene, numbers: Mapping[Cell, int], deadline: float, trust_flags: bool = True
    ) -> None:
        self._scene, self._deadline = scene, deadline
        self._solver = sat.new_solver(kind="Minicard")
        gadget = scene.gadget
        cells = (*scene.covered, *sorted(gadget.flags), *scene.onward, *scene.unseen)
        self.variable = {cell: index for index, cell in enumerate(cells, 1)}
        self._cells, self._last = cells, len(cells)
        self.ports = [self.variable[port.cell] for port in gadget.ports]
        # The solver learns of variables from clauses, and a model must cover them all.
        self._solver.add_clause([self.switch()])
        for cell in gadget.flags if trust_flags else ():
            self._solver.add_clause([self.variable[cell]])
        for cell, (port, value) in scene.onward.items():
            if value is None:
                self._solver.add_clause([self.variable[cell]])
            else:
                mine = self.ports[port] if value else -self.ports[port]
                self._solver.append_formula([[self.variable[cell], -mine], [-self.variable[cell], mine]])
        for cell, number in numbers.items():
            self.add_number(cell, number)

    def __enter__(self) -> "Constraints":
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.delete()

    def add_number(self, cell: Cell, number: int) -> None:
        nearby = [self.variable[near] for near in self._scene.grid.neighbours(cell) if near in self.variable]
        if not 0 <= number <= len(nearby):
            self._solver.add_clause([])
        elif nearby:
            self._solver.add_atmost(nearby, number)
            self._solver.add_atmost([-variable for variable in nearby], len(nearby) - number)

    def switch(self) -> int:
        """A fresh variable, for clauses that hold only while it is assumed."""
        self._last += 1
        return self._last

    def demand_change(self, switch: int, layout: Layout, cells: Iterable[Cell]) -> None:
        """While `switch` is assumed, one of these cells must differ from a layout."""
        self._solver.add_clause([-switch, *self._changes(layout, cells)])

    def _changes(self, layout: Layout, cells: Iterable[Cell]) -> list[int]:
        return [-self.variable[cell] if cell in layout else self.variable[cell] for cell in cells]

    def fixing(self, row: Row) -> list[int]:
        return [port if value else -port for port, value in zip(self.ports, row, strict=True)]

    def holds(self, assumptions: Sequence[int]) -> bool:
        """Whether there is a layout."""
        found = sat.solve(self._solver, assumptions, self._deadline)
        if found is None:
            raise LimitError(_OUT_OF_TIME)
        check_time(self._deadline)
        return found

    def layout(self, assumptions: Sequence[int] = ()) -> Layout | None:
        if not self.holds(assumptions):
            return None
        return frozenset(
            c for c, value in zip(self._cells, self._solver.get_model(), strict=False) if value > 0
        )

    def patterns(self, cells: Collection[Cell], assumptions: Sequence[int] = ()) -> Iterator[Layout]:
        """One layout for each pattern of mines on some cells."""
        switch = self.switch()
        while (layout := self.layout([*assumptions, switch])) is not None:
            yield layout
            self.demand_change(switch, layout, cells)

    def varying(self, base: Layout, cells: Iterable[Cell], assumptions: Sequence[int] = ()) -> set[Cell]:
        """Those of these cells in which some layout differs from `base`."""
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


def clashing_numbers(scene: Scene, row: Row | None, deadline: float) -> tuple[Cell, ...]:
    """Numbers that leave no layout, or none for a row. The set is minimal if it is small."""
    core: dict[Cell, int] = {}
    seeing = {
        near
        for cell in (*scene.covered, *scene.onward, *scene.gadget.flags)
        for near in scene.grid.neighbours(cell)
    }
    rest = list(in_reading_order(c for c, number in scene.numbers.items() if number or c in seeing))
    questions = 0
    while questions < _CLASH_QUESTIONS:
        with Constraints(scene, core, deadline) as constraints:
            fixed = [] if row is None else constraints.fixing(row)
            if not constraints.holds(fixed):
                return in_reading_order(core)
            for index, cell in enumerate(rest):
                constraints.add_number(cell, scene.numbers[cell])
                questions += 1
                if not constraints.holds(fixed):
                    core[cell] = scene.numbers[cell]
                    # Nearest first, which keeps the set small and the next round short.
                    rest = sorted(rest[:index], key=lambda at: abs(at[0] - cell[0]) + abs(at[1] - cell[1]))
                    break
    return in_reading_order([*core, *rest])
