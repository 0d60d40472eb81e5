"""Minimal unsatisfiable cores, found by deleting one constraint at a time."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Constraint = TypeVar("Constraint")


def minimal_core(
    constraints: Sequence[Constraint],
    refute: Callable[[Sequence[Constraint]], Sequence[Constraint] | None],
    most: int | None = None,
) -> list[Constraint] | None:
    """Constraints that contradict each other, though without any one of them the rest are not refuted.

    `refute` returns a contradictory part of what it is given, which may be all of it, or None if
    it finds none. The result is None if nothing is refuted, or the first core has more than `most`.

    >>> minimal_core(range(9), lambda some: some if {2, 5} <= set(some) else None)
    [2, 5]
    """
    core = refute(constraints)
    if core is None or (most is not None and len(core) > most):
        return None
    for constraint in reversed(list(core)):
        if constraint in core:
            smaller = refute([other for other in core if other != constraint])
            if smaller is not None:
                core = smaller
    return list(core)
