"""Taking a tree of ANDs apart."""

from collections.abc import Iterable

from minesmith.circuits.circuit import TRUE, Circuit


def and_fanins(circuit: Circuit, literal: int) -> list[int]:
    """The inputs of the AND gate that a literal is, un-negated; otherwise none."""
    index = literal // 2 - circuit.first_gate
    if literal & 1 or index < 0 or circuit.gates[index].operator != "and":
        return []
    return list(circuit.gates[index][1:])


def conjuncts(circuit: Circuit, literals: Iterable[int]) -> list[int]:
    """Literals that are no AND, from left to right, and whose conjunction is that of the given ones."""
    pending, seen, leaves = list(literals)[::-1], {TRUE}, []
    while pending:
        literal = pending.pop()
        if literal not in seen:
            seen.add(literal)
            fanins = and_fanins(circuit, literal)
            pending += fanins[::-1]
            if not fanins:
                leaves.append(literal)
    return leaves
