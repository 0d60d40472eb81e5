"""Counting a circuit's solutions, with sets of assignments as truth tables or as binary decision diagrams."""

import contextlib
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from minesmith.grids.rule import Mask
from minesmith.solver.bits import packed, to_flags
from minesmith.solver.budget import Budget, NoLayout, TooWide
from minesmith.solver.count.circuit.elimination import Elimination
from minesmith.solver.count.circuit.network import SolvedCircuit, Value
from minesmith.solver.count.tree import Leaf, Option
from minesmith.support import sat

_QUICK_INPUTS = 22
_TABLE_INPUTS = 24
_FEW_SOLUTIONS = 1000
_BATCH = 4096
_NODE_BYTES = 100
_OPERATION_CACHE = 1 << 20
# OxiDD's default is 1 GiB for each thread. Its operations recurse once for each input.
_STACK_BYTES = 64 << 20
# The stack, the operation cache, and the allocator's arenas for the new threads.
_FIXED_BYTES = 256 << 20


class CircuitLimits(NamedTuple):
    """The most nodes of decision diagrams, and the most solutions to list when those run out."""

    nodes: int
    solutions: int


WITHOUT_DIAGRAMS = CircuitLimits(0, _FEW_SOLUTIONS)
TRIAL = CircuitLimits(1 << 21, 30_000)
UTMOST = CircuitLimits(1 << 30, 300_000)


