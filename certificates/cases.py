"""Finding the case analysis by which a goal follows from some facts.

The cases are a SAT solver's learnt clauses, negated, so each is refuted by unit propagation (RUP).
Results are cached by shape: a step along a wire or through a gadget is searched for only once.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from minesmith.circuits.circuit import FALSE, TRUE
from minesmith.support.sat import new_solver, refutation, solve

# Pairs (weight, literal).
Terms = Sequence[tuple[int, int]]
# (terms, low, high) says that low <= sum <= high.
Fact = tuple[Terms, int, int]
# Lists of literals that cannot all be 1, each by propagation from the facts and the earlier lists.
Cases = tuple[tuple[int, ...], ...]

# The checker follows each case in Python, so a longer search is of no use.
MAX_CONFLICTS = 3000
_CACHED = 1 << 14


class CaseProof(NamedTuple):
    """Which of the offered facts are needed, and the cases that rule out too low and too high a sum."""

    needed: tuple[int, ...]
    too_low: Cases
    too_high: Cases


def merged(terms: Terms) -> tuple[dict[int, int], int]:
    """A sum of literals, as a nonzero weight for each of some variables, and a constant."""
    weights: dict[int, int] = defaultdict(int)
    constant = 0
    for weight, literal in terms:
        if literal & 1:
            constant, weight = constant + weight, -weight
        weights[literal >> 1] += weight
    return {variable: weight for variable, weight in weights.items() if variable and weight}, constant


def find_cases(facts: Sequence[Fact], assumption: Fact, goal: Fact) -> CaseProof | None:
    """None if the goal does not follow, or not after a short search."""
    return _find_cases(_renamed([*facts, assumption, goal])[0])


def possible_sum(facts: Sequence[Fact], terms: Terms) -> int | None:
    """A value that a sum can take under these facts. None if they contradict each other."""
    return _possible_sum(_renamed([*facts, (terms, 0, 0)])[0])


def can_be_one(facts: Sequence[Fact], terms: Terms) -> bool:
    """Whether a short search finds values that meet the facts and make the sum 1."""
    with new_solver([clause for fact in (*facts, (terms, 1, 1)) for clause in _clauses(fact)]) as solver:
        return solve(solver, deadline=0.0) is True


def _renamed(facts: Sequence[Fact]) -> tuple[tuple[Fact, ...], dict[int, int]]:
    """Facts with their literals renamed in order of first use, as the checker does, and the new names."""
    names = {FALSE: FALSE, TRUE: TRUE}
    for terms, _, _ in facts:
        for _, literal in terms:
            if literal not in names:
                names[literal], names[literal ^ 1] = len(names), len(names) + 1
    shape = [
        (tuple([(weight, names[one]) for weight, one in terms]), low, high) for terms, low, high in facts
    ]
    return tuple(shape), names


@lru_cache(_CACHED)
def _find_cases(shape: tuple[Fact, ...]) -> CaseProof | None:
    *facts, assumption, (terms, low, high) = shape
    groups = [_clauses(fact) for fact in facts]
    needed: set[int] = set()
    lemmas = []
    for denial in (_at_most(terms, low - 1), _at_most(_negated(terms), -high - 1)):
        found = refutation([*denial, *_clauses(assumption)], groups, MAX_CONFLICTS)
        # The solver looks at its budget only when it restarts.
        if found is None or len(found.lemmas) > MAX_CONFLICTS:
            return None
        needed.update(found.groups)
        lemmas.append(found.lemmas)
    kept = tuple(sorted(needed))
    _, names = _renamed([*(facts[index] for index in kept), *shape[-2:]])
    too_low, too_high = (
        tuple(tuple(names[2 * abs(literal) + (literal > 0)] for literal in lemma) for lemma in side)
        for side in lemmas
    )
    return CaseProof(kept, too_low, too_high)


@lru_cache(_CACHED)
def _possible_sum(shape: tuple[Fact, ...]) -> int | None:
    *facts, (terms, _, _) = shape
    with new_solver([clause for fact in facts for clause in _clauses(fact)], "Minisat22") as solver:
        if not solve(solver):
            return None
        model = set(solver.get_model())
    weights, constant = merged(terms)
    return constant + sum(weight for variable, weight in weights.items() if variable in model)


def _negated(terms: Terms) -> Terms:
    return [(-weight, literal) for weight, literal in terms]


def _clauses(fact: Fact) -> list[list[int]]:
    terms, low, high = fact
    return _at_most(terms, high) + _at_most(_negated(terms), -low)


def _at_most(terms: Terms, bound: int) -> list[list[int]]:
    """A clause against each least set of literals that is too heavy.

    With no helper variables, whatever these clauses propagate the checker's inequality propagates too.
    """
    weights, constant = merged(terms)
    items = sorted(
        ((abs(w), -variable if w > 0 else variable) for variable, w in weights.items()), reverse=True
    )
    room = bound - constant - sum(min(weight, 0) for weight in weights.values())
    return list(_too_heavy(items, room))


def _too_heavy(items: list[tuple[int, int]], room: int) -> Iterator[list[int]]:
    """The least sets of items, which come heaviest first, that weigh more than `room`."""
    if room < 0:
        yield []
    elif sum(weight for weight, _ in items) > room:
        for index, (weight, literal) in enumerate(items):
            for rest in _too_heavy(items[index + 1 :], room - weight):
                yield [literal, *rest]
