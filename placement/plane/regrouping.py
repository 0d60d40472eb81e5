"""Regrouping trees of ANDs, and of XORs, so that each gate joins signals that lie close together.

A tree is first placed as one net, with a tap on each of its inputs. The shortest spanning tree of the taps
then says which to join.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import networkx

from minesmith.circuits.builder import Builder
from minesmith.circuits.circuit import Operator
from minesmith.placement.logic import TiedCircuit, fanouts
from minesmith.placement.plane.compiled import Array

# The most inputs of a tree. A verifier has to match it with the user's, and has no inner signal to go by.
_MOST_LEAVES = {"and": 16, "xor": 6}


class GateTree(NamedTuple):
    """Gates of one operator, of which nothing else reads any but the last."""

    operator: Operator
    leaves: list[int]


def regrouped(logic: TiedCircuit, place: Callable[[int, Sequence[Sequence[int]]], Array]) -> TiedCircuit:
    """The logic regrouped. `place` gives a column and row to each of so many points, which the nets join."""
    trees = _trees(logic)
    if all(len(tree.leaves) == 2 for tree in trees.values()):
        return logic
    nets: dict[int, list[int]] = defaultdict(list)
    # For each wide tree, the point of its result and then those of its taps.
    taps: dict[int, range] = {}
    points = 0
    for node, (_, leaves) in trees.items():
        own = range(points, points + (1 if len(leaves) == 2 else 1 + len(leaves)))
        nets[node].append(own[0])
        for index, leaf in enumerate(leaves, 1):
            nets[leaf >> 1].append(own[index % len(own)])
        if len(own) > 1:
            taps[node] = own
        points = own.stop
    for peek in logic.peeks:
        for literal in peek:
            nets[literal >> 1].append(points)
        points += 1
    wires = [sorted(set(net)) for net in nets.values()]
    places = place(points, [*wires, *taps.values()])

    builder = Builder(logic.circuit.inputs)
    images = {literal: literal for literal in range(2 * logic.circuit.first_gate)}
    for node, (operator, leaves) in trees.items():
        values = {point: images[leaf] for point, leaf in enumerate(leaves, 1)}
        joins = _joins(places[taps[node]]) if node in taps else [(1, 2), (0, 1)]
        for nearer, further in joins:
            value = values.pop(further)
            values[nearer] = builder.gate(operator, values[nearer], value) if nearer in values else value
        images[2 * node] = values[0]
        images[2 * node + 1] = values[0] ^ 1
    return logic.mapped(builder.build(()), images)


def _trees(logic: TiedCircuit) -> dict[int, GateTree]:
    """The gates that are needed, as trees by their last nodes, in the circuit's order."""
    circuit = logic.circuit
    uses = fanouts(logic.circuit, [*logic.wired, *logic.ties])
    trees: dict[int, GateTree] = {}
    for node, (operator, *operands) in enumerate(circuit.gates, circuit.first_gate):
        if not uses[node]:
            continue
        leaves = list(operands)
        for operand in operands:
            below = trees.get(operand >> 1)
            if (
                below is not None
                and below.operator == operator
                and uses[operand >> 1] == 1
                and (operator == "xor" or not operand & 1)
                and len(leaves) + len(below.leaves) - 1 <= _MOST_LEAVES[operator]
            ):
                first, *rest = trees.pop(operand >> 1).leaves
                leaves.remove(operand)
                leaves += [first ^ operand & 1, *rest]
        trees[node] = GateTree(operator, leaves)
    return trees


def _joins(places: Array) -> list[tuple[int, int]]:
    """The edges of the shortest spanning tree of some points, towards the first, the furthest ones first."""
    graph = networkx.complete_graph(len(places))
    for one, other, edge in graph.edges(data=True):
        edge["weight"] = int(abs(places[one] - places[other]).sum())
    return list(networkx.bfs_edges(networkx.minimum_spanning_tree(graph), 0))[::-1]
