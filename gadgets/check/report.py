"""What the gadget checker says."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from minesmith.circuits.relation import Relation, Row
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.tiling import Cell
from minesmith.support.errors import InputError

# The cells that hold mines, flags included.
Layout = frozenset[Cell]


class Counterexample(NamedTuple):
    """The cells at fault, and the layouts that show it, each with a caption."""

    cells: tuple[Cell, ...]
    layouts: tuple[Layout, ...] = ()
    captions: tuple[str, ...] = ()


class GadgetCheck(NamedTuple):
    """One property. `ok` is None if it was not decided. Places in `detail` count from the top left."""

    name: str
    ok: bool | None
    detail: str
    counterexample: Counterexample | None = None
    required: bool = True


@dataclass(frozen=True, repr=False)
class GadgetReport:
    """The verdicts on a gadget. It is true if every required property holds; `report["silence"]` is one."""

    gadget: Gadget
    checks: tuple[GadgetCheck, ...]
    # The relation that the numbers force on the ports.
    relation: Relation
    # A lower bound, unless `counted` is set.
    layouts: int
    counted: bool
    # A constant and a weight for each port, with the wires cut after whole periods.
    mine_formula: tuple[int, ...] | None
    # A layout for each row of the relation.
    row_layouts: Mapping[Row, Layout]

    @property
    def failures(self) -> tuple[GadgetCheck, ...]:
        return tuple(check for check in self.checks if check.required and not check.ok)

    @property
    def ok(self) -> bool:
        return not self.failures

    def __bool__(self) -> bool:
        return self.ok

    def __getitem__(self, name: str) -> GadgetCheck:
        return {check.name: check for check in self.checks}[name]

    @property
    def faults(self) -> str:
        """The required properties that fail, or else those that are not decided. Empty if it is right."""
        refuted = [check.name for check in self.failures if check.ok is False]
        return ", ".join(refuted or (f"{check.name} (not decided)" for check in self.failures))

    def __repr__(self) -> str:
        return f"<GadgetReport {self.gadget.name}: {'ok' if self.ok else f'fails {self.faults}'}>"

    def require(self, file: str | None = None) -> Gadget:
        """The gadget with its relation filled in. Raises InputError if it has a fault."""
        if not self.ok:
            check = min(self.failures, key=lambda failure: failure.ok is None)
            raise InputError(f"gadget {self.gadget.name} fails {check.name}: {check.detail}", file)
        return replace(self.gadget, relation=self.relation)