def circuit_leaf(elimination: Elimination, wanted: Collection[int] | None, effort: CircuitLimits) -> Leaf:
    """One leaf for all the variables of an elimination. It has the probabilities of the `wanted` ones.

    A circuit on few inputs is evaluated on all assignments at once. Otherwise a SAT solver lists the
    solutions of the relations, if they are few. Otherwise the circuit is evaluated on decision diagrams.
    """
    budget = elimination.budget
    simplified = SolvedCircuit(elimination)
    constrained = [variable for variable in simplified.inputs if elimination.holders[variable]]
    elimination.unravel()
    unravelled = SolvedCircuit(elimination)
    if len(unravelled.inputs) <= _QUICK_INPUTS:
        return _leaf(unravelled, TruthTables(unravelled), wanted)
    room = 1 << _TABLE_INPUTS >> (len(simplified.inputs) - len(constrained))
    room = min(room, effort.solutions, budget.bytes // (16 * len(constrained) + 100))
    solutions = models(simplified.clauses(constrained), len(constrained), budget)
    rows = list(islice(solutions, min(room, _FEW_SOLUTIONS) + 1))
    if not rows:
        raise NoLayout
    if len(rows) > min(room, _FEW_SOLUTIONS):
        nodes = min(effort.nodes, budget.bytes // _NODE_BYTES)
        with contextlib.suppress(MemoryError):
            return _leaf(unravelled, Diagrams(unravelled, nodes), wanted)
        rows += islice(solutions, room + 1 - len(rows))
        if len(rows) > room:
            raise TooWide
    return _leaf(simplified, TruthTables(simplified, constrained, rows), wanted)


def models(clauses: Iterable[list[int]], size: int, budget: Budget) -> Iterator[Mask]:
    """The values that the first `size` variables take in the models of the clauses, each once."""
    with sat.new_solver(list(clauses)) as solver:
        while budget.satisfiable(solver):
            values = model_values(solver, size)
            yield values
            if not size:
                return
            solver.add_clause((np.arange(1, size + 1) * np.where(values, -1, 1)).tolist())


def model_values(solver: Any, size: int) -> Mask:
    """The first variables of a solver's model. Those that it has not met are false."""
    model = np.array(solver.get_model()[:size]) > 0
    return np.pad(model, (0, size - len(model)))


def _leaf(network: SolvedCircuit, space: "TruthTables | Diagrams", wanted: Collection[int] | None) -> Leaf:
    groups = network.solutions(space.inputs, space.everything)
    if not groups:
        raise NoLayout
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
        variables = np.array(list(network.literals))
        points, size = space.points(members[option]), 8
        while batch := list(islice(points, size)):
            rows = network.extended(np.array(batch, bool).reshape(len(batch), -1))
            yield from (variables[row].tolist() for row in rows)
            size = min(8 * size, _BATCH)

    return Leaf(1, options, marginals, assignments)


class TruthTables:
    """Sets as integers, with one bit for each assignment.

    The `listed` inputs take the values in `rows`, and the others all values.
    """

    def __init__(
        self, network: SolvedCircuit, listed: Sequence[int] = (), rows: Sequence[Any] = ([],)
    ) -> None:
        self._order, self._listed = network.inputs, listed
        self._rows = np.array(rows, bool)
        self.inputs = dict(zip(listed, packed(self._rows), strict=True))
        self._free = [variable for variable in network.inputs if variable not in self.inputs]
        size = len(rows)
        for variable in self._free:
            self.inputs = {other: column | column << size for other, column in self.inputs.items()}
            self.inputs[variable] = ((1 << size) - 1) << size
            size *= 2
        self.everything = (1 << size) - 1

    def count(self, members: int) -> int:
        return members.bit_count()

    def points(self, members: int) -> Iterator[Sequence[int]]:
        """Each member, as the values of the network's inputs."""
        for index in np.flatnonzero(to_flags(members, members.bit_length())):
            bits, row = divmod(int(index), len(self._rows))
            values = dict(zip(self._listed, self._rows[row].tolist(), strict=True))
            values |= {variable: bits >> place & 1 for place, variable in enumerate(self._free)}
            yield [values[variable] for variable in self._order]


class Diagrams:
    """Binary decision diagrams. Their operations raise MemoryError when the nodes are used up."""

    def __init__(self, network: SolvedCircuit, nodes: int) -> None:
        from oxidd.bcdd import BCDDManager

        os.environ.setdefault("OXIDD_STACK_SIZE", str(_STACK_BYTES))
        manager = BCDDManager(_nodes_that_fit(nodes), _OPERATION_CACHE, 1)
        order = _depth_first_inputs(network)
        levels = dict(zip(order, manager.add_vars(len(order)), strict=True))
        self._levels = [levels[variable] for variable in network.inputs]
        self.inputs = {variable: manager.var(level) for variable, level in levels.items()}
        self.everything = manager.true()

    def count(self, members: Value) -> int:
        return int(members.sat_count(len(self._levels)))

    def points(self, members: Value) -> Iterator[Sequence[int]]:
        while members.satisfiable():
            picked = members.pick_cube_dd()
            cube = picked.pick_cube()
            yield from product(*((0, 1) if cube[level] is None else (cube[level],) for level in self._levels))
            members &= ~picked


def _nodes_that_fit(nodes: int) -> int:
    """As many of these nodes as the address space has room for. Raises MemoryError if that is none.

    OxiDD ends the process when an allocation fails, so the room is first reserved here, and never touched.
    """
    while nodes:
        try:
            np.empty(_FIXED_BYTES + nodes * _NODE_BYTES, np.uint8)
        except MemoryError:
            nodes //= 2
        else:
            return nodes
    raise MemoryError


def _depth_first_inputs(network: SolvedCircuit) -> list[int]:
    """The inputs as a walk from the deepest gates meets them, which keeps related inputs together."""
    import networkx as nx

    depths = dict.fromkeys(network.inputs, 0)
    for variable in network.gates:
        depths[variable] = 1 + max((depths[source] for source in network.reads(variable)), default=0)

    def deepest_first(variables: Iterable[int]) -> list[int]:
        return sorted(variables, key=lambda variable: (depths[variable], variable), reverse=True)

    root = max(depths) + 1
    reads = {variable: deepest_first(network.reads(variable)) for variable in network.gates}
    graph = nx.DiGraph({root: deepest_first(depths), **reads})
    inputs = set(network.inputs)
    return [variable for variable in nx.dfs_preorder_nodes(graph, root) if variable in inputs]
