"""The package's only door to python-sat: solvers, and calls that stop on Ctrl-C and at a deadline."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple

from minesmith.support.signals import on_main_thread

_CONFLICTS_PER_SLICE = 20_000


def new_solver(
    clauses: Sequence[Sequence[int]] = (), kind: Literal["Cadical195", "Minicard", "Minisat22"] = "Cadical195"
) -> Any:
    """An incremental solver. Use it in a `with` block, and search only through `solve`."""
    solver = _solver_class(kind)()
    for clause in clauses:
        solver.add_clause(list(clause))
    return solver


@cache
def _solver_class(kind: str) -> type:
    """A class of python-sat, made safe to interrupt while it is freed.

    python-sat forgets a solver only after freeing it. Ctrl-C between the two would have it freed again.
    """
    from pysat import solvers

    base = getattr(solvers, kind)

    def delete(solver: Any) -> None:
        if not solver.freed:
            solver.freed = True
            base.delete(solver)

    return type(kind, (base,), {"freed": False, "delete": delete})


def solve(
    solver: Any,
    assumptions: Sequence[int] = (),
    deadline: float | None = None,
    tick: Callable[[], None] | None = None,
    conflicts: int = _CONFLICTS_PER_SLICE,
) -> bool | None:
    """Whether there is a model, or None once `time.monotonic()` passes the deadline.

    The search runs in slices of `conflicts`, so the result does not depend on the clock. Ctrl-C takes effect
    between two slices, where the solver is whole.
    """
    while True:
        solver.conf_budget(conflicts)
        answer = _solve_slice(solver, list(assumptions))
        if answer is not None or (deadline is not None and time.monotonic() > deadline):
            return answer
        if tick is not None:
            tick()


def _solve_slice(solver: Any, assumptions: list[int]) -> bool | None:
    """One call of the solver, without python-sat's handler for Ctrl-C.

    That handler jumps out of the C++ code at any point and stays installed, so the process crashes then or
    at the next Ctrl-C. python-sat installs it only on the main thread, and is told that this is another.
    """
    from pysat.solvers import MainThread

    if not on_main_thread():
        return solver.solve_limited(assumptions)
    check = vars(MainThread)["check"]
    try:
        MainThread.check = staticmethod(lambda: False)
        return solver.solve_limited(assumptions)
    finally:
        MainThread.check = check


def quick_core(solver: Any, assumptions: Sequence[int]) -> list[int] | None:
    """Assumptions that cannot all hold, or None if one slice of conflicts does not refute them."""
    return sorted(solver.get_core() or ()) if solve(solver, assumptions, deadline=0.0) is False else None


class Refutation(NamedTuple):
    """The groups of clauses that a contradiction needs, and lemmas that lead to it by unit propagation."""

    groups: list[int]
    lemmas: list[list[int]]


def refutation(clauses: list[list[int]], groups: list[list[list[int]]], conflicts: int) -> Refutation | None:
    """A DRUP proof against some clauses and some of the groups, if so many conflicts find one."""
    every = [clause for group in (clauses, *groups) for clause in group]
    first = 1 + max((abs(literal) for clause in every for literal in clause), default=0)
    with _solver_class("Glucose4")(with_proof=True) as solver:
        solver.append_formula(clauses)
        for switch, group in enumerate(groups, first):
            solver.append_formula([*clause, -switch] for clause in group)
        solver.conf_budget(conflicts)
        if _solve_slice(solver, list(range(first, first + len(groups)))) is not False:
            return None
        core = set(solver.get_core() or ())
        learnt = [[*map(int, line.split()[:-1])] for line in solver.get_proof() if not line.startswith("d")]
    # A lemma holds the switch of each group from which it was derived.
    kept = (lemma for lemma in learnt if all(abs(literal) < first or -literal in core for literal in lemma))
    lemmas = ([literal for literal in lemma if abs(literal) < first] for lemma in kept)
    return Refutation(sorted(switch - first for switch in core), [lemma for lemma in lemmas if lemma])


def has_checked_refutation(clauses: list[list[int]], conflicts: int | None, deadline: float) -> bool:
    """Whether so many conflicts give a DRUP proof against the clauses which dratify accepts.

    It shares no code with the solver. TimeoutError is raised once `time.time()` passes the deadline.
    """
    with _solver_class("Glucose4")(with_proof=True) as solver:
        solver.append_formula(clauses)
        while (answer := solve(solver, deadline=0.0)) is None:
            if time.time() > deadline:
                raise TimeoutError
            if conflicts is not None and solver.accum_stats()["conflicts"] > conflicts:
                return False
        return answer is False and is_refutation(clauses, solver.get_proof(), deadline)


def is_refutation(clauses: list[list[int]], proof: list[str], deadline: float) -> bool:
    """Whether the lines of a DRUP proof lead from the clauses to the empty one."""
    import dratify

    formula = dratify.CNF(max((abs(literal) for clause in clauses for literal in clause), default=0))
    for clause in clauses:
        formula.add_dimacs(clause)

    def steps() -> Iterator[tuple[str, Sequence[int]]]:
        for step in dratify.parse_proof("\n".join([*proof, "0"])):
            if time.time() > deadline:
                raise TimeoutError
            yield step

    return bool(dratify.DRATChecker(formula, check_rat=False).check(steps()).ok)
