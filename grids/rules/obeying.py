"""Mines that a rule allows on a covered board."""

from collections.abc import Collection, Iterable

from minesmith.grids.grid import Cell
from minesmith.grids.rectangle import Rectangle
from minesmith.grids.rule import Rule


def obeying_layout(
    rule: Rule, bounds: Rectangle, cells: Iterable[Cell], near: Collection[Cell] = ()
) -> frozenset[Cell] | None:
    """Mines that break nothing round these cells of a board, and are much like `near`; or None."""
    constraints = [one for cell in cells for one in rule.forbidden(cell, bounds)]
    if all(one.holds(near) for one in constraints):
        return frozenset(near)
    from minesmith.support.sat import new_solver, solve

    variables = {cell: number for number, cell in enumerate((at for row in bounds.rows() for at in row), 1)}
    clauses = [clause for one in constraints for clause in one.clauses([variables[at] for at in one.cells])]
    if [] in clauses:
        return None
    with new_solver(clauses) as solver:
        if not solve(solver):
            return None
        kept: list[int] = []
        for cell, variable in variables.items():
            literal = variable if cell in near else -variable
            kept.append(literal if solve(solver, [*kept, literal]) else -literal)
    return frozenset(cell for cell, literal in zip(variables, kept, strict=True) if literal > 0)
