"""A gadget known by its mines instead of its clues: the form in which it is moved, cut and joined."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from minesmith.circuits.relation import Row
from minesmith.gadgets.check.constraints import SECONDS
from minesmith.gadgets.check.open_field import OpenField
from minesmith.gadgets.gadget import Case, Gadget
from minesmith.gadgets.weights import mine_formula_of
from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.support.errors import InputError


@dataclass(frozen=True, eq=False)
class SolvedGadget:
    """A gadget's flags, and each covered cell's value in each layout. `framed` gives it a picture again."""

    name: str
    # The values of the ports in each layout.
    rows: tuple[Row, ...]
    covered: Mapping[Cell, Row]
    flags: tuple[Cell, ...]
    # For a peek, whose guard is its first port: the cell that is safe at each value of the guard.
    peeks: tuple[Cell, ...]
    # Cells that are open even where the background has flags.
    opened: tuple[Cell, ...] = field(default=(), kw_only=True)
    # The clues that it prefers, where the rule leaves a choice.
    clues: Mapping[Cell, int] = field(default_factory=dict, kw_only=True)

    def with_cells_mapped(self, image: Callable[[Cell], Cell], **changes: Any) -> Self:
        """A copy with its cells moved, and with these fields replaced."""
        moved: dict[str, Any] = {
            "covered": {image(cell): values for cell, values in self.covered.items()},
            "flags": tuple(map(image, self.flags)),
            "peeks": tuple(map(image, self.peeks)),
            "opened": tuple(map(image, self.opened)),
            "clues": {image(cell): code for cell, code in self.clues.items()},
        }
        return replace(self, **(moved | changes))

    def counted_beyond(self) -> list[tuple[int, int]]:
        """The wire cells outside it that count among its mines: each one's port, and 1 if it is opposite."""
        return []

    @cached_property
    def mine_formula(self) -> tuple[int, ...]:
        """Its mines, as a constant and a weight for each port. It must have one layout for each row."""
        beyond = self.counted_beyond()
        if len(self.rows) == 1:
            # One row fits any formula. Counting a constant's cells as its wire, as the verifier does,
            # gives even a board with no layout one total.
            wire = beyond + [(0, values[0] ^ self.rows[0][0]) for values in self.covered.values()]
            weights = [0] * len(self.rows[0])
            for port, opposite in wire:
                weights[port] += -1 if opposite else 1
            return len(self.flags) + sum(opposite for _, opposite in wire), *weights
        counts = [
            len(self.flags)
            + sum(values[index] for values in self.covered.values())
            + sum(row[port] ^ opposite for port, opposite in beyond)
            for index, row in enumerate(self.rows)
        ]
        return mine_formula_of(self.name, self.rows, counts)


def from_patterns(
    name: str,
    rows: Sequence[Row],
    patterns: Mapping[Cell, Row],
    covered: Collection[Cell] = (),
    peeks: Sequence[Cell] = (),
) -> SolvedGadget:
    """From some cells' values in each layout. A cell is covered if it changes, or is among `covered`."""
    hidden = {cell: values for cell, values in patterns.items() if len(set(values)) > 1 or cell in covered}
    flags = tuple(cell for cell, values in patterns.items() if cell not in hidden and values[0])
    opened = tuple(cell for cell, values in patterns.items() if cell not in hidden and not values[0])
    return SolvedGadget(name, tuple(rows), hidden, flags, tuple(peeks), opened=opened)


def solved(gadget: Gadget, area: Rectangle, cases: Sequence[Case] | None = None) -> SolvedGadget:
    """What sets a gadget apart from the background, with its wires carried on through an area.

    Without `cases`, it must be parsimonious and declare its relation.
    """
    cases = _one_case_a_row(gadget) if cases is None else cases
    covered = {cell: tuple(int(cell in case.mines) for case in cases) for cell in gadget.covered}
    flags, opened = [*gadget.flags], []
    if gadget.background.has_flags:
        flags = [cell for cell in flags if cell not in gadget.background]
        opened = [cell for cell in gadget.numbers if cell in gadget.background]
    for index, port in enumerate(gadget.ports):
        if port.wire is not None:
            wire = port.wire.through(area)
            patterns = [tuple(int(case.row[index] == level) for case in cases) for level in (0, 1)]
            beyond = {cell: level for cell, level in wire.cells.items() if cell not in gadget.picture}
            covered |= {cell: patterns[level] for cell, level in beyond.items() if level is not None}
            flags += [cell for cell, level in beyond.items() if level is None]
            opened += wire.opened - gadget.picture
    return SolvedGadget(
        gadget.name,
        tuple(case.row for case in cases),
        covered,
        tuple(sorted(flags)),
        gadget.peeks,
        opened=tuple(sorted(opened)),
        clues={} if gadget.rule.counts_neighbours else gadget.numbers,
    )


def _one_case_a_row(gadget: Gadget) -> list[Case]:
    assert gadget.relation is not None
    embedding, cases = OpenField(gadget), []
    seeing = {near for cell in gadget.covered for near in gadget.rule.seen_by(cell)}
    numbers = {cell: code for cell, code in gadget.numbers.items() if cell in seeing}
    with embedding.solver(time.monotonic() + SECONDS, numbers) as solver:
        for row in gadget.relation.rows:
            layout = solver.layout(embedding.fixing(solver, row))
            if layout is None:
                raise InputError(f"gadget {gadget.name} has no layout for the row {row}")
            cases.append(Case(row, layout.intersection(gadget.covered)))
    return cases
