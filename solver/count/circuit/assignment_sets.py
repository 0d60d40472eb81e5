"""Two ways to hold sets of assignments of a network's inputs: truth tables and decision diagrams."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Protocol

import numpy as np

from minesmith.grids.rule import Mask
from minesmith.solver.count.circuit.evaluation import Network, Value, packed, unpacked

NODE_BYTES = 100
_OPERATION_CACHE = 1 << 20
# OxiDD's default is 1 GiB for each thread. Its operations recurse once for each input.
_STACK_BYTES = 64 << 20
# The stack, the operation cache, and the allocator's arenas for the new threads.
_FIXED_BYTES = 256 << 20


class AssignmentSets(Protocol):
    """Sets of assignments: all of them, and for each input those in which it is 1."""

    everything: Value
    inputs: dict[int, Value]

    def count(self, members: Value) -> int: ...

    def points(self, members: Value) -> Iterator[Sequence[int]]:
        """Each member, as the values of the network's inputs."""


class TruthTables:
    """Sets as integers, with one bit for each assignment.

    The `listed` inputs take the values in `rows`, and the others all values.
    """

    def __init__(self, network: Network, listed: Sequence[int], rows: Mask) -> None:
        self._order, self._listed, self._rows = network.inputs, listed, rows
        self.inputs = dict(zip(listed, packed(rows), strict=True))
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
        for index in np.flatnonzero(unpacked([members], members.bit_length())):
            bits, row = divmod(int(index), len(self._rows))
            values = dict(zip(self._listed, self._rows[row].tolist(), strict=True))
            values |= {variable: bits >> place & 1 for place, variable in enumerate(self._free)}
            yield [values[variable] for variable in self._order]


class Diagrams:
    """Binary decision diagrams. Their operations raise MemoryError when the nodes are used up."""

    def __init__(self, network: Network, nodes: int) -> None:
        from oxidd.bcdd import BCDDManager

        os.environ.setdefault("OXIDD_STACK_SIZE", str(_STACK_BYTES))
        manager = BCDDManager(_nodes_that_fit(nodes), _OPERATION_CACHE, 1)
        order = _depth_first_inputs(network)
        levels = dict(zip(order, manager.add_vars(len(order)), strict=True))
        self._levels = [levels[variable] for variable in network.inputs]
        self.inputs = {variable: manager.var(level) for variable, level in levels.items()}
        self.everything = manager.true()
        self._variables = list(self.inputs.values())

    def count(self, members: Value) -> int:
        return int(members.sat_count(len(self._levels)))

    def points(self, members: Value) -> Iterator[Sequence[int]]:
        while (cube := members.pick_cube()) is not None:
            yield from product(*((0, 1) if cube[level] is None else (cube[level],) for level in self._levels))
            picked = self.everything
            for variable, value in reversed(list(zip(self._variables, cube, strict=True))):
                if value is not None:
                    picked &= variable if value else ~variable
            members &= ~picked


def _nodes_that_fit(nodes: int) -> int:
    """As many of these nodes as the address space has room for. Raises MemoryError if that is none.

    OxiDD ends the process when an allocation fails, so the room is first reserved here, and never touched.
    """
    while nodes:
        try:
            np.empty(_FIXED_BYTES + nodes * NODE_BYTES, np.uint8)
        except MemoryError:
            nodes //= 2
        else:
            return nodes
    raise MemoryError


def _depth_first_inputs(network: Network) -> list[int]:
    """The inputs as a walk from the deepest gates meets them, which keeps related inputs together."""
    import networkx as nx

    depths = dict.fromkeys([0, *network.inputs], 0)
    for variable in network.gates:
        depths[variable] = 1 + max((depths[source] for source in network.reads(variable)), default=0)

    def deepest_first(variables: Iterable[int]) -> list[int]:
        return sorted(variables, key=lambda variable: (depths[variable], variable), reverse=True)

    root = max(depths) + 1
    reads = {variable: deepest_first(network.reads(variable)) for variable in network.gates}
    graph = nx.DiGraph({root: deepest_first(depths), **reads})
    inputs = set(network.inputs)
    return [variable for variable in nx.dfs_preorder_nodes(graph, root) if variable in inputs]
