"""What a position asks of its variables. Each constraint is a table, and a weighted sum is the fast case."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from minesmith.solver.count import tables
from minesmith.solver.count.tables import Table

Ints = NDArray[Any]


class Equation(NamedTuple):
    """The sum of factor * variable over the scope is the total."""

    scope: tuple[int, ...]
    factors: tuple[int, ...]
    total: int

    @property
    def table(self) -> Table:
        return tables.equation_table(self.factors, self.total)


class TableConstraint(NamedTuple):
    """A relation on some variables, as the table of the rows that it allows."""

    table: Table
    scope: tuple[int, ...]

    def forbidden(self) -> list[list[int]]:
        """The conjunctions of literals that the relation rules out."""
        cubes = tables.forbidden(self.table, len(self.scope))
        return [[2 * self.scope[at >> 1] ^ (at & 1) for at in cube] for cube in cubes]

    def clauses(self) -> list[list[int]]:
        """The relation in DIMACS, with the variables' own numbers."""
        return [[at >> 1 if at & 1 else -(at >> 1) for at in cube] for cube in self.forbidden()]


VariableConstraint = Equation | TableConstraint


def constraint_of(table: Table, scope: tuple[int, ...]) -> VariableConstraint:
    """A table on some variables, as an equation if it is one with small factors."""
    found = tables.as_equation(table, len(scope))
    return TableConstraint(table, scope) if found is None else Equation(scope, *found)
