"""Assignments that show which values the signals of a masked conjunction can take together.

The *target* is an AND of masked checks `c xor e` and of negated masks `not e`, where each mask e is an
input of its own. These are its *atoms*. Setting every mask to `not c` makes all atoms of the first sort
true, and setting it to 0 all of the second, whatever the other inputs are. So a few signals' values either
need many atoms of both sorts, and with them the checks themselves, or are easily had or refuted. Simulation
finds most, and a few conflicts of a SAT solver settle the rest. Nothing searches for a model of the checks.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import reduce
from operator import and_
from random import Random
from typing import NamedTuple

from minesmith.circuits.circuit import TRUE, Circuit, conjuncts
from minesmith.support.progress import Progress
from minesmith.support.sat import new_solver, solve

# Literals that are to be true together.
Case = frozenset[int]

# The assignments that are simulated at once.
_WIDTH = 2048
# A case that needs more atoms of each sort than this is left undecided, as is one that takes more conflicts.
_MOST_ATOMS = 18
_CONFLICTS = 100


class Patterns(NamedTuple):
    """Assignments side by side, as `Circuit.simulate` takes them: a word for each input."""

    words: list[int]
    ones: int


class Findings(NamedTuple):
    """What is known of some cases. One that is not listed holds in a pattern, or where the target does."""

    patterns: list[Patterns]
    impossible: set[Case]
    undecided: set[Case]


def find_witnesses(circuit: Circuit, target: int, masks: Collection[int], cases: Iterable[Case]) -> Findings:
    """Decide which cases can occur. `masks` are the input nodes that are masks."""
    atoms = conjuncts(circuit, [target])
    negated_masks = {2 * mask + 1 for mask in masks}
    checks = [atom for atom in atoms if atom not in negated_masks]
    found = Findings(list(_likely_patterns(circuit, sorted(masks), checks)), set(), set())
    for words, ones in found.patterns:
        values = circuit.simulate(words, ones)
        cases = [case for case in cases if not reduce(and_, (values[literal] for literal in case), ones)]
    implied = _implied(circuit, atoms)
    progress = Progress("finding witnesses")
    witnesses: list[str] = []
    cases = [case for case in cases if not case <= implied]
    with new_solver(list(gate_clauses(circuit)), "Minisat22") as solver:
        for case in cases:
            needed = set(conjuncts(circuit, case))
            rarer_sort = min(len(needed & negated_masks), len(needed.intersection(checks)))
            occurs = None
            if rarer_sort <= _MOST_ATOMS:
                occurs = solve(solver, dimacs(sorted(case)), deadline=0.0, conflicts=_CONFLICTS)
            if occurs:
                inputs = solver.get_model()[1 : circuit.first_gate]
                witnesses.append("".join("1" if literal > 0 else "0" for literal in inputs))
            else:
                (found.undecided if occurs is None else found.impossible).add(case)
            progress.update(f"{len(witnesses):,} found")
    if witnesses:
        words = [int("".join(column), 2) for column in zip(*witnesses, strict=True)]
        found.patterns.append(Patterns(words, (1 << len(witnesses)) - 1))
    return found


def _likely_patterns(circuit: Circuit, masks: list[int], checks: list[int]) -> Iterator[Patterns]:
    """Random patterns; and for each sort of atom, those that make all true, or all but one."""
    chance = Random(0)
    ones = (1 << _WIDTH) - 1
    words = {node: chance.getrandbits(_WIDTH) for node in range(1, circuit.first_gate)}
    yield Patterns(list(words.values()), ones)
    # The last mask that each node reads, which for a masked check is its own.
    mask_of = dict.fromkeys(range(circuit.first_gate), 0) | {mask: mask for mask in masks}
    for node, (_, left, right) in enumerate(circuit.gates, circuit.first_gate):
        mask_of[node] = max(mask_of[left >> 1], mask_of[right >> 1])
    values = circuit.simulate(list((words | dict.fromkeys(masks, 0)).values()), ones)
    holding = {mask_of[check >> 1]: values[check ^ 1] for check in checks}
    for start in range(0, len(masks), _WIDTH // 2):
        batch = masks[start : start + _WIDTH // 2]
        flips = {mask: 1 << index for index, mask in enumerate(batch)}
        for base in ({}, holding):
            settings = {mask: base.get(mask, 0) ^ flips.get(mask, 0) for mask in masks}
            yield Patterns(list((words | settings).values()), ones)


def _implied(circuit: Circuit, atoms: list[int]) -> set[int]:
    """Literals that are true wherever the atoms are: those, and what the gates make of them."""
    implied = {TRUE, *atoms}
    for node, (operator, left, right) in enumerate(circuit.gates, circuit.first_gate):
        lefts = [bit for bit in (0, 1) if left ^ bit not in implied]
        rights = [bit for bit in (0, 1) if right ^ bit not in implied]
        values = {one & other if operator == "and" else one ^ other for one in lefts for other in rights}
        if len(values) == 1:
            implied.add(2 * node + 1 - values.pop())
    return implied


def gate_clauses(circuit: Circuit) -> Iterator[list[int]]:
    """The gates by Tseitin's encoding."""
    yield dimacs([TRUE])
    # A model then has every input, even one that no gate reads.
    yield [circuit.first_gate, -circuit.first_gate]
    for node, (operator, left, right) in enumerate(circuit.gates, circuit.first_gate):
        a, b, c = dimacs([left, right, 2 * node])
        if operator == "and":
            yield from ([a, -c], [b, -c], [-a, -b, c])
        else:
            yield from ([a, b, -c], [a, -b, c], [-a, b, c], [-a, -b, -c])


def dimacs(literals: Iterable[int]) -> list[int]:
    """Node n is the variable n + 1."""
    return [(literal // 2 + 1) * (-1 if literal & 1 else 1) for literal in literals]
