"""Solutions of small relations, by SAT."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from minesmith.grids.rule import Mask
from minesmith.solver.budget import Budget
from minesmith.solver.count.constraints import TableConstraint
from minesmith.support import sat


def relation_clauses(relations: Iterable[TableConstraint], variables: Sequence[int]) -> Iterator[list[int]]:
    """DIMACS clauses, in which the variables are numbered from 1 in the order given."""
    numbers = {variable: number for number, variable in enumerate(variables, 1)}
    for relation in relations:
        for cube in relation.forbidden():
            yield [numbers[at >> 1] if at & 1 else -numbers[at >> 1] for at in cube]


def satisfiable(solver: Any, budget: Budget, assumptions: Sequence[int] = ()) -> bool:
    budget.tick("searching")
    answer = sat.solve(solver, assumptions, budget.deadline, lambda: budget.tick("searching"))
    if answer is None:
        raise budget.out_of_time()
    return answer


def models(clauses: Iterable[list[int]], size: int, budget: Budget) -> Iterator[Mask]:
    """The values that the first `size` variables take in the models of the clauses, each once."""
    with sat.new_solver() as solver:
        for clause in clauses:
            solver.add_clause(clause)
        while satisfiable(solver, budget):
            model = np.array(solver.get_model()[:size]) > 0
            values = np.pad(model, (0, size - len(model)))
            yield values
            if not size:
                return
            solver.add_clause((np.arange(1, size + 1) * np.where(values, -1, 1)).tolist())


def core_solutions(
    relations: Iterable[TableConstraint], variables: Sequence[int], budget: Budget
) -> Iterator[Mask]:
    return models(relation_clauses(relations, variables), len(variables), budget)
