"""Finding the case analysis by which a goal follows from some facts.

The cases are a SAT solver's learnt clauses, negated, so each is refuted by unit propagation (RUP).
Results are cached by shape: a step along a wire or through a gadget is searched for only once.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from minesmith.checkers.certificate import (
    BASE_ALLOWANCE,
    Choice,
    Constraint,
    Fact,
    Propagator,
    Reasoner,
    Table,
    renamed,
)
from minesmith.circuits.circuit import TRUE
from minesmith.grids import constraint as tables
from minesmith.support.sat import new_solver, refutation, solve

# Lists of literals that cannot all be 1, each by propagation from the facts and the earlier lists.
Cases = tuple[tuple[int, ...], ...]

# The checker follows each case in Python, so a longer search is of no use.
MAX_CONFLICTS = 3000
_CACHED = 1 << 14


class CaseProof(NamedTuple):
    """Which of the offered facts are needed, and the cases that rule out each way to deny the goal."""

    needed: tuple[int, ...]
    cases: list[Cases]


def find_cases(facts: Sequence[Fact], assumption: Fact, goal: Fact) -> CaseProof | None:
    """None if the goal does not follow, or not after a short search."""
    return _find_cases(renamed([*facts, assumption, goal]))


def needs_no_reason(assumption: Fact, goal: Fact) -> bool:
    """Whether the checker sees the goal with no further fact and no case."""
    return _needs_no_reason(renamed([assumption, goal]))


def forced_ones(fact: Fact) -> tuple[int, ...]:
    """The positions of the literals that a fact, by itself, makes 1."""
    return _forced_ones(*renamed([fact]))


def possible_values(facts: Sequence[Fact], literals: Sequence[int]) -> tuple[int, ...] | None:
    """Values that some literals can take under these facts. None if the facts contradict each other."""
    return _possible_values(renamed([*facts, (Table(0), literals)]))


def can_hold(facts: Sequence[Fact]) -> bool:
    """Whether a short search finds values that meet the facts."""
    with new_solver([clause for fact in renamed(facts) for clause in _clauses(fact)]) as solver:
        return solve(solver, deadline=0.0) is True


@lru_cache(_CACHED)
def _find_cases(shape: tuple[Fact, ...]) -> CaseProof | None:
    *facts, assumption, (statement, literals) = shape
    groups = [_clauses(fact) for fact in facts]
    needed: set[int] = set()
    lemmas = []
    for denial in statement.denials(literals):
        found = refutation([*_clauses_of(denial), *_clauses(assumption)], groups, MAX_CONFLICTS)
        # The solver looks at its budget only when it restarts.
        if found is None or len(found.lemmas) > MAX_CONFLICTS:
            return None
        needed.update(found.groups)
        lemmas.append(found.lemmas)
    kept = tuple(sorted(needed))
    step = [*(facts[index] for index in kept), *shape[-2:]]
    # The checker renames just the facts that are kept.
    names = {
        old ^ sign: new ^ sign
        for (_, olds), (_, news) in zip(step, renamed(step), strict=True)
        for old, new in zip(olds, news, strict=True)
        for sign in (0, 1)
    }
    cases = [
        tuple(tuple(names[2 * abs(literal) + (literal > 0)] for literal in lemma) for lemma in side)
        for side in lemmas
    ]
    return CaseProof(kept, cases)


@lru_cache(_CACHED)
def _needs_no_reason(shape: tuple[Fact, ...]) -> bool:
    assumption, goal = shape
    return Reasoner([[]], BASE_ALLOWANCE).require(goal, [assumption], (0, 0))


@lru_cache(_CACHED)
def _forced_ones(fact: Fact) -> tuple[int, ...]:
    statement, literals = fact
    propagator = Propagator(BASE_ALLOWANCE)
    for constraint in statement.constraints(literals):
        propagator.add(constraint)
    return tuple(index for index, literal in enumerate(literals) if literal in propagator.settled)


@lru_cache(_CACHED)
def _possible_values(shape: tuple[Fact, ...]) -> tuple[int, ...] | None:
    *facts, (_, literals) = shape
    with new_solver([clause for fact in facts for clause in _clauses(fact)], "Minisat22") as solver:
        if not solve(solver):
            return None
        model = set(solver.get_model())
    return tuple((literal >> 1 in model) ^ (literal & 1) for literal in literals)


@lru_cache(_CACHED)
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
