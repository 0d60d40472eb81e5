"""What the gadget checker says."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from minesmith.circuits.relation import Relation, Row
from minesmith.gadgets.check.solver import Layout
from minesmith.gadgets.check.theorems import CHECK_FOR, NEEDS, PEEK, SILENT, unmet_needs
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.grid import Cell
from minesmith.support.errors import InputError
from minesmith.support.notebook import Table, Tabled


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
class GadgetReport(Tabled):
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

    @property
    def properties(self) -> tuple[str, ...]:
        """Which of the four properties of boards it keeps. Beside an open rim, silence is not known."""
        unknown = SILENT if self.gadget.has_open_rim else None
        return tuple(name for name, check in CHECK_FOR.items() if self[check].ok and name != unknown)

    @property
    def good_for(self) -> dict[str, bool]:
        """For each theorem, whether a proof of it could use this gadget."""
        wired = self.gadget.ports and all(port.wire for port in self.gadget.ports)
        usable = bool(wired and self["relation"].ok and self["ports"].ok)
        return {theorem: usable and not unmet_needs(theorem, [*self.properties, PEEK]) for theorem in NEEDS}

    def _table(self) -> Table:
        verdicts = {True: "yes", False: "no", None: "not decided"}
        rows = [(check.name, verdicts[check.ok], check.detail) for check in self.checks]
        return Table(self.gadget.name, ("property", "holds", "detail"), rows)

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
