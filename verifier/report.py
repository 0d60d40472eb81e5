"""What the verifier found."""

from dataclasses import dataclass, field
from typing import NamedTuple

from minesmith.grids.grid import Cell
from minesmith.solver.unfold.unfold import Unfolding
from minesmith.support.notebook import Table, Tabled
from minesmith.verifier.wording import at


class Check(NamedTuple):
    """One claim: how it was examined, and what was proved or the counterexample."""

    name: str
    ok: bool
    method: str
    detail: str
    # Where a failed check went wrong, if that is a place on the board.
    cell: Cell | None = None


@dataclass(frozen=True)
class Report(Tabled):
    """The checks of a board, and a `statement` of what was proved or why not. True only if all passed."""

    statement: str
    checks: tuple[Check, ...]
    # The steps by which a one-click board was opened.
    unfolding: Unfolding | None = field(default=None, repr=False, compare=False)

    @property
    def ok(self) -> bool:
        return all(check.ok for check in self.checks)

    def __bool__(self) -> bool:
        return self.ok

    def _table(self) -> Table:
        rows = [(one.name, "ok" if one.ok else "FAILED", one.method, one.detail) for one in self.checks]
        return Table(self.statement, ("check", "verdict", "method", "detail"), rows)


class Refusal(Exception):
    """Ends a check that has failed."""

    def __init__(self, detail: str, cell: Cell | None = None) -> None:
        super().__init__(detail if cell is None else f"at {at(cell)}: {detail}")
        self.cell = cell
