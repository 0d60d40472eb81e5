"""What the placer's pieces and the bodies placed by hand have in common."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from minesmith.circuits.relation import Row
from minesmith.gadgets.weights import mine_formula_of
from minesmith.grids.tiling import Cell


@dataclass(frozen=True, eq=False)
class SolvedGadget:
    """A parsimonious gadget without its numbers: its flags, and each covered cell's value in each row."""

    name: str
    # The values of the ports in each row.
    rows: tuple[Row, ...]
    covered: Mapping[Cell, Row]
    flags: tuple[Cell, ...]
    # For a peek, whose guard is its first port: the cell that is safe at each value of the guard.
    peeks: tuple[Cell, ...]

    def with_cells_mapped(self, image: Callable[[Cell], Cell], **changes: Any) -> Self:
        """A copy with its cells moved, and with these fields replaced."""
        moved: dict[str, Any] = {
            "covered": {image(cell): values for cell, values in self.covered.items()},
            "flags": tuple(map(image, self.flags)),
            "peeks": tuple(map(image, self.peeks)),
        }
        return replace(self, **(moved | changes))

    def counted_beyond(self) -> list[tuple[int, int]]:
        """The wire cells outside it that count among its mines: each one's port, and 1 if it is opposite."""
        return []

    @cached_property
    def mine_formula(self) -> tuple[int, ...]:
        """Its mines, as a constant and a weight for each port."""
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
