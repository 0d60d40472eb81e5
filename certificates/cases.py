"""Finding the case analysis by which a goal follows from some facts.

The cases are a SAT solver's learnt clauses, negated, so each is refuted by unit propagation (RUP).
Facts come as the checker's `renamed` gives them, so a step that recurs is searched for only once.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from minesmith.checkers.certificate import (
    BASE_ALLOWANCE,
    Choice,
    Constraint,
    Fact,
    Propagator,
    Reasoner,
    renamed,
)
from minesmith.circuits.circuit import TRUE
from minesmith.grids import constraint as tables
from minesmith.support.sat import new_solver, refutation, solve

# Lists of literals that cannot all be 1, each by propagation from the facts and the earlier lists.
Cases = tuple[tuple[int, ...], ...]

# The checker follows each case in Python, so a longer search is of no use.
MAX_CONFLICTS = 3000
_cached = lru_cache(1 << 14)


class CaseProof(NamedTuple):
    """Which of the offered facts are needed, and the cases that rule out each way to deny the goal."""

    needed: tuple[int, ...]
    cases: list[Cases]


@_cached
def find_cases(step: tuple[Fact, ...]) -> CaseProof | None:
    """Takes some facts, an assumption and a goal. None unless a short search proves the goal."""
    *facts, assumption, (statement, literals) = step
    groups = list(map(_clauses, facts))
    needed = set[int]()
    lemmas = []
    for denial in statement.denials(literals):
        found = refutation([*_clauses_of(denial), *_clauses(assumption)], groups, MAX_CONFLICTS)
        # The solver looks at its budget only when it restarts.
        if found is None or len(found.lemmas) > MAX_CONFLICTS:
            return None
        needed.update(found.groups)
        lemmas.append(found.lemmas)
    # The checker renames just the facts that are kept.
    kept = [*(facts[index] for index in sorted(needed)), *step[-2:]]
    names: dict[int, int] = {}
    for (_, olds), (_, news) in zip(kept, renamed(kept), strict=True):
        names |= {old >> 1: new ^ (old & 1) for old, new in zip(olds, news, strict=True)}

    def case_of(lemma: list[int]) -> tuple[int, ...]:
        return tuple(names[abs(literal)] ^ (literal > 0) for literal in lemma)

    cases = [tuple(map(case_of, side)) for side in lemmas]
    return CaseProof(tuple(sorted(needed)), cases)


@_cached
def needs_no_reason(step: tuple[Fact, ...]) -> bool:
    """Takes an assumption and a goal. Whether the checker sees that with no further fact and no case."""
    assumption, goal = step
    return Reasoner([[]], BASE_ALLOWANCE).require(goal, [assumption], (0, 0))


@_cached
def forced_ones(fact: Fact) -> tuple[int, ...]:
    """The positions of the literals that a fact, by itself, makes 1."""
    statement, literals = fact
    propagator = Propagator(BASE_ALLOWANCE)
    for constraint in statement.constraints(literals):
        propagator.add(constraint)
    return tuple(index for index, literal in enumerate(literals) if literal in propagator.settled)


@_cached
def possible_values(facts: tuple[Fact, ...]) -> list[int] | None:
    """Values that the last fact's literals can take under the others, if a short search finds any."""
    with new_solver([clause for fact in facts[:-1] for clause in _clauses(fact)], "Minisat22") as solver:
        if not solve(solver, deadline=0.0):
            return None
        model = set(solver.get_model())
    return [(literal >> 1 in model) ^ (literal & 1) for literal in facts[-1][1]]


@_cached
def _clauses(fact: Fact) -> list[list[int]]:
    statement, literals = fact
    return [clause for constraint in statement.constraints(literals) for clause in _clauses_of(constraint)]


def _clauses_of(constraint: Constraint) -> list[list[int]]:
    """Clauses with no helper variable, so that whatever they propagate the checker propagates too."""
    if isinstance(constraint, Choice):
        return _table_clauses(constraint)
    items = sorted(((weight, -_dimacs(literal)) for weight, literal in constraint.terms), reverse=True)
    return list(_too_heavy(items, constraint.bound))


def _table_clauses(choice: Choice) -> list[list[int]]:
    """The clauses of the table on the choice's distinct variables."""
    variables = [literal for literal in choice.watched if not literal & 1]
    pieces = [choice.table]
    for variable in reversed(variables):
        pieces = [piece & choice.where[variable ^ TRUE ^ value] for piece in pieces for value in (0, 1)]
    cells = tuple((index, 0) for index in range(len(variables)))
    return tables.Constraint(cells, tables.table_of(pieces)).clauses(list(map(_dimacs, variables)))


def _dimacs(literal: int) -> int:
    return -(literal >> 1) if literal & 1 else literal >> 1


def _too_heavy(items: list[tuple[int, int]], room: int) -> Iterator[list[int]]:
    """The least sets of items, which come heaviest first, that weigh more than `room`."""
    if room < 0:
        yield []
    elif sum(weight for weight, _ in items) > room:
        for index, (weight, literal) in enumerate(items):
            for rest in _too_heavy(items[index + 1 :], room - weight):
                yield [literal, *rest]
