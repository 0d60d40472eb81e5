"""Constraints grouped by the inner variables that they share, as those of one gadget do."""

from collections.abc import Iterator, Sequence, Set

from minesmith.solver.count.constraints import VariableConstraint


def clusters(
    constraints: Sequence[VariableConstraint], inner: Set[int]
) -> Iterator[tuple[set[int], list[VariableConstraint]]]:
    """Each connected set of inner variables with all its constraints, and each other constraint alone."""
    holders: dict[int, list[int]] = {variable: [] for variable in inner}
    for index, constraint in enumerate(constraints):
        for variable in constraint.scope:
            if variable in inner:
                holders[variable].append(index)
    taken = bytearray(len(constraints))
    for first in range(len(constraints)):
        if taken[first]:
            continue
        taken[first], members, variables = True, [first], set()
        for member in members:
            for variable in constraints[member].scope:
                if variable in inner and variable not in variables:
                    variables.add(variable)
                    for index in holders[variable]:
                        if not taken[index]:
                            taken[index] = True
                            members.append(index)
        yield variables, [constraints[index] for index in sorted(members)]
