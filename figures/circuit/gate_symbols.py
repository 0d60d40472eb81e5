"""Choosing gate symbols. A circuit keeps only AND and XOR, and a reader expects OR and NAND too."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from minesmith.circuits.circuit import Circuit, Gate, cone


class GateSymbol(NamedTuple):
    """The body of a gate, with the literals that it reads and the one that it gives."""

    kind: str
    reads: tuple[int, int]
    gives: int


class GateSymbols(NamedTuple):
    """By node: the gates that are drawn, and the literal that each wire carries."""

    gates: dict[int, GateSymbol]
    wires: list[int]

    def has_bubble(self, literal: int) -> bool:
        """Whether a pin for this literal needs a bubble, since the wire carries its complement."""
        return self.wires[literal >> 1] != literal

    def clutter(self) -> int:
        gates = self.gates.values()
        return sum(self.has_bubble(gate.gives) + 2 * sum(map(self.has_bubble, gate.reads)) for gate in gates)


def choose_symbols(circuit: Circuit, ends: Collection[int], carried: Collection[int] = ()) -> GateSymbols:
    """Symbols for the gates that some literals need, chosen by De Morgan's laws to have few bubbles.

    A gate's wire carries either of its literals, unless one of them is in `carried`.
    """
    needed = cone(circuit, ends)
    gates = {node: gate for node, gate in enumerate(circuit.gates, circuit.first_gate) if node in needed}
    choices = (_symbols(circuit.node_count, gates, ends, carried, eagerness) for eagerness in range(3))
    return min(choices, key=GateSymbols.clutter)


def _symbols(
    nodes: int, gates: Mapping[int, Gate], ends: Collection[int], carried: Collection[int], eagerness: int
) -> GateSymbols:
    """Symbols with ANDs turned into ORs as eagerly as asked.

    That is never (0), if both inputs are negated (1), or also if one input and the output are (2).
    """
    used = {one for gate in gates.values() for one in (gate.left, gate.right)}.union(ends)
    wires = list(range(0, 2 * nodes, 2))
    symbols = {}
    for node, (operator, left, right) in gates.items():
        arriving = wires[left >> 1], wires[right >> 1]
        negated = (left != arriving[0]) + (right != arriving[1])
        if operator == "xor":
            symbols[node] = GateSymbol("xor", arriving, 2 * node + negated % 2)
        elif (negated == 2 and eagerness > 0) or (negated == 1 and eagerness == 2 and 2 * node not in used):
            symbols[node] = GateSymbol("or", (left ^ 1, right ^ 1), 2 * node + 1)
        else:
            symbols[node] = GateSymbol("and", (left, right), 2 * node)
        wires[node] = symbols[node].gives
    # One bubble at a gate's output serves for a bubble at every end of its wire.
    read = {one for symbol in symbols.values() for one in symbol.reads}.union(ends)
    for node, (_, _, gives) in symbols.items():
        if gives ^ 1 in carried or (gives not in read and gives not in carried):
            wires[node] ^= 1
    return GateSymbols(symbols, wires)
