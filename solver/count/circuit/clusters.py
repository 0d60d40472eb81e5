"""Equations grouped by the inner variables that they share, as those of one gadget do."""

from collections.abc import Iterator, Sequence, Set

from minesmith.solver.count.presolve import Equation


def clusters(equations: Sequence[Equation], inner: Set[int]) -> Iterator[tuple[set[int], list[Equation]]]:
    """Each connected set of inner variables with all its equations, and each other equation alone."""
    holders: dict[int, list[int]] = {variable: [] for variable in inner}
    for index, (scope, _, _) in enumerate(equations):
        for variable in scope:
            if variable in inner:
                holders[variable].append(index)
    taken = bytearray(len(equations))
    for first in range(len(equations)):
        if taken[first]:
            continue
        taken[first], members, variables = True, [first], set()
        for member in members:
            for variable in equations[member][0]:
                if variable in inner and variable not in variables:
                    variables.add(variable)
                    for index in holders[variable]:
                        if not taken[index]:
                            taken[index] = True
                            members.append(index)
        yield variables, [equations[index] for index in sorted(members)]
