"""A gadget set in an open field, with its wires continued beyond the picture."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.repeated_wire import repeated_wire
from minesmith.gadgets.gadget import Gadget
from minesmith.gadgets.wires import wire_of
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.tiling import Cell
from minesmith.support.text import listed

# In steps beyond the picture: how far a wire's cells are proved, and how far the field's numbers are used.
STUB_STEPS = 2
FIELD_STEPS = 4
_PLACES_NAMED = 6


def in_reading_order(cells: Iterable[Cell]) -> tuple[Cell, ...]:
    return tuple(sorted(cells, key=lambda cell: cell[::-1]))


def row_text(gadget: Gadget, row: Row) -> str:
    settings = (f"{port.name}={value}" for port, value in zip(gadget.ports, row, strict=True))
    return " ".join(settings) or "no ports"


class Embedding:
    """Which cells round a picture are wire, which are open field, and which are unknown."""

    def __init__(self, gadget: Gadget) -> None:
        self.gadget, self.grid, self.bounds = gadget, gadget.grid, gadget.bounds
        self.picture = {*gadget.numbers, *gadget.flags, *gadget.covered}
        self.covered = in_reading_order(gadget.covered)
        self.open_rim = gadget.notes.get("rim") == "open"
        self.wires = [wire_of(self.grid, port, self.picture, self.bounds) for port in gadget.ports]
        # For each port without plain wire, the other periodic wire that it lists, if any.
        self.repeated = [
            None if wire else repeated_wire(self.grid, port)
            for port, wire in zip(gadget.ports, self.wires, strict=True)
        ]
        # Nothing is known of such a wire, so two whole periods of it are proved.
        proved = [cell for wire in filter(None, self.repeated) for cell, _ in wire.cells(2)]
        self._core = Rectangle.around([*self.picture, *proved]) if proved else self.bounds
        self.field = self._core.grown_by_steps(self.grid, FIELD_STEPS)
        # The wires' cells beyond the picture: their port, and its value that is claimed to make them mines.
        self.onward: dict[Cell, tuple[int, int | None]] = {}
        self.collisions: list[Cell] = []
        # The wires go on past the field, so that none of its numbers sees a wire's end.
        far = self.field.grown_by_steps(self.grid, 2)
        for index, port in enumerate(gadget.ports):
            wire = self.wires[index] or self.repeated[index]
            for cell, value in wire.within(far) if wire else port.onward:
                if cell not in self.picture:
                    owner, _ = self.onward.setdefault(cell, (index, value))
                    if owner != index and self.field.holds(*cell):
                        self.collisions.append(cell)
                elif self.wires[index] is None:
                    self.collisions.append(cell)
        self.numbers = {**self._unwritten_zeros(), **gadget.numbers}

    def _unwritten_zeros(self) -> dict[Cell, int]:
        """The cells that a gadget leaves out of its rectangle, unless they lie beside a wire."""
        if len(self.picture) == self.bounds.width * self.bounds.height:
            return {}
        wire_cells = [*self.onward]
        for wire in filter(None, self.wires):
            wire_cells += [cell for cell, _ in islice(wire.cells(-1), 3 * len(wire.period))]
        gaps = self.outside([*self.covered, *self.gadget.flags]) - self.outside(wire_cells)
        return {cell: 0 for cell in gaps if self.bounds.holds(*cell)}

    def outside(self, cells: Iterable[Cell]) -> set[Cell]:
        """The neighbours of these cells that belong neither to the picture nor to a wire."""
        nearby = {near for cell in cells for near in self.grid.neighbours(cell)}
        return nearby.difference(self.picture, self.onward)

    @cached_property
    def stubs(self) -> dict[Cell, tuple[int, int | None]]:
        """The onward cells that are proved. Further out a wire meets only its own numbers.

        Beyond an open rim those numbers are unknown, so a stub ends once the wire is clear of the picture.
        """
        near = self._core.grown_by_steps(self.grid, 1 if self.open_rim else STUB_STEPS)
        lines = (wire.line() for wire in self.wires if wire)
        firsts = {next(cell for cell, _ in line if cell not in self.picture) for line in lines}
        return {cell: claim for cell, claim in self.onward.items() if near.holds(*cell) or cell in firsts}

    @cached_property
    def flags(self) -> tuple[Cell, ...]:
        """The flags of the picture and of the stubs."""
        of_wires = (cell for cell, (_, value) in self.stubs.items() if value is None)
        return in_reading_order([*self.gadget.flags, *of_wires])

    @cached_property
    def unknown(self) -> set[Cell]:
        """The cells just outside an open rim, which may hold any mines. Those beside a wire are open."""
        if not self.open_rim:
            return set()
        return self.outside([*self.picture, *self.numbers]).difference(
            self.numbers, self.outside(self.onward)
        )

    @property
    def counts_onward_cells(self) -> bool:
        """Whether a number of the picture counts a cell of a wire beyond it."""
        return any(near in self.numbers for cell in self.onward for near in self.grid.neighbours(cell))

    def sees_unknown(self, cell: Cell) -> bool:
        return not self.unknown.isdisjoint(self.grid.neighbours(cell))

    def drawn(self, cells: Iterable[Cell]) -> tuple[Cell, ...]:
        """Those of these cells that a drawing of the gadget shows."""
        return in_reading_order(cell for cell in cells if self.bounds.holds(*cell))

    def places(self, cells: Iterable[Cell]) -> str:
        """The first few of these cells, as a message names them."""
        return listed(map(self.gadget.place, in_reading_order(cells)), _PLACES_NAMED)
