"""Settings that force the solver to use each of its counting methods."""

from contextlib import contextmanager

import pytest

from minesmith.solver import solve as solve_module
from minesmith.solver.budget import TooWide
from minesmith.solver.count import parts as counting
from minesmith.solver.count import presolve
from minesmith.solver.count.circuit import elimination
from minesmith.solver.count.circuit import leaf as wide


def too_wide(*_):
    raise TooWide


LARGE = [(solve_module, "SMALL_BOARD", 0)]
WIDE = [
    *LARGE,
    (counting, "Decomposition", too_wide),
    (counting, "diagram_leaf", too_wide),
    (presolve, "_SLOW_ROUNDS", 1),
]
WIRED = [(counting, "_FEW_VARIABLES", 0), (counting, "_CELLS_A_WIRED_VARIABLE", 0)]
METHODS = {
    "frontier": [],
    "tree": [*LARGE, (presolve, "_BLOCK_CELLS", 3)],
    "tree, barely presolved": [*LARGE, (presolve, "_SLOW_ROUNDS", 1)],
    "truth tables": WIDE,
    "checks": [*WIDE, (elimination, "_LARGEST_JOIN", 0)],
    "SAT": [*WIDE, *WIRED, (wide, "_QUICK_INPUTS", -1), (elimination, "_LARGEST_JOIN", 0)],
    "diagrams": [*WIDE, *WIRED, (wide, "_QUICK_INPUTS", -1), (wide, "_FEW_SOLUTIONS", 0)],
}


@contextmanager
def patched(changes):
    with pytest.MonkeyPatch.context() as patch:
        for change in changes:
            patch.setattr(*change)
        yield
