"""The checks that every object of the figure set passes just before it is drawn."""

from typing import Any

from minesmith.circuits.readers.expression import parse_expression
from minesmith.gadgets.check.check import check_gadget
from minesmith.gadgets.gadget import Gadget
from minesmith.grids.grid import Grid
from minesmith.grids.grid_file import HEX, SQUARE, TRI
from minesmith.manifests.construction import Construction
from minesmith.reductions.reduce import reduce
from minesmith.support.errors import MinesmithError
from minesmith.verifier.verify import verify

# The grids that the figure set shows, and what its captions call them.
GRID_WORDS = {SQUARE: "square", HEX: "hexagonal", TRI: "triangular"}


def require(holds: bool, failure: str) -> None:
    if not holds:
        raise MinesmithError(f"no figures were written, since a check failed: {failure}")


def checked(gadget: Gadget) -> Gadget:
    failures = ", ".join(check.name for check in check_gadget(gadget, unfolding=False).failures)
    require(not failures, f"{failures} of {gadget.name} on the {gadget.grid.name} grid")
    return gadget


def verified(kind: str, formula: str, grid: Grid | str = "square", **options: Any) -> Construction:
    source = parse_expression(formula)
    construction = reduce(kind, source, grid=grid, **options)
    report = verify(construction, against=source)
    failures = ", ".join(check.name for check in report.checks if not check.ok)
    require(report.ok, f"{failures} of the {kind} board of {formula}")
    return construction
