"""SAT calls that stop on Ctrl-C and at a deadline."""

import time
from collections.abc import Callable, Sequence
from typing import Any

_CONFLICTS_PER_SLICE = 20_000


def new_solver(clauses: Sequence[Sequence[int]] = ()) -> Any:
    """An incremental CaDiCaL. Use it in a `with` block."""
    from pysat.solvers import Cadical195

    solver = Cadical195()
    for clause in clauses:
        solver.add_clause(list(clause))
    return solver


def solve(
    solver: Any,
    assumptions: Sequence[int] = (),
    deadline: float | None = None,
    tick: Callable[[], None] | None = None,
) -> bool | None:
    """Whether there is a model, or None once `time.monotonic()` passes the deadline.

    The search runs in slices of conflicts, so the result does not depend on the clock.
    """
    import pysolvers

    while True:
        solver.conf_budget(_CONFLICTS_PER_SLICE)
        try:
            answer: bool | None = solver.solve_limited(list(assumptions))
        except pysolvers.error as error:
            if "interrupt" in str(error).lower():
                # Ctrl-C jumps out of the solver at any point. Freeing what is left can crash, so it is kept.
                solver.delete = lambda: None
                raise KeyboardInterrupt from None
            raise
        if answer is not None or (deadline is not None and time.monotonic() > deadline):
            return answer
        if tick is not None:
            tick()


def quick_core(solver: Any, assumptions: Sequence[int]) -> list[int] | None:
    """Assumptions that cannot all hold, or None if one slice of conflicts does not refute them."""
    return sorted(solver.get_core() or ()) if solve(solver, assumptions, deadline=0.0) is False else None
