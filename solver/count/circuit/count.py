"""Counting connected constraints that are too wide for a tree decomposition, as a circuit's are."""

import contextlib
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from minesmith.solver.budget import Budget, TooWide
from minesmith.solver.count.circuit.assignment_sets import NODE_BYTES, AssignmentSets, Diagrams, TruthTables
from minesmith.solver.count.circuit.elimination import Elimination
from minesmith.solver.count.circuit.evaluation import Network
from minesmith.solver.count.circuit.listing import core_solutions
from minesmith.solver.count.tree import Leaf, Option

_QUICK_INPUTS = 22
_TABLE_INPUTS = 24
_FEW_SOLUTIONS = 1000
_BATCH = 4096


class CircuitLimits(NamedTuple):
    """The most nodes of decision diagrams, and the most solutions to list when those run out."""

    nodes: int
    solutions: int


WITHOUT_DIAGRAMS = CircuitLimits(0, _FEW_SOLUTIONS)
TRIAL = CircuitLimits(1 << 21, 30_000)
UTMOST = CircuitLimits(1 << 30, 300_000)


def wide_leaf(
    elimination: Elimination,
    variables: Sequence[int],
    wanted: Collection[int] | None,
    effort: CircuitLimits,
    budget: Budget,
) -> Leaf | None:
    """One leaf for all the variables of an elimination, or None if there is no solution.

    A circuit on few inputs is evaluated on all assignments at once. Otherwise a SAT solver lists the
    solutions of the relations, if they are few. Otherwise the circuit is evaluated on decision diagrams.
    """
    if not elimination.consistent:
        return None
    core, constrained = list(elimination.relations.values()), elimination.constrained
    simplified = Network(elimination, variables, budget)
    elimination.unravel()
    if not elimination.consistent:
        return None
    unravelled = Network(elimination, variables, budget)
    if len(unravelled.inputs) <= _QUICK_INPUTS:
        return _leaf(unravelled, TruthTables(unravelled, [], np.ones((1, 0), bool)), wanted)
    room = 1 << _TABLE_INPUTS >> (len(simplified.inputs) - len(constrained))
    room = min(room, effort.solutions, budget.bytes // (16 * len(constrained) + 100))
    solutions = core_solutions(core, constrained, budget)
    rows = list(islice(solutions, min(room, _FEW_SOLUTIONS) + 1))
    if len(rows) > min(room, _FEW_SOLUTIONS):
        if effort.nodes:
            with contextlib.suppress(MemoryError):
                diagrams = Diagrams(unravelled, min(effort.nodes, budget.bytes // NODE_BYTES))
                return _leaf(unravelled, diagrams, wanted)
        rows += islice(solutions, room + 1 - len(rows))
        if len(rows) > room:
            raise TooWide
    return _leaf(simplified, TruthTables(simplified, constrained, np.array(rows)), wanted) if rows else None


def _leaf(network: Network, space: AssignmentSets, wanted: Collection[int] | None) -> Leaf | None:
    groups = network.solutions(space.inputs, space.everything)
    if not groups:
        return None
    members = list(groups.values())
    options = [Option(0, mines, space.count(group)) for mines, group in groups.items()]
    literals = {v: literal for v, literal in network.literals.items() if wanted is None or v in wanted}
    values = network.evaluate(space.inputs, space.everything, {literal >> 1 for literal in literals.values()})
    counts = {variable: [space.count(value & group) for group in members] for variable, value in values}

    def marginals(weights: list[int]) -> dict[int, int]:
        total = sum(weight * option.ways for weight, option in zip(weights, options, strict=True))
        ones = {v: sum(map(int.__mul__, weights, ways)) for v, ways in counts.items()}
        return {v: total - ones[at >> 1] if at & 1 else ones[at >> 1] for v, at in literals.items()}

    def assignments(option: int) -> Iterator[Sequence[int]]:
        variables, points, size = np.array(list(network.literals)), space.points(members[option]), 8
        while batch := list(islice(points, size)):
            rows = network.extended(np.array(batch, bool).reshape(len(batch), -1))
            yield from (variables[row].tolist() for row in rows)
            size = min(8 * size, _BATCH)

    return Leaf(1, options, marginals, assignments)
